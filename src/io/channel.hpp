// A two-way stream of whole messages: what CDP, WebDriver BiDi and MCP need of a transport.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/deadline.hpp"
#include "io/files.hpp"

namespace tiller::io {

class Channel {
 public:
  /// Called from the loop, and never after the channel is destroyed. A callback must not destroy the channel.
  struct Listener {
    std::function<void(std::string message)> on_message;
    /// A message over the limit, of which this is the start. Without this callback it closes the channel.
    std::function<void(std::string start)> on_oversized;
    std::function<void(const std::string& reason)> on_closed;
  };

  virtual ~Channel() = default;
  virtual void listen(Listener listener) = 0;
  /// Never blocks. Messages go out in order; after the channel has closed they are dropped.
  virtual void send(std::string message) = 0;
  /// Waits until what was sent has been written, the peer has gone, or the deadline has passed.
  virtual Task<> drain(const Deadline& /*deadline*/) { co_return; }
};

/// A full-page screenshot or a PDF can be this large.
constexpr std::size_t max_browser_message = std::size_t{256} << 20U;

/// Messages end with `delimiter`. Reading pauses while the peer leaves much unread, which bounds memory.
std::unique_ptr<Channel> open_pipe_channel(Loop& loop, Descriptor input, Descriptor output, char delimiter,
                                           std::size_t limit);

/// Lines on standard input and output.
std::unique_ptr<Channel> open_stdio_channel(Loop& loop, std::size_t limit);

/// `url` is ws:// or wss://. The headers go with the handshake, and may replace Host.
Task<std::unique_ptr<Channel>> open_websocket(std::string url, const Deadline& deadline,
                                              std::vector<std::pair<std::string, std::string>> headers = {});

}  // namespace tiller::io
