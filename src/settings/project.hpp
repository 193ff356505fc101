// Which folder is the project's. Its settings, state and shell sessions are the same from every folder inside it.
#pragma once

#include "io/files.hpp"

namespace tiller {

/// Throws `invalid` when it has been removed.
fs::path working_folder();
/// The nearest of `folder` and those above it that has a tiller.properties or a .git. Nothing when none has.
std::optional<fs::path> marked_root_of(const fs::path& folder);
/// That, or else `folder` itself.
inline fs::path project_around(const fs::path& folder) { return marked_root_of(folder).value_or(folder); }
inline fs::path settings_file_for(const fs::path& folder) { return project_around(folder) / "tiller.properties"; }

}  // namespace tiller
