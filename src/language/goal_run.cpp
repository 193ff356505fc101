#include "language/goal_run.hpp"

#include <algorithm>

#include "language/goals/assistance.hpp"
#include "language/replay/replay_entry.hpp"

namespace tiller::language {
namespace {

constexpr std::int64_t goal_token_budget = 600'000;
constexpr std::size_t longest_answer = 2500;
constexpr std::size_t longest_old_answer = 300;

bool is_entry(const core::Command& operation) {
  return operation.is<command::SendKeys, command::SelectOption, command::SetChecked, command::UploadFile>();
}

}  // namespace

Task<> Agent::meet_goal(const std::string& goal, std::size_t first_step, Outcome& outcome, const Deadline& deadline) {
  const bool follows_unverified = outcome.is_verified == false;
  GoalRun run(*this, goal, outcome, deadline);
  co_await run.meet(std::count_if(outcome.steps.begin() + static_cast<std::ptrdiff_t>(first_step), outcome.steps.end(),
                                  std::mem_fn(&wire::Report::is_ok)));
  if (follows_unverified) outcome.is_verified = false;
}

Agent::GoalRun::GoalRun(Agent& agent, const std::string& goal, Outcome& outcome, const Deadline& deadline)
    : agent_(agent),
      driver_(agent.driver_),
      outcome_(outcome),
      deadline_(deadline),
      key_(agent.key_for("do", goal)),
      state_{.goal = key_.step,
             .policy = policy_for(agent.model_),
             .operations = driver_.options().operations,
             .may_evaluate = agent.options_.may_evaluate,
             .has_one_call = !agent.options_.plans} {}

Task<> Agent::GoalRun::observe() {
  state_.view = co_await agent_.observe(deadline_);
  state_.trail.note(state_.view);
}

Task<bool> Agent::GoalRun::perform(const core::Command& operation) {
  if (state_.policy.assists) state_.words_used += words_used_by(operation, state_.view);
  const bool succeeded = co_await agent_.run(operation, outcome_, deadline_);
  const wire::Report& result = outcome_.steps.back();
  state_.history.push_back(succeeded ? result.line : "failed: " + result.describe());
  if (!succeeded) {
    // Whatever reached the page is part of how the goal was met.
    may_be_stored_ &= result.delivery == core::Delivery::no;
    co_return false;
  }
  ++steps_done_;
  may_be_stored_ &= !result.typed_a_password;
  state_.trail.note_step(result.targets.empty() ? 0 : result.targets.front().ref, is_entry(operation));
  co_return true;
}

Task<bool> Agent::GoalRun::hear_answer() {
  const Changes changes = co_await driver_.changes(deadline_);
  const std::string told = wire::render_changes(changes);
  outcome_.changes = changes.is_new_page ? told : std::string(text::trim(outcome_.changes + "\n" + told));
  const bool has_answered = state_.trail.note(changes);
  was_answered_ |= has_answered;
  // A new page is shown whole in any case.
  const Changes events{.events = changes.events};
  const std::string answer = changes.is_new_page ? wire::render_changes(events) + "\na new page" : told;
  if (!answer.empty()) {
    unread_answers_.push_back(state_.history.size());
    state_.history.push_back("The page answered:\n" + text::shorten(text::trim(answer), longest_answer));
  }
  co_await observe();
  co_return has_answered;
}

Task<bool> Agent::GoalRun::replay_step(const Json& stored) {
  const std::function<bool(const PageView&)> applies = [&](const PageView& view) {
    miss_ = why_not_here(stored, view);
    return miss_.empty();
  };
  state_.view = co_await agent_.observe_until(applies, deadline_);
  if (steps_done_ == 0) state_.trail = Trail(state_.view);
  if (!miss_.empty()) co_return false;
  state_.trail.note(state_.view);
  std::optional<core::Command> operation;
  try {
    operation = co_await from_replay_entry(stored, driver_, deadline_);
  } catch (const Error& error) {
    if (error.code() != Code::stale && error.code() != Code::invalid && error.code() != Code::dialog) throw;
    miss_ = error.what();
    co_return false;
  }
  const bool succeeded = co_await perform(*operation);
  if (succeeded) recording_.push_back(stored);
  if (!succeeded) miss_ = outcome_.steps.back().describe();
  co_return succeeded;
}

Task<bool> Agent::GoalRun::replay(const Json& entry) {
  const Json& operations = io::member(entry, "operations");
  if (!operations.is_array() || operations.empty())
    throw Error(Code::storage, "the replay cache's entry for this step has no operations; delete its file");
  text::Strings lines;
  for (const Json& each : operations) {
    const bool succeeded = co_await replay_step(each);
    if (!succeeded) break;
    lines.push_back(state_.history.back());
  }
  outcome_.explanation = text::join(lines, "; ");
  const Json& confirmation = io::member(entry, "confirmation");
  if (steps_done_ > 0) co_await hear_answer();
  if (!miss_.empty()) co_return false;
  // An entry of version 1 has no confirmation.
  if (confirmation.is_null() && !state_.trail.is_in_doubt()) co_return true;

  const Deadline limit = deadline_.within(driver_.options().timeout);
  while (!(miss_ = state_.trail.shortfall(confirmation, was_answered_)).empty() && !limit.has_passed()) {
    co_await agent_.await_change(limit);
    co_await hear_answer();
  }
  outcome_.is_verified = miss_.empty() && io::flag_member(entry, "verified") && !state_.trail.is_in_doubt();
  if (!miss_.empty() && (!agent_.model_.is_wanted() || agent_.options_.is_frozen || state_.has_one_call))
    throw Error(Code::mismatch, "the steps were replayed, but {}", miss_);
  if (!miss_.empty()) state_.history.push_back("Those steps met the goal on an earlier run, but now " + miss_);
  state_.awaits_verdict = !miss_.empty();
  co_return !state_.awaits_verdict;
}

/// The page may have drawn a target again since the model saw it, or have brought up one that it could only name.
Task<core::Command> Agent::GoalRun::with_present_refs(core::Command operation,
                                                      const std::map<Ref, core::Locator>& again) {
  for (core::Locator* target : operation.targets()) {
    const Ref ref = target->ref();
    if (ref != 0 && (state_.view.has(ref) || !again.contains(ref))) continue;
    const core::Locator sought = ref == 0 ? *target : again.at(ref);
    const Matches matches = co_await driver_.locate(sought, deadline_);
    if (matches.count == 1) *target = core::Locator::of(matches.first.front().node.ref);
    if (matches.count != 1 && ref == 0) operation.timeout = Millis(0);
  }
  co_return operation;
}

Task<bool> Agent::GoalRun::carry_out(const Plan& plan) {
  std::map<Ref, core::Locator> again;
  for (core::Command operation : plan.operations) {
    for (const core::Locator* target : operation.targets()) {
      if (target->ref() == 0 || again.contains(target->ref()) || plan.operations.size() == 1) continue;
      const auto pinned = co_await try_pinning(target->ref(), state_.goal, driver_, deadline_);
      if (pinned && pinned->follows_words) again.emplace(target->ref(), pinned->locator);
    }
  }
  for (const core::Command& planned : plan.operations) {
    if (&planned != plan.operations.data() || state_.requests.looks) co_await observe();
    const core::Command operation = co_await with_present_refs(planned, again);
    auto durable =
        co_await to_replay_entry(operation, state_.view, state_.goal, plan.is_worked_out, driver_, deadline_);
    const bool succeeded = co_await perform(operation);
    if (!succeeded) co_return false;
    may_be_stored_ &= durable.has_value();
    if (durable) recording_.push_back(std::move(*durable));
  }
  co_return true;
}

void Agent::GoalRun::require_progress(const Plan& plan) {
  std::string occasion = state_.view.fingerprint();
  for (const core::Command& operation : plan.operations) occasion += io::to_text(wire::to_json(operation));
  const auto waits = [](const core::Command& each) {
    return each.is<command::Pause, command::Reload, command::Scroll>();
  };
  const int most = std::ranges::any_of(plan.operations, waits) ? state_.policy.most_polls : state_.policy.most_repeats;
  if (!plan.operations.empty() && ++occasions_[occasion] > most)
    throw Error(Code::mismatch, "the goal was not met: the model went on asking for the same steps on the same page");
}

Task<Plan> Agent::GoalRun::ask() {
  if (state_.requests.looks) state_.view = co_await agent_.observe(deadline_, true);
  state_.screenshot.clear();
  if (state_.requests.screenshot && !driver_.open_dialog())
    state_.screenshot = co_await agent_.picture_for_model(false, deadline_);
  // The cache knows a page only by its text.
  may_be_stored_ &= !state_.requests.looks && !state_.requests.screenshot;
  state_.has_dialog = driver_.open_dialog().has_value();
  state_.hints = co_await describe_hints(agent_.options_.hints, driver_, deadline_);
  Plan plan;
  const std::function<void(const Json&)> accept = [&](const Json& answer) {
    plan = read_plan(answer, state_);
    const bool ends =
        plan.operations.empty() && (plan.status == Plan::Status::done || plan.status == Plan::Status::unsure);
    const bool must_cite =
        was_answered_ && !state_.trail.news().empty() && (state_.awaits_verdict || !state_.policy.assists);
    if (ends && must_cite) confirmation_ = state_.trail.confirmation_by(plan.evidence, state_.goal);
  };
  co_await agent_.consult(plan_prompt(state_), accept, !state_.has_one_call, deadline_);
  // Its note has what it needs of older answers.
  for (const std::size_t at : std::exchange(unread_answers_, {}))
    state_.history[at] = text::shorten(state_.history[at], longest_old_answer);
  state_.note = plan.explanation;
  co_return plan;
}

Task<> Agent::GoalRun::ask_until_met() {
  const llm::Usage before = agent_.usage_;
  for (;;) {
    const llm::Usage& usage = agent_.usage_;
    const std::int64_t calls = usage.calls - before.calls;
    if (calls >= (state_.has_one_call ? 1 : state_.policy.most_calls) ||
        usage.input + usage.output - before.input - before.output > goal_token_budget) {
      throw Error(Code::mismatch, "the goal was not met in {}; last: {}",
                  text::counted(static_cast<std::size_t>(calls), "model call"),
                  outcome_.steps.empty() ? "nothing was done" : outcome_.steps.back().describe());
    }
    const Plan plan = co_await ask();
    if (plan.status == Plan::Status::impossible)
      throw Error(Code::not_found, "the goal cannot be met here: {}",
                  plan.explanation.empty() ? "so the model says" : plan.explanation);
    const bool means_to_end = plan.status != Plan::Status::more;
    if (means_to_end && plan.operations.empty() && steps_done_ == 0)
      throw Error(Code::mismatch, "nothing was done; the model said: {}", plan.explanation);
    if (!confirmation_.is_null()) {
      outcome_.is_verified =
          plan.status == Plan::Status::done && state_.policy.may_verify && !state_.trail.is_in_doubt();
      co_return;
    }

    require_progress(plan);
    const bool all_ran = co_await carry_out(plan);
    bool has_answered = was_answered_ && !state_.trail.news().empty();
    if (plan.operations.empty()) {
      co_await observe();
    } else {
      has_answered = co_await hear_answer();
      if (unread_answers_.empty()) state_.history.emplace_back("The page's text did not change.");
    }
    state_.requests = plan.requests;
    state_.awaits_verdict = means_to_end && all_ran && has_answered;
    const bool is_taken_on_trust = state_.has_one_call ? !state_.trail.has_signs_of_refusal() : !has_answered;
    if (means_to_end && all_ran && is_taken_on_trust) {
      confirmation_ = state_.trail.confirmation(was_answered_, state_.goal);
      co_return;
    }
  }
}

Task<> Agent::GoalRun::meet(std::ptrdiff_t literal_steps) {
  const auto entry = agent_.cache_.find(key_);
  outcome_.is_verified = false;
  if (!entry) {
    agent_.require_unfrozen("");
    agent_.require_model(key_.step, false);
  }
  // What came before is no answer to this goal's steps.
  for (const wire::Report& step : outcome_.steps)
    state_.history.push_back(step.is_ok() ? step.line : "failed: " + step.describe());
  // The steps of a sentence that began literally have no lines to consult.
  if (!outcome_.steps.empty()) state_.words_used = state_.goal;
  const Changes earlier = co_await driver_.changes(deadline_);
  outcome_.changes = std::string(text::trim(outcome_.changes + "\n" + wire::render_changes(earlier)));
  if (entry) {
    outcome_.source = std::max(outcome_.source, Source::cache);
    // The entry holds only what followed the literal steps, so after more or fewer it would repeat or lose one.
    bool is_met = false;
    if (entry->value("after", literal_steps) == literal_steps)
      is_met = co_await replay(*entry);
    else
      miss_ = "another part of the sentence could be run as it is written";
    if (is_met) co_return;
    agent_.require_unfrozen(miss_);
    if (!agent_.model_.is_wanted())
      throw Error::unavailable(
          Code::model, fmt::format("the cached step no longer applies ({}), and no model is set up to heal it", miss_));
  }
  outcome_.source = Source::model;
  co_await observe();
  if (steps_done_ == 0) state_.trail = Trail(state_.view);
  co_await ask_until_met();

  text::Strings done;
  for (const wire::Report& step : outcome_.steps) {
    if (step.is_ok()) done.push_back(step.line);
  }
  outcome_.explanation = state_.note.empty() ? text::join(done, "; ") : state_.note;
  if (entry) outcome_.explanation += fmt::format(" (the cached step was healed: {})", miss_);
  // A line that shows a credential, such as a new API key, cannot be kept to confirm a replay.
  const auto shows_credential = [&](const Json& line) { return driver_.secrets().holds_credential(line); };
  const bool loses_a_line = confirmation_.contains("lines") &&
                            std::erase_if(confirmation_["lines"].get_ref<Json::array_t&>(), shows_credential) > 0;
  Json stored = {{"after", literal_steps},
                 {"operations", recording_},
                 {"confirmation", confirmation_},
                 {"verified", outcome_.is_verified == true && !loses_a_line}};
  driver_.secrets().redact_all(stored);
  if (may_be_stored_) agent_.remember(key_, stored);
}

}  // namespace tiller::language
