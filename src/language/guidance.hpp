// What a self-hosted model may answer for a goal. Its server holds it to the schema while it samples, so the schema
// offers only what can work.
//
// A tiny model clicks whatever is offered, and then calls the goal met. So it is offered only what the goal's own words
// point to, entries before buttons, and tiller decides when nothing is left to do.
#pragma once

#include "language/plan.hpp"

namespace tiller::language {

/// The schema of one step. `shown` is the page as the model sees it. For a tiny model, throws `not_found` when the goal
/// points to nothing.
Json guided_step(const GoalState& state, const std::string& shown);

/// For a tiny model: whether the goal still names a field, a choice or a button that its entries are waiting for.
/// Throws `mismatch` when it gives a value that nothing can take, or has a part that nothing on the page serves.
bool has_work_left(const GoalState& state);

}  // namespace tiller::language
