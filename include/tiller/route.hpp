// Answering a page's requests from C++.
#pragma once

#include <functional>
#include <map>
#include <tiller/options.hpp>

namespace tiller {

namespace detail {
struct PausedRoute;
}

struct Request {
  std::string method;
  std::string url;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string body;
};

struct Response {
  int status = 200;
  std::string body = {};
  /// Without a content-type, a body that is a JSON object or array is sent as JSON, and any other as HTML.
  /// The values of a repeated header are joined by commas, and those of set-cookie by line breaks.
  std::map<std::string, std::string> headers = {};
};

/// What is left empty stays as the page made it.
struct RequestChanges {
  std::optional<std::string> url = std::nullopt;
  std::optional<std::string> method = std::nullopt;
  std::map<std::string, std::string> headers = {};  ///< In place of all of its own.
  std::optional<std::string> body = std::nullopt;
};

/// A request that waits for one answer. A copy may be kept, and answered later from any thread. When the last copy
/// goes unanswered, the request goes on to the network, or gets the response that fetch() got for it.
class TILLER_API Route {
 public:
  [[nodiscard]] const Request& request() const;
  void fulfill(const Response& response) const;
  void abort() const;
  /// Sends it on to the network.
  void resume(const RequestChanges& changes = {}) const;
  /// Makes the request and gives the server's response, which fulfill() takes. The page's request still waits.
  [[nodiscard]] Response fetch() const;

 private:
  friend struct detail::Access;
  explicit Route(std::shared_ptr<detail::PausedRoute> paused) : paused_(std::move(paused)) {}

  std::shared_ptr<detail::PausedRoute> paused_;
};

/// Handlers run one at a time on a thread of the Browser's, also between calls. They may not call its pages or
/// contexts. What one throws aborts the request, and is thrown again by the call under way, or else by the next.
using RouteHandler = std::function<void(const Route&)>;

}  // namespace tiller
