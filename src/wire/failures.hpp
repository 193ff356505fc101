// A failed command in words: what could not be done, why, whether its input went out, and what it waited for.
#pragma once

#include "core/result.hpp"
#include "settings/secrets.hpp"

namespace tiller::wire {

std::string describe_failure(const core::Command& command, const core::Result& result, const Secrets& secrets);

/// "3.0 s for the page to settle, 0.2 s for a navigation". Waits shorter than `least` are left out.
std::string describe_waits(const std::vector<core::Wait>& waits, Millis least);

}  // namespace tiller::wire
