// Events in words.
#pragma once

#include "core/event.hpp"
#include "settings/secrets.hpp"

namespace tiller::wire {

/// One line. The page's own words are quoted.
std::string describe(const core::Event& event);

/// Takes secrets out of the page's words.
void redact(core::Event& event, const Secrets& secrets);

}  // namespace tiller::wire
