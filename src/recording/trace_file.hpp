// Writes a trace in version 8 of Playwright's format, which later viewers upgrade.
#pragma once

#include "recording/trace.hpp"
#include "settings/secrets.hpp"

namespace tiller::recording {

/// Throws `storage`.
void write_trace(const Trace& trace, const Secrets& secrets, const fs::path& file);

}  // namespace tiller::recording
