// The Model Context Protocol over Streamable HTTP.
//
// A client that shakes hands gets a session, with drivers of its own. The modern revision has no sessions, so its
// clients share one set of drivers, and tell theirs by its id.
#pragma once

#include <set>

#include "io/http_server.hpp"
#include "mcp/server.hpp"

namespace tiller::http {

class McpEndpoint {
 public:
  static constexpr std::size_t max_sessions = 64;
  static constexpr std::chrono::minutes longest_idle{30};

  explicit McpEndpoint(session::Workspace& workspace) : workspace_(workspace), shared_tools_(workspace, true) {}

  Task<> answer(std::shared_ptr<io::HttpExchange> exchange);
  /// Cancels the calls under way, and closes every driver.
  Task<> close();

 private:
  struct Client {
    explicit Client(session::Workspace& workspace) : tools(workspace), server(tools) {}
    tools::Toolbox tools;
    mcp::Server server;
    int requests = 0;
    Subscription expiry;
  };

  Task<> answer_modern(std::shared_ptr<io::HttpExchange> exchange, Json message);
  Task<> answer_in_session(std::shared_ptr<io::HttpExchange> exchange, Json message, std::string id);
  /// Ready when its drivers have closed.
  Future<> end_session(const std::string& id);
  Task<> dismiss(std::shared_ptr<Client> client);

  session::Workspace& workspace_;
  std::map<std::string, std::shared_ptr<Client>> clients_;
  tools::Toolbox shared_tools_;
  std::set<mcp::Server*> modern_calls_;
  Signal modern_call_ended_;
  io::TaskGroup dismissals_;
};

}  // namespace tiller::http
