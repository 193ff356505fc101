// A US keyboard: turns text and chords into the key events that a person's typing would make.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tiller::web {

struct KeyEvent {
  /// `insert` puts text in without keys, as an input method does.
  enum class Kind : std::uint8_t { down, up, insert };
  enum Modifier : std::uint8_t { alt = 1, control = 2, meta = 4, shift = 8 };

  Kind kind;
  std::string key;
  std::string code;
  int virtual_code = 0;
  std::string text;
  int modifiers = 0;
  bool is_repeat = false;

  /// As KeyboardEvent has it: 1 and 2 for the left and right of a pair, 3 on the number pad, and else 0.
  [[nodiscard]] int location() const;
};

/// "Enter", "ENTER", "ARROW_DOWN", "Control+a". Throws `invalid`, suggesting the nearest name.
/// ControlOrMeta is Meta where the browser `is_mac`.
std::vector<KeyEvent> chord_events(std::string_view chord, int modifiers = 0, bool is_mac = false);

/// On a Mac the system carries out Command+A and its like, and a driver's keys do not reach it. "" for other keys.
std::string mac_editing_command(const KeyEvent& event);

/// The events that put these keys down. Throws `invalid` for one that is not a modifier.
std::vector<KeyEvent> holding_events(const std::vector<std::string>& modifiers, bool is_mac = false);
/// The events that let go of the keys that `downs` put down.
std::vector<KeyEvent> releasing_events(const std::vector<KeyEvent>& downs);

/// With `enough`, the bulk of a long text is inserted, since real keys would only cost time.
enum class Keys : std::uint8_t { enough, all };

/// What the keyboard lacks is inserted.
std::vector<KeyEvent> typing_events(std::string_view text, Keys keys = Keys::enough);

}  // namespace tiller::web
