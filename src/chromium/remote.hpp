// Browsers that tiller did not start: at a CDP endpoint, on a Selenium Grid, or on the user's own desktop.
#pragma once

#include "chromium/browser.hpp"

namespace tiller::chromium {

struct Endpoint {
  std::string url;
  io::Headers headers;
};

/// The address is a WebSocket's, a debugging port's or a grid's. `options` and `capabilities` are for a grid.
/// The caller must close() the result. Both throw an unavailable `browser` error.
Task<std::shared_ptr<Browser>> connect_remote(Endpoint given, LaunchOptions options, Json capabilities,
                                              io::HttpClient& http, const Deadline& deadline);

/// As a guest. With no address, finds the user's Chrome. Each call may make the browser ask its user, and waits for
/// that.
Task<std::shared_ptr<Browser>> visit(Endpoint endpoint, io::HttpClient& http, const Deadline& deadline);

}  // namespace tiller::chromium
