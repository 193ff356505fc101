// Commands that make or answer requests.
#include "core/cookies.hpp"
#include "core/operation.hpp"
#include "core/page_cookies.hpp"
#include "io/charset.hpp"
#include "io/future.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

constexpr int most_redirects = 10;
constexpr std::size_t kept_exchanges = 20;
constexpr Millis request_timeout{30'000};

/// Fills in the body and the headers, and says that a body is JSON unless the caller has said otherwise.
template <class Command>
void compose_message(const Command& command, io::Headers& headers, std::string& body) {
  headers = command.headers.value_or(io::Headers());
  if (!command.body) return;
  body = io::to_plain_text(*command.body);
  const auto json = io::try_parse_json(body);
  if (json && json->is_structured() && io::header_value(headers, "content-type").empty())
    headers.emplace_back("content-type", "application/json");
}

io::Url web_address(const std::string& written) {
  const auto url = io::parse_url(written);
  if (!url || !url->scheme.starts_with("http"))
    throw Error(Code::invalid, "{} is not an http or https address", written);
  return *url;
}

/// With the context's headers and `cookies`, unless it has its own of those names.
Task<io::HttpResponse> send(Environment& environment, io::HttpRequest request, std::string cookies, Progress& progress,
                            const Deadline& deadline) {
  const ContextOptions& options = environment.options.context;
  io::Headers defaults;
  for (const auto& [hosts, headers] : options.host_headers) {
    if (hosts.allows(request.url)) defaults.insert(defaults.end(), headers.begin(), headers.end());
  }
  defaults.insert(defaults.end(), options.headers.begin(), options.headers.end());
  if (!options.user_agent.empty()) defaults.emplace_back("user-agent", options.user_agent);
  if (!cookies.empty()) defaults.emplace_back("cookie", cookies);
  for (const auto& header : defaults) {
    if (std::ranges::none_of(request.headers,
                             [&](const auto& own) { return text::equal_ignoring_case(own.first, header.first); }))
      request.headers.push_back(header);
  }
  request.proxy = options.proxy;
  request.accepts_insecure_certificates = options.accepts_insecure_certificates;
  // A request that may change something counts as sent, whether or not an answer comes.
  if (request.method != "GET" && request.method != "HEAD") progress.begin_input();
  io::HttpResponse response = co_await environment.http.send(std::move(request), deadline);
  progress.begin_input();
  progress.confirm_input();
  co_return response;
}

std::vector<Cookie> cookies_set_by(const io::HttpResponse& response, const io::Url& url) {
  std::vector<Cookie> cookies;
  for (const auto& [name, value] : response.headers) {
    if (auto cookie = name == "set-cookie" ? parse_set_cookie(value, url) : std::nullopt) cookies.push_back(*cookie);
  }
  return cookies;
}

/// Redirects are followed here, so that each one is checked and gets its own cookies.
void follow(io::HttpRequest& request, const io::HttpResponse& response, bool is_from_page) {
  const std::string next = io::resolve_url(io::header_value(response.headers, "location"), request.url);
  if (io::parse_url(next).value_or(io::Url()).origin() != io::parse_url(request.url).value_or(io::Url()).origin()) {
    std::erase_if(request.headers, [](const auto& header) { return text::lower(header.first) != "content-type"; });
  }
  if (is_from_page || !io::header_value(response.headers, "set-cookie").empty())
    std::erase_if(request.headers, [](const auto& header) { return text::lower(header.first) == "cookie"; });
  if (response.status == 303 || (response.status < 303 && request.method == "POST")) {
    request.method = "GET";
    request.body.clear();
  }
  request.url = next;
}

}  // namespace

Task<io::HttpResponse> fetch(BrowserContext& context, Environment& environment, io::HttpRequest request,
                             std::optional<std::string> paused_id, Progress& progress, Deadline limit) {
  const std::string first = request.url;
  bool follows = std::exchange(request.follows_redirects, false);
  // This means the same as no type, for which libcurl would say that it is a form.
  if (paused_id && !request.body.empty() && io::header_value(request.headers, "content-type").empty())
    request.headers.emplace_back("content-type", "application/octet-stream");
  std::optional<PageCookies> from_page;
  for (int redirects = 0;; ++redirects) {
    environment.options.context.allowed_hosts.require(request.url);
    const io::Url url = web_address(request.url);
    const std::vector<Cookie> jar = co_await context.cookies(progress);
    const std::string cookies = from_page ? from_page->follow(request, jar) : paused_id ? "" : cookie_header(jar, url);
    io::HttpResponse response = co_await send(environment, request, cookies, progress, limit);
    if (paused_id && !from_page) {
      const Requester requester = context.requester_of(*paused_id);
      follows &= requester.follows_redirects;
      from_page.emplace(requester, request, jar);
    }
    const bool is_last =
        !follows || response.status / 100 != 3 || io::header_value(response.headers, "location").empty();
    for (const Cookie& cookie : cookies_set_by(response, url)) {
      if (from_page && !from_page->keeps(cookie, is_last && redirects == 0)) continue;
      // One at a time, since a browser passes over a cookie that it will not keep, and keeps the rest.
      const std::vector<Cookie> alone{cookie};
      co_await io::failure_of(context.set_cookies(alone, progress));
    }
    // Given this response, the browser would store its cookies again, as if the first address had set them.
    if (from_page && redirects > 0 && is_last)
      std::erase_if(response.headers, [](const auto& header) { return header.first == "set-cookie"; });
    if (is_last) co_return response;
    if (redirects == most_redirects)
      throw Error(Code::navigation, "{} redirects more than {} times", first, most_redirects);
    follow(request, response, paused_id.has_value());
  }
}

Task<> attempt(Operation& operation, const command::HttpRequest& command) {
  Environment& environment = operation.environment;
  io::HttpRequest request{.follows_redirects = true};
  request.method = text::upper(command.method.value_or(command.body ? "POST" : "GET"));
  request.url = operation.allowed_url(command.url);
  compose_message(command, request.headers, request.body);
  environment.secrets.learn_from(request.url + "\n" + request.body, request.headers);
  if (environment.exchanges.size() == kept_exchanges) environment.exchanges.erase(environment.exchanges.begin());
  Exchange& exchange = environment.exchanges.emplace_back();
  exchange.entry = {.method = request.method,
                    .url = request.url,
                    .type = "API",
                    .failure = "no response",
                    .request_body = request.body};

  const Deadline limit =
      operation.has_own_timeout ? operation.progress.for_target() : operation.progress.within(request_timeout);
  io::HttpResponse response = co_await fetch(operation.context.in_browser("reading cookies"), environment, request,
                                             std::nullopt, operation.progress, limit);
  const std::string type = text::lower(io::header_value(response.headers, "content-type"));
  response.body = io::to_utf8(response.body, io::charset_in(type));
  const auto json = text::contains(type, "json") ? io::try_parse_json(response.body) : std::nullopt;
  environment.secrets.learn_from(text::shorten(response.body, 100'000), response.headers);
  exchange.entry.status = response.status;
  exchange.entry.failure.clear();
  exchange.entry.response_body = text::shorten(environment.secrets.redact(response.body), 4000);
  exchange.headers = std::move(response.headers);
  std::erase_if(exchange.headers, [](const auto& header) { return header.first == "set-cookie"; });
  exchange.body = json.value_or(response.body);
  operation.result.outcome = outcome::Responded{exchange};
}

std::string whole_route_pattern(const std::string& pattern) {
  return pattern.starts_with('*') || text::contains(pattern, "://") ? pattern : "*" + pattern;
}

Task<> attempt(Operation& operation, const command::MockRoute& command) {
  Route route{.pattern = whole_route_pattern(command.url), .method = text::upper(command.method.value_or(""))};
  route.answer.kind = command.abort.value_or(false) ? RouteAnswer::Kind::abort : RouteAnswer::Kind::fulfill;
  route.answer.status = command.status.value_or(200);
  compose_message(command, route.answer.headers, route.answer.body);
  // The browser would refuse it only when a request comes, and leave that request waiting for ever.
  for (const auto& [name, value] : route.answer.headers) io::require_valid_header(name, value);
  co_await operation.context.in_browser("mock_route").add_route(route, operation.progress);
  operation.result.outcome = outcome::Routed{route};
}

Task<> attempt(Operation& operation, const command::UnmockRoute& command) {
  const auto pattern = command.url ? std::optional(whole_route_pattern(*command.url)) : std::nullopt;
  const std::size_t count =
      co_await operation.context.in_browser("unmock_route").remove_mocks(pattern, operation.progress);
  if (command.url && count == 0) throw Error(Code::not_found, "no mock was made with the address {}", *command.url);
  operation.result.outcome = outcome::Unrouted{count};
}

}  // namespace tiller::core
