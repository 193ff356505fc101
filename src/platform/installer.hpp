// Downloads the headless shell of Chrome for Testing into the user's cache, where tiller finds it.
#pragma once

#include "io/files.hpp"
#include "io/http_client.hpp"

namespace tiller::platform {

struct Release {
  std::string version;
  std::string sha256;  ///< Of the archive for this processor.
};

/// Throws `unsupported` on a processor that has no build.
Release pinned_release();

/// Returns the executable. On any failure, what was installed before stays as it was.
Task<fs::path> install_browser(Release release, std::string mirror, io::HttpClient& http,
                               std::function<void(std::size_t received, std::size_t total)> on_progress,
                               const Deadline& deadline);

}  // namespace tiller::platform
