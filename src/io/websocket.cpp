// Beast is slow to compile, so its WebSocket lives in this file alone.
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "io/channel.hpp"
#include "io/future.hpp"
#include "io/http_client.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::io {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;

/// TCP with or without TLS, as one type, so that Beast is compiled once.
class Wire {
 public:
  using executor_type = tcp::socket::executor_type;

  explicit Wire(asio::io_context& context) : socket(context) {}
  executor_type get_executor() { return socket.get_executor(); }
  tcp::socket& next_layer() { return socket; }

  template <class Buffers, class Handler>
  void async_read_some(const Buffers& buffers, Handler&& handler) {
    if (!tls) return socket.async_read_some(buffers, std::forward<Handler>(handler));
    tls->async_read_some(asio::mutable_buffer(beast::buffers_front(buffers)), erased(std::forward<Handler>(handler)));
  }
  template <class Buffers, class Handler>
  void async_write_some(const Buffers& buffers, Handler&& handler) {
    if (!tls) return socket.async_write_some(buffers, std::forward<Handler>(handler));
    // Joined, or each small piece would be a record of its own.
    outgoing_.resize(std::min<std::size_t>(asio::buffer_size(buffers), 16'384));
    asio::buffer_copy(asio::buffer(outgoing_), buffers);
    tls->async_write_some(asio::buffer(std::as_const(outgoing_)), erased(std::forward<Handler>(handler)));
  }
  template <class Handler>
  friend void async_teardown(beast::role_type role, Wire& wire, Handler&& handler) {
    beast::websocket::async_teardown(role, wire.socket, std::forward<Handler>(handler));
  }

  void secure_for(const std::string& host) {
    trust_.emplace(asio::ssl::context::tls_client);
    error_code ignored;
    if (const std::string file = certificate_file(); !file.empty()) {
      std::ignore = trust_->load_verify_file(file, ignored);
    } else if (on_windows) {
      SSL_CTX_load_verify_store(trust_->native_handle(), "org.openssl.winstore:");
    } else {
      trust_->set_default_verify_paths();
    }
    if (const std::string folder = variable("SSL_CERT_DIR"); !folder.empty()) trust_->add_verify_path(folder);
    tls.emplace(socket, *trust_).set_verify_mode(asio::ssl::verify_peer);
    tls->set_verify_callback(asio::ssl::host_name_verification(host));
    SSL_set_tlsext_host_name(tls->native_handle(), host.c_str());
  }

  tcp::socket socket;
  std::optional<asio::ssl::stream<tcp::socket&>> tls;

 private:
  template <class Handler>
  static std::function<void(error_code, std::size_t)> erased(Handler&& handler) {
    return [held = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
               error_code error, std::size_t size) { (*held)(error, size); };
  }

  std::optional<asio::ssl::context> trust_;
  std::string outgoing_;
};

/// Shared with the pending handlers, which may outlive the channel.
class Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(Loop& loop, Headers headers) : resolver_(loop.context()), stream_(loop.context()) {
    stream_.set_option(beast::websocket::stream_base::decorator(
        [headers = std::move(headers)](beast::websocket::request_type& request) {
          for (const auto& [name, value] : headers) request.set(name, value);
        }));
    stream_.read_message_max(max_browser_message);
    stream_.auto_fragment(false);  // Chromium's server does not put fragments together.
    stream_.write_buffer_bytes(65536);
  }

  Future<> connect(const Url& url) {
    resolver_.async_resolve(url.bare_host(), std::to_string(url.port),
                            [self = shared_from_this(), url](error_code error, const auto& found) {
                              if (self->failed_to_connect(error)) return;
                              asio::async_connect(self->stream_.next_layer().socket, found,
                                                  [self, url](error_code refused, const tcp::endpoint&) {
                                                    if (!self->failed_to_connect(refused)) self->secure(url);
                                                  });
                            });
    return connected_;
  }

  void listen(Channel::Listener listener) {
    listener_ = std::move(listener);
    read();
  }

  void send(std::string message) {
    if (closed_) return;
    outbox_.push_back(std::move(message));
    if (outbox_.size() == 1) write();
  }

  void abandon() {
    closed_ = true;
    resolver_.cancel();
    error_code ignored;
    std::ignore = stream_.next_layer().socket.close(ignored);
  }

 private:
  bool failed_to_connect(error_code error) {
    if (error) connected_.reject(std::make_exception_ptr(Error(Code::browser, error.message())));
    return error || closed_;
  }

  void secure(const Url& url) {
    Wire& wire = stream_.next_layer();
    error_code ignored;
    std::ignore = wire.socket.set_option(tcp::no_delay(true), ignored);
    if (url.scheme == "ws") return shake_hands(url);
    wire.secure_for(url.bare_host());
    wire.tls->async_handshake(asio::ssl::stream_base::client, [self = shared_from_this(), url](error_code error) {
      if (!self->failed_to_connect(error)) self->shake_hands(url);
    });
  }

  void shake_hands(const Url& url) {
    const std::string host = url.origin().substr(url.scheme.size() + 3);
    stream_.async_handshake(answer_, host, url.path_and_query(), [self = shared_from_this()](error_code error) {
      if (error == beast::websocket::error::upgrade_declined) {
        const Error refusal(Code::browser, "it answered {} {}", self->answer_.result_int(),
                            text::shorten(text::squeeze(self->answer_.body()), 200));
        self->connected_.reject(std::make_exception_ptr(refusal));
      }
      if (!self->failed_to_connect(error)) self->connected_.resolve({});
    });
  }

  void read() {
    stream_.async_read(inbox_, [self = shared_from_this()](error_code error, std::size_t size) {
      if (self->has_closed(error)) return;
      std::string message(static_cast<const char*>(self->inbox_.cdata().data()), size);
      self->inbox_.clear();
      if (size > (1U << 20U)) self->inbox_.shrink_to_fit();
      self->listener_.on_message(std::move(message));
      self->read();
    });
  }

  void write() {
    stream_.async_write(asio::buffer(outbox_.front()), [self = shared_from_this()](error_code error, std::size_t) {
      if (self->has_closed(error)) return;
      self->outbox_.pop_front();
      if (!self->outbox_.empty()) self->write();
    });
  }

  bool has_closed(error_code error) {
    if (error && !std::exchange(closed_, true) && listener_.on_closed) listener_.on_closed(error.message());
    return closed_;
  }

  tcp::resolver resolver_;
  beast::websocket::stream<Wire, false> stream_;
  beast::websocket::response_type answer_;
  Future<> connected_;
  beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
  Channel::Listener listener_;
  bool closed_ = false;
};

class WebSocketChannel final : public Channel {
 public:
  explicit WebSocketChannel(std::shared_ptr<Socket> socket) : socket_(std::move(socket)) {}
  ~WebSocketChannel() override { socket_->abandon(); }
  WebSocketChannel(const WebSocketChannel&) = delete;
  WebSocketChannel& operator=(const WebSocketChannel&) = delete;

  void listen(Listener listener) override { socket_->listen(std::move(listener)); }
  void send(std::string message) override { socket_->send(std::move(message)); }

 private:
  std::shared_ptr<Socket> socket_;
};

}  // namespace

Task<std::unique_ptr<Channel>> open_websocket(std::string url, const Deadline& deadline, Headers headers) {
  const auto address = parse_url(url);
  if (!address || (address->scheme != "ws" && address->scheme != "wss"))
    throw Error(Code::unsupported, "{} is not a ws:// or wss:// address", address ? address->origin() : "that");
  for (const auto& [name, value] : headers) require_valid_header(name, value);
  const auto socket = std::make_shared<Socket>(deadline.loop(), std::move(headers));
  std::unique_ptr<Channel> channel = std::make_unique<WebSocketChannel>(socket);
  const auto connected = socket->connect(*address);
  const auto failure = co_await failure_of(connected.get(deadline, "it"));
  deadline.throw_if_cancelled();
  if (failure)
    throw Error::unavailable(Code::browser,
                             fmt::format("cannot connect to {}: {}", address->origin(), failure->what()));
  co_return channel;
}

}  // namespace tiller::io
