#include "core/page_cookies.hpp"

#include <algorithm>

#include "core/cookies.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Whether its domain, path and need for HTTPS fit.
bool is_for(Cookie cookie, const io::Url& url) {
  cookie.partition.clear();
  return !cookie_header({cookie}, url).empty();
}

}  // namespace

PageCookies::PageCookies(Requester requester, const io::HttpRequest& request, const std::vector<Cookie>& jar)
    : requester_(std::move(requester)) {
  arrive(request);
  // By name, since a value may have been renewed while the request waited.
  const std::string sent = "; " + io::header_value(request.headers, "cookie");
  for (const Cookie& cookie : jar) {
    if (is_for(cookie, url_) && text::contains(sent, "; " + cookie.name + "=")) chosen_.insert(cookie.same_site);
  }
}

void PageCookies::arrive(const io::HttpRequest& step) {
  io::Url next = io::parse_url(step.url).value_or(io::Url());
  if (next.origin() != url_.origin()) chosen_.clear();
  url_ = std::move(next);
  is_get_ = step.method == "GET";
  has_left_pages_origin_ |= url_.origin() != requester_.origin;
}

std::string PageCookies::follow(const io::HttpRequest& step, std::vector<Cookie> jar) {
  arrive(step);
  std::erase_if(jar, [&](const Cookie& cookie) {
    const Verdict verdict = is_for(cookie, url_) ? judge(cookie, true) : Verdict::no;
    if (verdict == Verdict::unknown) throw doubt(cookie);
    return verdict == Verdict::no;
  });
  return cookie_header(jar, url_);
}

bool PageCookies::keeps(const Cookie& cookie, bool is_only_response) const {
  const Verdict verdict = judge(cookie, false);
  if (verdict == Verdict::unknown && !is_only_response) throw doubt(cookie);
  return verdict == Verdict::yes;
}

PageCookies::Verdict PageCookies::judge(const Cookie& cookie, bool is_sending) const {
  using enum CredentialsMode;
  const CredentialsMode mode = requester_.credentials;
  if (mode == omit || (mode == same_origin && has_left_pages_origin_)) return Verdict::no;
  if (mode == unknown && chosen_.empty()) return Verdict::unknown;
  if (is_at_pages_host()) return Verdict::yes;
  // Between hosts, the browser goes by its list of sites and its own settings, except when a whole tab navigates.
  if (requester_.navigates_tab && (!is_sending || (is_get_ && cookie.same_site != "Strict"))) return Verdict::yes;
  return cookie.partition.empty() && chosen_.contains(cookie.same_site) ? Verdict::yes : Verdict::unknown;
}

bool PageCookies::is_at_pages_host() const {
  if (requester_.pages.empty()) return requester_.navigates_tab;
  return std::ranges::all_of(requester_.pages, [&](const std::string& address) {
    const auto page = io::parse_url(address);
    return page && page->scheme == url_.scheme && page->host == url_.host;
  });
}

Error PageCookies::doubt(const Cookie& cookie) const {
  return {Code::unsupported,
          "the request is redirected, and tiller cannot tell whether the browser would exchange the cookie {} with {}; "
          "have the handler continue such a request rather than fetch it, or fetch it without following redirects",
          cookie.name, url_.origin()};
}

}  // namespace tiller::core
