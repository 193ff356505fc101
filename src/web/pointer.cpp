#include "web/pointer.hpp"

#include <cmath>

namespace tiller::web {
namespace {

using Kind = MouseEvent::Kind;

/// Past the distance at which browsers and libraries take a press for a drag.
constexpr double drag_threshold = 12;
constexpr int drag_steps = 6;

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

Point between(Point from, Point to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Sortable lists swap two items only once the pointer is past the middle of the second.
Point past_middle(const runtime::DropTarget& target, Point from) {
  Point to = target.point;
  if (std::abs(to.x - from.x) > std::abs(to.y - from.y)) {
    to.x += std::copysign(std::min(target.width / 5, drag_threshold), to.x - from.x);
  } else {
    to.y += std::copysign(std::min(target.height / 5, drag_threshold), to.y - from.y);
  }
  return to;
}

Task<> await_main_frames(Action& action, int count) {
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  co_await action.await_frames(main, count);
}

Task<> send(Action& action, Kind kind, Point at) { return action.mouse({{kind, at}}); }

Task<> carry(Action& action, const Place& source, const Place& destination, Point from) {
  const View& view = action.view;
  // Measured before the drag starts, since a sortable list then moves its items out of the way.
  runtime::AimAtDropTarget aiming{destination.id};
  runtime::DropTarget target = co_await action.ask(destination.document, aiming);
  const Point heading = co_await to_viewport(view, destination.document, target.point, action.progress);
  const double distance = std::max(std::hypot(heading.x - from.x, heading.y - from.y), drag_threshold);
  Point at = from;
  for (const double pixels : {drag_threshold / 2, drag_threshold}) {
    at = between(from, heading, pixels / distance);
    co_await send(action, Kind::drag, at);
    const bool is_native = co_await action.ask(source.document, runtime::WasDragStarted());
    if (is_native) co_await view.port().await_native_drag(view.tab()->id(), action.progress.limit());
  }
  if (!target.in_view) {
    aiming.scroll = true;
    target = co_await action.ask(destination.document, aiming);
    co_await await_main_frames(action, 2);
  }
  target.point = co_await to_viewport(view, destination.document, target.point, action.progress);
  const Point to = past_middle(target, from);
  for (int step = 1; step <= drag_steps + 1; ++step) {
    co_await send(action, Kind::drag, between(at, to, std::min(1.0, static_cast<double>(step) / drag_steps)));
    co_await await_main_frames(action, 1);
  }
  co_await send(action, Kind::release, to);
}

}  // namespace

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

Task<Node> point_at(Action& action, Handle target, Gesture gesture) {
  const Place place = action.view.place_of(target.ref);
  const bool presses = gesture != Gesture::hover;
  const runtime::AimAt aiming{place.id, target.just_found, !presses};
  const runtime::TargetAim aimed = co_await action.ask(place.document, aiming);
  if (aimed.enters_frame && aimed.aim.scrolled) co_await await_main_frames(action, 2);
  const Point point = co_await reach_through_frames(action, place.document, aimed.aim, presses);

  const int sent_before = action.progress.inputs_sent();
  action.begin(place.document, presses && !aimed.enters_frame);
  std::vector<MouseEvent> events = events_for(gesture, point);
  if (aimed.leaves_field && gesture == Gesture::click && !action.view.port().taps()) {
    // Some fields commit their text a moment after they lose the focus, which a person's slower release allows for.
    const std::vector<MouseEvent> press(events.begin(), events.begin() + 2);
    events.erase(events.begin(), events.begin() + 2);
    co_await action.mouse(press);
    co_await io::failure_of(action.ask(place.document, runtime::HoldPress()));
  }
  if (!action.view.tab()->is_closed) co_await action.mouse(std::move(events));

  const runtime::Verdict verdict = co_await action.settle();
  if (verdict == runtime::Verdict::missed) {
    action.progress.withdraw_input(sent_before);
    throw Obstacle(Code::covered, "it moves away, or is covered, whenever the mouse comes to it", true);
  }
  if (verdict == runtime::Verdict::unseen) {
    action.progress.doubt_input();
    throw Obstacle(Code::covered, "the press went to something that is not part of its page", false);
  }
  co_return aimed.node;
}

Task<> click_at(Action& action, Point point, bool in_page) {
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  const runtime::RevealPoint revealing{point, in_page};
  const Point visible = co_await action.ask(main, revealing);
  action.begin(main);
  co_await action.mouse(events_for(Gesture::click, visible));
  co_await action.settle();
}

Task<Nodes> drag(Action& action, Handle source, Handle destination) {
  const Place start = action.view.place_of(source.ref);
  const Place end = action.view.place_of(destination.ref);
  Nodes nodes(2);
  Point from;
  // The destination first, only to know that it can be reached; the source last, so that it stays in view.
  for (const bool is_source : {false, true}) {
    const Place& place = is_source ? start : end;
    const runtime::AimAt aiming{place.id, (is_source ? source : destination).just_found, true};
    runtime::TargetAim aimed = co_await action.ask(place.document, aiming);
    nodes[is_source ? 0 : 1] = std::move(aimed.node);
    from = co_await reach_through_frames(action, place.document, aimed.aim, false);
  }

  Port& port = action.view.port();
  const std::string tab = action.view.tab()->id();
  action.begin(start.document);
  co_await send(action, Kind::move, from);
  port.take_over_drags(tab, true);
  co_await send(action, Kind::press, from);
  const auto failure = co_await io::failure_of(carry(action, start, end, from));
  if (failure) throw failure->reworded(fmt::format("the drag broke off: {}", failure->what()));
  if (!action.view.tab()->is_closed) port.take_over_drags(tab, false);
  co_await action.settle();
  co_return nodes;
}

}  // namespace tiller::web
