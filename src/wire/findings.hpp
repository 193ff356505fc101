// A check's findings in words.
#pragma once

#include "core/result.hpp"
#include "settings/secrets.hpp"

namespace tiller::wire {

/// `the page to show "Saved"`
std::string describe_claim(const core::Finding& finding);
/// `expected the page to show "Saved", but it shows "Saving"`. Secrets go before a text is cut, which could leave half
/// of one.
std::string describe_unmet(core::Finding finding, const Secrets& secrets);

}  // namespace tiller::wire
