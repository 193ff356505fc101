// The checks that sentences can ask for, and that no field of `expect` does.
#pragma once

#include "core/condition.hpp"

namespace tiller::language {

/// From a rule's filled form, whose "C" names the kind. Nothing when its values do not make one.
std::optional<core::Condition> condition_from(const Json& form, const std::optional<core::Locator>& target);

}  // namespace tiller::language
