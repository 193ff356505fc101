// The one object that an operation carries: its limits, its cancellation, whether its input has gone out, and a log
// of what it awaited.
#pragma once

#include <vector>

#include "io/deadline.hpp"

namespace tiller::core {

/// Whether input reached the page.
enum class Delivery : std::uint8_t { no, yes, unknown };

/// Separate budgets, so that a short wait for a target does not cut short the navigation that the click begins.
struct Timeouts {
  Millis target{5000};        ///< For the target to be ready, or a check to hold.
  Millis navigation{30'000};  ///< For each navigation to commit.
  Millis settling{3000};      ///< For each document's own work.
  Millis other{60'000};       ///< What the hard limit allows beyond the first two.
};

struct Wait {
  enum class For : std::uint8_t { target, input, navigation, settling, script };
  For what;
  Clock::duration spent{};
};

class Progress {
 public:
  /// The hard limit is the sum of the budgets for the target, a navigation and the rest, unless `caller` ends sooner.
  Progress(const Deadline& caller, Timeouts timeouts);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  [[nodiscard]] const Timeouts& timeouts() const { return timeouts_; }
  /// The hard limit. Every deadline below ends no later, and is cancelled with it.
  [[nodiscard]] const Deadline& limit() const { return limit_; }
  [[nodiscard]] const Deadline& for_target() const { return target_; }
  /// For one exchange with the page. The last attempt at a target gets as fair a chance as the first.
  [[nodiscard]] Deadline for_answer() const;
  [[nodiscard]] Deadline within(Millis budget) const { return limit_.within(budget); }
  void throw_if_cancelled() const { limit_.throw_if_cancelled(); }

  /// Counts the time until the result is dropped towards that entry of the log.
  [[nodiscard]] Subscription awaiting(Wait::For what);
  /// In the order in which each began.
  [[nodiscard]] const std::vector<Wait>& waits() const { return waits_; }

  /// Call before anything that may reach the page, and confirm_input() once it is known to have.
  void begin_input() { ++sent_; }
  void confirm_input() { confirmed_ = sent_; }
  /// The browser took the last input, but nothing shows where it went.
  void doubt_input() { confirmed_ = sent_ - 1; }
  /// Only for input that provably did not reach the page: forgets all but the first `kept`.
  void withdraw_input(int kept);
  [[nodiscard]] int inputs_sent() const { return sent_; }
  [[nodiscard]] Delivery delivery() const {
    return sent_ == 0 ? Delivery::no : confirmed_ == sent_ ? Delivery::yes : Delivery::unknown;
  }

 private:
  Timeouts timeouts_;
  Deadline limit_;
  Deadline target_;
  std::vector<Wait> waits_;
  int sent_ = 0;
  int confirmed_ = 0;
};

}  // namespace tiller::core
