#include "core/retry.hpp"

#include "io/log.hpp"

namespace tiller::core {

Task<> retry(Page& page, Progress& progress, std::function<Task<>()> attempt) {
  for (;;) {
    const int sent_before = progress.inputs_sent();
    try {
      co_await attempt();
      co_return;
    } catch (const Obstacle& obstacle) {
      if (!obstacle.is_temporary || progress.inputs_sent() != sent_before || progress.for_target().has_passed() ||
          page.is_closed()) {
        throw;
      }
      log::at(log::Level::debug, "trying again after {}", name_of(obstacle.code()));
    }
    const Subscription logged = progress.awaiting(Wait::For::target);
    co_await page.await_change(progress);
  }
}

}  // namespace tiller::core
