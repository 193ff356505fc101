// Real keyboard input.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Entered> fill(Action& action, Handle target, const std::string& text, bool is_secret);
/// Returns whether the text went into a field that hides it.
Task<bool> type(Action& action, const std::string& text, bool is_secret);
Task<> press(Action& action, std::string chord, std::optional<Handle> target);

/// Whether a field that held `before` and now holds `value` took `typed`, allowing for the formatting of a mask.
bool took_text(std::string_view typed, std::string_view before, std::string_view value);

}  // namespace tiller::web
