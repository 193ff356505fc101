// Reads every step as a run would, with no browser.
#pragma once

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

}  // namespace tiller::suite
