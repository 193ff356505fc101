// Reads every step as a run would, with no browser.
#pragma once

#include <set>

#include "session/session.hpp"
#include "suite/selection.hpp"

namespace tiller::suite {

struct Forecast {
  enum class Kind : std::uint8_t { literal, page, cached, model, mistake };
  std::string place;
  std::string step;
  Kind kind = Kind::literal;
  std::string remark;
};

/// Each distinct step once.
std::vector<Forecast> foresee(const Selection& selection, session::Workspace& workspace);

/// The tests that may use an entry of the replay cache, by a pattern of its step, in which * is any run of characters.
using CacheUsers = std::map<std::string, std::set<std::string>>;
/// Skipped tests count. Throws `invalid` for a step with a mistake.
CacheUsers cache_users(const Selection& selection, session::Workspace& workspace);

}  // namespace tiller::suite
