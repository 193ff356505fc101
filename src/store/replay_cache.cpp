#include "store/replay_cache.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::store {
namespace {

std::string without_ids(const std::string& path) {
  auto segments = text::split(path, '/');
  for (auto& segment : segments) {
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(segment, text::is_digit));
    if (digits > 0 && (digits == segment.size() || (segment.size() >= 12 && digits >= 4))) segment = "*";
  }
  return text::join(segments, "/");
}

}  // namespace

std::string url_pattern(const std::string& url) {
  const auto parsed = io::parse_url(url);
  if (!parsed) return url.substr(0, url.find(':'));
  const bool routes_by_hash = parsed->fragment.starts_with('/') || parsed->fragment.starts_with("!/");
  return (parsed->is_loopback() ? "localhost" : parsed->host) + without_ids(parsed->path) +
         (routes_by_hash ? "#" + without_ids(parsed->fragment.substr(0, parsed->fragment.find('?'))) : "");
}

fs::path ReplayCache::path_of(const CacheKey& key) const {
  const std::string identity = text::fingerprint(fmt::format("{}\n{}\n{}", key.kind, key.page, key.step));
  return folder_ / text::slug(key.page.substr(0, key.page.find('/')), 60) /
         fmt::format("{}-{}-{}.json", key.kind, text::slug(key.step, 50), identity.substr(4));
}

std::optional<Json> ReplayCache::find(const CacheKey& key) const {
  const fs::path path = path_of(key);
  if (const auto found = unsaved_.find(path); found != unsaved_.end()) return found->second;
  std::error_code ignored;
  if (!fs::exists(path, ignored)) return std::nullopt;
  Json entry;
  try {
    entry = io::parse_json(io::read_text_file(path), path.string());
  } catch (const Error& error) {
    throw Error(Code::storage, "the replay cache is damaged: {}; repair or delete that file", error.what());
  }
  if (const double own = io::number_member(entry, "version"); own < 1 || own > version) {
    throw Error(Code::storage, "{} is not a cache entry of version {} or earlier; upgrade tiller, or delete that file",
                path.string(), version);
  }
  if (io::string_member(entry, "step") != key.step || io::string_member(entry, "page") != key.page) return std::nullopt;
  return entry;
}

void ReplayCache::put(const CacheKey& key, const Json& entry) {
  Json whole = {{"version", version}, {"kind", key.kind}, {"step", key.step}, {"page", key.page}};
  whole.update(entry);
  unsaved_[path_of(key)] = std::move(whole);
}

std::map<fs::path, Json> ReplayCache::entries() const {
  std::map<fs::path, Json> entries;
  std::error_code ignored;
  for (const auto& file : fs::recursive_directory_iterator(folder_, ignored)) {
    if (file.path().extension() == ".json")
      entries[file.path()] = io::try_parse_json(io::read_text_file(file.path())).value_or(Json());
  }
  return entries;
}

void ReplayCache::save() {
  for (const auto& [path, entry] : unsaved_) io::write_file(path, io::to_text(entry, 2) + "\n");
  unsaved_.clear();
}

}  // namespace tiller::store
