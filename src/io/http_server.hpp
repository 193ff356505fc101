// A small HTTP/1.1 server: one request for each connection, with limits on size, time and number.
#pragma once

#include "io/http_client.hpp"

namespace tiller::io {

/// One request, and the way back to its sender. The connection closes when this is dropped and all is written.
class HttpExchange {
 public:
  virtual ~HttpExchange() = default;

  virtual void respond(const HttpResponse& response) = 0;
  /// Begins a response whose body is what write() is given.
  virtual void begin_stream(const HttpResponse& head) = 0;
  virtual void write(std::string bytes) = 0;

  std::string method;
  std::string path;  ///< Without the query.
  Headers headers;
  std::string body;
  std::shared_ptr<Cancellation> hung_up = std::make_shared<Cancellation>();
};

/// {"error": message}
HttpResponse error_response(int status, const std::string& message);

class HttpServer {
 public:
  static constexpr std::size_t max_connections = 512;

  struct Options {
    std::string host;
    int port = 0;
    std::size_t max_body_bytes = 0;
    Millis timeout{10'000};  ///< For a whole request to arrive, and for each part of a response to be taken.
    /// Sees a request before its body is read. A response refuses it.
    std::function<std::optional<HttpResponse>(const HttpExchange&)> screen;
    std::function<void(std::shared_ptr<HttpExchange>)> handle;
  };

  /// Throws `invalid` when it cannot listen there.
  HttpServer(Loop& loop, Options options);
  /// Stops listening. Neither callback runs afterwards.
  ~HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;

  [[nodiscard]] int port() const;

  struct Listener;

 private:
  std::shared_ptr<Listener> listener_;
};

}  // namespace tiller::io
