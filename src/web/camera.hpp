// Takes the raw material of a screenshot: its tiles, and where the marks belong.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

Task<Capture> capture_tab(const View& view, const CaptureRequest& request, Progress& progress);

}  // namespace tiller::web
