// The Model Context Protocol, in all five revisions, for one client. It takes and gives whole messages, and does no
// I/O of its own.
#pragma once

#include <array>

#include "tools/toolbox.hpp"

namespace tiller::mcp {

constexpr std::size_t max_message_bytes = std::size_t{16} << 20U;

/// The revision that needs no handshake, and those that do.
constexpr const char* modern_revision = "2026-07-28";
constexpr std::array<std::string_view, 4> handshake_revisions{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};
/// Where a modern request names its revision, in `params._meta`.
constexpr const char* version_key = "io.modelcontextprotocol/protocolVersion";

class Server {
 public:
  using Send = std::function<void(const Json& message)>;

  /// Where the answer to one message goes, for a transport that has a way back for each.
  struct Caller {
    Send send;
    std::shared_ptr<Cancellation> gone = std::make_shared<Cancellation>();  ///< Ends the call.
  };

  explicit Server(tools::Toolbox& toolbox, Send send = {}) : toolbox_(toolbox), send_(std::move(send)) {}

  /// Returns at once; a call's reply is sent when it is ready.
  void receive(const std::string& text);
  void receive_oversized(const std::string& start);
  /// Ends when the response, if the message has one, has been sent.
  Task<> answer(Json message, Caller caller);

  /// Waits for the calls under way until the deadline, then cancels them. Call it before destroying the server.
  Task<> finish(const Deadline& deadline);
  void cancel_all();

 private:
  /// Null for what gets no response.
  Task<Json> respond(Json message, const Caller& caller);
  Task<Json> dispatch(const std::string& method, const Json& id, Json params, const Caller& caller);
  void ask_for_roots();
  void take_roots(const Json& response);
  /// From 2025-11-25 on, an error that cannot name its request has no id, rather than a null one.
  [[nodiscard]] Json in_clients_form(Json response) const;
  Task<Json> call_tool(const Json& id, Json params, const Caller& caller);

  tools::Toolbox& toolbox_;
  Send send_;
  std::map<std::string, std::shared_ptr<Cancellation>> calls_;  // By the request's id, as JSON.
  std::string revision_;
  bool has_roots_ = false;
  std::optional<Future<>> roots_told_;
  std::size_t unanswered_ = 0;
  Signal answered_;
  io::TaskGroup received_;
};

/// Serves standard input and output until the input ends or `stop` is cancelled.
Task<> serve_stdio(session::Workspace& workspace, std::shared_ptr<Cancellation> stop);

}  // namespace tiller::mcp
