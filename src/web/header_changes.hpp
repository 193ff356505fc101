// What routes' handlers have changed in one request's headers. The changes follow its redirects while they stay in the
// origin that they were meant for, since they are often credentials.
#pragma once

#include <map>
#include <optional>

#include "io/http_client.hpp"

namespace tiller::web {

class HeaderChanges {
 public:
  /// A handler that was shown the headers `before` sends the request to `url` with those `after`.
  void note(const io::Headers& before, const io::Headers& after, const std::string& url);
  /// The request takes its next step.
  void redirect(const std::string& method, const std::string& url);
  [[nodiscard]] io::Headers applied_to(io::Headers headers) const;

 private:
  std::string origin_;
  std::map<std::string, std::optional<std::string>> values_;  ///< By name in lower case. None for one that is removed.
  /// Those that were meant for an earlier origin, which Firefox would send on.
  std::map<std::string, std::optional<std::string>> left_behind_;
};

}  // namespace tiller::web
