// Phones and tablets for a browser to emulate.
#pragma once

#include "core/types.hpp"

namespace tiller::core {

/// Throws `invalid`, listing the devices.
Device device_named(const std::string& name);

}  // namespace tiller::core
