// One goal that is not a literal step, from its replay or first call to its end.
#pragma once

#include "language/agent.hpp"
#include "language/replay/replay_entry.hpp"

namespace tiller::language {

class Agent::GoalRun {
 public:
  GoalRun(Agent& agent, const std::string& goal, Outcome& outcome, const Deadline& deadline);

  /// Replays it, or else observes, asks, acts, and goes on. Its first `literal_steps` have run.
  Task<> meet(std::ptrdiff_t literal_steps);

 private:
  /// Returns whether it succeeded. The history says either way.
  Task<bool> perform(const core::Command& operation);
  /// Returns whether the page has answered the steps since the last call.
  Task<bool> hear_answer();
  Task<> observe();

  /// Returns whether every step ran, and the page confirmed the goal as it did before.
  Task<bool> replay(const Json& entry);
  Task<bool> replay_step(const Json& stored);

  /// Waits for the page to show the entry's effect. Gives what it lacks, or "".
  Task<std::string> await_effect(const Json& entry);
  void store(std::ptrdiff_t literal_steps, const std::optional<Json>& earlier);

  Task<> ask_until_met();
  Task<Plan> ask();
  void require_progress(const Plan& plan);
  /// Returns whether every step ran.
  Task<bool> carry_out(const Plan& plan);
  Task<core::Command> with_present_refs(core::Command operation, const std::map<Ref, core::Locator>& again);

  Agent& agent_;
  driver::Driver& driver_;
  Outcome& outcome_;
  const Deadline& deadline_;
  store::CacheKey key_;
  GoalState state_;
  Json recording_ = Json::array();
  Json confirmation_;
  std::optional<Miss> miss_;
  std::vector<std::size_t> unread_answers_;  // Their places in the history.
  std::size_t steps_done_ = 0;
  bool was_answered_ = false;
  bool may_be_stored_ = true;
  /// How often each plan has met each page, after the same result.
  std::map<std::string, int> occasions_;
};

}  // namespace tiller::language
