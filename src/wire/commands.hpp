// Commands as the flat JSON objects that callers write. Nothing below this point sees unchecked input.
#pragma once

#include "core/command.hpp"

namespace tiller::wire {

constexpr std::size_t max_operations = 500;

/// Converts numbers, booleans and arrays that were sent as strings. Throws `invalid`, suggesting the nearest name.
core::Command read_command(const Json& json);
/// An array of operations, that array as a string, or one operation. All are checked before any runs.
std::vector<core::Command> read_commands(const Json& json);

/// What read_command() reads back as the same command. Throws `unsupported` for what only C++ can ask, such as a
/// locator inside another.
Json to_json(const core::Command& command);

}  // namespace tiller::wire
