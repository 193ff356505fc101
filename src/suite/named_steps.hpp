// Turns the steps that were written into the sentences that run: named steps into their parts, and Gherkin's roles,
// tables and doc strings into words.
#pragma once

#include "suite/suite.hpp"

namespace tiller::suite {

/// By the named steps of `suite.shared`, and its own if it is a *.steps.md file. Throws `invalid`, with a file and
/// line.
void expand_steps(Suite& suite);

/// The check in "Softly check…" or "Check… (soft)".
std::optional<std::string> without_softness(const std::string& sentence);

}  // namespace tiller::suite
