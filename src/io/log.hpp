// tiller's log, on standard error. It names operations, commands and error codes, and never holds what a page or a
// user wrote, so no secret can reach it.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string>

namespace tiller::log {

enum class Level : std::uint8_t { off, error, warning, info, debug };

/// For the whole process. Throws `invalid` for a name that is no level's.
void set_level(const std::string& name);
bool is_enabled(Level level);
void write(Level level, const std::string& message);

template <class... Arguments>
void at(Level level, fmt::format_string<const Arguments&...> format, const Arguments&... arguments) {
  if (is_enabled(level)) write(level, fmt::format(format, arguments...));
}

}  // namespace tiller::log
