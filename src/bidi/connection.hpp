// One WebDriver BiDi connection: matches replies to commands, and passes events on. It does no I/O of its own.
#pragma once

#include <map>

#include "io/channel.hpp"
#include "io/future.hpp"
#include "io/json.hpp"

namespace tiller::bidi {

/// The browser's own error. One that means "its document has gone" has the code `stale`.
class ProtocolError : public Error {
 public:
  ProtocolError(std::string_view method, const std::string& name, const std::string& message);
  std::string words;  ///< The browser's message alone.
};

class Connection {
 public:
  struct Listener {
    std::function<void(const std::string& method, const Json& params)> on_event;
    /// Called once. What it returns fails every pending and later command.
    std::function<Error()> on_closed;
  };

  Connection(std::unique_ptr<io::Channel> channel, Listener listener);

  /// Sends at once. `method` must outlive the reply, as a literal does.
  Future<Json> send(std::string_view method, const Json& params);
  /// Fails the commands that name this browsing context, which the browser may never answer.
  void abandon(const std::string& context, const Error& reason);
  /// Gives the browser up, as if it had closed the connection.
  void close();
  [[nodiscard]] bool is_closed() const { return closed_.has_value(); }

 private:
  struct Pending {
    std::string_view method;
    std::string context;
    Clock::time_point sent_at;
    Future<Json> reply;
  };

  void receive(const std::string& text);

  std::unique_ptr<io::Channel> channel_;
  Listener listener_;
  int last_id_ = 0;
  std::map<int, Pending> pending_;
  std::optional<Error> closed_;
};

/// {"type": "string", "value": text}, as arguments, cookies and headers have it.
Json string_value(std::string_view text);

}  // namespace tiller::bidi
