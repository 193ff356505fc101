#include "web/typist.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr Millis typing_limit{20'000};
constexpr int most_slider_steps = 1000;

std::string essence(std::string_view text) { return text::join(text::words(text), ""); }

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

}  // namespace

bool took_text(std::string_view typed, std::string_view before, std::string_view value) {
  const std::string wanted = essence(typed);
  const std::string got = essence(value);
  const std::string old = essence(before);
  if (wanted == got) return !wanted.empty() || text::trim(typed).empty() || !value.empty();
  const std::size_t at = got.find(wanted);
  if (at == std::string::npos) return false;
  // A mask may add a country code or cents, but what is left over must not be the old content.
  const std::string rest = got.substr(0, at) + got.substr(at + wanted.size());
  if (rest.find_first_not_of('0') == std::string::npos) return true;
  return rest.size() <= 4 && rest != old;
}

Task<> Typist::send(FramePtr frame, std::vector<KeyEvent> events, const Deadline& deadline) {
  if (!events.empty()) co_await view_.deliver(view_.port().keys(frame->id, events), deadline);
}

Task<> Typist::send_slowly(const Place& field, std::vector<KeyEvent> events, const Deadline& deadline) {
  const FramePtr frame = frame_of(field.document);
  std::vector<KeyEvent> stroke;
  for (const KeyEvent& event : events) {
    stroke.push_back(event);
    if (event.kind == KeyEvent::Kind::down) continue;
    co_await send(frame, std::exchange(stroke, std::vector<KeyEvent>()), deadline);
    const auto gone =
        co_await io::failure_of(view_.ask(field.document, "framesPassed", argument("count", 2), deadline));
    if (gone) break;
  }
}

Task<Typist::Outcome> Typist::outcome(const Place& field, const Deadline& deadline) {
  Outcome result;
  try {
    const Json wire = co_await view_.ask(field.document, "fieldOutcome", target_arguments(field), deadline);
    if (!io::flag_member(wire, "passedOn")) result.value = io::string_member(wire, "value");
    result.max_length = static_cast<int>(io::number_member(wire, "maxLength"));
  } catch (const Error& error) {
    // The typing led somewhere else.
    if (error.code() != Code::stale && error.code() != Code::dialog) throw;
  }
  co_return result;
}

Task<> Typist::slide(const Place& slider, const std::string& text, const Deadline& deadline) {
  const auto wanted = text::to_number(text);
  if (!wanted) throw Obstacle(Code::invalid, "it takes a number", false);
  std::optional<double> previous;
  for (int step = 0; step < most_slider_steps; ++step) {
    const Outcome now = co_await outcome(slider, deadline);
    const auto value = text::to_number(now.value.value_or(""));
    const bool has_passed_it = value && previous && (*value < *wanted) != (*previous < *wanted);
    if (!value || value == wanted || value == previous || has_passed_it) break;
    previous = value;
    co_await send(frame_of(slider.document), chord_events(*value < *wanted ? "ArrowUp" : "ArrowDown"), deadline);
  }
}

Task<Entered> Typist::fill(Handle target, const std::string& text, bool is_secret, const Deadline& deadline) {
  Place field = view_.place_of(target.ref);
  Json arguments = target_arguments(field, target.just_found);
  arguments["text"] = text;
  arguments["secret"] = is_secret;
  const FramePtr frame = frame_of(field.document);
  if (!frame->parent.expired()) {
    Json aim = co_await view_.ask(field.document, "aimAtField", arguments, deadline);
    co_await pointer_.reach_through_frames(field.document, std::move(aim), false, deadline);
  }
  Json prepared = co_await view_.ask(field.document, "prepareField", arguments, deadline);
  field.id = prepared["id"].get<std::uint32_t>();
  const std::string method = io::string_member(prepared, "method");
  const std::string before = io::string_member(prepared, "before");
  const bool is_multiline = io::flag_member(prepared, "multiline");
  Entered entered;
  entered.node = View::decode_node(*field.document, prepared["node"]);
  entered.is_secret = io::flag_member(prepared, "secret");

  const Deadline limit = deadline.renewed(typing_limit);
  const auto typing = text_events(text, is_multiline);
  settler_.begin(field.document);
  if (method == "slider") co_await slide(field, text, limit);
  if (method == "boxes" || method == "section") co_await send_slowly(field, typing, limit);
  if (method == "editor") co_await send_slowly(field, erasing_events(), limit);
  if (method == "editor" || method == "keys") {
    auto events = text.empty() && !before.empty() ? chord_events("Backspace")
                  : entered.is_secret             ? pasting_events(text)
                                                  : typing;
    co_await send(frame, std::move(events), limit);
  }
  co_await settler_.settle(limit);
  Outcome result = co_await outcome(field, limit);

  // Enter and commas turn the text into a message or a tag, which empties the field.
  const bool may_consume = !is_multiline && text.find_first_of("\n,;") != std::string::npos;
  const auto is_lost = [&] {
    return result.value && !may_consume && method != "assigned" && !took_text(text, before, *result.value);
  };
  const bool is_too_long =
      result.max_length >= 0 && text::characters(text).size() > static_cast<std::size_t>(result.max_length);
  if (is_lost() && method != "slider" && method != "section" && !is_too_long) {
    co_await view_.ask(field.document, "retypeField", target_arguments(field), limit);
    auto events = erasing_events();
    append(events, typing);
    co_await send_slowly(field, std::move(events), limit);
    co_await settler_.settle(limit);
    result = co_await outcome(field, limit);
  }
  if (is_lost() || (method == "slider" && result.value && text::to_number(*result.value) != text::to_number(text))) {
    entered.loss = is_too_long ? fmt::format("it takes at most {} characters", result.max_length)
                               : "it did not take the text as given";
  }
  entered.value = std::move(result.value);
  co_return entered;
}

Task<Typist::Focus> Typist::prepare(std::optional<Handle> target, bool is_secret, const Deadline& deadline) {
  Place place;
  if (target) place = view_.place_of(target->ref);
  if (!target) place.document = co_await view_.main_document(deadline);
  for (;;) {
    Json arguments = target_arguments(place, !target || target->just_found);
    arguments["secret"] = is_secret;
    const Json focused = co_await view_.ask(place.document, "prepareKeys", arguments, deadline);
    Focus focus;
    focus.frame = frame_of(place.document);
    focus.has_element = !focused.is_null();
    focus.is_secret = io::flag_member(focused, "secret");
    const Ref ref = Refs::ref_of(*place.document, static_cast<std::uint32_t>(io::number_member(focused, "id")));
    DocumentPtr inner;
    const auto children = focus.frame->children;
    for (const auto& child : children) {
      if (focus.has_element) co_await io::failure_of(view_.owner_of(child, deadline));
      if (focus.has_element && child->owner == ref) inner = child->document;
    }
    if (!inner) {
      settler_.begin(place.document);
      co_return focus;
    }
    place.document = inner;
    place.id = 0;
  }
}

Task<bool> Typist::type(const std::string& text, bool is_secret, const Deadline& deadline) {
  const Focus focus = co_await prepare(std::nullopt, is_secret, deadline);
  if (!focus.has_element)
    view_.scene().report(Event(Event::Kind::note, "no field has the focus, so the keys went to the page"));
  const Deadline limit = deadline.renewed(typing_limit);
  auto events = is_secret || focus.is_secret ? pasting_events(text) : text_events(text, false);
  co_await send(focus.frame, std::move(events), limit);
  co_await settler_.settle(deadline);
  co_return focus.is_secret;
}

Task<> Typist::press(const std::string& chord, std::optional<Handle> target, const Deadline& deadline) {
  auto events = chord_events(chord);
  // These scroll, which the page hears of only with the next frames.
  const bool may_scroll = std::ranges::any_of(
      events, [](const KeyEvent& event) { return event.virtual_code >= 32 && event.virtual_code <= 40; });
  const Focus focus = co_await prepare(target, false, deadline);
  co_await send(focus.frame, std::move(events), deadline);
  co_await settler_.settle(deadline, may_scroll ? 2 : 0);
}

}  // namespace tiller::web
