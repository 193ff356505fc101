// What becomes of a request that a browser has paused, and of a challenge for a password. Every port asks this, so
// that browsers differ only in how they carry the answer out. It does no I/O.
#pragma once

#include <deque>

#include "core/types.hpp"
#include "web/header_changes.hpp"

namespace tiller::web {

class Interception {
 public:
  Interception(AllowedHosts hosts, FileAccess files) : hosts_(std::move(hosts)), files_(std::move(files)) {}

  void add(core::Route route) {
    routes_.insert(route.is_last_resort ? routes_.begin() : routes_.end(), std::move(route));
  }
  void add(Credentials credentials) { credentials_.push_back(std::move(credentials)); }
  void remove_routes(const std::string& pattern, int tab);
  std::size_t remove_mocks(const std::optional<std::string>& pattern);
  /// For a tab that takes the place of another.
  void move_routes(int from_tab, int to_tab);

  [[nodiscard]] const NavigationPolicy& policy() const { return hosts_.navigation; }
  [[nodiscard]] const std::vector<core::Route>& routes() const { return routes_; }
  [[nodiscard]] const std::vector<Credentials>& credentials() const { return credentials_; }

  /// Calls `respond` once: at once, or whenever a route's handler has decided.
  void decide(const core::PausedRequest& request, const core::Route::Respond& respond);
  /// Null when there are none, or when the same request asks again, which means that they were wrong. A proxy's
  /// `origin` is "".
  const Credentials* credentials_for(const std::string& request_id, const std::string& origin);

  std::vector<HostHeaders> host_headers;

 private:
  /// What handlers have changed in the earlier steps of this request's redirects. It is kept for the later steps only
  /// if a handler `may_change` it.
  std::shared_ptr<HeaderChanges> changes_to(const core::PausedRequest& request, bool may_change);

  AllowedHosts hosts_;
  FileAccess files_;
  std::vector<core::Route> routes_;
  std::vector<Credentials> credentials_;
  std::string last_challenge_;
  std::deque<std::pair<std::string, std::shared_ptr<HeaderChanges>>> changes_;  ///< By request, the latest first.
};

}  // namespace tiller::web
