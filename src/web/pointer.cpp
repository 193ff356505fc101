#include "web/pointer.hpp"

namespace tiller::web {
namespace {

using Kind = MouseEvent::Kind;

/// A move alone waits for the next frame; a press sent right behind it does not.
std::vector<MouseEvent> events_for(Gesture gesture, Point at) {
  std::vector<MouseEvent> events{{Kind::move, at}};
  const int clicks = gesture == Gesture::hover ? 0 : gesture == Gesture::double_click ? 2 : 1;
  for (int count = 1; count <= clicks; ++count) {
    for (const Kind kind : {Kind::press, Kind::release})
      events.push_back({kind, at, gesture == Gesture::right_click, count});
  }
  return events;
}

/// The way to a menu's item may lead through the menu, which would close if the page scrolled it from under the mouse.
Task<runtime::TargetAim> aim_at(Action& action, const Place& place, runtime::AimAt aiming) {
  runtime::TargetAim aimed = co_await action.ask(place.document, aiming);
  if (!aimed.is_only_approach) co_return aimed;
  const Point inside = co_await to_viewport(action.view, place.document, aimed.aim.point, action.progress);
  co_await action.approach(inside);
  aiming.may_approach = false;
  co_return co_await action.ask(place.document, aiming);
}

/// The press alone is no click. The right button's release may go to the browser's own menu, and is not asked for.
Task<Evidence> await_gesture(Action& action, Gesture gesture, std::string type) {
  const Evidence landing = co_await action.await_landing(std::move(type));
  const bool is_click = gesture == Gesture::click || gesture == Gesture::double_click;
  const bool is_half =
      is_click && landing.is_confirmed() && !action.has_seen("pointerup") && !action.has_page_reacted();
  co_return is_half ? Evidence::unverified("the page got the press, but not the release") : landing;
}

}  // namespace

Task<> await_main_frames(Action& action, int count) {
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  co_await action.await_frames(main, count);
}

Task<Point> reach_through_frames(Action& action, DocumentPtr document, runtime::Aim aim, bool guards) {
  const FramePtr innermost = frame_of(document);
  bool has_scrolled = aim.scrolled;
  for (FramePtr frame = innermost; !frame->parent.expired();) {
    const Place owner = co_await action.view.owner_of(frame, action.progress.for_answer());
    const runtime::AimThroughFrame aiming{owner.id, aim.point, guards};
    aim = co_await action.ask(owner.document, aiming);
    has_scrolled |= aim.scrolled;
    frame = frame_of(owner.document);
  }
  // The browser routes input to a frame in another process by where that frame was last drawn.
  if (has_scrolled && guards && !innermost->parent.expired()) co_await await_main_frames(action, 2);
  co_return aim.point;
}

Task<Point> to_viewport(const View& view, DocumentPtr document, Point point, Progress& progress) {
  for (FramePtr frame = frame_of(document); !frame->parent.expired();) {
    const Place owner = co_await view.owner_of(frame, progress.for_answer());
    const runtime::FrameOrigin carrying{owner.id, point};
    point = co_await view.ask(owner.document, carrying, progress);
    frame = frame_of(owner.document);
  }
  co_return point;
}

Task<Acted> point_at(Action& action, Handle target, Pointing how) {
  const Gesture gesture = how.gesture;
  std::vector<KeyEvent> modifiers = holding_events(how.modifiers, action.view.port().is_mac());
  const Place place = action.view.place_of(target.ref);
  const bool presses = gesture != Gesture::hover;
  if (presses) co_await action.await_separate_touch();
  const runtime::AimAt aiming{place.id, target.just_found, !presses, how.at, true};
  const runtime::TargetAim aimed = co_await aim_at(action, place, aiming);
  if (aimed.enters_frame && aimed.aim.scrolled) co_await await_main_frames(action, 2);
  const Point point = co_await reach_through_frames(action, place.document, aimed.aim, presses);

  action.begin(place.document, presses && !aimed.enters_frame);
  co_await action.hold(std::move(modifiers));
  std::vector<MouseEvent> events = events_for(gesture, point);
  action.uses_finger = action.view.port().taps() && presses && gesture != Gesture::right_click;
  if (aimed.leaves_field && gesture == Gesture::click && !action.uses_finger) {
    // Some fields commit their text a moment after they lose the focus, which a person's slower release allows for.
    // A message that then appears may push the target away, and the release follows it.
    const std::vector<MouseEvent> press(events.begin(), events.begin() + 2);
    events.erase(events.begin(), events.begin() + 2);
    co_await action.mouse(press);
    try {
      const std::optional<Point> moved = co_await action.ask(place.document, runtime::HoldPress());
      if (moved) events.back().at = co_await to_viewport(action.view, place.document, *moved, action.progress);
    } catch (const Error&) {  // The release must go out whatever has become of the page.
      action.progress.throw_if_cancelled();
    }
  }
  if (!action.view.tab()->is_closed) co_await action.mouse(std::move(events));

  const Evidence evidence = co_await await_gesture(action, gesture, aimed.enters_frame && presses ? "pointerdown" : "");
  co_return Acted{evidence, {aimed.node}};
}

Task<Acted> click_at(Action& action, Point point, bool in_page, std::vector<std::string> modifiers) {
  std::vector<KeyEvent> held = holding_events(modifiers, action.view.port().is_mac());
  co_await action.await_separate_touch();
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  const runtime::RevealPoint revealing{point, in_page};
  const Point visible = co_await action.ask(main, revealing);
  action.begin(main);
  co_await action.hold(std::move(held));
  action.uses_finger = action.view.port().taps();
  co_await action.mouse(events_for(Gesture::click, visible));
  const Evidence evidence = co_await await_gesture(action, Gesture::click, "pointerdown");
  co_return Acted{evidence};
}

Task<Scrolling> scroll(Action& action, std::optional<Handle> target, std::optional<core::Direction> direction,
                       double amount) {
  const Place place = co_await action.view.place_or_page(target, action.progress);
  const bool just_found = !target || target->just_found;
  const runtime::AimWheel aiming{place.id, just_found, direction, amount};
  const std::optional<runtime::Wheel> wheel = co_await action.ask(place.document, aiming);
  if (wheel) {
    const runtime::Aim aim{wheel->point};
    const Point at = co_await reach_through_frames(action, place.document, aim, false);
    const std::vector<MouseEvent> events{{Kind::move, at}, {.kind = Kind::wheel, .at = at, .turn = wheel->turn}};
    action.begin(nullptr);
    co_await action.mouse(events);
  } else {
    const runtime::Scroll scrolling{place.id, just_found, direction, amount};
    action.begin(place.document);
    co_await action.ask_as_input(place.document, scrolling);
  }
  co_await action.settle(2);
  if (wheel) co_return Scrolling{Evidence::unverified("the page draws its own scrolling")};
  const auto now = co_await action.read_back(place.document, runtime::ScrollOutcome());
  if (!now || !*now) co_return Scrolling{Evidence::unverified("what was scrolled can no longer be read")};
  const runtime::Scrolled& scrolled = **now;
  co_return Scrolling{Evidence::of_reading(!scrolled.was_undone, direction ? "the page scrolled back to where it was"
                                                                           : "it is not in view after scrolling"),
                      scrolled.position};
}

}  // namespace tiller::web
