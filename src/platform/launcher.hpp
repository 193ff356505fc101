// Decides what shows a driver's pages, starts it, and lets drivers share it.
#pragma once

#include "core/context.hpp"
#include "settings/settings.hpp"

namespace tiller::platform {

struct BrowserChoice {
  std::string kind;  ///< chrome or firefox.
  fs::path executable;
};

/// Throws an unavailable `browser` error that says how to get one. A path that was set has no fallback.
BrowserChoice choose_browser(const Settings& settings, const ContextOptions& options);

/// The executable; or the remote browser's address, without the password or token that it may hold.
std::string browser_place(const Settings& settings, const ContextOptions& options);

std::unique_ptr<core::Platforms> make_platforms(const Settings& settings, io::HttpClient& http);

}  // namespace tiller::platform
