// Requests that tiller answers itself: mocked routes, HTTP authentication, and files that callers may not read.
// Only those are paused, since a paused request costs a round trip.
#include <algorithm>

#include "chromium/context.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::chromium {
namespace {

void carry_out(const cdp::Session& session, const std::string& request, const core::RouteAnswer& answer) {
  using Kind = core::RouteAnswer::Kind;
  std::vector<cdp::fetch::HeaderEntry> headers;
  for (const auto& [name, value] : answer.request_headers.value_or(answer.headers)) headers.push_back({name, value});
  if (answer.kind == Kind::resume) {
    session.send(cdp::fetch::ContinueRequest{
        request, answer.request_headers ? std::optional(headers) : std::nullopt, answer.url, answer.method,
        answer.request_body ? std::optional(text::to_base64(*answer.request_body)) : std::nullopt});
  } else if (answer.kind == Kind::fulfill) {
    session.send(cdp::fetch::FulfillRequest{.request_id = request,
                                            .response_code = answer.status,
                                            .response_headers = headers,
                                            .body = text::to_base64(answer.body)});
  } else {
    session.send(cdp::fetch::FailRequest{.request_id = request,
                                         .error_reason = answer.kind == Kind::deny ? "AccessDenied" : "Failed"});
  }
}

/// To read a style sheet, the browser's inspector first asks the cache for the frame's document, with the POST that
/// brought it. That is no request of the page's, and a handler that fetched it would submit the form again.
bool is_inspectors(const cdp::fetch::RequestPaused& event, const web::FramePtr& frame) {
  return !event.network_id && event.resource_type == "Other" && frame &&
         (event.request.method == "POST" || event.request.url == frame->url.substr(0, frame->url.find('#')));
}

}  // namespace

cdp::fetch::Enable Context::interception() const {
  std::vector<cdp::fetch::RequestPattern> patterns{{"file://*"}};
  if (options_.allowed_hosts.navigation.is_set()) patterns.push_back({"*", "Document"});
  for (const std::string_view host : NavigationPolicy::link_local_hosts)
    patterns.push_back({fmt::format("*://*{}*", host), "Document"});
  for (const HostHeaders& each : scene_.interception.host_headers) {
    for (const std::string& host : each.hosts.patterns())
      patterns.push_back({fmt::format("*://{}*", host.substr(0, host.rfind(':')))});
  }
  for (const auto& route : scene_.interception.routes()) {
    // The headers that a handler changes follow a redirect, to an address that may not fit its pattern.
    const std::string pattern = route.handler && !route.is_from_file ? "" : route.pattern;
    patterns.push_back({text::replace_all(text::replace_all(pattern, "\\", "\\\\"), "?", "\\?") + "*"});
  }
  const auto& credentials = scene_.interception.credentials();
  for (const auto& each : credentials) patterns.push_back({each.origin + "*"});
  return {.patterns = std::move(patterns), .handle_auth_requests = !credentials.empty()};
}

Task<> Context::apply_interception(const Deadline& deadline) {
  std::vector<Future<>> replies;
  replies.reserve(targets_.size());
  for (const auto& [session, target] : targets_) {
    if (target->pauses_requests) replies.push_back(target->session.send(interception()));
  }
  return await_targets(std::move(replies), deadline);
}

void Context::answer_paused_requests(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::fetch::RequestPaused>([this, &target](const auto& event) {
    if (!target.is_worker && is_inspectors(event, scene_.frame(event.frame_id)))
      return carry_out(target.session, event.request_id, {core::RouteAnswer::Kind::resume});
    core::PausedRequest request{.method = event.request.method,
                                .url = event.request.url,
                                .tab = scene_.tab_number_of(target.tab),
                                .is_navigation = event.resource_type == "Document",
                                .type = event.resource_type,
                                .id = event.network_id.value_or("")};
    const std::optional<std::string> body = body_of(event.request);
    request.body = body.value_or("");
    request.lacks_body = !body;
    for (const auto& [name, value] : event.request.headers.items())
      request.headers.emplace_back(name, io::to_plain_text(value));
    const std::weak_ptr held = targets_.at(target.session.id());
    scene_.interception.decide(
        request, [this, held, id = event.request_id, logged = request.id](const core::RouteAnswer& answer) {
          const TargetPtr paused = held.lock();
          if (!paused) return;
          if (answer.kind == core::RouteAnswer::Kind::fulfill) scene_.traffic.note_own_body(logged, answer.body);
          carry_out(paused->session, id, answer);
        });
  });
  session.on<cdp::fetch::AuthRequired>([this, &session](const auto& event) {
    const std::string origin = event.auth_challenge.source == "Proxy" ? "" : event.auth_challenge.origin;
    cdp::fetch::AuthChallengeResponse response{.response = "CancelAuth"};
    if (const Credentials* found = scene_.interception.credentials_for(event.request_id, origin))
      response = {"ProvideCredentials", found->username, found->password};
    session.send(cdp::fetch::ContinueWithAuth{.request_id = event.request_id, .auth_challenge_response = response});
  });
}

}  // namespace tiller::chromium
