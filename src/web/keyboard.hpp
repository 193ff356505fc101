// Gets keys to one field, each exactly once. They go out together. The runtime's key guard keeps those from the page
// that would go astray, and only those are sent again.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

/// For keys that go to no field. Gives false if a dialog or another document came during a `delay`, and kept the rest
/// out.
Task<bool> send_unguarded(Action& action, DocumentPtr document, std::vector<KeyEvent> events, Millis delay);

class Keyboard {
 public:
  /// The guard must be armed in `document`. `delay` passes between one key and the next.
  Keyboard(Action& action, DocumentPtr document, Millis delay = {})
      : action_(action), document_(std::move(document)), delay_(delay) {}

  /// With `is_paced`, the page gets two frames for each key. Does nothing once it has stopped.
  Task<> send(std::vector<KeyEvent> events, bool is_paced = false);
  /// In one piece, as an input method does.
  Task<> insert(std::string text);
  /// As an editor takes it from the clipboard, which is without indenting it or closing its brackets.
  Task<> paste(std::string text);

  /// `ready` unless some input could not be given.
  [[nodiscard]] runtime::Standing standing() const { return standing_; }

 private:
  Task<std::optional<runtime::KeysTaken>> ask_guard(bool has_more);

  Action& action_;
  DocumentPtr document_;
  Millis delay_;
  runtime::Standing standing_ = runtime::Standing::ready;
  bool has_sent_ = false;
};

}  // namespace tiller::web
