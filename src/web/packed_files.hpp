// Files that travel as data, and become File objects in the page: for a paste, and for a browser that cannot read
// this disk.
#pragma once

#include "web/runtime.hpp"

namespace tiller::web {

/// Throws `limit` past 64 MiB in all, and `unsupported` for a folder.
std::vector<runtime::PackedFile> pack_files(const std::vector<std::string>& paths);

}  // namespace tiller::web
