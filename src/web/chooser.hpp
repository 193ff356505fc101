// Choosing: options from dropdowns, native or not, and files for upload.
#pragma once

#include "core/page.hpp"
#include "web/action.hpp"

namespace tiller::web {

/// `page` is the one that the action is on.
Task<Entered> choose(Action& action, core::Page& page, Handle target, const std::vector<std::string>& options);
Task<Node> upload(Action& action, Handle target, const std::vector<std::string>& paths);

}  // namespace tiller::web
