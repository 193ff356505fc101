// The locators, commands and checks of the Python package, which has more of each than an operation can spell.
#pragma once

#include "core/command.hpp"

namespace tiller::wire {

/// A list of steps. Throws `invalid`.
core::Locator read_steps(const Json& steps);
/// As Playwright would read it: each text may be any part of a longer one, in any letter case. That is done either to
/// what it asks for, or to what it `excludes`.
core::Locator by_parts_of_words(core::Locator locator, bool excludes);
/// {op, target?, destination?} with an operation, or {check, target?, not?, timeout?, …}. Throws `invalid`.
core::Command read_program_command(const Json& request);

}  // namespace tiller::wire
