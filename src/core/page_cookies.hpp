// Which cookies a browser would exchange in a page's request, for when tiller makes that request in its place. It does
// no I/O.
#pragma once

#include <set>

#include "core/types.hpp"
#include "io/url.hpp"

namespace tiller::core {

class PageCookies {
 public:
  /// The browser has chosen the cookies of the `request` itself, and they are in its headers. `jar` has them all.
  PageCookies(Requester requester, const io::HttpRequest& request, const std::vector<Cookie>& jar);

  /// The Cookie header for the step that a redirect leads to. Throws `unsupported` rather than guess.
  std::string follow(const io::HttpRequest& step, std::vector<Cookie> jar);
  /// Whether to store a cookie that the current step's response sets. A doubt about the `is_only_response` is left to
  /// the browser, which is given that response. Any other throws `unsupported`.
  [[nodiscard]] bool keeps(const Cookie& cookie, bool is_only_response) const;

 private:
  enum class Verdict : std::uint8_t { no, yes, unknown };

  void arrive(const io::HttpRequest& step);
  [[nodiscard]] Verdict judge(const Cookie& cookie, bool is_sending) const;
  [[nodiscard]] bool is_at_pages_host() const;
  [[nodiscard]] Error doubt(const Cookie& cookie) const;

  Requester requester_;
  io::Url url_;
  bool is_get_ = false;
  bool has_left_pages_origin_ = false;
  /// The SameSite values of the cookies that the browser chose. They count until a redirect leaves their origin.
  std::set<std::string> chosen_;
};

}  // namespace tiller::core
