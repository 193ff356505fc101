// The Model Context Protocol, in all five revisions, for one client. It takes and gives whole messages, and does no
// I/O of its own.
#pragma once

#include "tools/toolbox.hpp"

namespace tiller::mcp {

constexpr std::size_t max_message_bytes = std::size_t{16} << 20U;

class Server {
 public:
  using Send = std::function<void(const Json& message)>;

  Server(tools::Toolbox& toolbox, Send send) : toolbox_(toolbox), send_(std::move(send)) {}

  /// Returns at once; a call's reply is sent when it is ready.
  void receive(const std::string& text);
  void receive_oversized(const std::string& start);

  /// Waits for the calls under way until the deadline, then cancels them. Call it before destroying the server.
  Task<> finish(const Deadline& deadline);
  void cancel_all();

 private:
  Task<> answer(Json message);
  /// Null for what gets no response.
  Task<Json> respond(Json message);
  Task<Json> dispatch(const std::string& method, const Json& id, Json params);
  Task<Json> call_tool(const Json& id, Json params);

  tools::Toolbox& toolbox_;
  Send send_;
  std::map<std::string, std::shared_ptr<Cancellation>> calls_;  // By the request's id, as JSON.
  std::size_t unanswered_ = 0;
  Signal answered_;
};

/// Serves standard input and output until the input ends or `stop` is cancelled.
Task<> serve_stdio(session::Workspace& workspace, std::shared_ptr<Cancellation> stop);

}  // namespace tiller::mcp
