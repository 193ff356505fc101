// A Chromium that somebody else started: at a CDP endpoint, or leased from a Selenium Grid.
#pragma once

#include "chromium/browser.hpp"

namespace tiller::chromium {

/// `url` is a browser's WebSocket, the http:// address of its debugging port, or a grid's. Only a grid heeds `options`
/// and `capabilities`. The caller must close() the result. Throws an unavailable `browser` error.
Task<std::shared_ptr<Browser>> connect_remote(std::string url, LaunchOptions options, Json capabilities,
                                              io::HttpClient& http, const Deadline& deadline);

}  // namespace tiller::chromium
