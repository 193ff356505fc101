// The flat fields of `expect` and `wait_for` as a list of conditions, and back.
#pragma once

#include "core/condition.hpp"

namespace tiller::wire {

/// Every field that asks for something becomes a condition. `operation` has been checked against the vocabulary.
std::vector<core::Condition> read_conditions(const Json& operation);
void write_conditions(const std::vector<core::Condition>& conditions, Json& operation);

}  // namespace tiller::wire
