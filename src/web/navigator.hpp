// Navigation and history, and the way out of a page that has crashed or is stuck. That replaces the tab, so `view` may
// come to show another.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

Task<Arrival> navigate(View& view, std::string url, Progress& progress);
/// -1 goes back, 1 forward, and 0 reloads.
Task<Acted> traverse(View& view, int steps, Progress& progress);

}  // namespace tiller::web
