#include "web/typist.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "web/pointer.hpp"

namespace tiller::web {
namespace {

using runtime::EntryMethod;

constexpr Millis typing_timeout{20'000};
constexpr int most_slider_steps = 1000;

std::string letters_and_digits(std::string_view text) { return text::join(text::words(text), ""); }

bool is_number(std::string_view text) {
  return text.find_first_not_of("0123456789.,", text.starts_with('-') ? 1 : 0) == std::string::npos &&
         std::ranges::any_of(text, text::is_digit);
}

/// A mask may add and move punctuation, but a number must keep its sign and its decimal mark.
bool changes_number(std::string_view typed, std::string_view value) {
  if (!is_number(typed)) return false;
  if (typed.starts_with('-') && value.find_first_of("-(") == std::string::npos && !text::contains(value, "−"))
    return true;
  const std::size_t mark = typed.find_last_of(".,");
  if (mark == std::string::npos || typed.find(typed[mark]) != mark) return false;
  const std::string fraction(typed.substr(mark + 1));
  const bool may_group_thousands = typed[mark] == ',' && fraction.size() == 3;
  return !may_group_thousands && !fraction.empty() && !text::contains(value, "." + fraction) &&
         !text::contains(value, "," + fraction);
}

void append(std::vector<KeyEvent>& events, const std::vector<KeyEvent>& more) {
  events.insert(events.end(), more.begin(), more.end());
}

std::vector<KeyEvent> erasing_events() {
  auto events = chord_events("Control+a");
  append(events, chord_events("Backspace"));
  return events;
}

/// Enter sends the message in many editors, so a line break is typed with Shift there.
std::vector<KeyEvent> text_events(const std::string& text, bool is_multiline) {
  auto events = typing_events(text::replace_all(text, "\r\n", "\n"));
  for (KeyEvent& event : events) {
    if (is_multiline && event.key == "Enter") event.modifiers = KeyEvent::shift;
  }
  return events;
}

/// A secret goes in whole. Key by key, a page could echo its beginnings, which redaction would not know.
std::vector<KeyEvent> pasting_events(const std::string& text) {
  std::vector<KeyEvent> events{{.kind = KeyEvent::Kind::insert, .text = text}};
  append(events, chord_events("Shift"));  // For pages that listen to keyup.
  return events;
}

/// Lets the page finish with each key before the next, for masks and rows of boxes that react late.
Task<> send_slowly(Action& action, const Place& field, std::vector<KeyEvent> events) {
  const FramePtr frame = frame_of(field.document);
  std::vector<KeyEvent> stroke;
  for (const KeyEvent& event : events) {
    stroke.push_back(event);
    if (event.kind == KeyEvent::Kind::down) continue;
    co_await action.keys(frame, std::exchange(stroke, std::vector<KeyEvent>()), typing_timeout);
    const auto gone = co_await io::failure_of(action.await_frames(field.document, 2));
    if (gone) break;
  }
}

struct ReadBack {
  std::optional<std::string> value;  ///< Nothing when the typing led elsewhere, or the field passed the text on.
  int max_length = -1;
};

Task<ReadBack> read_back(Action& action, const Place& field) {
  ReadBack result;
  const runtime::FieldOutcome asking{field.id};
  try {
    const runtime::FieldValue now = co_await action.ask(field.document, asking);
    if (!now.passed_on) result.value = now.value;
    result.max_length = now.max_length;
  } catch (const Error& error) {
    if (!has_led_away(error)) throw;
  }
  co_return result;
}

Task<> slide(Action& action, const Place& slider, const std::string& text) {
  const auto wanted = text::to_number(text);
  if (!wanted) throw Obstacle(Code::invalid, "it takes a number", false);
  std::optional<double> previous;
  for (int step = 0; step < most_slider_steps; ++step) {
    const ReadBack now = co_await read_back(action, slider);
    const auto value = text::to_number(now.value.value_or(""));
    const bool has_passed_it = value && previous && (*value < *wanted) != (*previous < *wanted);
    if (!value || value == wanted || value == previous || has_passed_it) break;
    previous = value;
    co_await action.keys(frame_of(slider.document), chord_events(*value < *wanted ? "ArrowUp" : "ArrowDown"));
  }
}

Task<> enter_text(Action& action, const Place& place, const runtime::Field& field, const std::string& text) {
  const FramePtr frame = frame_of(place.document);
  const runtime::AssignValue assigning{place.id, text};
  auto events = text_events(text, field.is_multiline);
  switch (field.method) {
    case EntryMethod::assigned: co_await action.ask_as_input(place.document, assigning); co_return;
    case EntryMethod::slider: co_return co_await slide(action, place, text);
    case EntryMethod::boxes:
    case EntryMethod::section: co_return co_await send_slowly(action, place, std::move(events));
    case EntryMethod::editor: co_await send_slowly(action, place, erasing_events()); break;
    case EntryMethod::keys: break;
  }
  if (field.is_secret) events = pasting_events(text);
  if (text.empty() && !field.before.empty()) events = chord_events("Backspace");
  co_await action.keys(frame, std::move(events), typing_timeout);
}

struct FocusedFrame {
  FramePtr frame;
  std::optional<runtime::Focus> element;
};

/// Begins the action in the frame that has the focus.
Task<FocusedFrame> begin_at_focus(Action& action, std::optional<Handle> target, bool is_secret) {
  Place place = co_await action.view.place_or_page(target, action.progress);
  for (;;) {
    const runtime::PrepareKeys preparing{place.id, !target || target->just_found, is_secret};
    FocusedFrame focus;
    focus.element = co_await action.ask(place.document, preparing);
    focus.frame = frame_of(place.document);
    DocumentPtr inner;
    const auto children = focus.element ? focus.frame->children : std::vector<FramePtr>();
    for (const auto& child : children) {
      co_await io::failure_of(action.view.owner_of(child, action.progress.for_answer()));
      if (child->owner == focus.element->ref) inner = child->document;
    }
    if (!inner) {
      action.begin(place.document);
      co_return focus;
    }
    place.document = inner;
    place.id = 0;
  }
}

}  // namespace

bool took_text(std::string_view typed, std::string_view before, std::string_view value) {
  if (changes_number(typed, value)) return false;
  const std::string wanted = letters_and_digits(typed);
  const std::string got = letters_and_digits(value);
  const std::string old = letters_and_digits(before);
  if (wanted == got) return !wanted.empty() || text::trim(typed).empty() || !value.empty();
  const std::size_t at = got.find(wanted);
  if (at == std::string::npos) return false;
  // A mask may add a country code or cents, but what is left over must not be the old content.
  const std::string rest = got.substr(0, at) + got.substr(at + wanted.size());
  if (rest.find_first_not_of('0') == std::string::npos) return true;
  return rest.size() <= 4 && rest != old;
}

Task<Entered> fill(Action& action, Handle target, const std::string& text, bool is_secret) {
  Place place = action.view.place_of(target.ref);
  if (!frame_of(place.document)->parent.expired()) {
    const runtime::AimAtField aiming{place.id, target.just_found};
    runtime::Aim aim;
    aim.point = co_await action.ask(place.document, aiming);
    co_await reach_through_frames(action, place.document, aim, false);
  }
  const std::size_t length = text::characters(text).size();
  const runtime::PrepareField preparing{place.id, target.just_found, length, is_secret};
  const runtime::Field field = co_await action.ask(place.document, preparing);
  place.id = field.id;
  action.begin(place.document);
  co_await enter_text(action, place, field, text);
  co_await action.settle();
  ReadBack result = co_await read_back(action, place);

  // Enter and commas turn the text into a message or a tag, which empties the field.
  const bool may_consume = !field.is_multiline && !is_number(text) && text.find_first_of("\n,;") != std::string::npos;
  const auto is_lost = [&] {
    return result.value && !may_consume && field.method != EntryMethod::assigned &&
           !took_text(text, field.before, *result.value);
  };
  const bool is_slider = field.method == EntryMethod::slider;
  const bool is_too_long = result.max_length >= 0 && std::cmp_greater(length, result.max_length);
  if (is_lost() && !is_slider && field.method != EntryMethod::section && !is_too_long) {
    const runtime::RetypeField refocusing{place.id};
    co_await action.ask(place.document, refocusing);
    auto events = erasing_events();
    append(events, text_events(text, field.is_multiline));
    co_await send_slowly(action, place, std::move(events));
    co_await action.settle();
    result = co_await read_back(action, place);
  }
  Entered entered{.node = field.node, .value = result.value, .is_secret = field.is_secret};
  if (is_lost() || (is_slider && result.value && text::to_number(*result.value) != text::to_number(text))) {
    entered.loss = is_too_long ? fmt::format("it takes at most {} characters", result.max_length)
                               : "it did not take the text as given";
  }
  co_return entered;
}

Task<bool> type(Action& action, const std::string& text, bool is_secret) {
  const FocusedFrame focus = co_await begin_at_focus(action, std::nullopt, is_secret);
  if (!focus.element) action.view.publish(event::TypedWithoutFocus());
  const bool is_hidden = focus.element && focus.element->is_secret;
  auto events = is_secret || is_hidden ? pasting_events(text) : text_events(text, false);
  co_await action.keys(focus.frame, std::move(events), typing_timeout);
  co_await action.settle();
  co_return is_hidden;
}

Task<> press(Action& action, std::string chord, std::optional<Handle> target) {
  auto events = chord_events(chord);
  // These scroll, which the page hears of only with the next frames.
  const bool may_scroll = std::ranges::any_of(
      events, [](const KeyEvent& event) { return event.virtual_code >= 32 && event.virtual_code <= 40; });
  const FocusedFrame focus = co_await begin_at_focus(action, target, false);
  co_await action.keys(focus.frame, std::move(events));
  co_await action.settle(may_scroll ? 2 : 0);
}

}  // namespace tiller::web
