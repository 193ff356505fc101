// Text and keys, for fields, editors and terminals.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Acted> fill(Action& action, Handle target, const std::string& text, bool is_secret);
/// Begins the action, and gives the frame that has the focus.
Task<FramePtr> begin_typing(Action& action);
Task<Acted> type(Action& action, const std::string& text, bool is_secret, Keys keys = Keys::enough);
Task<Acted> press(Action& action, std::string chord, std::optional<Handle> target);
Task<Acted> paste(Action& action, std::optional<Handle> target, const std::string& text, bool is_secret,
                  const std::vector<std::string>& paths);
Task<Acted> select_text(Action& action, Handle target, const std::string& text);

}  // namespace tiller::web
