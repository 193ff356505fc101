#include "tools/pruning.hpp"

#include <map>

namespace tiller::tools {
namespace {

/// Those named like 03-check-the-total.png, up to that number.
void remove_own_pictures(const fs::path& artifacts, double last) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(artifacts / "screenshots", ignored)) {
    const std::string name = entry.path().filename().string();
    const auto number = text::to_number(name.substr(0, name.find('-')));
    if (number && *number <= last && name.ends_with(".png")) fs::remove(entry.path(), ignored);
  }
}

}  // namespace

void prune_pictures(const fs::path& home, const session::Session& session) {
  if (session.pictures_saved > pictures_kept_of_a_driver)
    remove_own_pictures(home / "artifacts" / session.id, session.pictures_saved - pictures_kept_of_a_driver);
  if (session.pictures_saved > 1) return;
  std::multimap<fs::file_time_type, fs::path> others;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(home / "artifacts", error)) {
    const fs::path pictures = entry.path() / "screenshots";
    if (!fs::is_empty(pictures, error) && !error) others.emplace(fs::last_write_time(pictures, error), entry.path());
  }
  for (; others.size() >= drivers_with_pictures; others.erase(others.begin())) {
    const fs::path pictures = others.begin()->second / "screenshots";
    const fs::file_time_type written = others.begin()->first;
    remove_own_pictures(others.begin()->second, std::numeric_limits<double>::max());
    // A folder that still holds a file of the user's must not become the newest.
    fs::last_write_time(pictures, written, error);
  }
}

}  // namespace tiller::tools
