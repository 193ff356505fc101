// An Android or iOS app, through the user's Appium server.
#pragma once

#include "core/context.hpp"

namespace tiller::appium {

/// An empty `server` is Appium's usual address. Throws an unavailable `browser` error.
Task<std::unique_ptr<core::Context>> open_app(std::string server, const ContextOptions& options, io::HttpClient& http,
                                              const Deadline& deadline);

}  // namespace tiller::appium
