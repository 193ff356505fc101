#include "web/packed_files.hpp"

#include <cmath>
#include <map>

#include "io/error.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr std::uintmax_t max_upload_bytes = std::uintmax_t{64} << 20U;

/// "" for a kind that is not known, as a browser has it.
std::string media_type(const fs::path& path) {
  static const std::map<std::string, std::string> types{
      {".css", "text/css"},
      {".csv", "text/csv"},
      {".gif", "image/gif"},
      {".html", "text/html"},
      {".jpeg", "image/jpeg"},
      {".jpg", "image/jpeg"},
      {".js", "text/javascript"},
      {".json", "application/json"},
      {".md", "text/markdown"},
      {".mp3", "audio/mpeg"},
      {".mp4", "video/mp4"},
      {".pdf", "application/pdf"},
      {".png", "image/png"},
      {".svg", "image/svg+xml"},
      {".txt", "text/plain"},
      {".webp", "image/webp"},
      {".xml", "text/xml"},
      {".zip", "application/zip"},
      {".docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"},
      {".xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"}};
  const auto found = types.find(text::lower(path.extension().string()));
  return found == types.end() ? "" : found->second;
}

}  // namespace

std::vector<runtime::PackedFile> pack_files(const std::vector<std::string>& paths) {
  std::vector<runtime::PackedFile> files;
  std::uintmax_t bytes = 0;
  for (const fs::path path : paths) {
    if (fs::is_directory(path))
      throw Error(Code::unsupported, "a folder cannot be pasted, nor uploaded to a remote browser");
    bytes += fs::file_size(path);
    if (bytes > max_upload_bytes)
      throw Error(Code::limit, "a paste or a remote browser takes at most 64 MiB of files at a time");
    const auto age = fs::file_time_type::clock::now() - fs::last_write_time(path);
    const auto modified =
        std::chrono::duration<double, std::milli>(std::chrono::system_clock::now().time_since_epoch() - age);
    files.push_back({path.filename().string(), media_type(path), std::round(modified.count()),
                     text::to_base64(io::read_file(path))});
  }
  return files;
}

}  // namespace tiller::web
