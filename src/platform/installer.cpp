#include "platform/installer.hpp"

#include <fmt/ranges.h>
#include <minizip/unzip.h>
#include <openssl/sha.h>

#include <array>
#include <fstream>

#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::platform {
namespace {

constexpr const char* program_name = "chrome-headless-shell";
constexpr std::size_t max_archive_bytes = std::size_t{512} << 20U;

std::string platform_name() {
  if (io::on_windows) throw Error(Code::unsupported, "on Windows tiller uses Chrome or Edge, and downloads no browser");
  if (io::on_mac) return io::processor == "arm64" ? "mac-arm64" : "mac-x64";
  if (io::processor == "x86_64") return "linux64";
  if (io::processor == "arm64") return "linux-arm64";
  throw Error(Code::unsupported, "Chrome for Testing has no build for this processor; install your system's Chromium");
}

std::string sha256_of(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

/// Without the archive's own top folder; empty for that folder itself.
fs::path place_of(const fs::path& entry) {
  const fs::path plain = entry.lexically_normal();
  if (plain.empty() || plain.is_absolute() || *plain.begin() == "..")
    throw Error(Code::invalid, "the archive holds {}, which is outside its folder", entry.string());
  fs::path place;
  for (auto part = std::next(plain.begin()); part != plain.end(); ++part) place /= *part;
  return place;
}

void extract_current(unzFile archive, const fs::path& folder) {
  unz_file_info64 info{};
  std::array<char, 4096> name{};
  if (unzGetCurrentFileInfo64(archive, &info, name.data(), name.size() - 1, nullptr, 0, nullptr, 0) != UNZ_OK)
    throw Error(Code::invalid, "the archive is damaged");
  const fs::path place = place_of(name.data());
  if (!place.has_filename()) return;
  fs::create_directories((folder / place).parent_path());
  std::ofstream file(folder / place, std::ios::binary);
  std::vector<char> block(std::size_t{1} << 20U);
  int count = unzOpenCurrentFile(archive);
  while (count >= 0 && (count = unzReadCurrentFile(archive, block.data(), static_cast<unsigned>(block.size()))) > 0)
    file.write(block.data(), count);
  if (count < 0 || unzCloseCurrentFile(archive) != UNZ_OK) throw Error(Code::invalid, "the archive is damaged");
  if (!file.flush()) throw Error(Code::storage, "cannot write {}; is the disk full?", (folder / place).string());
  const auto mode = static_cast<fs::perms>(info.external_fa >> 16U);
  if ((mode & fs::perms::owner_exec) != fs::perms::none || place == program_name)
    fs::permissions(folder / place, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
}

void extract(const fs::path& file, const fs::path& folder) {
  const std::unique_ptr<void, int (*)(unzFile)> archive(unzOpen64(file.string().c_str()), unzClose);
  if (!archive) throw Error(Code::invalid, "the download is not a zip archive");
  for (int status = unzGoToFirstFile(archive.get()); status == UNZ_OK; status = unzGoToNextFile(archive.get()))
    extract_current(archive.get(), folder);
  if (!io::is_executable(folder / program_name)) throw Error(Code::invalid, "the archive holds no {}", program_name);
}

/// Unpacks beside the final place, so that one rename completes it.
void unpack(const std::string& archive, const fs::path& folder) {
  const fs::path staging = folder.parent_path() / "incomplete";
  fs::remove_all(staging);
  const Subscription tidying(nullptr, [&](void*) {
    std::error_code ignored;
    fs::remove_all(staging, ignored);
  });
  io::write_file(staging / "archive.zip", archive);
  extract(staging / "archive.zip", staging / "files");
  fs::remove_all(folder);
  fs::rename(staging / "files", folder);
}

}  // namespace

Release pinned_release() {
  const std::map<std::string, std::string> digests{
      {"linux64", "f90329720fb61e5a76da9b6b509b6ad12a484c9c5df0359403e935177c6d153a"},
      {"linux-arm64", "912fbf877e53de34d7b3cca5104f3b95607d41bd35412ccc6cd2a599ff0c0dbf"},
      {"mac-arm64", "17bf66d53c1b1104dcb641c5b331cd4ac5d200c778f5feed0934a0b92deaf8d6"},
      {"mac-x64", "f1a6a9561eaf1f409849538de663695d36d72fbf1ebca4d42e47c7b5f2a157f3"}};
  return {"157.0.8103.78", digests.at(platform_name())};
}

Task<fs::path> install_browser(Release release, std::string mirror, io::HttpClient& http,
                               std::function<void(std::size_t received, std::size_t total)> on_progress,
                               const Deadline& deadline) {
  release.sha256 = text::lower(release.sha256);
  if (release.version.find_first_not_of("0123456789.") != std::string::npos || !text::is_digit(release.version[0]))
    throw Error(Code::invalid, "\"{}\" is not a version, such as {}", release.version, pinned_release().version);
  if (release.sha256.size() != 64 || release.sha256.find_first_not_of("0123456789abcdef") != std::string::npos)
    throw Error(Code::invalid, "a SHA-256 digest is 64 hexadecimal digits");
  const fs::path cache = io::user_cache_folder();
  const fs::path folder = fs::path("browsers") / (release.version + "-" + release.sha256.substr(0, 12));
  fs::create_directories(cache / "browsers");
  const auto lock = io::try_lock(cache / "browsers/lock");
  if (!lock) throw Error(Code::storage, "another tiller install is under way");

  if (!io::is_executable(cache / folder / program_name)) {
    while (mirror.ends_with('/')) mirror.pop_back();
    io::HttpRequest request;
    request.url = fmt::format("{0}/{1}/{2}/{3}-{2}.zip", mirror, release.version, platform_name(), program_name);
    request.max_response_bytes = max_archive_bytes;
    request.follows_redirects = true;
    request.on_progress = std::move(on_progress);
    const io::HttpResponse response = co_await http.send(request, deadline);
    if (!response.is_success()) throw Error(Code::navigation, "{} answered {}", request.url, response.status);
    if (const std::string digest = sha256_of(response.body); digest != release.sha256)
      throw Error(Code::mismatch, "the download's SHA-256 is {}, not {}; nothing was installed", digest,
                  release.sha256);
    unpack(response.body, cache / folder);
  }
  // A link, because it can be replaced in one step while a browser runs from the old folder.
  fs::remove(cache / "browser.next");
  fs::create_directory_symlink(folder, cache / "browser.next");
  fs::rename(cache / "browser.next", cache / "browser");
  co_return cache / "browser" / program_name;
}

}  // namespace tiller::platform
