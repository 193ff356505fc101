// A browser context as a Surface. Actionability, settling and frames are written once, here, for every port.
#pragma once

#include "surface/surface.hpp"
#include "web/port.hpp"

namespace tiller::web {

/// Opens the first tab, and applies the options that need no more than a port.
Task<std::unique_ptr<Surface>> open_surface(std::unique_ptr<Port> port, const SurfaceOptions& options,
                                            const Deadline& deadline);

}  // namespace tiller::web
