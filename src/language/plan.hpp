// What a model is asked for a goal, and the checks that its answer must pass before any of it runs.
#pragma once

#include "io/text.hpp"
#include "llm/prompt.hpp"
#include "wire/commands.hpp"
#include "wire/lines.hpp"

namespace tiller::language {

struct Plan {
  enum class Status : std::uint8_t { done, more, impossible };
  std::vector<core::Command> operations;
  Status status = Status::done;
  std::string explanation;
};

/// A step that has succeeded.
struct CompletedStep {
  Ref ref = 0;
  std::string words;      ///< Its element's name and row, and what it entered.
  bool is_entry = false;  ///< It typed or chose.
};

struct GoalState {
  std::string goal;
  text::Strings hints;       ///< Which elements the user's own names stand for.
  text::Strings operations;  ///< The only ones that may run; none allows all.
  text::Strings history;     ///< What has been done for this goal, and what came of it.
  std::vector<CompletedStep> completed;
  Snapshot page;
  bool has_dialog = false;  ///< It blocks the page, which then shows only that.
  bool may_evaluate = false;
  bool is_small_model = false;
  bool is_tiny_model = false;
};

llm::Prompt plan_prompt(const GoalState& state);

/// Throws `invalid`, in words meant for the model.
Plan read_plan(const Json& answer, const GoalState& state);

bool is_allowed(const std::string& type, const GoalState& state);

// Parts of schemas.
Json one_of(const text::Strings& choices);
Json any_text();
Json step_schema(const text::Strings& types, const Json& target, const Json& text);
/// An object in the form that every provider's strict mode takes.
Json strict_object(const Json& properties);

}  // namespace tiller::language
