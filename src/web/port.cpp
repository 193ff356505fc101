#include "web/port.hpp"

#include <algorithm>

#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::web {

void prepare_downloads(const fs::path& folder) {
  try {
    io::make_folders(folder);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the download fails too, and that is told
  }
}

event::DownloadEnded keep_download(const fs::path& saved_as, const std::string& suggested_name) {
  std::string name = suggested_name;
  std::ranges::replace_if(
      name,
      [](unsigned char letter) {
        return letter < ' ' ||
               std::string_view(io::on_windows ? R"(/\:*?"<>|)" : "/\\").find(static_cast<char>(letter)) !=
                   std::string_view::npos;
      },
      '_');
  name.erase(0, name.find_first_not_of(". "));
  const fs::path path =
      io::unused_path(saved_as.parent_path() / (name.empty() ? "download" : text::shorten(name, 200)));
  std::error_code error;
  fs::rename(saved_as, path, error);
  return error ? event::DownloadEnded{event::DownloadEnded::How::saved_remotely, name}
               : saved_download(path, suggested_name);
}

event::DownloadEnded saved_download(const fs::path& path, const std::string& name) {
  std::error_code error;
  const std::uintmax_t bytes = fs::file_size(path, error);
  if (error) return {event::DownloadEnded::How::failed, name};
  return {event::DownloadEnded::How::saved, name, path, bytes};
}

io::Descriptor lock_profile(const fs::path& profile) {
  io::make_folders(profile);
  auto lock = io::try_lock(profile / "tiller.lock");
  if (!lock)
    throw Error::unavailable(Code::browser,
                             fmt::format("the profile {} is in use by another driver", profile.string()));
  return std::move(*lock);
}

Error browser_loss(bool has_died) {
  return {Code::crashed, "{}, and its tabs, cookies and storage are lost; use navigate to start again",
          has_died ? "the browser died" : "the connection to the browser broke"};
}

}  // namespace tiller::web
