// *.test.md and *.steps.md files: each ## heading is a test or a named step, and each list item a step.
// docs/suites.md gives the format.
#pragma once

#include "suite/suite.hpp"

namespace tiller::suite {

/// `text` is UTF-8 with "\n" line ends. Throws `invalid`, naming the file and the line.
Suite parse_suite(std::string_view text, const fs::path& file);

bool is_steps_file(const fs::path& file);
/// Prose may happen to parse, as "Check the login flow" does. A step quotes something or names it with a capital.
bool is_surely_a_step(const std::string& line);

}  // namespace tiller::suite
