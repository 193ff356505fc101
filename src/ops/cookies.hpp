// Cookies for the requests that tiller makes itself, by RFC 6265, in the form of Playwright's storage state.
#pragma once

#include "io/json.hpp"
#include "io/url.hpp"

namespace tiller::ops {

/// The value of the Cookie header for a request to `url`.
std::string cookie_header(const Json& cookies, const io::Url& url);
/// Nothing when a browser would reject it.
std::optional<Json> parse_set_cookie(std::string_view header, const io::Url& url);

}  // namespace tiller::ops
