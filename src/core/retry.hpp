// The one loop that waits and tries again.
#pragma once

#include <functional>

#include "core/page.hpp"

namespace tiller::core {

/// Runs `attempt` until it meets no temporary Obstacle, or the target's time is up. An attempt that sent input is never
/// repeated, whatever it met afterwards. `attempt` must make its task, not be a coroutine itself.
Task<> retry(Page& page, Progress& progress, std::function<Task<>()> attempt);

}  // namespace tiller::core
