#include "web/raw_input.hpp"

#include "web/pointer.hpp"
#include "web/typist.hpp"

namespace tiller::web {
namespace {

using core::Motion;
using Kind = MouseEvent::Kind;

void require_own_tab(const Tab& tab) {
  if (tab.is_users) throw Error(Code::blocked, "this tab is the user's, and tiller leaves nothing held down in it");
}

MouseEvent event_of(Kind kind, Point at, core::Button button, int clicks = 1) {
  return {.kind = kind,
          .at = at,
          .is_right_button = button == core::Button::right,
          .clicks = clicks,
          .is_middle_button = button == core::Button::middle};
}

/// Each step goes by itself, since the browser would merge them.
Task<> move_to(Action& action, Point end, int steps) {
  const TabPtr tab = action.view.tab();
  const Point start = tab->mouse;
  for (int step = 1; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    const Point at{start.x + (end.x - start.x) * share, start.y + (end.y - start.y) * share};
    const std::vector<MouseEvent> events{tab->held_buttons.empty()
                                             ? event_of(Kind::move, at, core::Button::left)
                                             : event_of(Kind::drag, at, *tab->held_buttons.begin())};
    co_await action.mouse(events);
  }
}

}  // namespace

Task<Acted> set_focus(Action& action, Handle target, bool has_focus) {
  const Place place = action.view.place_of(target.ref);
  const runtime::SetFocus focusing{place.id, has_focus};
  action.begin(nullptr);
  co_await action.ask_as_input(place.document, focusing);
  const runtime::Inspect asking{place.id};
  const auto now = co_await action.read_back(place.document, asking);
  if (!now) co_return Acted{Evidence::unverified("it can no longer be read")};
  co_return Acted{now->is_focused == has_focus ? Evidence::of_reading(true, "")
                                               : Evidence::unverified("the page then moved the focus"),
                  {now->node}};
}

Task<Acted> hold_key(Action& action, std::string key, bool is_down) {
  const TabPtr tab = action.view.tab();
  require_own_tab(*tab);
  const std::vector<KeyEvent> stroke = chord_events(key, tab->held_modifiers, action.view.port().is_mac());
  if (stroke.size() != 2) throw Error(Code::invalid, "\"{}\" is several keys; hold them one by one", key);
  const KeyEvent alone = chord_events(key, 0, action.view.port().is_mac()).front();
  const int own = alone.location() == 1 || alone.location() == 2 ? alone.modifiers : 0;
  const FocusedFrame focus = co_await begin_typing(action);
  tab->held_modifiers = is_down ? tab->held_modifiers | own : tab->held_modifiers & ~own;
  std::vector<KeyEvent> events{is_down ? stroke.front() : stroke.back()};
  if (is_down) events.front().is_repeat = !tab->held_keys.insert(alone.code).second;
  if (!is_down) tab->held_keys.erase(alone.code);
  co_await action.keys(frame_of(focus.document), events);
  co_await action.settle();
  const Evidence evidence = action.has_seen("keydown") ? Evidence::confirmed(Evidence::Observation::event_landed)
                                                       : Evidence::unverified("nothing tells what took it");
  co_return Acted{.evidence = evidence, .is_secret = types_secret(focus, stroke)};
}

Task<Acted> insert_text(Action& action, std::string text) {
  const FocusedFrame focus = co_await begin_typing(action);
  const std::vector<KeyEvent> events{{.kind = KeyEvent::Kind::insert, .text = std::move(text)}};
  co_await action.keys(frame_of(focus.document), events);
  co_await action.settle();
  co_return Acted{.evidence = Evidence::unverified("nothing tells what took it"),
                  .is_secret = types_secret(focus, events)};
}

Task<Acted> use_mouse(Action& action, Mousing how) {
  const TabPtr tab = action.view.tab();
  if (how.motion == Motion::down) require_own_tab(*tab);
  if (how.target) {
    const Place place = action.view.place_of(how.target->ref);
    const runtime::AimBlindly aiming{place.id, how.at};
    const runtime::Aim aim = co_await action.ask(place.document, aiming);
    how.at = co_await to_viewport(action.view, place.document, aim.point, action.progress);
  }
  std::vector<KeyEvent> held = holding_events(how.modifiers, action.view.port().is_mac());
  action.begin(nullptr);
  co_await action.hold(std::move(held));
  if (how.at) co_await move_to(action, *how.at, how.steps);

  std::vector<MouseEvent> events;
  if (how.motion == Motion::wheel) events.push_back({.kind = Kind::wheel, .at = tab->mouse, .turn = how.turn});
  if (how.motion == Motion::down || how.motion == Motion::up)
    events.push_back(
        event_of(how.motion == Motion::down ? Kind::press : Kind::release, tab->mouse, how.button, how.clicks));
  for (int click = 1; how.motion == Motion::click && click <= how.clicks; ++click) {
    for (const Kind kind : {Kind::press, Kind::release})
      events.push_back(event_of(kind, tab->mouse, how.button, click));
  }
  if (how.motion == Motion::down) action.view.port().take_over_drags(tab->id(), true);
  if (how.motion == Motion::down) tab->held_buttons.insert(how.button);
  if (how.motion == Motion::up || how.motion == Motion::click) tab->held_buttons.erase(how.button);
  if (!events.empty()) co_await action.mouse(std::move(events));
  if (how.motion == Motion::up && tab->held_buttons.empty() && !tab->is_closed)
    action.view.port().take_over_drags(tab->id(), false);
  co_await action.settle(how.motion == Motion::wheel ? 2 : 0);
  co_return Acted{Evidence::unverified(how.target ? "it was forced" : "it had no target")};
}

Task<Acted> choose_options(Action& action, Handle target, Json wanted) {
  const Place place = action.view.place_of(target.ref);
  const runtime::ChooseOptions choosing{place.id, io::to_text(wanted)};
  action.begin(nullptr);
  const auto chosen = co_await action.ask_as_input(place.document, choosing);
  const runtime::PropertyOf asking{place.id, "values", ""};
  const auto now = co_await action.read_back(place.document, asking);
  if (!now || !chosen) co_return Acted{Evidence::unverified("it can no longer be read"), {}, chosen};
  co_return Acted{Evidence::of_reading(now == chosen, "the page did not keep the choice"), {}, now};
}

Task<Acted> set_content(Action& action, std::string html) {
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  const runtime::SetContent setting{std::move(html)};
  action.begin(nullptr);
  const auto done = co_await action.ask_as_input(main, setting);
  co_await action.settle();
  co_return Acted{done ? Evidence::of_reading(true, "") : Evidence::unverified("it opened a dialog")};
}

}  // namespace tiller::web
