// How coroutines wait. Every wait takes a Deadline, so nothing can hang, and every wait can be cancelled.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/error.hpp"
#include "io/loop.hpp"
#include "io/task.hpp"

namespace tiller {

class Deadline;

/// Wakes whoever waits on it. Waiters resume from the loop, never inside notify().
class Signal {
 public:
  void notify();
  /// False when the deadline passed first. Throws the reason when it was cancelled.
  Task<bool> wait(const Deadline& deadline);

 private:
  struct Waiter;
  void enlist(const std::shared_ptr<Waiter>& waiter);
  std::vector<std::weak_ptr<Waiter>> waiters_;
};

/// Ends the waits of every deadline that carries it, by throwing the reason in them.
class Cancellation {
 public:
  void cancel(const Error& reason);
  [[nodiscard]] bool is_cancelled() const { return reason_.has_value(); }

 private:
  friend class Deadline;
  friend class Signal;
  std::optional<Error> reason_;
  Signal signal_;
};

class Deadline {
 public:
  /// A deadline that never passes.
  explicit Deadline(io::Loop& loop) : loop_(&loop) {}
  Deadline(io::Loop& loop, Millis limit) : loop_(&loop), end_(Clock::now() + limit) {}

  /// This deadline, or `limit` from now if that is sooner.
  [[nodiscard]] Deadline within(Millis limit) const;
  [[nodiscard]] Deadline cancelled_by(std::shared_ptr<Cancellation> cancellation) const;

  [[nodiscard]] io::Loop& loop() const { return *loop_; }
  [[nodiscard]] bool has_passed() const { return Clock::now() >= end_; }
  [[nodiscard]] Millis remaining() const;
  void throw_if_cancelled() const;

  /// Waits for the deadline itself: a pause that can be cancelled.
  [[nodiscard]] Task<> passing() const;

 private:
  friend class Signal;
  io::Loop* loop_;
  Clock::time_point end_ = Clock::time_point::max();
  std::vector<std::shared_ptr<Cancellation>> cancellations_;
};

}  // namespace tiller
