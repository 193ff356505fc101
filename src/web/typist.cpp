#include "web/typist.hpp"

#include <algorithm>
#include <cmath>

#include "core/read_back.hpp"
#include "io/text.hpp"
#include "web/keyboard.hpp"
#include "web/packed_files.hpp"
#include "web/pointer.hpp"

namespace tiller::web {
namespace {

using runtime::EntryMethod;
using runtime::Standing;

constexpr int most_slider_steps = 2000;

bool is_editor(EntryMethod method) { return method == EntryMethod::editor || method == EntryMethod::proxy; }

/// Typed, these make an editor indent, close a pair, move the focus or send the message.
bool has_active_keys(const std::string& text) { return text.find_first_of("\n\t([{<\"'`") != std::string::npos; }

/// A secret goes in whole. Key by key, a page could echo its beginnings, which redaction would not know.
Task<> enter(Keyboard& keyboard, EntryMethod method, std::string text, bool is_secret) {
  if (method == EntryMethod::proxy || (method == EntryMethod::editor && text::contains(text, "\n")))
    return keyboard.paste(std::move(text));
  const bool is_in_parts = method == EntryMethod::boxes || method == EntryMethod::section;
  if ((is_secret && !is_in_parts) || method == EntryMethod::editor ||
      (method == EntryMethod::lines && has_active_keys(text)))
    return keyboard.insert(std::move(text));
  return keyboard.send(typing_events(text), method == EntryMethod::section);
}

/// Its value is nothing when the field has gone, or a dialog is over it.
/// One that `was_filled` is read once more when it loses the focus.
Task<runtime::FieldValue> read_back(Action& action, const Place& field, bool was_filled = false) {
  const runtime::FieldOutcome asking{field.id, was_filled};
  const std::optional<runtime::FieldValue> now = co_await action.read_back(field.document, asking);
  co_return now.value_or(runtime::FieldValue{.max_length = -1});
}

Evidence unreadable() { return Evidence::unverified("it cannot be read back"); }

/// Begins another action with the focus in the field. False when it can no longer be had.
Task<bool> return_to(Action& action, const Place& field) {
  const runtime::ReturnToField returning{field.id};
  try {
    const bool has_focus = co_await action.ask(field.document, returning);
    action.begin(field.document, true);
    co_return has_focus;
  } catch (const Error& error) {
    if (!has_led_away(error)) throw;
  }
  co_return false;
}

/// Presses Enter in the field, and returns whether it got there.
Task<bool> send_line(Action& action, const Place& field) {
  const bool has_focus = co_await return_to(action, field);
  Keyboard keyboard(action, field.document);
  if (has_focus) co_await keyboard.send(chord_events("Enter"));
  co_await action.settle();
  co_return has_focus&& keyboard.standing() == Standing::ready;
}

/// An editor draws only the lines in view, and wraps them, but hands all of its text to a copy.
Task<std::optional<std::string>> copy_out(Action& action, const Place& editor) {
  const bool has_focus = co_await return_to(action, editor);
  if (!has_focus) co_return std::nullopt;
  Keyboard keyboard(action, editor.document);
  co_await keyboard.send(chord_events("ControlOrMeta+a", 0, action.view.port().is_mac()), true);
  const runtime::CopyOut copying{editor.id};
  std::optional<std::string> text = co_await action.ask(editor.document, copying);
  co_await keyboard.send(chord_events("ArrowRight"));
  co_await action.settle();
  co_return text;
}

/// One key shows the size of a step, and the rest go together.
Task<> slide(Action& action, const Place& slider, double from, double wanted) {
  Keyboard keyboard(action, slider.document);
  std::array<const char*, 2> arrows{"ArrowDown", "ArrowUp"};
  double step = 0;
  for (int steps = 0; steps < most_slider_steps && std::abs(wanted - from) > step / 2;) {
    const double distance = step == 0 ? 1 : std::round(std::abs(wanted - from) / step);
    const int count = static_cast<int>(std::min<double>(distance, most_slider_steps));
    std::vector<KeyEvent> events;
    for (int each = 0; each < count; ++each)
      std::ranges::move(chord_events(arrows.at(wanted > from ? 1 : 0)), std::back_inserter(events));
    co_await keyboard.send(std::move(events));
    const runtime::SliderValue awaiting{slider.id, from, wanted};
    const std::optional<double> now = co_await action.ask(slider.document, awaiting);
    if (now == from && steps == 0) {
      arrows = {"ArrowLeft", "ArrowRight"};
    } else if (!now || now == from || (step > 0 && std::abs(wanted - *now) >= std::abs(wanted - from))) {
      co_return;
    } else {
      if (step == 0) step = std::abs(*now - from);
      from = *now;
    }
    steps += count;
  }
}

/// A date, a colour or a slider.
Task<Acted> set_value(Action& action, const Place& place, const runtime::Field& field, const std::string& text) {
  const auto number = text::to_number(text::trim(text));
  std::optional<std::string> assigned;
  if (field.method == EntryMethod::assigned) {
    const runtime::AssignValue assigning{place.id, text};
    assigned = co_await action.ask_as_input(place.document, assigning);
    // For pages that commit on keyup.
    if (assigned) co_await action.keys(frame_of(place.document), chord_events("Shift"));
  } else {
    const auto from = text::to_number(field.before);
    if (!number || !from)
      throw Obstacle(Code::invalid, number ? "it has no number to start from" : "it takes a number", false);
    co_await slide(action, place, *from, *number);
  }
  const runtime::FieldValue now = co_await read_back(action, place, true);
  const double value = text::to_number(now.value.value_or("")).value_or(NAN);
  const bool is_taken = assigned ? now.value == assigned : std::abs(value - number.value_or(value)) < 1e-9;
  co_return Acted{now.value ? Evidence::of_reading(is_taken, "it did not take the value as given") : unreadable(),
                  {field.node},
                  now.value,
                  field.is_secret};
}

/// Enter and commas turn text into a message or a tag, which takes it out of the field.
bool was_consumed(const std::string& text, const std::string& value) {
  const std::size_t separator = text.find_last_of("\n,;");
  return separator != std::string::npos && !text::to_number(text::replace_all(text, ",", "")) &&
         text::trim(value) == text::trim(text.substr(separator + 1));
}

bool has_letters_of(std::string_view value, std::string_view text) {
  return text::contains(text::join(text::words(value), ""), text::join(text::words(text), ""));
}

std::string why_stopped(Standing standing, int max_length) {
  if (standing == Standing::lost) return "the page took the focus from it part way, and the rest was not typed";
  if (max_length >= 0) return fmt::format("it takes at most {} characters", max_length);
  return "it did not take the text as given";
}

Task<Acted> replace_text(Action& action, const Place& place, const runtime::Field& field, const std::string& text) {
  const EntryMethod method = field.method;
  Keyboard keyboard(action, place.document);
  // In an empty block of a document, these keys would select and delete the blocks around it.
  if (is_editor(method) && (!field.before.empty() || method == EntryMethod::proxy)) {
    co_await keyboard.send(chord_events("ControlOrMeta+a", 0, action.view.port().is_mac()), true);
    co_await keyboard.send(chord_events("Backspace"), true);
  } else if (text.empty() && !field.before.empty() && method != EntryMethod::terminal) {
    co_await keyboard.send(chord_events("Backspace"));
  }
  if (!text.empty()) co_await enter(keyboard, method, text, field.is_secret);
  const runtime::FieldValue now = co_await read_back(action, place, true);
  std::optional<std::string> value = now.value;
  const bool is_verbatim = is_editor(method) || (method == EntryMethod::lines && has_active_keys(text));
  const auto is_taken = [&] {
    return is_verbatim ? core::took_lines(text, *value) : core::took_text(text, field.before, *value);
  };
  if (is_editor(method) && value && !is_taken() && keyboard.standing() == Standing::ready) {
    const std::optional<std::string> whole = co_await copy_out(action, place);
    if (whole) value = whole;
  }
  if (method == EntryMethod::terminal || (method == EntryMethod::keys && value && was_consumed(text, *value)))
    value.reset();
  const bool is_too_long = std::cmp_greater(text::characters(text).size(), now.max_length);
  const Evidence evidence =
      !value && keyboard.standing() == Standing::ready
          ? unreadable()
          : Evidence::of_reading(value && is_taken(),
                                 why_stopped(keyboard.standing(), is_too_long ? now.max_length : -1));
  co_return Acted{evidence, {field.node}, value, field.is_secret || now.is_secret};
}

/// Judges a field after `text` was typed at its caret, with what stood around the caret in `focus`.
Evidence judge_insertion(const runtime::Focus& focus, const std::string& text,
                         const std::optional<std::string>& value) {
  if (!value || focus.method == EntryMethod::terminal || was_consumed(text, *value)) return unreadable();
  const std::string expected = focus.before_caret + text + focus.after_caret;
  if (!is_editor(*focus.method) && core::took_text(expected, focus.value, *value))
    return Evidence::confirmed(Evidence::Observation::read_back);
  if (*value == focus.value && !text::trim(text).empty() && !is_editor(*focus.method))
    return Evidence::contradicted("it did not take the text");
  if (is_editor(*focus.method)) {
    return *value != focus.value && has_letters_of(*value, text)
               ? Evidence::confirmed(Evidence::Observation::read_back)
               : Evidence::unverified("the editor does not show it as typed");
  }
  // A completion may follow the text, and a mask may have written it over what was there.
  const bool may_be_meant = has_letters_of(*value, text) && (!focus.value.empty() || value->starts_with(text));
  return may_be_meant ? Evidence::unverified("the page changed the text around it")
                      : Evidence::contradicted("it did not take the text as given");
}

bool is_paste_chord(const std::vector<KeyEvent>& events) {
  const auto has = [&](std::string_view code) {
    return std::ranges::any_of(events, [&](const KeyEvent& event) { return event.code.starts_with(code); });
  };
  return (has("KeyV") && (has("Control") || has("Meta"))) || (has("Insert") && has("Shift"));
}

/// Begins the action in the frame that has the focus. With `guards`, keys are kept to a field that has it.
Task<FocusedFrame> begin_at_focus(Action& action, std::optional<Handle> target, bool is_secret, bool guards,
                                  Keys keys = Keys::enough) {
  Place place = co_await action.view.place_or_page(target, action.progress);
  for (;;) {
    const runtime::PrepareKeys preparing{place.id, !target || target->just_found, is_secret, guards, keys == Keys::all};
    FocusedFrame focus;
    focus.element = co_await action.ask(place.document, preparing);
    focus.document = place.document;
    DocumentPtr inner;
    const auto children = focus.element ? frame_of(place.document)->children : std::vector<FramePtr>();
    for (const auto& child : children) {
      co_await io::failure_of(action.view.owner_of(child, action.progress.for_answer()));
      if (child->owner == focus.element->ref) inner = child->document;
    }
    if (!inner) {
      action.begin(place.document, guards && focus.element && focus.element->method);
      co_return focus;
    }
    place.document = inner;
    place.id = 0;
  }
}

/// The frame of a document that is edited as a whole stands for that document's body.
Place field_place(const Action& action, Handle target) {
  Place place = action.view.place_of(target.ref);
  for (const FramePtr& child : frame_of(place.document)->children) {
    if (child->owner == target.ref && child->document) return {child->document, 0};
  }
  return place;
}

}  // namespace

Task<Acted> fill(Action& action, Handle target, const std::string& given, bool is_secret) {
  Place place = field_place(action, target);
  if (!frame_of(place.document)->parent.expired()) {
    const runtime::AimAtField aiming{place.id, target.just_found};
    runtime::Aim aim;
    aim.point = co_await action.ask(place.document, aiming);
    co_await reach_through_frames(action, place.document, aim, false);
  }
  const runtime::PrepareField preparing{place.id, target.just_found, is_secret};
  const runtime::Field field = co_await action.ask(place.document, preparing);
  place.id = field.id;
  action.begin(place.document, true);
  if (field.method == EntryMethod::assigned || field.method == EntryMethod::slider)
    co_return co_await set_value(action, place, field, given);

  // A final Enter sends a line, which is read back first so that a wrong one is never sent.
  std::string text = text::replace_all(given, "\r\n", "\n");
  const bool ends_in_enter =
      text.ends_with('\n') && (field.method == EntryMethod::keys || field.method == EntryMethod::boxes ||
                               (field.method == EntryMethod::terminal && field.is_secret));
  if (ends_in_enter) text.pop_back();
  Acted acted = co_await replace_text(action, place, field, text);
  if (!ends_in_enter || acted.evidence.is_contradicted()) co_return acted;
  const bool was_sent = co_await send_line(action, place);
  if (!was_sent) acted.evidence = Evidence::contradicted("it went away before Enter could be pressed");
  co_return acted;
}

Task<FocusedFrame> begin_typing(Action& action) { return begin_at_focus(action, std::nullopt, false, false); }

bool types_secret(const FocusedFrame& focus, const std::vector<KeyEvent>& events) {
  const auto is_printable = [](const KeyEvent& event) { return !event.text.empty() && event.text != "\r"; };
  return focus.element && focus.element->is_secret && std::ranges::any_of(events, is_printable);
}

Task<Acted> type(Action& action, const std::string& given, bool is_secret, Keys keys, Millis delay) {
  const FocusedFrame focus = co_await begin_at_focus(action, std::nullopt, is_secret, true, keys);
  if (!focus.element) action.view.publish(event::TypedWithoutFocus());
  is_secret |= focus.element && focus.element->is_secret;
  std::string text = text::replace_all(given, "\r\n", "\n");
  const auto method = focus.element ? focus.element->method : std::nullopt;
  if (!method) {
    std::vector<KeyEvent> events{{.kind = KeyEvent::Kind::insert, .text = text}};
    if (!is_secret) events = typing_events(text, keys);
    const bool were_sent = co_await send_unguarded(action, focus.document, std::move(events), delay);
    Evidence evidence = co_await action.await_landing("keydown");
    // That keys reached a date, a list or a slider says nothing of the value that it made of them.
    if (focus.element && focus.element->is_field && evidence.is_confirmed())
      evidence = Evidence::unverified("the field makes its own value of keys; to set one, fill it or select an option");
    if (!were_sent) evidence = Evidence::contradicted("the page moved on, and the rest was not typed");
    co_return Acted{.evidence = evidence, .is_secret = is_secret};
  }

  Keyboard keyboard(action, focus.document, delay);
  // A final line break is Enter, and plain words are keys, since that is what opens an editor's menus.
  const bool ends_in_enter = text.ends_with('\n');
  if (ends_in_enter) text.pop_back();
  const bool goes_by_keys = is_editor(*method) && !has_active_keys(text);
  if (keys == Keys::all) {
    co_await keyboard.send(typing_events(text, keys), method == EntryMethod::section);
  } else {
    co_await enter(keyboard, goes_by_keys ? EntryMethod::keys : *method, text, is_secret);
  }
  const Place field{focus.document, focus.element->id};
  const runtime::FieldValue now = co_await read_back(action, field, true);
  Acted acted{judge_insertion(*focus.element, text, now.value), {}, now.value, is_secret || now.is_secret};
  if (keyboard.standing() != Standing::ready) {
    acted.evidence =
        Evidence::contradicted(keyboard.standing() == Standing::full ? "the field is full, and the rest was not typed"
                               : action.view.tab()->dialog ? "a dialog opened part way, and the rest was not typed"
                                                           : why_stopped(Standing::lost, -1));
  }
  if (!ends_in_enter || acted.evidence.is_contradicted()) co_return acted;
  const bool was_sent = co_await send_line(action, field);
  if (!was_sent) acted.evidence = Evidence::contradicted("it went away before Enter could be pressed");
  co_return acted;
}

Task<Acted> press(Action& action, std::string chord, std::optional<Handle> target) {
  auto events = chord_events(chord, action.view.tab()->held_modifiers, action.view.port().is_mac());
  if (is_paste_chord(events) && !action.view.scene().owns_clipboard()) {
    // The clipboard holds another client's text, or the user's. This context gets what it last copied itself.
    const std::string own = action.view.scene().last_copied.value_or("");
    if (own.empty())
      throw Obstacle(Code::invalid, "nothing has been copied in this session; paste takes a text", false);
    const std::vector<std::string> no_files;
    co_return co_await paste(action, target, own, false, no_files);
  }
  // These scroll, which the page hears of only with the next frames.
  const bool may_scroll = std::ranges::any_of(
      events, [](const KeyEvent& event) { return event.virtual_code >= 32 && event.virtual_code <= 40; });
  const FocusedFrame focus = co_await begin_at_focus(action, target, false, false);
  co_await action.keys(frame_of(focus.document), events);
  co_await action.settle(may_scroll ? 2 : 0);
  const Evidence evidence = co_await action.await_landing("keydown");
  co_return Acted{.evidence = evidence, .is_secret = types_secret(focus, events)};
}

Task<Acted> paste(Action& action, std::optional<Handle> target, const std::string& text, bool is_secret,
                  const std::vector<std::string>& paths) {
  const runtime::Paste pasting{text, pack_files(paths)};
  const FocusedFrame focus = co_await begin_at_focus(action, target, is_secret, true);
  const bool is_text_for_field = focus.element && focus.element->method && !text.empty();
  const auto pasted = co_await action.ask_as_input(focus.document, pasting);
  Acted acted{.evidence = Evidence::unverified("the page handled the paste itself"),
              .targets = {pasted ? pasted->node : Node{.role = "element"}},
              .is_secret = focus.element && focus.element->is_secret};
  const bool is_inserted = pasted && !pasted->is_taken;
  if (is_inserted && !is_text_for_field) throw Obstacle(Code::mismatch, "nothing there took the paste", false);
  if (is_inserted) {
    Keyboard keyboard(action, focus.document);
    co_await keyboard.insert(text);
  }
  co_await action.settle();
  if (!is_text_for_field) co_return acted;

  const Place field{focus.document, focus.element->id};
  const runtime::FieldValue now = co_await read_back(action, field);
  const std::string& before = focus.element->value;
  if (!now.value) co_return acted;
  const bool has_it = has_letters_of(*now.value, text);
  const bool lost_a_mark = has_it && before.empty() && !is_editor(*focus.element->method) &&
                           !core::took_text(text::trim(text), "", text::trim(*now.value));
  // A page that blocks pasting cancels the event just as one that takes it does.
  if (lost_a_mark || is_inserted || (has_it && now.value != before))
    acted.evidence = Evidence::of_reading(has_it && !lost_a_mark, "it did not take the text as given");
  co_return acted;
}

Task<Acted> select_text(Action& action, Handle target, const std::string& text) {
  const Place place = action.view.place_of(target.ref);
  const runtime::SelectText selecting{place.id, target.just_found, text};
  action.begin(place.document);
  const auto selection = co_await action.ask_as_input(place.document, selecting);
  const std::optional<std::string> now = co_await action.read_back(place.document, runtime::SelectedText());
  if (!selection || !now)
    throw Obstacle(Code::mismatch, "the page opened a dialog, or left, as the text was selected", false);
  const std::optional<bool> has_changed = co_await action.read_back(place.document, runtime::HasPageChanged());
  if (now->empty() && has_changed == true) {
    co_return Acted{Evidence::unverified("the page changed and cleared the selection, as when it makes a label of it"),
                    {selection->node},
                    selection->text};
  }
  co_return Acted{
      Evidence::of_reading(now == selection->text, "the page changed the selection"), {selection->node}, now};
}

}  // namespace tiller::web
