#include "settings/project.hpp"

#include "io/error.hpp"
#include "io/system.hpp"

namespace tiller {

fs::path working_folder() {
  std::error_code error;
  fs::path folder = fs::current_path(error);
  if (error) throw Error(Code::invalid, "the working directory has been removed; change to one that exists");
  return folder;
}

std::optional<fs::path> marked_root_of(const fs::path& folder) {
  // Settings name programs to run, so another user's file in a shared folder such as /tmp must not count.
  for (fs::path each = folder; each.has_relative_path(); each = each.parent_path()) {
    if (io::has_trusted_owner(each / "tiller.properties", folder) || io::has_trusted_owner(each / ".git", folder))
      return each;
  }
  return std::nullopt;
}

}  // namespace tiller
