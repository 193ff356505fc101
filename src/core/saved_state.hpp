// Cookies and local storage on disk, in the form of Playwright's storage state.
#pragma once

#include "core/context.hpp"

namespace tiller::core {

struct SavedState {
  std::vector<Cookie> cookies;
  std::vector<OriginStorage> origins;
};

Task<SavedState> capture_state(BrowserContext& context, Progress& progress);
/// Adds to what the context has. Origins that it may not visit are taken out of `state`.
Task<> restore_state(BrowserContext& context, SavedState& state, const AllowedHosts& hosts, Progress& progress);

/// Throws `invalid`.
SavedState read_saved_state(const fs::path& path);
/// Only its owner can read the file.
void write_saved_state(const fs::path& path, const SavedState& state);

/// One cookie of such a file. Capabilities and Chromium spell cookies the same way.
Cookie read_cookie(const Json& json);

}  // namespace tiller::core
