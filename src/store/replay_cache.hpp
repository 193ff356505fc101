// What plain-language steps turned into. Each entry is a small JSON file of its own, so that entries can be reviewed
// and committed, and parallel runs never write over each other's. docs/replay.md gives the format.
#pragma once

#include <map>

#include "io/files.hpp"
#include "io/json.hpp"

namespace tiller::store {

struct CacheKey {
  std::string kind;  ///< do, check or get.
  std::string step;
  std::string page;  ///< From url_pattern().
};

/// The address without what varies from run to run: scheme, port, query, and ids in the path.
std::string url_pattern(const std::string& url);

class ReplayCache {
 public:
  static constexpr int version = 3;

  explicit ReplayCache(fs::path folder) : folder_(std::move(folder)) {}

  /// Throws `storage` for a file that is corrupt or from a newer tiller, and leaves it as it is.
  [[nodiscard]] std::optional<Json> find(const CacheKey& key) const;
  /// Those on disk, by their files. One that cannot be read is null.
  [[nodiscard]] std::map<fs::path, Json> entries() const;
  [[nodiscard]] fs::path path_of(const CacheKey& key) const;
  /// In memory, until save().
  void put(const CacheKey& key, const Json& entry);
  void save();

 private:
  fs::path folder_;
  std::map<fs::path, Json> unsaved_;
};

}  // namespace tiller::store
