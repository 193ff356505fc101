#include "io/log.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::log {
namespace {

constexpr auto level_names = std::to_array<std::string_view>({"off", "error", "warning", "info", "debug"});

std::atomic<Level> threshold = Level::off;

}  // namespace

void set_level(const std::string& name) {
  const auto* found = std::ranges::find(level_names, name);
  if (found == level_names.end())
    throw Error(Code::invalid, "the log level must be off, error, warning, info or debug, not \"{}\"", name);
  threshold = static_cast<Level>(found - level_names.begin());
}

bool is_enabled(Level level) { return level <= threshold; }

void write(Level level, const std::string& message) {
  const auto ms = std::chrono::system_clock::now().time_since_epoch() / std::chrono::milliseconds(1) % 1000;
  fmt::print(stderr, "{}.{:03} tiller {}: {}\n", text::now_as("%H:%M:%S"), ms,
             level_names.at(static_cast<std::size_t>(level)), message);
}

}  // namespace tiller::log
