// Phones and tablets for a browser to emulate.
#pragma once

#include "core/types.hpp"

namespace tiller::session {

/// Sets the viewport, scale, touch and user agent. Throws `invalid`, listing the devices.
void emulate_device(const std::string& name, ContextOptions& context);

}  // namespace tiller::session
