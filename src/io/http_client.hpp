// HTTP requests that never block the loop: libcurl's multi interface, driven by the loop's sockets and timers.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/deadline.hpp"

namespace tiller::io {

using Headers = std::vector<std::pair<std::string, std::string>>;

/// The value of the first header of that name, in any letter case, or "".
std::string header_value(const Headers& headers, std::string_view name);

/// Throws `invalid` for a header that could not be sent as one line.
void require_valid_header(std::string_view name, std::string_view value);

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  Headers headers;
  std::string body;
  std::size_t max_response_bytes = std::size_t{16} << 20U;
  bool follows_redirects = false;
  bool accepts_insecure_certificates = false;
  std::string proxy;          ///< Else the usual variables decide, except for loopback.
  std::string aws_signature;  ///< libcurl's "aws:amz:REGION:SERVICE", signed with `credentials`.
  std::string credentials;    ///< "user:password".
  std::function<void(std::size_t received, std::size_t total)> on_progress;
};

struct HttpResponse {
  int status = 0;
  Headers headers;
  std::string body;
  std::string status_text;
  std::string url;  ///< After any redirects.

  [[nodiscard]] bool is_success() const { return status >= 200 && status < 300; }
};

class HttpClient {
 public:
  explicit HttpClient(Loop& loop);
  ~HttpClient();
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;

  /// Any status is a response. Throws `navigation` when there is none, `timeout` or `limit`.
  Task<HttpResponse> send(HttpRequest request, const Deadline& deadline);

 private:
  class Multi;
  Loop& loop_;
  std::unique_ptr<Multi> multi_;  // Made on first use: starting libcurl and its TLS library takes milliseconds.
};

}  // namespace tiller::io
