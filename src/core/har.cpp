// HAR 1.2: writing the request log as one, and answering requests from one.
#include <algorithm>

#include "core/operation.hpp"
#include "core/saved_state.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {
namespace {

Json har_headers(const io::Headers& headers, const Secrets& secrets) {
  Json list = Json::array();
  for (const auto& [name, value] : headers) {
    for (const std::string& line : text::split(secrets.mask_header(name, value), '\n'))
      list.push_back({{"name", name}, {"value", line}});
  }
  return list;
}

Json har_query(const std::string& url) {
  Json list = Json::array();
  for (const std::string& pair : text::split_list(io::parse_url(url).value_or(io::Url()).query, '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    list.push_back({{"name", io::percent_decode(pair.substr(0, equals))},
                    {"value", io::percent_decode(pair.substr(std::min(equals + 1, pair.size())))}});
  }
  return list;
}

/// With no `body`, its size is -1, and it answers nothing.
Json har_entry(const NetworkEntry& entry, const std::optional<Body>& body, const Secrets& secrets) {
  using namespace std::chrono;
  const auto message = [&](const io::Headers& headers) {
    return Json{{"httpVersion", "HTTP/1.1"},
                {"cookies", Json::array()},
                {"headers", har_headers(headers, secrets)},
                {"headersSize", -1},
                {"bodySize", -1}};
  };
  const std::string url = secrets.mask(entry.url);
  Json request = message(entry.request_headers);
  request.update({{"method", entry.method}, {"url", url}, {"queryString", har_query(url)}});
  if (!entry.request_body.empty())
    request["postData"] = {{"mimeType", io::header_value(entry.request_headers, "content-type")},
                           {"text", secrets.mask(entry.request_body)}};

  if (entry.lacks_request_body) request["_lacksBody"] = true;

  const std::string type = io::header_value(entry.response_headers, "content-type");
  Json content = {{"size", body ? std::ssize(body->bytes) : -1}, {"mimeType", type}};
  // Code has names such as "password" with no credential after them, and must still run.
  const bool is_code = entry.type == "Script" || entry.type == "Stylesheet";
  if (body)
    content["text"] = !body->is_text ? text::to_base64(body->bytes)
                      : is_code      ? secrets.redact(body->bytes)
                                     : secrets.mask(body->bytes);
  if (body && !body->is_text) content["encoding"] = "base64";
  Json response = message(entry.response_headers);
  response.update({{"status", entry.status},
                   {"statusText", ""},
                   {"content", content},
                   {"redirectURL", secrets.mask(io::header_value(entry.response_headers, "location"))}});

  const auto began = duration_cast<Millis>(system_clock::now().time_since_epoch() - (Clock::now() - entry.started));
  const auto took = duration_cast<Millis>(entry.took).count();
  return {{"startedDateTime", text::iso_time(began.count())},
          {"time", took},
          {"request", request},
          {"response", response},
          {"cache", Json::object()},
          {"timings", {{"send", 0}, {"wait", took}, {"receive", 0}}}};
}

/// The answers of one file. A request that was made several times gets them in their order, and then the last again.
class Archive {
 public:
  /// Returns whether it can answer.
  bool add(const Json& entry) {
    const Json& request = io::member(entry, "request");
    const Json& response = io::member(entry, "response");
    const Json& content = io::member(response, "content");
    RouteAnswer answer{.status = static_cast<int>(io::number_member(response, "status"))};
    if (request.contains("_lacksBody") || answer.status < 200 || answer.status > 599 ||
        (!content.contains("text") && io::number_member(content, "size") != 0))
      return false;
    const bool is_bytes = io::string_member(content, "encoding") == "base64";
    answer.body = is_bytes ? text::from_base64(io::string_member(content, "text")) : io::string_member(content, "text");
    for (const Json& header : io::member(response, "headers")) {
      const std::string name = text::lower(io::string_member(header, "name"));
      std::string value = io::string_member(header, "value");
      // The file has the body decoded, and a masked cookie would replace a good one.
      if (name.starts_with(':') || name == "content-encoding" || name == "content-length" ||
          name == "transfer-encoding" || (name == "set-cookie" && text::contains(value, "=***")))
        continue;
      if (const std::size_t at = text::lower(value).find("charset=");
          name == "content-type" && !is_bytes && at != std::string::npos)
        value = value.substr(0, at) + "charset=utf-8";
      io::require_valid_header(name, value);
      answer.headers.emplace_back(name, value);
    }
    const std::string url = io::string_member(request, "url");
    recorded_.push_back({io::string_member(request, "method"), url.substr(0, url.find('#')),
                         io::string_member(io::member(request, "postData"), "text"), answer});
    return true;
  }

  RouteAnswer answer(const PausedRequest& request) {
    // A masked credential stands for any.
    const auto fits = [](const std::string& given, const std::string& stored) {
      return given == stored || (text::contains(stored, "***") && text::fits_pattern(given, stored));
    };
    if (request.lacks_body) return {RouteAnswer::Kind::abort};
    Recorded* found = nullptr;
    for (Recorded& each : recorded_) {
      if (each.method != request.method || !fits(request.url, each.url) || !fits(request.body, each.body)) continue;
      found = &each;
      if (!std::exchange(each.was_used, true)) break;
    }
    return found != nullptr ? found->answer : RouteAnswer{RouteAnswer::Kind::abort};
  }

 private:
  struct Recorded {
    std::string method;
    std::string url;
    std::string body;
    RouteAnswer answer;
    bool was_used = false;
  };
  std::vector<Recorded> recorded_;
};

}  // namespace

Task<> attempt(Operation& operation, const command::SaveHar& command) {
  const fs::path path = operation.output_path(command.path, "network.har");
  io::require_replaceable(path, "HAR file", {"\"log\""});
  BrowserContext& context = operation.context.in_browser("a HAR file");
  Secrets& secrets = operation.environment.secrets;
  std::vector<NetworkEntry> requests = co_await context.network("", false, operation.progress);
  std::erase_if(requests, [](const NetworkEntry& each) { return !each.url.starts_with("http"); });
  std::vector<std::optional<Body>> bodies;
  outcome::HarMoved saved{.requests = requests.size(), .saved_to = path};
  for (NetworkEntry& entry : requests) {
    std::optional<Body> body(std::in_place);
    if (!entry.is_redirect() && entry.status != 204 && entry.status != 0)
      body = co_await context.response_body(entry.id, operation.progress);
    if (body && body->is_text && entry.is_call()) entry.response_body = text::shorten(body->bytes, 100'000);
    saved.without_body += body && !entry.lacks_request_body ? 0U : 1U;
    bodies.push_back(std::move(body));
  }
  co_await learn_credentials(context, requests, secrets, operation.progress);
  Json log = {
      {"version", "1.2"}, {"creator", {{"name", "tiller"}, {"version", TILLER_VERSION}}}, {"entries", Json::array()}};
  for (std::size_t at = 0; at < requests.size(); ++at)
    log["entries"].push_back(har_entry(requests[at], bodies[at], secrets));
  io::write_file(path, io::to_text({{"log", std::move(log)}}, 1) + "\n", io::Readers::owner);
  operation.result.outcome = saved;
}

Task<> attempt(Operation& operation, const command::LoadHar& command) {
  const Json file = io::parse_json(io::read_text_file(operation.files.resolve(command.path)), command.path);
  const Json& entries = io::member(io::member(file, "log"), "entries");
  if (!entries.is_array()) throw Error(Code::invalid, "{} is not a HAR file: it has no log.entries", command.path);
  const auto archive = std::make_shared<Archive>();
  Route route{.pattern = whole_route_pattern(command.url.value_or("*")), .is_from_file = true};
  outcome::HarMoved loaded;
  for (const Json& entry : entries) {
    const std::string url = io::string_member(io::member(entry, "request"), "url");
    if (text::fits_pattern(url, route.pattern) || text::fits_pattern(url.substr(0, url.find('?')), route.pattern))
      ++(archive->add(entry) ? loaded.requests : loaded.without_body);
  }
  if (loaded.requests == 0)
    throw Error(Code::not_found, "{} has no answer for an address that matches {}", command.path, route.pattern);
  route.handler = [archive](const PausedRequest& request, const Route::Respond& respond) {
    respond(archive->answer(request));
  };
  co_await operation.context.in_browser("a HAR file").add_route(route, operation.progress);
  operation.result.outcome = loaded;
}

}  // namespace tiller::core
