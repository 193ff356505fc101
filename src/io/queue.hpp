// Lets coroutines take turns, first come first served.
#pragma once

#include <algorithm>
#include <deque>

#include "io/deadline.hpp"

namespace tiller::io {

class Queue {
 public:
  explicit Queue(std::size_t at_once = 1) { state_->at_once = at_once; }

  /// Resumes when it is the caller's turn, which lasts until the result is dropped.
  Task<Subscription> enter(const Deadline& deadline) {
    const auto state = state_;
    const std::uint64_t ticket = state->next_ticket++;
    state->line.push_back(ticket);
    Subscription turn(state.get(), [state, ticket](void*) {
      std::erase(state->line, ticket);
      state->moved.notify();
    });
    while (static_cast<std::size_t>(std::ranges::find(state->line, ticket) - state->line.begin()) >= state->at_once) {
      const bool moved = co_await state->moved.wait(deadline);
      if (!moved) throw Error(Code::timeout, "earlier calls did not finish in time");
    }
    co_return turn;
  }

  /// Those whose turn it is, and those who wait.
  [[nodiscard]] std::size_t size() const { return state_->line.size(); }

 private:
  struct State {
    std::size_t at_once = 1;
    std::uint64_t next_ticket = 0;
    std::deque<std::uint64_t> line;
    Signal moved;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
};

}  // namespace tiller::io
