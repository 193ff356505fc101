// `tiller serve`: decides who may ask, and routes what they ask.
#pragma once

#include "session/session.hpp"

namespace tiller::http {

/// Serves until `stop` is cancelled. `announce` is told the address once it listens. Throws `invalid`.
Task<> serve(session::Workspace& workspace, std::shared_ptr<Cancellation> stop,
             std::function<void(const std::string& url)> announce);

}  // namespace tiller::http
