// Cookies, local and session storage and IndexedDB on disk, in the form of Playwright's storage state.
#pragma once

#include "core/context.hpp"
#include "settings/secrets.hpp"

namespace tiller::core {

struct SavedState {
  std::vector<Cookie> cookies;
  std::vector<OriginStorage> origins;
  std::vector<std::string> left_out;  ///< What could not be read or restored, in words.
};

Task<SavedState> capture_state(BrowserContext& context, Progress& progress);
/// Adds to what the context has. Origins that it may not visit are taken out of `state`.
Task<> restore_state(BrowserContext& context, SavedState& state, const AllowedHosts& hosts, Progress& progress);

/// Before evidence is stored: learns the tokens that servers have given, in responses and in cookies.
Task<> learn_credentials(BrowserContext& context, const std::vector<NetworkEntry>& requests, Secrets& secrets,
                         Progress& progress);

/// Throws `invalid`.
SavedState read_saved_state(const fs::path& path);
/// Only its owner can read the file.
void write_saved_state(const fs::path& path, const SavedState& state);

/// One cookie of such a file. Capabilities and Chromium spell cookies the same way.
Cookie read_cookie(const Json& json);
Json to_json(const Cookie& cookie);

}  // namespace tiller::core
