#include "tools/pruning.hpp"

#include <fstream>
#include <map>

namespace tiller::tools {
namespace {

/// Holds an empty file named after each picture that is tiller's own, since a user may give theirs a like name.
constexpr const char* marks_folder = ".taken";

/// Those numbered up to `last`.
void remove_own_pictures(const fs::path& artifacts, double last) {
  std::error_code ignored;
  for (const auto& mark : fs::directory_iterator(artifacts / marks_folder, ignored)) {
    const std::string name = mark.path().filename().string();
    if (text::to_number(name.substr(0, name.find('-'))) > last) continue;
    fs::remove(artifacts / "screenshots" / name, ignored);
    fs::remove(mark.path(), ignored);
  }
}

void make_room_for_a_driver(const fs::path& home) {
  std::multimap<fs::file_time_type, fs::path> drivers;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(home / "artifacts", error)) {
    const fs::file_time_type marked = fs::last_write_time(entry.path() / marks_folder, error);
    if (!error) drivers.emplace(marked, entry.path());
  }
  for (; drivers.size() >= drivers_with_pictures; drivers.erase(drivers.begin())) {
    remove_own_pictures(drivers.begin()->second, std::numeric_limits<double>::max());
    fs::remove(drivers.begin()->second / marks_folder, error);
  }
}

}  // namespace

fs::path next_picture(const fs::path& home, session::Session& session, const std::string& label) {
  const fs::path& artifacts = session.driver.options().artifacts;
  const int number = ++session.pictures_saved;
  if (number == 1) make_room_for_a_driver(home);
  if (number > pictures_kept_of_a_driver) remove_own_pictures(artifacts, number - pictures_kept_of_a_driver);
  const std::string name = fmt::format("{:02}-{}.png", number, label);
  try {
    io::write_file(artifacts / marks_folder / name, "");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The picture cannot be written either, and no reply waits for it.
  }
  return artifacts / "screenshots" / name;
}

}  // namespace tiller::tools
