#include "web/action.hpp"

#include "io/log.hpp"

namespace tiller::web {
namespace {

constexpr Millis tidying_timeout{2000};
/// Chromium joins taps that are up to 400 ms apart. Gesture libraries allow less.
constexpr Millis between_taps{450};

/// Takes the pointer back to where it was pressed, and lets go. The page gets the release, but no click or drop.
Task<> cancel_press(View view, MouseEvent press, io::Loop& loop) {
  const runtime::SuppressClick suppress;
  co_await io::failure_of(view.ask_all(suppress, Deadline(loop, tidying_timeout)));
  view.port().take_over_drags(view.tab()->id(), false);
  std::vector<MouseEvent> events(2, press);
  events.front().kind = MouseEvent::Kind::drag;
  events.back().kind = MouseEvent::Kind::release;
  const Deadline limit(loop, tidying_timeout);
  co_await view.port().mouse(view.tab()->id(), events).wait(limit);
  view.tell_all(runtime::EndAction());
}

/// The guards must outlast input that is still on its way, or it would go wherever the page has put the focus.
Task<> end_after(Future<> input, View view, io::Loop& loop) {
  const Deadline limit(loop, tidying_timeout);
  co_await input.wait(limit);
  view.tell_all(runtime::EndAction());
}

/// With the modifiers that a program holds down.
std::vector<KeyEvent> as_held(std::vector<KeyEvent> events, const Tab& tab) {
  for (KeyEvent& event : events) event.modifiers |= tab.held_modifiers;
  return events;
}

Task<> await_input(Future<> input, io::Loop& loop) {
  const Deadline limit(loop, tidying_timeout);
  co_await input.wait(limit);
}

}  // namespace

Action::~Action() {
  const Tab& tab = *view.tab();
  try {
    if (const auto opener = opener_of(view)) opener->tell_all(runtime::EndAction());
    if (tab.is_closed || tab.fault) return;
    let_go();
    if (held_) {
      view.state().tidying.start(cancel_press(view, *held_, progress.limit().loop()));
    } else if (tab.dialog) {
      return;  // The action goes on when that is answered.
    } else if (last_input_ && !last_input_->is_ready()) {
      view.state().tidying.start(end_after(*last_input_, view, progress.limit().loop()));
    } else {
      view.tell_all(runtime::EndAction());
    }
  } catch (const Error& error) {
    log::at(log::Level::debug, "an action's page went away as it ended: {}", name_of(error.code()));
  }
}

void Action::begin(const DocumentPtr& begun, bool guards) {
  begun_ = begun;
  sent_before_ = progress.inputs_sent();
  has_settled_ = false;
  view.scene().begin_action();
  // Scrolling to the target may have begun to load a lazy frame, which is this action's work.
  auto earlier = std::move(baseline_.navigations);
  baseline_ = Baseline(view);
  baseline_.navigations = std::move(earlier);
  view.tell_all(runtime::BeginAction{guards}, begun);
  if (const auto opener = opener_of(view)) opener->tell_all(runtime::BeginAction{false});
}

Task<> Action::pause(Millis length) const {
  const Deadline end = progress.within(length);
  co_await end.passing();
}

Task<> Action::await_separate_touch() const {
  const Millis rest = std::chrono::ceil<Millis>(view.tab()->last_touch + between_taps - Clock::now());
  if (rest > Millis(0)) co_await pause(rest);
}

Task<> Action::approach(Point point) {
  const std::vector<MouseEvent> move{{MouseEvent::Kind::move, point}};
  const Deadline limit = view.guarded(progress.for_answer());
  co_await view.port().mouse(view.tab()->id(), move).get(limit);
}

void Action::retreat(Point point) {
  if (held_) return;
  const Future<> move = view.port().mouse(view.tab()->id(), {{MouseEvent::Kind::move, point}});
  view.state().tidying.start(await_input(move, progress.limit().loop()));
}

Task<> Action::hold(std::vector<KeyEvent> modifiers) {
  progress.throw_if_cancelled();
  held_keys_ = modifiers;
  co_await keys(view.tab()->main, std::move(modifiers));
}

void Action::let_go() {
  const auto events = as_held(releasing_events(std::exchange(held_keys_, {})), *view.tab());
  if (events.empty() || view.tab()->is_closed || view.tab()->fault) return;
  const Future<> release = view.port().keys(view.tab()->id(), events);
  view.state().tidying.start(await_input(release, progress.limit().loop()));
}

Task<> Action::mouse(std::vector<MouseEvent> events) {
  progress.throw_if_cancelled();
  for (MouseEvent& event : events) {
    event.modifiers = view.tab()->held_modifiers | (held_keys_.empty() ? 0 : held_keys_.back().modifiers);
    view.tab()->mouse = event.at;
    event.is_finger = uses_finger;
    for (const core::Button held : view.tab()->held_buttons)
      event.held_buttons |= held == core::Button::left ? 1 : held == core::Button::right ? 2 : 4;
  }
  const Future<> input = view.port().mouse(view.tab()->id(), events);
  for (const MouseEvent& event : events) {
    if (event.kind == MouseEvent::Kind::press && view.tab()->held_buttons.empty()) held_ = event;
    if (event.kind == MouseEvent::Kind::release) held_.reset();
  }
  co_await deliver(input);
  if (uses_finger) view.tab()->last_touch = Clock::now();
}

Task<> Action::keys(FramePtr frame, std::vector<KeyEvent> events, Millis timeout) {
  progress.throw_if_cancelled();
  events = as_held(std::move(events), *view.tab());
  if (!events.empty()) co_await deliver(view.port().keys(frame->id, events), timeout);
}

Task<> Action::deliver(Future<> input, Millis timeout) {
  last_input_ = input;
  has_settled_ = false;
  progress.begin_input();
  const Subscription logged = progress.awaiting(core::Wait::For::input);
  std::optional<Error> failure;
  // A page that is opening one window after another is slow, but not stuck.
  for (int tabs = -1; !input.is_ready() && !failure && tabs != view.scene().last_tab_number();) {
    tabs = view.scene().last_tab_number();
    const Deadline limit = view.guarded(progress.within(std::max(progress.for_target().remaining(), timeout)));
    failure = co_await io::failure_of(input.wait(limit));
  }
  if (input.is_ready()) failure = co_await io::failure_of(input.get(progress.limit()));
  const bool has_arrived = failure ? view.tab()->dialog || failure->code() == Code::stale : input.is_ready();
  if (has_arrived) progress.confirm_input();
  progress.throw_if_cancelled();
  if (has_arrived) co_return;
  if (failure) throw Error(*failure);
  if (const DocumentPtr& document = view.tab()->main->document) document->is_unresponsive = true;
  throw unresponsive_page();
}

Task<> Action::deliver(Task<> input) {
  progress.throw_if_cancelled();
  progress.begin_input();
  const Subscription logged = progress.awaiting(core::Wait::For::input);
  const auto failure = co_await io::failure_of(std::move(input));
  if (failure && !has_led_away(*failure)) throw Error(*failure);
  progress.confirm_input();
}

Task<> Action::settle(int frames) {
  using runtime::Verdict;
  let_go();
  witness_ = co_await web::settle(view, baseline_, frames, progress);
  has_settled_ = true;
  switch (witness_.verdict) {
    case Verdict::unguarded:
    case Verdict::hit:
    case Verdict::press_only: break;
    case Verdict::unseen:
      progress.doubt_input();
      throw Obstacle(Code::covered, "the press went to something that is not part of its page", false);
    case Verdict::release_missed:
      throw Obstacle(
          Code::covered,
          "it was pressed, but was moved, covered, replaced or disabled before the release, and so was not clicked",
          false);
    case Verdict::second_press_blocked:
      throw Obstacle(Code::stale,
                     "it was clicked once, and then something else was in its place, so the second click was withheld",
                     false);
    case Verdict::blocked:
      progress.withdraw_input(sent_before_);
      throw Obstacle(Code::covered, "it moves away, or is covered, whenever the mouse comes to it", true);
  }
}

Task<Evidence> Action::await_landing(std::string type) {
  if (!has_settled_) co_await settle();
  if (witness_.verdict == runtime::Verdict::press_only && !has_page_reacted())
    co_return Evidence::unverified(
        "it got the press but no click, as when it is covered or drawn anew before the release");
  if (witness_.verdict == runtime::Verdict::hit || has_seen(type))
    co_return Evidence::confirmed(Evidence::Observation::event_landed);
  co_return has_page_reacted() ? Evidence::confirmed(Evidence::Observation::page_reacted)
                               : Evidence::unverified("the page did not receive it, as far as tiller can see");
}

bool Action::has_page_reacted() const {
  const Tab& tab = *view.tab();
  return tab.arrivals != baseline_.arrivals || (begun_ && begun_->is_gone()) || tab.dialog || tab.alerts > 0 ||
         tab.is_closed || view.scene().last_tab_number() != baseline_.last_tab;
}

Task<> Action::await_frames(DocumentPtr document, int count) {
  const runtime::FramesPassed method{count};
  co_await ask(document, method);
}

}  // namespace tiller::web
