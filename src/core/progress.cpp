#include "core/progress.hpp"

#include <algorithm>

namespace tiller::core {
namespace {

constexpr Millis shortest_answer{3000};
/// Once input is out, giving up leaves the caller in doubt, so a busy page gets longer.
constexpr Millis shortest_answer_after_input{10'000};

}  // namespace

Progress::Progress(const Deadline& caller, Timeouts timeouts)
    : timeouts_(timeouts),
      limit_(caller.within(timeouts.target + timeouts.navigation + timeouts.other)),
      target_(limit_.within(timeouts.target)) {}

Deadline Progress::for_answer() const {
  return within(std::max(target_.remaining(), sent_ > 0 ? shortest_answer_after_input : shortest_answer));
}

Subscription Progress::awaiting(Wait::For what) {
  const auto index = static_cast<std::size_t>(std::ranges::find(waits_, what, &Wait::what) - waits_.begin());
  if (index == waits_.size()) waits_.push_back({what});
  return {this, [index, began = Clock::now()](Progress* self) { self->waits_[index].spent += Clock::now() - began; }};
}

void Progress::withdraw_input(int kept) {
  sent_ = kept;
  confirmed_ = std::min(confirmed_, kept);
}

}  // namespace tiller::core
