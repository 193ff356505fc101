// Makes locators that outlive the page, for recorded tests and the replay cache. A ref lasts only as long as its
// element.
#pragma once

#include <functional>

#include "core/page.hpp"

namespace tiller::core {

/// The role, the label and the row of an element that has been acted on. It costs no look at the page.
Locator durable_locator(const Node& element);

struct PinnedLocator {
  Locator locator;
  /// It names the element as the caller's words do. Otherwise it holds only on a page that reads the same.
  bool follows_words = false;
};

/// As above, but tried on the page: it matches this element alone, and matches exactly, since a near miss would act on
/// the wrong thing. It is narrowed by a row or section that `is_named`, or else by its place among its like.
/// Throws `stale` when the page does not list the element.
Task<PinnedLocator> pin_locator(Page& page, Node element, std::function<bool(const std::string&)> is_named,
                                Progress& progress);

}  // namespace tiller::core
