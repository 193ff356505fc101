#include "ops/cookies.hpp"
#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

constexpr int most_redirects = 10;
constexpr std::size_t kept_exchanges = 20;
constexpr std::size_t entries_shown = 50;
constexpr int state_version = 1;

std::string method_of(const Operation& operation, const std::string& otherwise) {
  std::string method = operation.has("method") ? operation.text("method") : otherwise;
  std::ranges::transform(method, method.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
  return method;
}

/// Fills in the body and the headers, and says that a body is JSON unless the caller has said otherwise.
void read_message(const Operation& operation, io::Headers& headers, std::string& body) {
  for (const auto& [name, value] : io::member(operation.json(), "headers").items())
    headers.emplace_back(name, io::to_plain_text(value));
  if (!operation.has("body")) return;
  body = io::to_plain_text(operation.json()["body"]);
  const auto json = io::try_parse_json(body);
  if (json && json->is_structured() && io::header_value(headers, "content-type").empty())
    headers.emplace_back("content-type", "application/json");
}

Task<io::HttpResponse> send_with_cookies(Step& step, io::HttpRequest request, const Deadline& deadline) {
  const SurfaceOptions& options = step.driver.options().surface;
  const auto url = io::parse_url(request.url);
  if (!url || !url->scheme.starts_with("http"))
    throw Error(Code::invalid, "{} is not an http or https address", request.url);
  const Json cookies = co_await step.surface().cookies(deadline);
  io::Headers defaults = options.headers;
  defaults.emplace_back("cookie", cookie_header(cookies, *url));
  for (const auto& header : defaults) {
    if (!header.second.empty() && io::header_value(request.headers, header.first).empty())
      request.headers.push_back(header);
  }
  request.proxy = options.proxy;
  io::HttpResponse response = co_await step.driver.http().send(std::move(request), deadline);
  Json received = Json::array();
  for (const auto& [name, value] : response.headers) {
    if (const auto cookie = name == "set-cookie" ? parse_set_cookie(value, *url) : std::nullopt)
      received.push_back(*cookie);
  }
  if (!received.empty()) co_await io::failure_of(step.surface().set_cookies(received, deadline));
  co_return response;
}

/// Redirects are followed here, so that each one is checked and gets its own cookies.
void follow(io::HttpRequest& request, const io::HttpResponse& response) {
  const std::string next = io::resolve_url(io::header_value(response.headers, "location"), request.url);
  if (io::parse_url(next).value_or(io::Url()).origin() != io::parse_url(request.url).value_or(io::Url()).origin()) {
    std::erase_if(request.headers, [](const auto& header) { return text::lower(header.first) != "content-type"; });
  }
  if (response.status == 303 || (response.status < 303 && request.method == "POST")) {
    request.method = "GET";
    request.body.clear();
  }
  request.url = next;
}

Task<> http_request(Step& step) {
  io::HttpRequest request;
  request.method = method_of(step.operation, step.operation.has("body") ? "POST" : "GET");
  request.url = step.reachable_url(step.operation.text("url"));
  read_message(step.operation, request.headers, request.body);
  auto& exchanges = step.driver.exchanges;
  if (exchanges.size() == kept_exchanges) exchanges.erase(exchanges.begin());
  exchanges.push_back({.entry = {.method = request.method,
                                 .url = request.url,
                                 .type = "API",
                                 .failure = "no response",
                                 .request_body = request.body}});
  Exchange& exchange = exchanges.back();

  const Deadline limit = step.operation.has("timeout") ? step.deadline : step.deadline.renewed(Millis(30'000));
  io::HttpResponse response;
  for (int redirects = 0;; ++redirects) {
    response = co_await send_with_cookies(step, request, limit);
    if (response.status / 100 != 3 || io::header_value(response.headers, "location").empty()) break;
    if (redirects == most_redirects)
      throw Error(Code::navigation, "{} redirects more than {} times", exchange.entry.url, most_redirects);
    follow(request, response);
    step.driver.options().surface.allowed_hosts.require(request.url);
  }
  Json headers = Json::object();
  for (const auto& [name, value] : response.headers) {
    if (name != "set-cookie") headers[name] = value;
  }
  const auto json = text::contains(io::header_value(response.headers, "content-type"), "json")
                        ? io::try_parse_json(response.body)
                        : std::nullopt;
  exchange.entry.status = response.status;
  exchange.entry.failure.clear();
  exchange.entry.response_body = text::shorten(step.driver.secrets().redact(response.body), 4000);
  step.result.value =
      exchange.response = {{"status", response.status}, {"headers", headers}, {"body", json.value_or(response.body)}};
  step.result.line =
      fmt::format("{} {} gave {}{}{}", exchange.entry.method, escape(exchange.entry.url), response.status,
                  response.body.empty() ? "" : ": ", text::squeeze(exchange.entry.response_body));
}

Task<> mock_route(Step& step) {
  Route route;
  route.pattern = step.operation.text("url");
  if (!route.pattern.starts_with('*') && !text::contains(route.pattern, "://")) route.pattern.insert(0, "*");
  route.method = method_of(step.operation, "");
  route.status = step.operation.has("status") ? step.operation.integer("status") : 200;
  route.aborts = step.operation.flag("abort");
  read_message(step.operation, route.headers, route.body);
  if (io::header_value(route.headers, "access-control-allow-origin").empty())
    route.headers.emplace_back("access-control-allow-origin", "*");
  co_await step.surface().add_route(route, step.attempt_limit());
  step.result.line = fmt::format("requests to {} now {}", quote(route.pattern),
                                 route.aborts ? "fail" : fmt::format("get {}", route.status));
}

void list_recent(Step& step, const text::Strings& lines, std::string_view noun) {
  const std::size_t skipped = lines.size() - std::min(lines.size(), entries_shown);
  step.result.line =
      text::counted(lines.size(), noun) + (skipped > 0     ? fmt::format(", of which the last {}:", entries_shown)
                                           : lines.empty() ? ""
                                                           : ":");
  for (std::size_t index = skipped; index < lines.size(); ++index) step.result.line += "\n " + lines[index];
}

Task<> get_console(Step& step) {
  text::Strings lines;
  step.result.value = Json::array();
  for (const auto& [level, message] : step.surface().console()) {
    if (!text::contains(text::lower(level + " " + message), text::lower(step.operation.text("text")))) continue;
    step.result.value.push_back({{"level", level}, {"text", message}});
    lines.push_back(fmt::format("{} {}", level, quote(step.driver.secrets().redact(message), 500)));
  }
  list_recent(step, lines, "console message");
  co_return;
}

Task<> get_network(Step& step) {
  const bool with_bodies = step.operation.has("url");
  const std::vector<NetworkEntry> entries = co_await step.surface().network(with_bodies, step.attempt_limit());
  text::Strings lines;
  step.result.value = Json::array();
  for (const NetworkEntry& entry : entries) {
    if (!text::contains(entry.url, step.operation.text("url"))) continue;
    Json& item = step.result.value.emplace_back(
        Json{{"method", entry.method}, {"url", entry.url}, {"type", entry.type}, {"status", entry.status}});
    if (!entry.failure.empty()) item["failure"] = entry.failure;
    if (with_bodies)
      item.update({{"requestBody", mask_credentials(entry.request_body)},
                   {"responseBody", mask_credentials(entry.response_body)}});
    lines.push_back(render_request(entry, with_bodies, step.driver.secrets()));
  }
  list_recent(step, lines, "request");
}

Task<> save_state(Step& step) {
  const fs::path path = step.output_path("path", "state.json");
  const Deadline limit = step.deadline.renewed(Millis(30'000));
  Json state = Json::object();
  Json cookies = co_await step.surface().cookies(limit);
  Json origins = co_await step.surface().local_storage(limit);
  step.result.line = fmt::format("saved {} and the storage of {} to {}", text::counted(cookies.size(), "cookie"),
                                 text::counted(origins.size(), "origin"), path.string());
  state["version"] = state_version;
  state["cookies"] = std::move(cookies);
  state["origins"] = std::move(origins);
  io::write_file(path, io::to_text(state, 2) + "\n", io::Readers::owner);
  step.result.value = path.string();
}

Task<> load_state(Step& step) {
  const fs::path path = step.driver.options().surface.files.resolve(step.operation.text("path"));
  const Json state = io::parse_json(io::read_text_file(path), path.string());
  const Json& cookies = io::member(state, "cookies");
  const Json& origins = io::member(state, "origins");
  if (!cookies.is_array() && !origins.is_array())
    throw Error(Code::invalid, R"({} is no saved state: it has neither "cookies" nor "origins")", path.string());
  if (io::number_member(state, "version") > state_version)
    throw Error(Code::invalid, "{} was saved by a newer tiller", path.string());
  Json reachable = Json::array();
  for (const Json& entry : origins) {
    const std::string origin = io::string_member(entry, "origin");
    if (origin.starts_with("http") && step.driver.options().surface.allowed_hosts.allows(origin))
      reachable.push_back(entry);
  }
  const Deadline limit = step.deadline.renewed(Millis(30'000));
  if (!cookies.empty()) co_await step.surface().set_cookies(cookies, limit);
  co_await step.surface().set_local_storage(reachable, limit);
  step.result.line = fmt::format("loaded {} and the storage of {}", text::counted(cookies.size(), "cookie"),
                                 text::counted(reachable.size(), "origin"));
}

}  // namespace

std::span<const Handler> network_handlers() {
  static constexpr auto handlers = std::to_array<Handler>({
      {"http_request", http_request},
      {"mock_route", mock_route},
      {"get_console", get_console},
      {"get_network", get_network},
      {"save_state", save_state},
      {"load_state", load_state},
  });
  return handlers;
}

std::string render_request(const NetworkEntry& entry, bool with_bodies, const Secrets& secrets) {
  const auto shown = [&](const std::string& text, std::size_t limit) {
    return text::shorten(text::squeeze(mask_credentials(secrets.redact(text))), limit);
  };
  std::string line = fmt::format("{} {} {}",
                                 entry.status != 0       ? std::to_string(entry.status)
                                 : entry.failure.empty() ? "pending"
                                                         : entry.failure,
                                 entry.method, shown(entry.url, 300));
  if (with_bodies && !entry.request_body.empty()) line += "\n  sent " + shown(entry.request_body, 1000);
  if (with_bodies && !entry.response_body.empty()) line += "\n  got " + shown(entry.response_body, 1000);
  return line;
}

}  // namespace tiller::ops
