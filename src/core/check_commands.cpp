// expect, wait_for and pause.
#include "core/examine.hpp"

namespace tiller::core {
namespace {

constexpr std::size_t most_examined = 100;

Task<> examine_any(Operation& operation, const Condition& condition, Finding& finding) {
  return std::visit([&](const auto& test) { return examine(operation, test, finding); }, condition.test);
}

/// The target of a condition that is about one element.
Locator* single_target(Condition& each) {
  if (each.is_about_all() || each.as<condition::Presence>() != nullptr) return nullptr;
  return std::visit(
      [](auto& test) -> Locator* {
        if constexpr (requires { test.target.steps; }) return &test.target;
        return nullptr;
      },
      each.test);
}

/// A selector that acts on the first of several matches would hide what the others show, so all must agree.
Task<> require_of_every_match(Operation& operation, Condition condition) {
  Locator* target = single_target(condition);
  if (target == nullptr || operation.result.matches < 2) co_return;
  const Locator several = *target;
  const FindOptions options{.most = most_examined};
  Matches matches = co_await operation.page.find(several, options, operation.progress);
  bool all_agree = matches.count <= most_examined;
  for (auto match = matches.first.begin(); all_agree && match != matches.first.end(); ++match) {
    *target = Locator::of(match->node.ref);
    Finding finding{.condition = condition};
    co_await examine_any(operation, condition, finding);
    all_agree = finding.holds != condition.negated;
  }
  matches.first.resize(std::min(matches.first.size(), FindOptions().most));
  if (!all_agree) operation.refuse_several(several, std::move(matches));
}

/// An address or a text proves nothing of a page that did not load, or that waits for an answer.
void require_page(const Operation& operation, const Condition& each) {
  using namespace condition;
  if (each.is_about_response() || each.as<DialogShown>() != nullptr || each.as<Requested>() != nullptr ||
      each.as<Downloaded>() != nullptr)
    return;
  if (const auto dialog = operation.page.dialog())
    throw Error(Code::dialog, "a {} is open; answer it with handle_dialog", dialog->type);
  if (const std::string failure = operation.page.load_failure(); !failure.empty())
    throw Obstacle(Code::navigation, "the page did not load: " + failure, true);
}

Task<> check(Operation& operation, const std::vector<Condition>& conditions, Code code) {
  if (conditions.empty()) throw Error(Code::invalid, "a check needs a condition");
  const bool has_negative = std::ranges::any_of(conditions, [](const Condition& each) {
    return each.negated || std::holds_alternative<condition::Count>(each.test) ||
           std::holds_alternative<condition::ConsoleErrors>(each.test);
  });
  co_await operation.page.await_tails(has_negative, operation.progress);
  outcome::Checked checked;
  for (const Condition& condition : conditions) {
    operation.result.failure = FailureContext();
    operation.result.matches = 1;
    Finding finding{.condition = condition};
    require_page(operation, condition);
    co_await examine_any(operation, condition, finding);
    if (finding.holds == condition.negated) {
      operation.result.failure.unmet = std::move(finding);
      // A response will not change by waiting.
      throw Obstacle(code, "a condition does not hold", !condition.is_about_response());
    }
    co_await require_of_every_match(operation, condition);
    checked.findings.push_back(std::move(finding));
  }
  operation.result.matches = 1;
  operation.result.outcome = std::move(checked);
}

}  // namespace

Task<> attempt(Operation& operation, const command::Expect& command) {
  return check(operation, command.conditions, Code::mismatch);
}

Task<> attempt(Operation& operation, const command::WaitFor& command) {
  return check(operation, command.conditions, Code::timeout);
}

Task<> attempt(Operation& operation, const command::Pause& command) {
  const Millis duration(command.duration);
  const Deadline pause = operation.progress.within(duration);
  co_await pause.passing();
  operation.progress.throw_if_cancelled();
  operation.result.outcome = outcome::Paused{duration};
}

}  // namespace tiller::core
