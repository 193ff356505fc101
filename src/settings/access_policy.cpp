#include "settings/access_policy.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller {
namespace {

/// A browser drops tabs and line breaks from an address, and reads a backslash as a slash.
std::string as_a_browser_reads(std::string_view url) {
  std::string result = text::replace_all(url, "\\", "/");
  std::erase_if(result, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; });
  result.erase(result.begin(), std::ranges::find_if(result, [](unsigned char letter) { return letter > ' '; }));
  constexpr std::string_view wrapper = "view-source:";
  return text::lower(result).starts_with(wrapper) ? as_a_browser_reads(result.substr(wrapper.size())) : result;
}

std::string scheme_of(const std::string& url) { return text::lower(url.substr(0, url.find(':'))); }

}  // namespace

AllowedHosts::AllowedHosts(const std::vector<std::string>& patterns) {
  for (const auto& written : patterns) {
    Pattern pattern{text::lower(written)};
    const std::size_t colon = pattern.host.rfind(':');
    if (colon != std::string::npos && !pattern.host.ends_with(']')) {
      const double port = text::to_number(pattern.host.substr(colon + 1)).value_or(-1);
      pattern.port = port >= 1 && port <= 65535 ? static_cast<int>(port) : -1;
      pattern.host.erase(colon);
    }
    const std::string name = pattern.host.substr(pattern.host.starts_with("*.") ? 2 : 0);
    if (name.empty() || pattern.port < 0 ||
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_[]:") != std::string::npos) {
      throw Error(Code::invalid, "\"{}\" in the allowed hosts is not host, *.domain or host:port", written);
    }
    patterns_.push_back(pattern);
  }
}

bool AllowedHosts::allows(const std::string& url) const {
  if (!is_restricted()) return true;
  const std::string address = as_a_browser_reads(url);
  const std::string scheme = scheme_of(address);
  if (scheme == "about" || scheme == "data" || scheme == "blob" || scheme == "file") return true;
  const auto parsed = io::parse_url(address);
  return parsed && std::ranges::any_of(patterns_, [&](const Pattern& pattern) {
           const bool is_host = pattern.host.starts_with("*.") ? parsed->host.ends_with(pattern.host.substr(1))
                                                               : parsed->host == pattern.host;
           return is_host && (pattern.port == 0 || pattern.port == parsed->port);
         });
}

void AllowedHosts::require(const std::string& url) const {
  if (!navigation.allows(as_a_browser_reads(url)))
    throw Error(Code::blocked, "the navigationPolicy does not allow {}", text::shorten(url, 200));
  if (!allows(url))
    throw Error(Code::blocked, "{} is not in TILLER_ALLOWED_HOSTS ({})", text::shorten(url, 200),
                text::join(patterns(), ", "));
}

std::vector<std::string> AllowedHosts::patterns() const {
  std::vector<std::string> written;
  written.reserve(patterns_.size());
  for (const auto& [host, port] : patterns_) written.push_back(port == 0 ? host : fmt::format("{}:{}", host, port));
  return written;
}

FileAccess::FileAccess(const std::vector<fs::path>& roots) {
  for (const auto& root : roots) roots_.push_back(io::real_path(root));
}

void FileAccess::set_clients_roots(const std::vector<fs::path>& roots) const {
  *clients_roots_ = FileAccess(roots).roots_;
}

FileAccess FileAccess::from(fs::path folder) const {
  FileAccess moved = *this;
  moved.folder_ = std::move(folder);
  return moved;
}

fs::path FileAccess::resolve(const fs::path& path) const {
  if (path.empty() || text::contains(path.string(), std::string_view("\0", 1)))
    throw Error(Code::invalid, "that is not a file name");
  if (!is_restricted()) return fs::absolute(folder_ / path).lexically_normal();
  const fs::path& base = folder_.empty() || clients_roots_->empty() ? folder_ : clients_roots_->front();
  // Windows would log in to the machine that such a path names, just to follow its links.
  const bool names_machine = io::on_windows && path.string().find_first_not_of("/\\") > 1;
  fs::path real = names_machine && !roots_.front().string().starts_with("\\\\") ? path : io::real_path(base / path);
  const auto holds = [&](const fs::path& root) { return std::ranges::mismatch(root, real).in1 == root.end(); };
  if (std::ranges::none_of(roots_, holds) && std::ranges::none_of(*clients_roots_, holds)) {
    throw Error(Code::blocked, "{} is outside {}; TILLER_ROOTS adds other folders", path.string(),
                roots_.front().string());
  }
  return real;
}

void FileAccess::require_url(const std::string& url) const {
  const std::string address = as_a_browser_reads(url);
  if (!is_restricted() || scheme_of(address) != "file") return;
  std::ignore = resolve(io::path_of_file_url(address));
}

bool FileAccess::allows_url(const std::string& url) const {
  try {
    require_url(url);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace tiller
