// Chooses options from dropdowns, native or not.
#pragma once

#include "core/page.hpp"
#include "web/action.hpp"

namespace tiller::web {

/// `page` is the one that the action is on.
Task<Acted> choose(Action& action, core::Page& page, Handle target, const std::vector<std::string>& options);

}  // namespace tiller::web
