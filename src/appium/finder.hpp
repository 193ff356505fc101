// Finds the elements of a screen by the strategies of a target.
#pragma once

#include "appium/screen.hpp"

namespace tiller::appium {

/// Throws `unsupported` for css, and `invalid`.
Matches find_on(const Screen& screen, const core::Locator& locator, FindOptions options);
std::vector<Match> nearest_on(const Screen& screen, const core::Query& query);
Scopes scopes_on(const Screen& screen, const Element& element);

}  // namespace tiller::appium
