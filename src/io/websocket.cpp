// Beast is slow to compile, so its WebSocket lives in this file alone.
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>

#include "io/channel.hpp"
#include "io/future.hpp"
#include "io/url.hpp"

namespace tiller::io {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using boost::system::error_code;

/// Shared with the pending handlers, which may outlive the channel.
class Socket : public std::enable_shared_from_this<Socket> {
 public:
  explicit Socket(Loop& loop) : resolver_(loop.context()), stream_(loop.context()) {
    stream_.read_message_max(max_browser_message);
    stream_.auto_fragment(false);  // Chromium's server does not put fragments together.
    stream_.write_buffer_bytes(65536);
  }

  Future<> connect(const Url& url) {
    resolver_.async_resolve(url.bare_host(), std::to_string(url.port),
                            [self = shared_from_this(), url](error_code error, const auto& found) {
                              if (self->failed_to_connect(error)) return;
                              asio::async_connect(self->stream_.next_layer(), found,
                                                  [self, url](error_code refused, const tcp::endpoint&) {
                                                    if (!self->failed_to_connect(refused)) self->shake_hands(url);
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
    std::ignore = stream_.next_layer().close(ignored);
  }

 private:
  bool failed_to_connect(error_code error) {
    if (error) connected_.reject(std::make_exception_ptr(Error(Code::browser, error.message())));
    return error || closed_;
  }

  void shake_hands(const Url& url) {
    error_code ignored;
    std::ignore = stream_.next_layer().set_option(tcp::no_delay(true), ignored);
    const std::string host = url.host + ":" + std::to_string(url.port);
    stream_.async_handshake(host, url.path_and_query(), [self = shared_from_this()](error_code error) {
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
  beast::websocket::stream<tcp::socket, false> stream_;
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

Task<std::unique_ptr<Channel>> open_websocket(std::string url, const Deadline& deadline) {
  const auto address = parse_url(url);
  if (!address || address->scheme != "ws")
    throw Error(Code::unsupported, "{} is not a ws:// address", address ? address->origin() : "that");
  const auto socket = std::make_shared<Socket>(deadline.loop());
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
