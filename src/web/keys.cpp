#include "web/keys.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr std::size_t longest_typed_text = 100;

struct NamedKey {
  std::string_view key;
  std::string_view code;
  int virtual_code;
  std::string_view other_names;  // Selenium's, and everyday ones.
  int modifier = 0;
};

constexpr auto named_keys = std::to_array<NamedKey>({
    {"Enter", "Enter", 13, "return"},
    {"Tab", "Tab", 9, ""},
    {"Escape", "Escape", 27, "esc"},
    {"Backspace", "Backspace", 8, ""},
    {"Delete", "Delete", 46, "del"},
    {"Insert", "Insert", 45, ""},
    {" ", "Space", 32, "space spacebar"},
    {"ArrowLeft", "ArrowLeft", 37, "left leftarrow"},
    {"ArrowUp", "ArrowUp", 38, "up uparrow"},
    {"ArrowRight", "ArrowRight", 39, "right rightarrow"},
    {"ArrowDown", "ArrowDown", 40, "down downarrow"},
    {"Home", "Home", 36, ""},
    {"End", "End", 35, ""},
    {"PageUp", "PageUp", 33, "pgup"},
    {"PageDown", "PageDown", 34, "pgdn"},
    {"Pause", "Pause", 19, ""},
    {"CapsLock", "CapsLock", 20, ""},
    {"ContextMenu", "ContextMenu", 93, ""},
    {"Shift", "ShiftLeft", 16, "leftshift", KeyEvent::shift},
    {"Control", "ControlLeft", 17, "ctrl leftcontrol", KeyEvent::control},
    {"Alt", "AltLeft", 18, "option leftalt", KeyEvent::alt},
    {"Meta", "MetaLeft", 91, "command cmd super", KeyEvent::meta},
});

struct SymbolKey {
  char plain;
  char shifted;
  std::string_view code;
  int virtual_code;
};

constexpr auto symbol_keys = std::to_array<SymbolKey>({
    {';', ':', "Semicolon", 186},
    {'=', '+', "Equal", 187},
    {',', '<', "Comma", 188},
    {'-', '_', "Minus", 189},
    {'.', '>', "Period", 190},
    {'/', '?', "Slash", 191},
    {'`', '~', "Backquote", 192},
    {'[', '{', "BracketLeft", 219},
    {'\\', '|', "Backslash", 220},
    {']', '}', "BracketRight", 221},
    {'\'', '"', "Quote", 222},
});
constexpr std::string_view shifted_digits = ")!@#$%^&*(";

KeyEvent down(std::string_view key, std::string_view code, int virtual_code, std::string_view text, int modifiers = 0) {
  return {KeyEvent::Kind::down, std::string(key), std::string(code), virtual_code, std::string(text), modifiers};
}

KeyEvent released(KeyEvent event) {
  event.kind = KeyEvent::Kind::up;
  event.text.clear();
  return event;
}

int modifier_of(const KeyEvent& event) {
  const auto* named = std::ranges::find(named_keys, event.key, &NamedKey::key);
  return named == named_keys.end() ? 0 : named->modifier;
}

std::optional<KeyEvent> key_for_character(std::string_view character, bool with_shift = false) {
  if (character.size() != 1) return std::nullopt;
  const char letter = character[0];
  const auto key = [&](char plain, char shifted, std::string_view code, int virtual_code) {
    const bool is_shifted = with_shift || letter != plain;
    const std::string text(1, is_shifted ? shifted : plain);
    return down(text, code, virtual_code, text, is_shifted ? KeyEvent::shift : 0);
  };
  if (letter == ' ') return down(" ", "Space", 32, " ");
  if (letter == '\n') return down("Enter", "Enter", 13, "\r");
  if (const char small = text::lower(character)[0]; small >= 'a' && small <= 'z') {
    const char capital = static_cast<char>(small - 32);
    return key(small, capital, fmt::format("Key{}", capital), capital);
  }
  for (char digit = '0'; digit <= '9'; ++digit) {
    const char shifted = shifted_digits[static_cast<std::size_t>(digit - '0')];
    if (letter == digit || letter == shifted) return key(digit, shifted, fmt::format("Digit{}", digit), digit);
  }
  for (const auto& symbol : symbol_keys) {
    if (letter == symbol.plain || letter == symbol.shifted)
      return key(symbol.plain, symbol.shifted, symbol.code, symbol.virtual_code);
  }
  return std::nullopt;
}

/// A key by its `code`, such as "Numpad7", "ShiftRight" or "Slash". `wanted` is in small letters.
std::optional<KeyEvent> key_with_code(const std::string& wanted, bool with_shift) {
  struct PadKey {
    std::string_view code;
    std::string_view key;
    int virtual_code;
  };
  constexpr auto pad = std::to_array<PadKey>({{"Enter", "Enter", 13},
                                              {"Multiply", "*", 106},
                                              {"Add", "+", 107},
                                              {"Subtract", "-", 109},
                                              {"Decimal", ".", 110},
                                              {"Divide", "/", 111}});
  for (const auto& [code, key, virtual_code] : pad) {
    if (wanted == "numpad" + text::lower(code))
      return down(key, fmt::format("Numpad{}", code), virtual_code, key == "Enter" ? "\r" : key);
  }
  for (int digit = 0; digit <= 9; ++digit) {
    const std::string key = std::to_string(digit);
    if (wanted == "numpad" + key) return down(key, "Numpad" + key, 96 + digit, key);
  }
  for (const auto& named : named_keys) {
    for (const std::string_view side : {"Left", "Right"}) {
      const std::string code = fmt::format("{}{}", named.key, side);
      if (named.modifier != 0 && wanted == text::lower(code))
        return down(named.key, code, named.virtual_code, "", named.modifier);
    }
  }
  for (const auto& symbol : symbol_keys) {
    if (wanted == text::lower(symbol.code)) return key_for_character({&symbol.plain, 1}, with_shift);
  }
  for (const std::string_view prefix : {"key", "digit"}) {
    if (wanted.starts_with(prefix)) return key_for_character(wanted.substr(prefix.size()), with_shift);
  }
  return std::nullopt;
}

KeyEvent key_named(std::string_view name, int modifiers, bool is_mac) {
  const bool with_shift = (modifiers & KeyEvent::shift) != 0;
  // "Control+A" means the A key, not a capital.
  if (auto key = key_for_character(modifiers != 0 ? text::lower(name) : std::string(name), with_shift)) return *key;
  if (text::characters(name).size() == 1 && name.size() > 1) return down(name, "", 0, name);
  std::string wanted = text::join(text::words(name), "");
  if (wanted == "controlormeta") wanted = is_mac ? "meta" : "control";
  text::Strings names;
  for (const auto& named : named_keys) {
    names.emplace_back(named.modifier == 0 ? named.code : named.key);
    const auto others = text::split_list(named.other_names, ' ');
    if (wanted.empty() || (wanted != text::lower(named.key) && std::ranges::find(others, wanted) == others.end()))
      continue;
    const std::string_view typed = named.key == "Enter" ? "\r" : named.key == " " ? " " : "";
    return down(named.key, named.code, named.virtual_code, typed, named.modifier);
  }
  for (int number = 1; number <= 12; ++number) {
    const std::string key = fmt::format("F{}", number);
    if (wanted == text::lower(key)) return down(key, key, 111 + number, "");
  }
  if (auto key = key_with_code(wanted, with_shift)) return *key;
  throw Error(Code::invalid, "\"{}\" is not a key; did you mean {}? To enter text, use type_text",
              text::shorten(name, 40), text::nearest(name, names));
}

}  // namespace

int KeyEvent::location() const {
  if (code.starts_with("Numpad")) return 3;
  return modifier_of(*this) == 0 ? 0 : code.ends_with("Right") ? 2 : 1;
}

std::vector<KeyEvent> chord_events(std::string_view chord, int modifiers, bool is_mac) {
  std::vector<KeyEvent> events;
  do {
    const std::size_t plus = chord.find('+', 1);
    const std::string_view name = chord.substr(0, plus);
    KeyEvent event = key_named(name == " " ? name : text::trim(name), modifiers, is_mac);
    event.modifiers = modifiers |= event.modifiers;
    if ((modifiers & ~KeyEvent::shift) != 0) event.text.clear();
    events.push_back(std::move(event));
    chord.remove_prefix(plus == std::string_view::npos ? chord.size() : plus + 1);
  } while (!chord.empty());

  std::ranges::move(releasing_events(events), std::back_inserter(events));
  return events;
}

std::string mac_editing_command(const KeyEvent& event) {
  constexpr int alt = KeyEvent::alt;
  constexpr int meta = KeyEvent::meta;
  static const std::map<std::pair<int, std::string>, std::string> commands{
      {{meta, "KeyA"}, "selectAll"},
      {{meta, "KeyC"}, "copy"},
      {{meta, "KeyV"}, "paste"},
      {{meta, "KeyX"}, "cut"},
      {{meta, "KeyZ"}, "undo"},
      {{meta | KeyEvent::shift, "KeyZ"}, "redo"},
      {{meta, "Backspace"}, "deleteToBeginningOfLine"},
      {{meta, "ArrowLeft"}, "moveToLeftEndOfLine"},
      {{meta, "ArrowRight"}, "moveToRightEndOfLine"},
      {{meta, "ArrowUp"}, "moveToBeginningOfDocument"},
      {{meta, "ArrowDown"}, "moveToEndOfDocument"},
      {{alt, "Backspace"}, "deleteWordBackward"},
      {{alt, "Delete"}, "deleteWordForward"},
      {{alt, "ArrowLeft"}, "moveWordLeft"},
      {{alt, "ArrowRight"}, "moveWordRight"},
      {{0, "Backspace"}, "deleteBackward"},
      {{0, "Delete"}, "deleteForward"},
      {{0, "ArrowLeft"}, "moveLeft"},
      {{0, "ArrowRight"}, "moveRight"},
      {{0, "ArrowUp"}, "moveUp"},
      {{0, "ArrowDown"}, "moveDown"}};
  if (event.kind != KeyEvent::Kind::down) return "";
  if (const auto found = commands.find({event.modifiers, event.code}); found != commands.end()) return found->second;
  // With Shift, a move selects.
  const auto plain = commands.find({event.modifiers & ~KeyEvent::shift, event.code});
  return plain != commands.end() && plain->second.starts_with("move") ? plain->second + "AndModifySelection" : "";
}

std::vector<KeyEvent> holding_events(const std::vector<std::string>& modifiers, bool is_mac) {
  std::vector<KeyEvent> events;
  int held = 0;
  for (const std::string& name : text::split_list(text::replace_all(text::join(modifiers, "+"), ",", "+"), '+')) {
    KeyEvent event = key_named(name, 0, is_mac);
    if (modifier_of(event) == 0)
      throw Error(Code::invalid, "\"{}\" is not a modifier: those are Alt, Control, Meta and Shift", name);
    if ((held & event.modifiers) != 0) continue;
    event.modifiers = held |= event.modifiers;
    events.push_back(std::move(event));
  }
  return events;
}

std::vector<KeyEvent> releasing_events(const std::vector<KeyEvent>& downs) {
  std::vector<KeyEvent> events;
  for (std::size_t index = downs.size(); index-- > 0;) {
    events.push_back(released(downs[index]));
    events.back().modifiers &= ~modifier_of(downs[index]);
  }
  return events;
}

std::vector<KeyEvent> typing_events(std::string_view text, Keys keys) {
  const auto characters = text::characters(text);
  const bool is_long = keys == Keys::enough && characters.size() > longest_typed_text;
  std::vector<KeyEvent> events;
  for (const auto& character : characters) {
    // The last key is real even in a long text, for pages that listen to keyup.
    const bool is_typed = !is_long || character == "\n" || &character == &characters.back();
    if (const auto key = is_typed ? key_for_character(character) : std::nullopt) {
      events.push_back(*key);
      events.push_back(released(*key));
    } else if (keys != Keys::all && !events.empty() && events.back().kind == KeyEvent::Kind::insert) {
      events.back().text += character;
    } else {
      events.push_back({.kind = KeyEvent::Kind::insert, .text = std::string(character)});
    }
  }
  return events;
}

}  // namespace tiller::web
