#include "wire/logs.hpp"

#include <algorithm>

#include "io/url.hpp"
#include "settings/credentials.hpp"
#include "wire/lines.hpp"

namespace tiller::wire {
namespace {

constexpr std::size_t listing_tokens = 2000;
constexpr std::size_t most_calls = 5;
constexpr std::size_t most_socket_messages = 20;

/// The application's own calls, with each run of a library's as a count.
std::string render_stack(const Stack& stack) {
  std::string lines;
  std::size_t folded = 0;
  std::size_t shown = 0;
  for (CodePlace call : stack) {
    folded += call.is_library ? 1 : 0;
    if (call.is_library || shown == most_calls) continue;
    if (folded > 0) lines += fmt::format("\n  ({} in libraries)", text::counted(std::exchange(folded, 0), "call"));
    if (shown++ > 0) call.code.clear();
    lines += "\n  at " + render_call(call);
  }
  return shown == 0 && !stack.empty() ? "\n  in the library " + render_place(stack.front()) : lines;
}

Json to_json(const io::Headers& headers, const Secrets& secrets) {
  Json object = Json::object();
  for (const auto& [name, value] : headers) object[text::lower(name)] = secrets.mask_header(name, value);
  return object;
}

/// Less those that the browser puts on every request.
std::string render_headers(const char* mark, const Json& headers) {
  std::string lines;
  for (const auto& [name, value] : headers.items()) {
    if (name.starts_with("sec-") || name.starts_with(':') || name == "user-agent" || name == "accept-encoding" ||
        name == "connection" || name == "keep-alive" || name == "host" || name == "date")
      continue;
    for (const std::string& each : text::split(value.get<std::string>(), '\n'))
      lines += fmt::format("\n  {} {}: {}", mark, escape(name), text::shorten(text::squeeze(each), 300));
  }
  return lines;
}

/// Of a credential that is JSON, the names of its members.
std::string shape_of(const std::string& credential) {
  Json value = io::try_parse_json(credential).value_or(Json());
  if (!value.is_object()) return "***";
  for (Json& member : value) member = "***";
  return io::to_text(value);
}

std::string cookie_traits(const core::Cookie& cookie) {
  std::string traits = fmt::format(" for {}{}", escape(cookie.domain), escape(cookie.path));
  if (cookie.is_http_only) traits += ", HttpOnly";
  if (cookie.is_secure) traits += ", Secure";
  if (!cookie.same_site.empty()) traits += ", SameSite=" + cookie.same_site;
  if (cookie.expires > 0) traits += ", until " + text::iso_time(static_cast<std::int64_t>(cookie.expires) * 1000);
  return traits;
}

}  // namespace

std::string paged(const std::string& heading, const text::Strings& entries, int cursor, Paging order) {
  text::Strings shown;
  std::size_t tokens = 0;
  auto next = static_cast<std::size_t>(cursor);
  for (; next < entries.size(); ++next) {
    const std::string& entry = entries[order == Paging::from_first ? next : entries.size() - 1 - next];
    tokens += estimate_tokens(entry);
    if (tokens > listing_tokens && !shown.empty()) break;
    shown.push_back(entry);
  }
  if (order == Paging::from_latest) std::ranges::reverse(shown);
  if (next < entries.size())
    shown.push_back(fmt::format("({} {}; go on with cursor {})", entries.size() - next,
                                order == Paging::from_first ? "more" : "before these", next));
  return shown.empty() ? heading : heading + ":\n " + text::join(shown, "\n ");
}

std::string render_place(const CodePlace& place) {
  std::string file = place.url.substr(0, place.url.find_first_of("?#"));
  if (const std::size_t scheme = file.find("://"); scheme != std::string::npos) {
    file.erase(0, std::min(file.find('/', scheme + 3), file.size() - 1) + 1);
    if (place.url.starts_with("file:")) file.insert(0, "/");
  }
  // Vite's way to a file outside its root, and webpack's to one inside.
  if (file.starts_with("@fs/") || file.starts_with("./")) file.erase(0, file.front() == '@' ? 3 : 2);
  return fmt::format("{}{}{}", file.empty() ? "(the page)" : escape(text::shorten(io::percent_decode(file), 200)),
                     place.line > 0 ? fmt::format(":{}", place.line) : "",
                     place.is_outdated                                        ? " (before a hot reload)"
                     : place.is_traced || place.is_library || place.line == 0 ? ""
                                                                              : " (as served)");
}

std::string render_call(const CodePlace& place) {
  return fmt::format("{}{}{}{}", escape(text::shorten(place.function, 80)),
                     place.function.empty() || place.url.empty() ? "" : " ",
                     place.url.empty() ? "" : render_place(place),
                     place.code.empty() ? "" : " `" + text::shorten(text::squeeze(place.code), 120) + "`");
}

const CodePlace* own_call_in(const Stack& stack) {
  const auto own = std::ranges::find(stack, false, &CodePlace::is_library);
  return own == stack.end() ? nullptr : &*own;
}

std::string render_message(const LoggedMessage& message, const Secrets& secrets) {
  std::string line = fmt::format("{}{} {}", message.is_earlier ? "(earlier) " : "", message.level,
                                 quote(secrets.mask(message.text), 1000));
  const CodePlace* own = own_call_in(message.stack);
  if (message.level == "error" || message.level == "warning" || message.level == "trace") {
    line += secrets.mask(render_stack(message.stack));
  } else if (own != nullptr) {
    line += " at " + render_place(*own);
  }
  if (!message.expanded.empty())
    line += "\n  now " + text::shorten(text::squeeze(secrets.mask(message.expanded)), 1500);
  return line;
}

std::string render_request(const NetworkEntry& entry, bool with_bodies, const Secrets& secrets) {
  const auto shown = [&](const std::string& text, std::size_t limit) {
    return text::shorten(text::squeeze(secrets.mask(text)), limit);
  };
  const std::string outcome = entry.status != 0       ? std::to_string(entry.status)
                              : entry.failure.empty() ? "pending"
                                                      : entry.failure;
  std::string line = fmt::format("{} {} {}", outcome, entry.method, shown(entry.url, 300));
  if (entry.type == "WebSocket") {
    line += fmt::format(" {}, {}", entry.has_ended ? "closed" : "open", text::counted(entry.message_count, "message"));
  } else if (entry.has_ended) {
    line += fmt::format(" {} ms", std::chrono::ceil<Millis>(entry.took).count());
  } else if (entry.status != 0) {
    line += fmt::format(" open for {} ms", elapsed_since(entry.started).count());
  }
  if (entry.status != 0 && entry.status < 400 && entry.has_failed()) line += ", then " + entry.failure;
  if (!with_bodies) return line;
  if (const CodePlace* own = own_call_in(entry.stack)) line += "\n  from " + secrets.mask(render_call(*own));
  if (!entry.request_body.empty()) line += "\n  sent " + shown(entry.request_body, 1000);
  if (entry.lacks_request_body) line += "\n  sent a file, or a body too long to keep";
  if (!entry.response_body.empty()) line += "\n  got " + shown(entry.response_body, 1000);
  if (entry.has_lost_body) line += "\n  the browser has not kept its body";
  const auto& messages = entry.messages;
  for (std::size_t at = messages.size() - std::min(messages.size(), most_socket_messages); at < messages.size(); ++at)
    line += (messages[at].was_sent ? "\n  sent " : "\n  got ") + shown(messages[at].text, 300);
  return line;
}

Listing to_listing(const outcome::ConsoleListed& listed, const Secrets& secrets) {
  text::Strings lines;
  Json value = Json::array();
  std::string last;
  int repeats = 0;
  for (const LoggedMessage& message : listed.messages) {
    Json& item = value.emplace_back(Json{{"level", message.level}, {"text", secrets.mask(message.text)}});
    if (const CodePlace* own = own_call_in(message.stack)) item["source"] = render_place(*own);
    std::string line = render_message(message, secrets);
    repeats = line == last ? repeats + 1 : 1;
    if (repeats > 1) lines.pop_back();
    lines.push_back(repeats > 1 ? fmt::format("{} times: {}", repeats, line) : line);
    last = std::move(line);
  }
  const std::string earlier =
      listed.earlier == 0 ? "" : fmt::format(" (all adds {} of earlier documents)", listed.earlier);
  return {paged(text::counted(listed.messages.size(), "console message") + earlier, lines, listed.cursor,
                Paging::from_latest),
          std::move(value)};
}

Listing to_listing(const outcome::RequestsListed& listed, const Secrets& secrets) {
  text::Strings lines;
  Json value = Json::array();
  std::size_t files = 0;
  for (const NetworkEntry& entry : listed.requests) {
    Json& item = value.emplace_back(Json{
        {"method", entry.method}, {"url", secrets.mask(entry.url)}, {"type", entry.type}, {"status", entry.status}});
    if (entry.has_ended) item["ms"] = std::chrono::ceil<Millis>(entry.took).count();
    if (!entry.failure.empty()) item["failure"] = entry.failure;
    if (listed.with_bodies)
      item.update({{"requestBody", secrets.mask(entry.request_body)},
                   {"responseBody", secrets.mask(entry.response_body)},
                   {"requestHeaders", to_json(entry.request_headers, secrets)},
                   {"responseHeaders", to_json(entry.response_headers, secrets)}});
    if (!listed.is_filtered && entry.has_ended && !entry.has_failed() && !entry.is_call() && entry.type != "Document" &&
        entry.type != "WebSocket") {
      ++files;
      continue;
    }
    lines.push_back(render_request(entry, listed.with_bodies, secrets));
    // Only the latest in view has its headers, since each request's are much the same.
    if (listed.with_bodies && std::ssize(listed.requests) - std::ssize(lines) == listed.cursor)
      lines.back() += render_headers(">", item["requestHeaders"]) + render_headers("<", item["responseHeaders"]);
  }
  const std::string rest = files == 0 ? "" : fmt::format(" ({} are files that loaded; kind=file lists those)", files);
  return {paged(text::counted(listed.requests.size(), "request") + rest, lines, listed.cursor, Paging::from_latest),
          std::move(value)};
}

Listing to_listing(const outcome::StorageListed& listed, const Secrets& secrets) {
  text::Strings lines;
  Json value = Json::array();
  for (const auto& [area, key, held, cookie] : listed.items) {
    const bool is_credential = !held.empty() && (is_credential_name(key) || (cookie && cookie->is_http_only));
    const std::string shown = is_credential ? shape_of(held) : secrets.mask(held);
    value.push_back({{"storage", core::name_of(area)}, {"key", key}, {"value", shown}});
    lines.push_back(fmt::format("{} {} = {}{}", core::name_of(area), quote(key),
                                quote(shown, listed.items.size() == 1 ? 6000 : 300),
                                cookie ? cookie_traits(*cookie) : ""));
  }
  return {paged(text::counted(lines.size(), "item"), lines, listed.cursor), std::move(value)};
}

}  // namespace tiller::wire
