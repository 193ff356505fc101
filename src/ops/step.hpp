// One operation as it runs: what its handler needs, and the one loop that waits for a target and tries again.
#pragma once

#include "ops/driver.hpp"

namespace tiller::ops {

class Step {
 public:
  Step(Driver& owner, const Operation& what, StepResult& outcome, Deadline limit)
      : driver(owner), operation(what), result(outcome), deadline(std::move(limit)) {}

  [[nodiscard]] Surface& surface() const { return *surface_if_open; }

  using Attempt = Task<> (*)(Step&);
  /// Runs `attempt` until it meets no passing Obstacle, or time is up. The failure reads "cannot VERB TARGET: why".
  Task<> persist(std::string_view verb, Attempt attempt);

  /// Throws a passing Obstacle when a locator has no match, or too many.
  Task<Handle> locate(const Target& target);
  Task<std::optional<Handle>> locate_if_given();

  /// What fails from here on is not about reaching the target, and says so in its own words.
  void leave_target() { current_target_ = nullptr; }

  /// For one exchange with the surface. The last attempt gets as fair a chance as the first.
  [[nodiscard]] const Deadline& attempt_limit();

  /// Says what was done to an element.
  void acted_on(std::string_view done, const Node& node);
  /// An address as the caller wrote it, made whole and checked against what may be reached.
  [[nodiscard]] std::string reachable_url(const std::string& address) const;
  /// The path that the operation's field names, or else a new one among the artifacts.
  [[nodiscard]] fs::path output_path(std::string_view field, const std::string& default_name) const;

  Driver& driver;
  const Operation& operation;
  StepResult& result;
  Deadline deadline;
  Surface* surface_if_open = nullptr;
  bool holds_secret = false;

 private:
  Task<std::string> explain(const Obstacle& obstacle, std::string_view verb);

  std::optional<Deadline> attempt_limit_;
  const Target* current_target_ = nullptr;
  bool has_no_match_ = false;
  std::string located_;
  std::string other_matches_;
};

}  // namespace tiller::ops
