#include "io/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "io/error.hpp"

namespace tiller::log {
namespace {

constexpr auto level_names = std::to_array<std::string_view>({"off", "error", "warning", "info", "debug"});
constexpr std::array spdlog_levels{spdlog::level::off, spdlog::level::err, spdlog::level::warn, spdlog::level::info,
                                   spdlog::level::debug};

std::atomic<Level> threshold = Level::off;

/// Outside spdlog's registry, which belongs to a host program that uses spdlog too.
spdlog::logger& logger() {
  static spdlog::logger instance = [] {
    spdlog::logger made("tiller", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made.set_level(spdlog::level::debug);
    made.set_pattern("%H:%M:%S.%e tiller %l: %v");
    return made;
  }();
  return instance;
}

}  // namespace

void set_level(const std::string& name) {
  const auto* found = std::ranges::find(level_names, name);
  if (found == level_names.end())
    throw Error(Code::invalid, "the log level must be off, error, warning, info or debug, not \"{}\"", name);
  threshold = static_cast<Level>(found - level_names.begin());
}

bool is_enabled(Level level) { return level <= threshold; }

void write(Level level, const std::string& message) {
  logger().log(spdlog_levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t(message));
}

}  // namespace tiller::log
