// A browser's context over any port.
#pragma once

#include "core/context.hpp"
#include "web/port.hpp"

namespace tiller::web {

/// Applies the options that need no more than a port.
Task<std::unique_ptr<core::Context>> open_context(std::unique_ptr<Port> port, const ContextOptions& options,
                                                  const Deadline& deadline);

}  // namespace tiller::web
