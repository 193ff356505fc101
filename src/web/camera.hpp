// Takes the raw material of a screenshot: its tiles, and where the marks belong.
#pragma once

#include "web/pointer.hpp"
#include "web/reader.hpp"

namespace tiller::web {

Task<Capture> capture_tab(View& view, Reader& reader, Pointer& pointer, const CaptureRequest& request,
                          const Deadline& deadline);

}  // namespace tiller::web
