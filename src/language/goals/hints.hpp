// A user's own names for elements, such as "search box //input[@type='search']".
#pragma once

#include "driver/driver.hpp"

namespace tiller::language {

struct Hint {
  std::string name;
  core::Locator locator;
};

/// One hint to a line: a name, then an XPath or STRATEGY=VALUE. Other lines are prose, and are left out.
std::vector<Hint> parse_hints(std::string_view text);

/// The operation with the target of the hint that the sentence names, if that is on the page; else as it was.
Task<core::Command> aim_by_hint(core::Command operation, const std::string& sentence, const std::vector<Hint>& hints,
                                driver::Driver& driver, const Deadline& deadline);

/// `"search box" is e12`, for each hint whose element is on the page.
Task<text::Strings> describe_hints(const std::vector<Hint>& hints, driver::Driver& driver, const Deadline& deadline);

}  // namespace tiller::language
