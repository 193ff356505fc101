#include "web/interception.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr std::size_t most_followed = 2000;

/// With the headers of the host of `url`, and without another's that a redirect has carried over.
io::Headers for_host(io::Headers headers, const std::string& url, const std::vector<HostHeaders>& host_headers) {
  io::Headers added;
  for (const auto& [hosts, own] : host_headers) {
    const bool is_for_it = url.starts_with("http") && hosts.allows(url);
    for (const auto& header : own) {
      std::erase_if(headers, [&](const auto& each) {
        return text::equal_ignoring_case(each.first, header.first) && (is_for_it || each.second == header.second);
      });
      if (is_for_it) added.push_back(header);
    }
  }
  headers.insert(headers.end(), added.begin(), added.end());
  return headers;
}

}  // namespace

void Interception::remove_routes(const std::string& pattern, int tab) {
  std::erase_if(routes_, [&](const core::Route& route) { return route.pattern == pattern && route.tab == tab; });
}

std::size_t Interception::remove_mocks(const std::optional<std::string>& pattern) {
  return std::erase_if(routes_, [&](const core::Route& route) {
    return (!route.handler || route.is_from_file) && route.pattern == pattern.value_or(route.pattern);
  });
}

void Interception::move_routes(int from_tab, int to_tab) {
  for (core::Route& route : routes_) {
    if (route.tab == from_tab) route.tab = to_tab;
  }
}

std::shared_ptr<HeaderChanges> Interception::changes_to(const core::PausedRequest& request, bool may_change) {
  const auto found = std::ranges::find(changes_, request.id, [](const auto& each) -> auto& { return each.first; });
  if (found != changes_.end() && !request.id.empty()) return found->second;
  if (!may_change) return std::make_shared<HeaderChanges>();
  if (changes_.size() == most_followed) changes_.pop_back();
  return changes_.emplace_front(request.id, std::make_shared<HeaderChanges>()).second;
}

void Interception::decide(const core::PausedRequest& request, const core::Route::Respond& respond) {
  using Kind = core::RouteAnswer::Kind;
  const std::string without_query = request.url.substr(0, request.url.find('?'));
  // The browser asks another origin's leave first, and a mock of the request itself must give it.
  const std::string asked_for = io::header_value(request.headers, "access-control-request-method");
  const bool is_preflight = request.method == "OPTIONS" && !asked_for.empty();
  const std::string& method = is_preflight ? asked_for : request.method;
  const auto route = std::find_if(routes_.rbegin(), routes_.rend(), [&](const core::Route& each) {
    return (each.tab == 0 || each.tab == request.tab) && (each.method.empty() || each.method == method) &&
           (text::fits_pattern(request.url, each.pattern) || text::fits_pattern(without_query, each.pattern));
  });
  const auto changes = changes_to(request, route != routes_.rend() && route->handler);
  changes->redirect(request.method, request.url);
  const io::Headers seen = changes->applied_to(request.headers);
  // A mock may stand in for a host that is not allowed, but no handler can let the request through to it.
  const auto answer_with = [respond, changes, hosts = hosts_, by_host = host_headers, url = request.url,
                            is_navigation = request.is_navigation, own = request.headers, seen,
                            is_mock = route == routes_.rend() || !route->is_from_file](core::RouteAnswer answer) {
    const std::string origin = io::header_value(own, "origin");
    if (answer.kind == Kind::resume) {
      const bool may_go = hosts.allows(answer.url.value_or(url)) &&
                          (!answer.url || (answer.url->starts_with("http") &&
                                           (!is_navigation || hosts.navigation.allows(*answer.url))));
      if (answer.request_headers) changes->note(seen, *answer.request_headers, answer.url.value_or(url));
      answer.request_headers = changes->applied_to(for_host(own, answer.url.value_or(url), by_host));
      if (answer.request_headers == own) answer.request_headers.reset();
      if (!may_go) answer = {Kind::deny};
    }
    if (is_mock && !origin.empty() && answer.kind == Kind::fulfill &&
        io::header_value(answer.headers, "access-control-allow-origin").empty()) {
      answer.headers.emplace_back("access-control-allow-origin", origin);
      answer.headers.emplace_back("access-control-allow-credentials", "true");
    }
    respond(std::move(answer));
  };
  if (!files_.allows_url(request.url) || (request.is_navigation && !hosts_.navigation.allows(request.url)))
    return answer_with({Kind::deny});
  if (route == routes_.rend()) return answer_with({Kind::resume});
  if (is_preflight) {
    const std::string headers = io::header_value(request.headers, "access-control-request-headers");
    return answer_with({Kind::fulfill,
                        204,
                        {{"access-control-allow-methods", method},
                         {"access-control-allow-headers", headers.empty() ? "*" : headers},
                         {"access-control-max-age", "0"}}});
  }
  if (!route->handler) return answer_with(route->answer);
  core::PausedRequest shown = request;
  shown.headers = seen;
  route->handler(shown, answer_with);
}

const Credentials* Interception::credentials_for(const std::string& request_id, const std::string& origin) {
  const auto found =
      std::find_if(credentials_.rbegin(), credentials_.rend(), [&](const auto& each) { return each.origin == origin; });
  const bool is_repeat = std::exchange(last_challenge_, request_id + origin) == request_id + origin;
  return found == credentials_.rend() || is_repeat ? nullptr : &*found;
}

}  // namespace tiller::web
