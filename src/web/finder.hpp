// The locator engine's half in C++. Each document's runtime runs the steps; this carries them into frames, and counts
// `nth` across them.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

Task<Matches> find(const View& view, const core::Locator& locator, FindOptions options, Progress& progress);
Task<std::vector<Match>> nearest(const View& view, const core::Query& query, Progress& progress);
/// With those of the frames that hold the element.
Task<Scopes> scopes_of(const View& view, Place place, Progress& progress);

}  // namespace tiller::web
