// Cookies for the requests that tiller makes itself, by RFC 6265.
#pragma once

#include "core/types.hpp"
#include "io/url.hpp"

namespace tiller::core {

/// The value of the Cookie header for a request to `url`.
std::string cookie_header(std::vector<Cookie> cookies, const io::Url& url);
/// Whether it would go to some path of that site.
bool belongs_to(Cookie cookie, const io::Url& site);
/// Nothing when a browser would reject it.
std::optional<Cookie> parse_set_cookie(std::string_view header, const io::Url& url);

}  // namespace tiller::core
