#include "core/cookies.hpp"

#include <algorithm>
#include <chrono>
#include <ctime>
#include <regex>

#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Browsers pass over a longer one.
constexpr std::size_t longest_attribute = 1024;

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

/// In seconds since 1970, by section 5.1.1 of RFC 6265. The rules for other HTTP dates take 70 for 2070, and so would
/// keep a cookie that is being deleted.
std::optional<double> parse_cookie_date(const std::string& lowered) {
  static const std::regex token("[0-9a-z:]+");
  // In the order in which a token is tried: the time, the day, the month and the year.
  static const std::array forms{
      std::regex(R"((\d\d?):(\d\d?):(\d\d?)(\D.*)?)"), std::regex(R"((\d\d?)(\D.*)?)"),
      std::regex("(?:(jan)|(feb)|(mar)|(apr)|(may)|(jun)|(jul)|(aug)|(sep)|(oct)|(nov)|(dec)).*"),
      std::regex(R"((\d{2,4})(\D.*)?)")};
  std::array<std::smatch, forms.size()> parts;
  for (std::sregex_iterator each(lowered.begin(), lowered.end(), token); each != std::sregex_iterator(); ++each) {
    for (std::size_t at = 0; at < forms.size(); ++at) {
      if (parts.at(at).empty() && std::regex_match((*each)[0].first, (*each)[0].second, parts.at(at), forms.at(at)))
        break;
    }
  }
  if (std::ranges::any_of(parts, &std::smatch::empty)) return std::nullopt;
  const auto& [time, day, month, year] = parts;
  const auto month_number = std::find_if(month.begin() + 1, month.end(), [](const auto& name) { return name.matched; });
  int year_number = std::stoi(year[1]);
  year_number += year_number < 70 ? 2000 : year_number < 100 ? 1900 : 0;
  const auto date = std::chrono::year(year_number) / static_cast<int>(month_number - month.begin()) / std::stoi(day[1]);
  const int hour = std::stoi(time[1]);
  const int minute = std::stoi(time[2]);
  const int second = std::stoi(time[3]);
  if (!date.ok() || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  const std::chrono::duration<double> midnight = std::chrono::sys_days(date).time_since_epoch();
  return midnight.count() + (((hour * 60) + minute) * 60) + second;
}

}  // namespace

std::string cookie_header(std::vector<Cookie> cookies, const io::Url& url) {
  // Of two with one name, a server takes the first.
  std::ranges::stable_sort(cookies, std::greater(), [](const Cookie& cookie) { return cookie.path.size(); });
  text::Strings pairs;
  for (const Cookie& cookie : cookies) {
    const bool may_travel = !cookie.is_secure || url.scheme == "https" || url.is_loopback();
    // Such a request is a top-level one, so only the partition of its own site applies.
    const auto site = io::parse_url(cookie.partition);
    if (site && (cookie.is_cross_site || !fits_domain(url.host, "." + site->host))) continue;
    if (may_travel && fits_domain(url.host, cookie.domain) && fits_path(url.path, cookie.path))
      pairs.push_back(cookie.name.empty() ? cookie.value : cookie.name + "=" + cookie.value);
  }
  return text::join(pairs, "; ");
}

bool belongs_to(Cookie cookie, const io::Url& site) {
  cookie.path = "/";
  return !cookie_header({cookie}, site).empty();
}

std::optional<Cookie> parse_set_cookie(std::string_view header, const io::Url& url) {
  const auto parts = text::split(header, ';');
  // Without an equals sign, it is a value that has no name.
  const auto [name, value] = split_pair((text::contains(parts.front(), "=") ? "" : "=") + std::string(parts.front()));
  if (name.empty() && value.empty()) return std::nullopt;
  const std::string folder = url.path.substr(0, url.path.rfind('/'));
  Cookie cookie{.name = name, .value = value, .domain = url.host, .path = folder.empty() ? "/" : folder};
  std::optional<double> max_age;
  for (std::size_t index = 1; index < parts.size(); ++index) {
    const auto [written, argument] = split_pair(parts[index]);
    if (argument.size() > longest_attribute) continue;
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
    if (const auto time = attribute == "expires" ? parse_cookie_date(lowered) : std::nullopt)
      cookie.expires = std::max(*time, 1.0);
  }
  if (max_age) cookie.expires = *max_age > 0 ? static_cast<double>(std::time(nullptr)) + *max_age : 1;
  return cookie;
}

}  // namespace tiller::core
