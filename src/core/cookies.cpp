#include "core/cookies.hpp"

#include <ctime>

#include "io/text.hpp"

namespace tiller::core {
namespace {

/// A leading dot lets subdomains in.
bool fits_domain(const std::string& host, const std::string& domain) {
  return domain.starts_with('.') ? ("." + host).ends_with(domain) : host == domain;
}

bool fits_path(const std::string& path, const std::string& prefix) {
  return path == prefix || (path.starts_with(prefix) && (prefix.ends_with('/') || path[prefix.size()] == '/'));
}

std::pair<std::string, std::string> split_pair(std::string_view text) {
  const std::size_t equals = std::min(text.find('='), text.size());
  return {std::string(text::trim(text.substr(0, equals))),
          std::string(text::trim(text.substr(std::min(equals + 1, text.size()))))};
}

}  // namespace

std::string cookie_header(const std::vector<Cookie>& cookies, const io::Url& url) {
  text::Strings pairs;
  for (const Cookie& cookie : cookies) {
    const bool may_travel = !cookie.is_secure || url.scheme == "https" || url.is_loopback();
    // Such a request is a top-level one, so only the partition of its own site applies.
    const auto site = io::parse_url(cookie.partition);
    if (site && (cookie.is_cross_site || !fits_domain(url.host, "." + site->host))) continue;
    if (may_travel && fits_domain(url.host, cookie.domain) && fits_path(url.path, cookie.path))
      pairs.push_back(cookie.name + "=" + cookie.value);
  }
  return text::join(pairs, "; ");
}

bool belongs_to(Cookie cookie, const io::Url& site) {
  cookie.path = "/";
  return !cookie_header({cookie}, site).empty();
}

std::optional<Cookie> parse_set_cookie(std::string_view header, const io::Url& url) {
  const auto parts = text::split(header, ';');
  const auto [name, value] = split_pair(parts.front());
  if (name.empty() || !text::contains(parts.front(), "=")) return std::nullopt;
  const std::string folder = url.path.substr(0, url.path.rfind('/'));
  Cookie cookie{.name = name, .value = value, .domain = url.host, .path = folder.empty() ? "/" : folder};
  std::optional<double> max_age;
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const auto [written, argument] = split_pair(parts[index]);
    const std::string attribute = text::lower(written);
    const std::string lowered = text::lower(argument);
    if (attribute == "domain" && !lowered.empty()) {
      const std::string domain = lowered.starts_with('.') ? lowered : "." + lowered;
      if (!fits_domain(url.host, domain)) return std::nullopt;
      if (!url.is_loopback()) cookie.domain = domain;
    }
    if (attribute == "path" && argument.starts_with('/')) cookie.path = argument;
    if (attribute == "secure") cookie.is_secure = true;
    if (attribute == "httponly") cookie.is_http_only = true;
    if (attribute == "samesite") cookie.same_site = lowered == "strict" ? "Strict" : lowered == "none" ? "None" : "Lax";
    if (attribute == "max-age") max_age = text::to_number(argument);
    if (const auto time = attribute == "expires" ? io::parse_http_date(argument) : std::nullopt)
      cookie.expires = std::max(static_cast<double>(*time), 1.0);
  }
  if (max_age) cookie.expires = *max_age > 0 ? static_cast<double>(std::time(nullptr)) + *max_age : 1;
  return cookie;
}

}  // namespace tiller::core
