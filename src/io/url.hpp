// Addresses, parsed by libcurl.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tiller::io {

struct Url {
  std::string scheme;
  std::string host;  ///< In lower case; an IPv6 address keeps its brackets.
  int port = 0;      ///< The scheme's default when none is written.
  std::string path;
  std::string query;
  std::string fragment;

  [[nodiscard]] std::string bare_host() const;
  [[nodiscard]] std::string path_and_query() const { return query.empty() ? path : path + "?" + query; }
  /// As a browser writes it, without a default port.
  [[nodiscard]] std::string origin() const;
  [[nodiscard]] bool is_loopback() const;
};

std::optional<Url> parse_url(const std::string& text);

/// What a browser's address bar makes of `address`: "localhost:3000" gets http://, "example.com" gets https://, and
/// "/login" is relative to `base`. Throws `invalid` when it is no address.
std::string complete_url(std::string_view address, const std::string& base);

/// A link's target. "" when `base` or the result is no address.
std::string resolve_url(const std::string& reference, const std::string& base);

std::string file_url(const std::string& path);
/// The file that a browser would open for a file: address.
std::string path_of_file_url(std::string_view url);

/// Seconds since 1970.
std::optional<std::int64_t> parse_http_date(const std::string& text);

std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

}  // namespace tiller::io
