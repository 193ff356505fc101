// Requests that tiller answers itself: mocked routes, HTTP authentication, and files that callers may not read.
// Only those are paused, since a paused request costs a round trip.
#include <algorithm>

#include "chromium/context.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::chromium {

bool Context::intercepts() const { return !routes_.empty() || !credentials_.empty() || options_.files.is_restricted(); }

cdp::fetch::Enable Context::interception() const {
  std::vector<cdp::fetch::RequestPattern> patterns{{"file://*"}};
  for (const auto& route : routes_)
    patterns.push_back({text::replace_all(text::replace_all(route.pattern, "\\", "\\\\"), "?", "\\?") + "*"});
  for (const auto& credentials : credentials_) patterns.push_back({credentials.origin + "*"});
  return {.patterns = std::move(patterns), .handle_auth_requests = !credentials_.empty()};
}

Task<> Context::intercept(std::vector<Route> routes, std::vector<Credentials> credentials, const Deadline& deadline) {
  routes_ = std::move(routes);
  credentials_ = std::move(credentials);
  std::vector<Future<>> replies;
  replies.reserve(targets_.size());
  for (const auto& [session, target] : targets_) replies.push_back(target->session.send(interception()));
  // A tab that is stuck or has crashed must not hold up the others.
  const Deadline soon = deadline.within(Millis(2000));
  for (const auto& reply : replies) co_await reply.wait(soon);
}

void Context::answer_paused_requests(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::fetch::RequestPaused>([this, &session](const auto& event) {
    const Route* route = web::route_for(routes_, event.request.method, event.request.url);
    if (!options_.files.allows_url(event.request.url)) {
      session.send(cdp::fetch::FailRequest{.request_id = event.request_id, .error_reason = "AccessDenied"});
    } else if (route == nullptr) {
      session.send(cdp::fetch::ContinueRequest{.request_id = event.request_id});
    } else if (route->aborts) {
      session.send(cdp::fetch::FailRequest{.request_id = event.request_id, .error_reason = "Failed"});
    } else {
      std::vector<cdp::fetch::HeaderEntry> headers;
      for (const auto& [name, value] : route->headers) headers.push_back({name, value});
      session.send(cdp::fetch::FulfillRequest{.request_id = event.request_id,
                                              .response_code = route->status,
                                              .response_headers = headers,
                                              .body = text::to_base64(route->body)});
    }
  });
  session.on<cdp::fetch::AuthRequired>([this, &session](const auto& event) {
    const std::string origin = event.auth_challenge.source == "Proxy" ? "" : event.auth_challenge.origin;
    const auto found = std::find_if(credentials_.rbegin(), credentials_.rend(),
                                    [&](const auto& each) { return each.origin == origin; });
    // Asked again for the same request, the credentials were wrong.
    const std::string attempt = event.request_id + origin;
    const bool is_repeat = std::exchange(last_authenticated_, attempt) == attempt;
    cdp::fetch::AuthChallengeResponse response{.response = "CancelAuth"};
    if (found != credentials_.rend() && !is_repeat) response = {"ProvideCredentials", found->username, found->password};
    session.send(cdp::fetch::ContinueWithAuth{.request_id = event.request_id, .auth_challenge_response = response});
  });
}

}  // namespace tiller::chromium
