#include "io/url.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "io/error.hpp"
#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::io {
namespace {

using Handle = std::unique_ptr<CURLU, decltype(&curl_url_cleanup)>;
constexpr unsigned lenient = CURLU_NON_SUPPORT_SCHEME | CURLU_ALLOW_SPACE;

std::string adopt(char* text, std::size_t length = std::string::npos) {
  if (text == nullptr) return {};
  std::string copy = length == std::string::npos ? std::string(text) : std::string(text, length);
  curl_free(text);
  return copy;
}

std::string part_of(const Handle& url, CURLUPart part) {
  char* value = nullptr;
  curl_url_get(url.get(), part, &value, 0);
  return adopt(value);
}

int default_port(std::string_view scheme) { return scheme == "https" || scheme == "wss" ? 443 : 80; }

bool is_ipv4(std::string_view host) {
  return std::ranges::count(host, '.') == 3 && host.find_first_not_of("0123456789.") == std::string_view::npos;
}

/// "localhost:3000" has none; "about:blank" has one.
bool has_scheme(std::string_view address) {
  const std::size_t colon = text::lower(address).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  if (colon == 0 || colon == std::string_view::npos || address[colon] != ':') return false;
  const std::string_view rest = address.substr(colon + 1);
  const std::string_view port = rest.substr(0, rest.find_first_of("/?#"));
  return port.empty() || !std::ranges::all_of(port, text::is_digit);
}

/// "index.html" has the form of a host, but no such domain exists.
bool names_page(std::string_view address) {
  const std::string first = text::lower(address.substr(0, address.find_first_of("/?#")));
  const std::size_t dot = first.rfind('.');
  return dot != std::string::npos && text::contains(" html htm php asp aspx jsp ", " " + first.substr(dot + 1) + " ");
}

}  // namespace

std::string Url::bare_host() const { return host.starts_with('[') ? host.substr(1, host.size() - 2) : host; }

std::string Url::origin() const {
  return port == default_port(scheme) ? fmt::format("{}://{}", scheme, host)
                                      : fmt::format("{}://{}:{}", scheme, host, port);
}

bool Url::is_loopback() const {
  return host == "localhost" || host.ends_with(".localhost") || host == "[::1]" ||
         (is_ipv4(host) && host.starts_with("127."));
}

std::optional<Url> parse_url(const std::string& text) {
  const Handle url(curl_url(), curl_url_cleanup);
  if (curl_url_set(url.get(), CURLUPART_URL, text.c_str(), lenient) != CURLUE_OK) return std::nullopt;
  const std::string scheme = part_of(url, CURLUPART_SCHEME);
  return Url{.scheme = scheme,
             .host = text::lower(part_of(url, CURLUPART_HOST)),
             .port = static_cast<int>(text::to_number(part_of(url, CURLUPART_PORT)).value_or(default_port(scheme))),
             .path = part_of(url, CURLUPART_PATH),
             .query = part_of(url, CURLUPART_QUERY),
             .fragment = part_of(url, CURLUPART_FRAGMENT)};
}

std::string resolve_url(const std::string& reference, const std::string& base) {
  const Handle url(curl_url(), curl_url_cleanup);
  const auto apply = [&](const std::string& text) {
    return curl_url_set(url.get(), CURLUPART_URL, text.c_str(), lenient) == CURLUE_OK;
  };
  return apply(base) && apply(reference) ? part_of(url, CURLUPART_URL) : "";
}

std::string file_url(const std::string& path) {
  const std::string whole = fs::absolute(path).lexically_normal().generic_string();
  const std::string encoded = text::replace_all(percent_encode(whole), "%2F", "/");
  return whole.starts_with('/') ? "file://" + encoded : "file:///" + text::replace_all(encoded, "%3A", ":");
}

std::string path_of_file_url(std::string_view url) {
  std::string path = text::replace_all(url.substr(5, url.find_first_of("?#") - 5), "\\", "/");
  const std::string host = path.starts_with("//") ? path.substr(2, path.find('/', 2) - 2) : "";
  // On Windows a host is another machine, or a drive.
  const bool keeps_host = on_windows && !host.empty() && host != "localhost";
  if (path.starts_with("//") && !keeps_host) path.erase(0, 2 + host.size());
  path = percent_decode(path);
  const std::size_t start = path.find_first_not_of('/');
  if (on_windows && start < path.size() - 1 && path[start + 1] == ':') path.erase(0, start);
  if (on_windows && path.starts_with("//")) return path;
  // The browser takes out ".." before it follows links.
  return (fs::path("/") / path).lexically_normal().string();
}

std::optional<std::int64_t> parse_http_date(const std::string& text) {
  const std::int64_t time = curl_getdate(text.c_str(), nullptr);
  return time < 0 ? std::nullopt : std::optional(time);
}

std::string complete_url(std::string_view address, const std::string& base) {
  std::string written(text::trim(address));
  if (has_scheme(written)) return written;
  if (written.starts_with('#') && !base.empty()) return base.substr(0, base.find('#')) + written;
  if (written.starts_with('/') || written.starts_with('.') || written.starts_with('?') || names_page(written)) {
    std::string url = resolve_url(written, base);
    if (url.empty()) {
      throw Error(Code::invalid,
                  "\"{}\" is relative, but no page is open and no base URL is set; for a file, write file://", written);
    }
    return url;
  }
  const auto url = parse_url("http://" + written);
  if (!url || text::contains(url->host, " ")) throw Error(Code::invalid, "\"{}\" is not an address", written);
  const bool is_local = url->is_loopback() || is_ipv4(url->host) || !text::contains(url->host, ".");
  const bool is_secure = url->port == 443 || (url->port == 80 && !is_local && !text::contains(written, ":80"));
  return (is_secure ? "https://" : "http://") + written;
}

std::string percent_encode(std::string_view text) {
  return text.empty() ? "" : adopt(curl_easy_escape(nullptr, text.data(), static_cast<int>(text.size())));
}

std::string percent_decode(std::string_view text) {
  if (text.empty()) return {};
  int length = 0;
  char* decoded = curl_easy_unescape(nullptr, text.data(), static_cast<int>(text.size()), &length);
  return adopt(decoded, static_cast<std::size_t>(length));
}

}  // namespace tiller::io
