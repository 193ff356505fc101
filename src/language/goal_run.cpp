#include "language/goal_run.hpp"

#include <algorithm>

#include "language/goals/assistance.hpp"
#include "language/replay/choices.hpp"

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
             .parameters = agent.parameters,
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
  state_.trail.note_step(result.targets.empty() ? 0 : result.targets.front().ref, is_entry(operation),
                         operation.entered_text());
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
  const Parameters before = state_.parameters;
  const std::function<bool(const PageView&)> applies = [&](const PageView& view) {
    state_.view = view;
    state_.parameters = before;
    miss_ = why_not_here(stored, state_);
    try {
      if (!miss_ && stored.contains("choose"))
        choose(io::string_member(stored, "choose"), view, state_.goal, state_.parameters);
    } catch (const Error& error) {
      miss_ = {error.code() == Code::not_found ? Miss::Kind::renamed : Miss::Kind::wrong, error.what()};
    }
    return !miss_;
  };
  co_await agent_.observe_until(applies, deadline_);
  if (steps_done_ == 0) state_.trail = Trail(state_.view);
  if (miss_) co_return false;
  state_.trail.note(state_.view);
  std::optional<core::Command> operation;
  try {
    const auto found = co_await from_replay_entry(stored, state_, driver_, deadline_);
    if (const auto* miss = std::get_if<Miss>(&found)) miss_ = *miss;
    if (!miss_) operation = std::get<core::Command>(found);
  } catch (const Error& error) {
    if (error.code() != Code::stale && error.code() != Code::invalid && error.code() != Code::dialog) throw;
    miss_ = {error.code() == Code::dialog ? Miss::Kind::wrong : Miss::Kind::outdated, error.what()};
  }
  if (miss_) state_.parameters = before;
  if (miss_) co_return false;
  const bool succeeded = co_await perform(*operation);
  if (succeeded) recording_.push_back(stored);
  if (!succeeded) miss_ = {Miss::Kind::wrong, outcome_.steps.back().describe()};
  co_return succeeded;
}

Task<std::string> Agent::GoalRun::await_effect(const Json& entry) {
  const Deadline limit = deadline_.within(driver_.options().timeout);
  for (;;) {
    std::string lack = state_.trail.shortfall(entry, was_answered_, state_.parameters);
    if (lack.empty() || limit.has_passed()) co_return lack;
    co_await agent_.await_change(limit);
    co_await hear_answer();
  }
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
  if (steps_done_ > 0) co_await hear_answer();
  if (miss_) co_return false;
  // An entry of version 1 has no effect.
  if (!entry.contains("effect") && !state_.trail.is_in_doubt()) co_return true;

  const std::string lack = co_await await_effect(entry);
  outcome_.is_verified = lack.empty() && io::flag_member(entry, "verified") && !state_.trail.is_in_doubt();
  if (lack.empty()) co_return true;
  if (!agent_.may_judge_afresh() || state_.has_one_call)
    throw Error(Code::mismatch, "the steps were replayed, but {}; {}", lack, agent_.how_to_record_again(entry));
  miss_ = {Miss::Kind::outdated, lack};
  state_.history.push_back("Those steps met the goal on an earlier run, but now " + lack);
  state_.awaits_verdict = true;
  co_return false;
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
  std::string choice;
  if (!plan.formula.empty() && !plan.operations.empty())
    choice = choose(plan.formula, state_.view, state_.goal, state_.parameters);
  const std::size_t first = recording_.size();
  bool is_choice_unused = false;
  const std::string fingerprint = state_.view.fingerprint();
  std::map<Ref, core::Locator> again;
  for (core::Command operation : plan.operations) {
    for (const core::Locator* target : operation.targets()) {
      if (target->ref() == 0 || again.contains(target->ref()) || plan.operations.size() == 1) continue;
      const auto pinned = co_await try_pinning(target->ref(), state_, driver_, deadline_);
      if (pinned && pinned->follows_words) again.emplace(target->ref(), pinned->locator);
    }
  }
  for (const core::Command& planned : plan.operations) {
    if (&planned != plan.operations.data() || state_.requests.looks) co_await observe();
    const core::Command operation = co_await with_present_refs(planned, again);
    auto durable =
        co_await to_replay_entry(operation, state_, plan.is_worked_out && choice.empty(), driver_, deadline_);
    const bool succeeded = co_await perform(operation);
    if (!succeeded) co_return false;
    may_be_stored_ &= durable.has_value();
    if (!durable) continue;
    // The first step makes the choice. Until a step has used it, it is not known to explain them.
    if (!choice.empty() && recording_.size() == first) {
      Json chooser = {{"choose", choice}};
      chooser.update(*durable);
      is_choice_unused = chooser.emplace("fingerprint", fingerprint).second;
      *durable = std::move(chooser);
    }
    recording_.push_back(std::move(*durable));
    if (text::contains(io::to_text(recording_.back()), "${choice") && std::exchange(is_choice_unused, false))
      recording_[first].erase("fingerprint");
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
    if (ends && must_cite)
      confirmation_ = state_.trail.confirmation_by(plan.evidence, plan.formula, state_.parameters, state_.goal);
    Parameters trial = state_.parameters;
    if (!plan.operations.empty() && !plan.formula.empty()) choose(plan.formula, state_.view, state_.goal, trial);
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
      confirmation_ = state_.trail.confirmation(was_answered_, state_.parameters, state_.goal);
      co_return;
    }
  }
}

void Agent::GoalRun::store(std::ptrdiff_t literal_steps, const std::optional<Json>& earlier) {
  // A line that shows a credential, such as a new API key, cannot be kept to confirm a replay.
  const auto shows_credential = [&](const Json& line) { return driver_.secrets().holds_credential(line); };
  const bool loses_a_line = confirmation_.contains("effect") &&
                            std::erase_if(confirmation_["effect"].get_ref<Json::array_t&>(), shows_credential) > 0;
  Json stored = {{"after", literal_steps}, {"operations", recording_}};
  stored.update(confirmation_);
  stored["verified"] = outcome_.is_verified == true && !loses_a_line;
  driver_.secrets().redact_all(stored);
  if (may_be_stored_) agent_.remember(key_, stored, earlier, miss_ ? miss_->why : "");
  if (!may_be_stored_)
    outcome_.explanation +=
        " (not stored for replay: it needed a look at the screen, a password that is not a named secret, or a step "
        "that "
        "cannot be repeated)";
}

Task<> Agent::GoalRun::meet(std::ptrdiff_t literal_steps) {
  const auto entry = agent_.entry_of(key_);
  outcome_.is_verified = false;
  if (!entry) agent_.require_recording(key_, "");
  // What came before is no answer to this goal's steps.
  for (const wire::Report& step : outcome_.steps)
    state_.history.push_back(step.is_ok() ? step.line : "failed: " + step.describe());
  // The steps of a sentence that began literally have no lines to consult.
  if (!outcome_.steps.empty()) state_.words_used = state_.goal;
  const Changes earlier = co_await driver_.changes(deadline_);
  outcome_.changes = std::string(text::trim(outcome_.changes + "\n" + wire::render_changes(earlier)));
  if (entry) {
    outcome_.source = std::max(outcome_.source, Source::cache);
    state_.parameters = agent_.parameters_for(*entry);
    // The entry holds only what followed the literal steps, so after more or fewer it would repeat or lose one.
    bool is_met = false;
    if (entry->value("after", literal_steps) == literal_steps)
      is_met = co_await replay(*entry);
    else
      miss_ = {Miss::Kind::outdated, "another part of the sentence could be run as it is written"};
    if (is_met || !miss_) co_return;
    const bool may_heal = agent_.model_.is_wanted() && !agent_.options_.is_frozen;
    if (miss_->kind == Miss::Kind::wrong && !may_heal)
      throw Error(Code::mismatch, "{}; {}", miss_->why, agent_.how_to_record_again(*entry));
    agent_.require_recording(key_, miss_->why);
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
  // In a test, other steps may take the place of the entry's, but must have its effect.
  if (entry && miss_->kind != Miss::Kind::outdated && entry->contains("effect") && !agent_.may_judge_afresh()) {
    const std::string lack = co_await await_effect(*entry);
    if (!lack.empty())
      throw Error(Code::mismatch, "{}; other steps were tried, but {}; {}", miss_->why, lack,
                  agent_.how_to_record_again(*entry));
    confirmation_.update({{"effect", (*entry)["effect"]}});
  }
  if (entry) outcome_.explanation += fmt::format(" (the cached step was healed: {})", miss_->why);
  store(literal_steps, entry);
}

}  // namespace tiller::language
