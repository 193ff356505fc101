// Beast is slow to compile, so its HTTP parser lives in this file alone.
#include "io/http_server.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <deque>

#include "io/json.hpp"
#include "io/system.hpp"
#include "io/text.hpp"

namespace tiller::io {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using asio::ip::tcp;
using boost::system::error_code;

struct HttpServer::Listener : std::enable_shared_from_this<Listener> {
  Listener(Loop& event_loop, Options given) : loop(event_loop), options(std::move(given)), acceptor(loop.context()) {}
  void accept();

  Loop& loop;
  Options options;
  tcp::acceptor acceptor;
  std::size_t connections = 0;
  Subscription pause;
};

namespace {

constexpr std::uint32_t max_header_bytes = 16U << 10U;

std::string head_of(const HttpResponse& response) {
  const auto reason = http::obsolete_reason(static_cast<http::status>(response.status));
  std::string head = fmt::format("HTTP/1.1 {} {}\r\nConnection: close\r\nX-Content-Type-Options: nosniff\r\n",
                                 response.status, std::string(reason));
  for (const auto& [name, value] : response.headers) head += fmt::format("{}: {}\r\n", name, value);
  return head;
}

/// Shared with the pending handlers.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(std::shared_ptr<HttpServer::Listener> listener, tcp::socket socket)
      : listener_(std::move(listener)), socket_(std::move(socket)) {
    ++listener_->connections;
    parser_.header_limit(max_header_bytes);
    parser_.body_limit(listener_->options.max_body_bytes);
  }
  ~Connection() { --listener_->connections; }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  void start();

  void write(std::string bytes) {
    if (!socket_.is_open()) return;
    outbox_.push_back(std::move(bytes));
    if (outbox_.size() == 1) flush();
  }

  void respond(const HttpResponse& response) {
    write(fmt::format("{}Content-Length: {}\r\n\r\n{}", head_of(response), response.body.size(), response.body));
  }

  /// The sender closes first. Closing with its bytes unread would reset the connection, and lose the response.
  void finish() {
    is_finished_ = true;
    if (!outbox_.empty() || !socket_.is_open()) return;
    error_code ignored;
    std::ignore = socket_.shutdown(tcp::socket::shutdown_send, ignored);
    close_when_late();
  }

 private:
  void read_body(const std::shared_ptr<HttpExchange>& exchange);

  void refuse(const HttpResponse& response) {
    respond(response);
    finish();
    await_hanging_up();
  }

  bool has_failed(error_code error) {
    if (!listener_->acceptor.is_open()) {
      close();
    } else if (error == http::error::body_limit) {
      refuse(error_response(413,
                            fmt::format("the body is over the limit of {} bytes", listener_->options.max_body_bytes)));
    } else if (error == http::error::header_limit) {
      refuse(error_response(431, "the headers are over the limit of 16 KiB"));
    } else if (error) {
      refuse(error_response(400, "that is not an HTTP request: " + error.message()));
    }
    return error || !socket_.is_open();
  }

  void await_hanging_up() {
    buffer_.clear();
    socket_.async_read_some(buffer_.prepare(4096), [self = shared_from_this()](error_code error, std::size_t) {
      error ? self->close() : self->await_hanging_up();
    });
  }

  void flush() {
    if (is_request_whole_) close_when_late();
    asio::async_write(socket_, asio::buffer(outbox_.front()),
                      [self = shared_from_this()](error_code error, std::size_t) {
                        self->outbox_.pop_front();
                        if (error) return self->close();
                        if (!self->outbox_.empty()) return self->flush();
                        if (self->is_request_whole_) self->timer_.reset();
                        if (self->is_finished_) self->finish();
                      });
  }

  void close_when_late() {
    timer_ = listener_->loop.at(Clock::now() + listener_->options.timeout, [this] { close(); });
  }

  void close() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
    hung_up_->cancel(Error(Code::cancelled, "the client hung up"));
  }

  std::shared_ptr<HttpServer::Listener> listener_;
  tcp::socket socket_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  std::deque<std::string> outbox_;
  Subscription timer_;
  std::shared_ptr<Cancellation> hung_up_ = std::make_shared<Cancellation>();
  bool is_request_whole_ = false;
  bool is_finished_ = false;
};

class Exchange final : public HttpExchange {
 public:
  explicit Exchange(std::shared_ptr<Connection> connection) : connection_(std::move(connection)) {}
  ~Exchange() override { connection_->finish(); }
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  void respond(const HttpResponse& response) override { connection_->respond(response); }
  void begin_stream(const HttpResponse& head) override { connection_->write(head_of(head) + "\r\n"); }
  void write(std::string bytes) override { connection_->write(std::move(bytes)); }

 private:
  std::shared_ptr<Connection> connection_;
};

void Connection::start() {
  close_when_late();
  http::async_read_header(socket_, buffer_, parser_, [self = shared_from_this()](error_code error, std::size_t) {
    if (self->has_failed(error)) return;
    const auto& request = self->parser_.get();
    const auto exchange = std::make_shared<Exchange>(self);
    const std::string target(request.target());
    exchange->method = std::string(request.method_string());
    exchange->path = target.substr(0, target.find('?'));
    exchange->hung_up = self->hung_up_;
    for (const auto& field : request) exchange->headers.emplace_back(field.name_string(), field.value());
    if (const auto refusal = self->listener_->options.screen(*exchange)) return self->refuse(*refusal);
    if (text::equal_ignoring_case(header_value(exchange->headers, "Expect"), "100-continue"))
      self->write("HTTP/1.1 100 Continue\r\n\r\n");
    self->read_body(exchange);
  });
}

void Connection::read_body(const std::shared_ptr<HttpExchange>& exchange) {
  http::async_read(socket_, buffer_, parser_, [self = shared_from_this(), exchange](error_code error, std::size_t) {
    if (self->has_failed(error)) return;
    self->is_request_whole_ = true;
    self->timer_.reset();
    exchange->body = std::move(self->parser_.get().body());
    self->await_hanging_up();
    self->listener_->options.handle(exchange);
  });
}

}  // namespace

HttpResponse error_response(int status, const std::string& message) {
  return {status, {{"Content-Type", "application/json"}}, to_text({{"error", message}})};
}

void HttpServer::Listener::accept() {
  acceptor.async_accept([self = shared_from_this()](error_code error, tcp::socket socket) {
    if (!self->acceptor.is_open()) return;
    if (error) {
      // Out of descriptors: trying again at once would spin.
      self->pause = self->loop.at(Clock::now() + Millis(100), [listener = self.get()] { listener->accept(); });
      return;
    }
    std::ignore = socket.set_option(tcp::no_delay(true), error);
    if (self->connections < max_connections) std::make_shared<Connection>(self, std::move(socket))->start();
    self->accept();
  });
}

HttpServer::HttpServer(Loop& loop, Options options) : listener_(std::make_shared<Listener>(loop, std::move(options))) {
  const Options& given = listener_->options;
  try {
    const tcp::endpoint place(asio::ip::make_address(given.host == "localhost" ? "127.0.0.1" : given.host),
                              static_cast<std::uint16_t>(given.port));
    // On Windows, reusing an address means taking it from a server that still listens.
    listener_->acceptor = tcp::acceptor(loop.context(), place, !on_windows);
  } catch (const boost::system::system_error& error) {
    throw Error(Code::invalid, "cannot listen on {} port {}: {}", given.host, given.port, error.code().message());
  }
  listener_->accept();
}

HttpServer::~HttpServer() {
  error_code ignored;
  std::ignore = listener_->acceptor.close(ignored);
  listener_->pause.reset();
}

int HttpServer::port() const { return listener_->acceptor.local_endpoint().port(); }

}  // namespace tiller::io
