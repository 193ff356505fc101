// A goal that is no literal step: replay it, or else observe, ask, act, and go on.
#include <algorithm>

#include "language/agent.hpp"
#include "language/guidance.hpp"
#include "language/page_view.hpp"
#include "language/replay_entry.hpp"

namespace tiller::language {

struct Agent::GoalRun {
  Outcome& outcome;
  GoalState state;
  Json recording = Json::array();
  std::string miss;
  bool may_be_stored = true;
  /// Each operation that succeeded, with the page that it met. Meeting that again is going round in circles.
  std::vector<std::pair<Json, std::string>> done;
  std::vector<Json> last_plan;
};

namespace {

/// Signs that steps which all succeeded have not had the effect that the model expected.
bool shows_refusal(const Changes& changes) {
  bool has_doubt = std::ranges::any_of(changes.events, [](const core::Event& each) {
    const auto* request = each.as<event::RequestFailed>();
    return (request != nullptr && request->method != "GET") || each.as<event::DialogOpened>() != nullptr;
  });
  for (const Delta& delta : changes.deltas) {
    for_each_node(delta.after,
                  [&](const Node& node) { has_doubt |= node.has_state("invalid") || node.role == "alertdialog"; });
  }
  return has_doubt;
}

CompletedStep completed_step(const core::Command& operation, const wire::Report& result) {
  const Node target = result.targets.empty() ? Node() : result.targets.front();
  std::string words = target.ref == 0 ? text::replace_all(operation.type(), "_", " ")
                                      : fmt::format("{} {} {}", target.name, target.hint, target.within);
  const Json fields = wire::to_json(operation);
  for (const auto& [key, value] : fields.items()) {
    if (key != "type" && key != "by") words += " " + io::to_plain_text(value);
  }
  return {target.ref, std::move(words), operation.is<command::SendKeys, command::SelectOption, command::SetChecked>()};
}

}  // namespace

Task<Snapshot> Agent::observe(const Deadline& deadline) {
  try {
    co_return co_await driver_.read(0, Reading::unseen, deadline);
  } catch (const Error& error) {
    if (error.code() != Code::dialog) throw;
    Snapshot page{.url = driver_.url(), .title = "dialog"};
    page.nodes.push_back({.role = "text", .name = error.what()});
    co_return page;
  }
}

Task<bool> Agent::replay(const Json& entry, GoalRun& goal_run, const Deadline& deadline) {
  const Json& stored = io::member(entry, "operations");
  if (!stored.is_array() || stored.empty())
    throw Error(Code::storage, "the replay cache's entry for this step has no operations; delete its file");
  for (const Json& each : stored) {
    const Snapshot page = co_await observe(deadline);
    std::optional<core::Command> operation;
    try {
      operation = co_await from_replay_entry(each, page, driver_, deadline);
    } catch (const Error& error) {
      if (error.code() != Code::stale && error.code() != Code::invalid && error.code() != Code::dialog) throw;
      goal_run.miss = error.what();
      co_return false;
    }
    const bool succeeded = co_await run(*operation, goal_run.outcome, deadline);
    goal_run.state.history.push_back(goal_run.outcome.steps.back().describe());
    if (!succeeded) {
      goal_run.miss = goal_run.state.history.back();
      co_return false;
    }
    goal_run.state.completed.push_back(completed_step(*operation, goal_run.outcome.steps.back()));
    goal_run.recording.push_back(each);
    goal_run.last_plan.push_back(wire::to_json(*operation));
  }
  co_return true;
}

/// Returns whether every step ran.
Task<bool> Agent::carry_out(const Plan& plan, GoalRun& goal_run, const Deadline& deadline) {
  GoalState& state = goal_run.state;
  std::vector<Json> planned;
  for (const auto& operation : plan.operations) planned.push_back(wire::to_json(operation));
  // A model often starts again from the top. A lone step may be meant again, as "Next" is, if the page has moved on.
  const bool restarts =
      planned.size() > 1 && !goal_run.last_plan.empty() && planned.front() == goal_run.last_plan.front();
  const auto repeated = restarts ? std::ranges::mismatch(planned, goal_run.last_plan).in1 - planned.begin() : 0;
  goal_run.last_plan.assign(planned.begin(), planned.begin() + repeated);

  for (auto operation = plan.operations.begin() + repeated; operation != plan.operations.end(); ++operation) {
    if (operation != plan.operations.begin()) state.page = co_await observe(deadline);
    std::pair<Json, std::string> occasion(wire::to_json(*operation), fingerprint(state.page));
    if (operation == plan.operations.begin() && std::ranges::find(goal_run.done, occasion) != goal_run.done.end()) {
      throw Error(Code::mismatch, "the goal was not met: the model went on asking for a step that was already done");
    }
    Json durable;
    try {
      durable = co_await to_replay_entry(*operation, state.page, state.goal, driver_, deadline);
    } catch (const Error& error) {
      if (error.code() != Code::stale && error.code() != Code::dialog) throw;
      state.history.push_back(fmt::format("not done: {}", error.what()));
      co_return false;
    }
    const bool succeeded = co_await run(*operation, goal_run.outcome, deadline);
    const wire::Report& result = goal_run.outcome.steps.back();
    state.history.push_back(succeeded ? result.line : "not done: " + result.describe());
    if (!succeeded) co_return false;
    state.completed.push_back(completed_step(*operation, result));
    goal_run.may_be_stored &= !result.typed_a_password;
    goal_run.recording.push_back(std::move(durable));
    goal_run.done.push_back(std::move(occasion));
    goal_run.last_plan.push_back(wire::to_json(*operation));
  }
  co_return true;
}

Task<> Agent::meet_goal(const std::string& goal, Outcome& outcome, const Deadline& deadline) {
  const store::CacheKey key = key_for("do", goal);
  GoalRun goal_run{.outcome = outcome};
  GoalState& state = goal_run.state;
  state = {.goal = key.step,
           .operations = driver_.options().operations,
           .may_evaluate = options_.may_evaluate,
           .is_small_model = model_.is_self_hosted(),
           .is_tiny_model = model_.is_tiny()};
  const auto entry = cache_.find(key);
  if (entry) {
    outcome.source = std::max(outcome.source, Source::cache);
    const bool replayed = co_await replay(*entry, goal_run, deadline);
    outcome.explanation = text::join(state.history, "; ");
    if (replayed) co_return;
  }
  require_unfrozen(goal_run.miss);
  if (entry && !model_.is_wanted())
    throw Error::unavailable(
        Code::model,
        fmt::format("the cached step no longer applies ({}), and no model is set up to heal it", goal_run.miss));

  outcome.source = Source::model;
  require_model(key.step, false);
  const llm::Usage before = usage_;
  Plan plan;
  const std::function<void(const Json&)> accept = [&](const Json& answer) { plan = read_plan(answer, state); };
  for (bool is_met = false; !is_met;) {
    const std::int64_t calls = usage_.calls - before.calls;
    if (calls >= (options_.plans ? max_model_calls : 1) ||
        usage_.input + usage_.output - before.input - before.output > max_tokens) {
      throw Error(Code::mismatch, "the goal was not met in {}; last: {}",
                  text::counted(static_cast<std::size_t>(calls), "model call"),
                  state.history.empty() ? "nothing" : state.history.back());
    }
    if (model_.is_wanted()) {
      state.page = co_await observe(deadline);
      state.has_dialog = driver_.open_dialog().has_value();
      state.hints = co_await describe_hints(options_.hints, driver_, deadline);
    }
    co_await consult(plan_prompt(state), accept, options_.plans, deadline);
    if (plan.status == Plan::Status::impossible)
      throw Error(Code::not_found, "the goal cannot be met here: {}", plan.explanation);
    if (plan.operations.empty() && goal_run.recording.empty())
      throw Error(Code::mismatch, "nothing was done; the model said: {}", plan.explanation);

    const bool all_ran = co_await carry_out(plan, goal_run, deadline);
    Changes changes = co_await driver_.changes(deadline);
    is_met = all_ran && plan.status == Plan::Status::done && (plan.operations.empty() || !shows_refusal(changes));
    if (state.is_tiny_model && all_ran && !shows_refusal(changes)) {
      state.page = co_await observe(deadline);
      is_met = !has_work_left(state);
      // What it says of its own work is often made up.
      plan.explanation = text::join(state.history, "; ");
    }
    const std::string told = wire::render_changes(changes);
    outcome.changes = changes.is_new_page || outcome.changes.empty() ? told : outcome.changes + "\n" + told;
    if (!changes.is_new_page && !told.empty()) state.history.push_back(text::shorten(told, 600));
  }
  outcome.explanation =
      entry ? fmt::format("{} (the cached step was healed: {})", plan.explanation, goal_run.miss) : plan.explanation;
  Json stored = Json::object();
  stored["operations"] = std::move(goal_run.recording);
  driver_.secrets().redact_all(stored);
  if (goal_run.may_be_stored) cache_.put(key, stored);
}

}  // namespace tiller::language
