// What a program has yet to be told of one session, and the requests that wait for its answer.
#pragma once

#include <map>

#include "session/session.hpp"

namespace tiller::tools {

class ProgramLink {
 public:
  ProgramLink(core::BrowserContext& context, const Secrets& secrets);

  /// The news so far, once there is some that a page waits on, or with `any` some at all, or the time is up.
  Task<Json> await_news(bool any, Deadline deadline);
  Json take_news();
  /// The program then decides on every request of that tab, or with 0 of all.
  core::Route route_for(int tab);
  void answer(int route, core::RouteAnswer answer);
  void close();

  core::BrowserContext& context;
  bool is_closed = false;

 private:
  void add(Json news, bool is_urgent = false);

  const Secrets& secrets_;
  std::vector<Subscription> listening_;
  Json news_ = Json::array();
  bool has_urgent_news_ = false;
  Signal told_;
  std::map<int, core::Route::Respond> paused_;
  int last_route_ = 0;
  std::shared_ptr<bool> lives_ = std::make_shared<bool>();
};

/// As a list of pairs, since a name may come twice.
Json to_pairs(const io::Headers& headers);

}  // namespace tiller::tools
