// One CDP connection with flat sessions: matches replies to commands and routes events. It does no I/O of its own.
//
// A command that nobody awaits may still take effect; its reply is dropped.
#pragma once

#include <map>
#include <unordered_map>

#include "cdp/protocol.hpp"
#include "io/channel.hpp"
#include "io/future.hpp"

namespace tiller::cdp {

/// The browser's own error. One that means "its document has gone" has the code `stale`.
class ProtocolError : public Error {
 public:
  ProtocolError(std::string_view method, const std::string& message);
  std::string words;  ///< The browser's message alone.
};

class Connection {
 public:
  using EventHandler = std::function<void(std::string_view method, Json& params)>;

  explicit Connection(std::unique_ptr<io::Channel> channel);

  /// `params` is JSON text. The browser's own session has the id "".
  Future<Json> send(const std::string& session, std::string_view method, const std::string& params);
  void subscribe(const std::string& session, EventHandler handler);
  /// Fails the session's pending commands with `reason`, and drops its handler.
  void end_session(const std::string& session, const Error& reason);

  /// Called once, when the browser goes away. What it returns fails every pending and later command.
  void on_closed(std::function<Error(const std::string& reason)> explain) { explain_closing_ = std::move(explain); }
  /// Also for a browser that has fallen silent on a channel that stays open.
  void close(const std::string& reason);
  [[nodiscard]] bool is_closed() const { return closed_.has_value(); }
  [[nodiscard]] std::size_t pending_commands() const { return pending_.size(); }

 private:
  struct Pending {
    std::string session;
    std::string method;
    Clock::time_point sent_at;
    Future<Json> reply;
  };

  void receive(const std::string& text);

  std::unique_ptr<io::Channel> channel_;
  int last_id_ = 0;
  std::map<int, Pending> pending_;
  std::unordered_map<std::string, std::shared_ptr<EventHandler>> handlers_;
  std::function<Error(const std::string&)> explain_closing_;
  std::optional<Error> closed_;
};

/// Typed commands and events on one session.
class Session {
 public:
  Session(Connection& connection, std::string id);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  [[nodiscard]] const std::string& id() const { return id_; }

  /// Sends at once.
  template <class Command>
  Future<typename Command::Result> send(const Command& command) const {  // NOLINT(modernize-use-nodiscard)
    std::string params;
    encode(params, command);
    return send_raw(Command::method_name, params).then(&decoded<typename Command::Result>);
  }

  template <class Event, class Handler>
  void on(Handler handler) {
    (*handlers_)[Event::method_name] = [handler = std::move(handler)](Json& params) {
      handler(decoded<Event>(std::move(params)));
    };
  }

  /// For a command that has no type. `method` goes into the message as it is.
  [[nodiscard]] Future<Json> send_raw(std::string_view method, const std::string& params) const;

  /// Fails pending and later commands. No handler runs afterwards.
  void end(const Error& reason);

 private:
  using Handlers = std::map<std::string_view, std::function<void(Json&)>>;

  template <class T>
  static T decoded(Json json) {
    T value;
    decode(json, value);
    return value;
  }

  Connection& connection_;
  std::string id_;
  std::shared_ptr<Handlers> handlers_ = std::make_shared<Handlers>();
  std::optional<Error> ended_;
};

}  // namespace tiller::cdp
