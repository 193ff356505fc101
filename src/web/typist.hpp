// Text and keys, for fields, editors and terminals.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

struct FocusedFrame {
  DocumentPtr document;
  std::optional<runtime::Focus> element;
};

Task<Acted> fill(Action& action, Handle target, const std::string& text, bool is_secret);
/// Begins the action where the focus is.
Task<FocusedFrame> begin_typing(Action& action);
/// Whether the events put characters into a secret field.
bool types_secret(const FocusedFrame& focus, const std::vector<KeyEvent>& events);
Task<Acted> type(Action& action, const std::string& text, bool is_secret, Keys keys = Keys::enough, Millis delay = {});
Task<Acted> press(Action& action, std::string chord, std::optional<Handle> target);
Task<Acted> paste(Action& action, std::optional<Handle> target, const std::string& text, bool is_secret,
                  const std::vector<std::string>& paths);
Task<Acted> select_text(Action& action, Handle target, const std::string& text);

}  // namespace tiller::web
