// A goal that is no literal step: replay it, or else observe, ask, act, and go on.
#include <algorithm>

#include "language/agent.hpp"
#include "language/durable.hpp"
#include "language/guidance.hpp"
#include "language/page_view.hpp"

namespace tiller::language {

struct Agent::Pursuit {
  Outcome& outcome;
  Situation situation;
  Json recording = Json::array();
  std::string miss;
  bool may_be_stored = true;
  /// Each operation that succeeded, with the page that it met. Meeting that again is going round in circles.
  std::vector<std::pair<Json, std::string>> done;
  std::vector<Json> last_plan;
};

namespace {

/// Signs that steps which all succeeded have not had the effect that the model expected.
bool gives_doubt(const Changes& changes) {
  bool has_doubt = std::ranges::any_of(changes.events, [](const Event& event) {
    return (event.kind == Event::Kind::failed_request && !event.summary.ends_with("GET")) ||
           event.summary.ends_with("handle_dialog");
  });
  for (const Delta& delta : changes.deltas) {
    for_each_node(delta.after, [&](const Node& node) {
      has_doubt |= text::contains(node.states, "invalid") || node.role == "alertdialog";
    });
  }
  return has_doubt;
}

Deed deed_of(const ops::Operation& operation, const ops::StepResult& result) {
  const Node target = result.targets.empty() ? Node() : result.targets.front();
  std::string words = target.ref == 0 ? text::replace_all(operation.type(), "_", " ")
                                      : fmt::format("{} {} {}", target.name, target.hint, target.within);
  for (const auto& [key, value] : operation.json().items()) {
    if (key != "type" && key != "by") words += " " + io::to_plain_text(value);
  }
  return {target.ref, std::move(words),
          text::contains(" send_keys select_option set_checked ", " " + operation.type() + " ")};
}

}  // namespace

Task<Page> Agent::observe(const Deadline& deadline) {
  try {
    co_return co_await driver_.read(0, Reading::unseen, deadline);
  } catch (const Error& error) {
    if (error.code() != Code::dialog) throw;
    Page page{.url = driver_.url(), .title = "dialog"};
    page.nodes.push_back({.role = "text", .name = error.what()});
    co_return page;
  }
}

Task<bool> Agent::replay(const Json& entry, Pursuit& pursuit, const Deadline& deadline) {
  const Json& stored = io::member(entry, "operations");
  if (!stored.is_array() || stored.empty())
    throw Error(Code::storage, "the replay cache's entry for this step has no operations; delete its file");
  for (const Json& each : stored) {
    const Page page = co_await observe(deadline);
    std::optional<ops::Operation> operation;
    try {
      operation = from_durable(each, page);
    } catch (const Error& error) {
      pursuit.miss = error.what();
      co_return false;
    }
    const bool succeeded = co_await run(*operation, pursuit.outcome, deadline);
    pursuit.situation.history.push_back(pursuit.outcome.steps.back().describe());
    if (!succeeded) {
      pursuit.miss = pursuit.situation.history.back();
      co_return false;
    }
    pursuit.situation.deeds.push_back(deed_of(*operation, pursuit.outcome.steps.back()));
    pursuit.recording.push_back(each);
    pursuit.last_plan.push_back(operation->json());
  }
  co_return true;
}

/// Returns whether every step ran.
Task<bool> Agent::carry_out(const Plan& plan, Pursuit& pursuit, const Deadline& deadline) {
  Situation& situation = pursuit.situation;
  std::vector<Json> planned;
  for (const auto& operation : plan.operations) planned.push_back(operation.json());
  // A model often starts again from the top. A lone step may be meant again, as "Next" is, if the page has moved on.
  const bool restarts =
      planned.size() > 1 && !pursuit.last_plan.empty() && planned.front() == pursuit.last_plan.front();
  const auto repeated = restarts ? std::ranges::mismatch(planned, pursuit.last_plan).in1 - planned.begin() : 0;
  pursuit.last_plan.assign(planned.begin(), planned.begin() + repeated);

  for (auto operation = plan.operations.begin() + repeated; operation != plan.operations.end(); ++operation) {
    if (operation != plan.operations.begin()) situation.page = co_await observe(deadline);
    std::pair<Json, std::string> occasion(operation->json(), fingerprint(situation.page));
    if (operation == plan.operations.begin() && std::ranges::find(pursuit.done, occasion) != pursuit.done.end()) {
      throw Error(Code::mismatch, "the goal was not met: the model went on asking for a step that was already done");
    }
    Json durable;
    try {
      durable = to_durable(*operation, situation.page, situation.goal);
    } catch (const Error& error) {
      situation.history.push_back(fmt::format("not done: {}", error.what()));
      co_return false;
    }
    const bool succeeded = co_await run(*operation, pursuit.outcome, deadline);
    const ops::StepResult& result = pursuit.outcome.steps.back();
    situation.history.push_back(succeeded ? result.line : "not done: " + result.describe());
    if (!succeeded) co_return false;
    situation.deeds.push_back(deed_of(*operation, result));
    pursuit.may_be_stored &= !result.typed_a_password;
    pursuit.recording.push_back(std::move(durable));
    pursuit.done.push_back(std::move(occasion));
    pursuit.last_plan.push_back(operation->json());
  }
  co_return true;
}

Task<> Agent::pursue(const std::string& goal, Outcome& outcome, const Deadline& deadline) {
  const store::CacheKey key = key_for("do", goal);
  Pursuit pursuit{.outcome = outcome};
  Situation& situation = pursuit.situation;
  situation = {.goal = key.step,
               .operations = driver_.options().operations,
               .may_evaluate = options_.may_evaluate,
               .is_small_model = model_.is_self_hosted(),
               .is_tiny_model = model_.is_tiny()};
  const auto entry = cache_.find(key);
  if (entry) {
    outcome.source = std::max(outcome.source, Source::cache);
    const bool replayed = co_await replay(*entry, pursuit, deadline);
    outcome.explanation = text::join(situation.history, "; ");
    if (replayed) co_return;
  }
  require_unfrozen(pursuit.miss);
  if (entry && !model_.is_wanted())
    throw Error::unavailable(
        Code::model,
        fmt::format("the cached step no longer applies ({}), and no model is set up to heal it", pursuit.miss));

  outcome.source = Source::model;
  const llm::Usage before = usage_;
  Plan plan;
  const std::function<void(const Json&)> accept = [&](const Json& answer) { plan = read_plan(answer, situation); };
  for (bool is_met = false; !is_met;) {
    const std::int64_t calls = usage_.calls - before.calls;
    if (calls >= (options_.plans ? max_model_calls : 1) ||
        usage_.input + usage_.output - before.input - before.output > max_tokens) {
      throw Error(Code::mismatch, "the goal was not met in {}; last: {}",
                  text::counted(static_cast<std::size_t>(calls), "model call"),
                  situation.history.empty() ? "nothing" : situation.history.back());
    }
    if (model_.is_wanted()) {
      situation.page = co_await observe(deadline);
      situation.hints = co_await describe_hints(options_.hints, driver_, deadline);
    }
    co_await consult(plan_prompt(situation), accept, options_.plans, deadline);
    if (plan.status == Plan::Status::impossible)
      throw Error(Code::not_found, "the goal cannot be met here: {}", plan.explanation);
    if (plan.operations.empty() && pursuit.recording.empty())
      throw Error(Code::mismatch, "nothing was done; the model said: {}", plan.explanation);

    const bool all_ran = co_await carry_out(plan, pursuit, deadline);
    Changes changes = co_await driver_.changes(deadline);
    is_met = all_ran && plan.status == Plan::Status::done && (plan.operations.empty() || !gives_doubt(changes));
    if (situation.is_tiny_model && all_ran && !gives_doubt(changes)) {
      situation.page = co_await observe(deadline);
      is_met = !has_work_left(situation);
      // What it says of its own work is often made up.
      plan.explanation = text::join(situation.history, "; ");
    }
    const std::string told = ops::render_changes(changes);
    outcome.changes = changes.is_new_page || outcome.changes.empty() ? told : outcome.changes + "\n" + told;
    if (!changes.is_new_page && !told.empty()) situation.history.push_back(text::shorten(told, 600));
  }
  outcome.explanation =
      entry ? fmt::format("{} (the cached step was healed: {})", plan.explanation, pursuit.miss) : plan.explanation;
  Json stored = Json::object();
  stored["operations"] = std::move(pursuit.recording);
  driver_.secrets().redact_all(stored);
  if (pursuit.may_be_stored) cache_.put(key, stored);
}

}  // namespace tiller::language
