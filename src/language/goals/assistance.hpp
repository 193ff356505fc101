// The help that a small model gets, when the Policy says so: short instructions, examples, and a schema that offers
// only what the page has. Its server holds it to the schema while it samples. Its answers are checked like any other's.
#pragma once

#include "language/goals/plan.hpp"

namespace tiller::language {

/// Replaces the prompt's instructions, and narrows the `properties` of its schema.
void assist_goal(const GoalState& state, const Excerpt& excerpt, llm::Prompt& prompt, Json& properties);

/// What an operation types or chooses, and the lines of its targets.
std::string words_used_by(core::Command operation, const PageView& view);
/// Throws `invalid` for steps that claim to finish a goal, and have made no use of something that it quotes.
void require_quotations(const Plan& plan, const GoalState& state);

}  // namespace tiller::language
