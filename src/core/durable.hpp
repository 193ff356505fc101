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
  /// It names the element as the caller's words do.
  bool follows_words = false;
  std::size_t twins = 1;  ///< How many elements have its role and its name.
  bool is_in_row = false;
};

/// As above, but tried on the page: it matches this element alone, and matches exactly, since a near miss would act on
/// the wrong thing. It is narrowed by a row or section that `is_named`, or else by the words of its row, or its place.
/// Throws `stale` when the page does not list the element.
Task<PinnedLocator> pin_locator(Page& page, Node element, std::function<bool(const std::string&)> is_named,
                                Progress& progress);

}  // namespace tiller::core
