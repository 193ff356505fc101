#include "firefox/input.hpp"

#include <cmath>

#include "firefox/scripting.hpp"
#include "io/text.hpp"

namespace tiller::firefox {
namespace {

using web::KeyEvent;
using web::MouseEvent;

/// WebDriver names the keys that type nothing by code points of a private use area.
std::string key_value(const std::string& key) {
  static const std::map<std::string, char32_t> named{
      {"Backspace", 0xE003},      {"Tab", 0xE004},         {"Enter", 0xE006},
      {"Shift", 0xE008},          {"Control", 0xE009},     {"Alt", 0xE00A},
      {"Pause", 0xE00B},          {"Escape", 0xE00C},      {"PageUp", 0xE00E},
      {"PageDown", 0xE00F},       {"End", 0xE010},         {"Home", 0xE011},
      {"ArrowLeft", 0xE012},      {"ArrowUp", 0xE013},     {"ArrowRight", 0xE014},
      {"ArrowDown", 0xE015},      {"Insert", 0xE016},      {"Delete", 0xE017},
      {"Meta", 0xE03D},           {"ShiftRight", 0xE050},  {"ControlRight", 0xE051},
      {"AltRight", 0xE052},       {"MetaRight", 0xE053},   {"NumpadEnter", 0xE007},
      {"NumpadMultiply", 0xE024}, {"NumpadAdd", 0xE025},   {"NumpadSubtract", 0xE027},
      {"NumpadDecimal", 0xE028},  {"NumpadDivide", 0xE029}};
  if (text::characters(key).size() == 1) return key;
  const bool is_on_pad = key.starts_with("Numpad");
  const auto number = is_on_pad || key.starts_with('F') ? text::to_number(key.substr(is_on_pad ? 6 : 1)) : std::nullopt;
  if (!number && !named.contains(key)) throw Error(Code::unsupported, "the key {} is not available on Firefox", key);
  std::string value;
  text::append_utf8(value,
                    number ? (is_on_pad ? U'\xE01A' : U'\xE030') + static_cast<char32_t>(*number) : named.at(key));
  return value;
}

Json key_action(bool is_down, const std::string& key) {
  return {{"type", is_down ? "keyDown" : "keyUp"}, {"value", key_value(key)}};
}

Future<> perform(Context& context, const std::string& frame, const char* device, Json actions) {
  const Json source = {{"type", device}, {"id", device}, {"actions", std::move(actions)}};
  return done(context.send("input.performActions", {{"context", frame}, {"actions", Json::array({source})}}));
}

}  // namespace

Future<> send_mouse(Context& context, const std::string& tab, const std::vector<MouseEvent>& events) {
  Json actions = Json::array();
  if (const MouseEvent& last = events.back(); last.kind == MouseEvent::Kind::wheel) {
    actions.push_back({{"type", "scroll"},
                       {"x", std::lround(last.at.x)},
                       {"y", std::lround(last.at.y)},
                       {"deltaX", std::lround(last.turn.x)},
                       {"deltaY", std::lround(last.turn.y)}});
    return perform(context, tab, "wheel", std::move(actions));
  }
  for (const MouseEvent& event : events) {
    // A button has no position of its own here, and a release that is sent alone may have followed its target.
    const bool is_button = event.kind == MouseEvent::Kind::press || event.kind == MouseEvent::Kind::release;
    if (!is_button || (actions.empty() && event.kind == MouseEvent::Kind::release))
      actions.push_back({{"type", "pointerMove"}, {"x", std::max(event.at.x, 0.0)}, {"y", std::max(event.at.y, 0.0)}});
    if (is_button) {
      actions.push_back({{"type", event.kind == MouseEvent::Kind::press ? "pointerDown" : "pointerUp"},
                         {"button", event.is_right_button    ? 2
                                    : event.is_middle_button ? 1
                                                             : 0}});
    }
  }
  return perform(context, tab, "pointer", std::move(actions));
}

Task<> send_keys(std::shared_ptr<Context> context, std::string frame, std::vector<KeyEvent> events, Deadline deadline) {
  bool holds_shift = false;
  for (auto event = events.begin(); event != events.end();) {
    if (event->kind == KeyEvent::Kind::insert) {
      // BiDi has no command for an input method; the editor's own command stands in for it.
      const auto inserting = call_in_runtime(
          *context, frame, "text => tiller.admitsInsertion() && document.execCommand('insertText', false, text)",
          Json::array({bidi::string_value(event->text)}));
      co_await inserting.get(deadline);
      ++event;
      continue;
    }
    Json actions = Json::array();
    for (; event != events.end() && event->kind != KeyEvent::Kind::insert; ++event) {
      const bool is_down = event->kind == KeyEvent::Kind::down;
      if (event->key == "Shift") holds_shift = is_down;
      // An action has no modifiers of its own, so Shift itself goes down around a key that has it.
      const bool needs_shift = (event->modifiers & KeyEvent::shift) != 0 && !holds_shift;
      if (needs_shift && is_down) actions.push_back(key_action(true, "Shift"));
      actions.push_back(key_action(is_down, event->location() > 1 ? event->code : event->key));
      if (needs_shift && !is_down) actions.push_back(key_action(false, "Shift"));
    }
    co_await perform(*context, frame, "key", std::move(actions)).get(deadline);
  }
}

}  // namespace tiller::firefox
