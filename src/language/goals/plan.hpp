// What a model is asked for a goal, and the checks that its answer must pass before any of it runs.
#pragma once

#include "language/goals/confirmation.hpp"
#include "language/view/policy.hpp"
#include "wire/commands.hpp"

namespace tiller::language {

/// What a model has asked to be shown.
struct Requests {
  std::optional<std::string> words;  ///< The lines about these; for "", the whole page.
  bool screenshot = false;
  bool looks = false;

  [[nodiscard]] bool any() const { return words || screenshot || looks; }
};

struct Plan {
  enum class Status : std::uint8_t { done, more, unsure, impossible };
  std::vector<core::Command> operations;
  Requests requests;
  Status status = Status::done;
  bool is_worked_out = true;  ///< Other values on the page would call for other steps.
  std::string formula;        ///< For what its steps choose; with no steps, for what shows the goal met.
  text::Strings evidence;
  std::string explanation;
};

struct GoalState {
  std::string goal;
  Policy policy;
  Parameters parameters;     ///< The step's, and what has been chosen on the way.
  text::Strings hints;       ///< Which elements the user's own names stand for.
  text::Strings operations;  ///< The only ones that may run; none allows all.
  text::Strings history;     ///< What has been done for this goal, and what came of it.
  std::string note;          ///< The model's last explanation.
  std::string words_used;    ///< By its steps so far; kept only for a model that is assisted.
  PageView view;
  Trail trail;
  Requests requests;
  std::string screenshot;   ///< Base64.
  bool has_dialog = false;  ///< It blocks the page, which then shows only that.
  bool may_evaluate = false;
  bool has_one_call = false;
  bool awaits_verdict = false;  ///< The model thought its last steps enough, and the page has answered them.
};

llm::Prompt plan_prompt(const GoalState& state);

/// Throws `invalid`, in words meant for the model.
Plan read_plan(const Json& answer, const GoalState& state);

bool is_allowed(const std::string& type, const GoalState& state);

}  // namespace tiller::language
