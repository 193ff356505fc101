// What a model is asked for a goal, and the checks that its answer must pass before any of it runs.
#pragma once

#include "llm/prompt.hpp"
#include "ops/lines.hpp"
#include "ops/operation.hpp"

namespace tiller::language {

struct Plan {
  enum class Status : std::uint8_t { done, more, impossible };
  std::vector<ops::Operation> operations;
  Status status = Status::done;
  std::string explanation;
};

struct Situation {
  std::string goal;
  text::Strings hints;       ///< Which elements the user's own names stand for.
  text::Strings operations;  ///< The only ones that may run; none allows all.
  text::Strings history;     ///< What has been done for this goal, and what came of it.
  Page page;
  bool may_evaluate = false;
  bool is_small_model = false;
};

llm::Prompt plan_prompt(const Situation& situation);

/// Throws `invalid`, in words meant for the model.
Plan read_plan(const Json& answer, const Situation& situation);

/// An object in the form that every provider's strict mode takes.
Json strict_object(const Json& properties);

}  // namespace tiller::language
