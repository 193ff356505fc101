// Drags, by the mouse's own events or as the browser's native drag and drop.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Acted> drag(Action& action, const Dragging& dragging);

}  // namespace tiller::web
