// Gives files to an input, a file chooser or a drop zone, and learns whether the page received them.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Acted> upload(Action& action, Handle target, const std::vector<std::string>& paths);
Task<Acted> give_files(Action& action, std::optional<Handle> target, const std::vector<std::string>& paths);

}  // namespace tiller::web
