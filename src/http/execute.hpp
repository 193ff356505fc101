// POST /execute, in the form of selenium-mcp-server-ai.
#pragma once

#include "io/http_server.hpp"
#include "session/session.hpp"

namespace tiller::http {

class Executor {
 public:
  static constexpr std::size_t max_waiting = 64;

  explicit Executor(session::Workspace& workspace);

  /// Runs the request's steps in a context of their own. What it throws is a 500.
  Task<> answer(std::shared_ptr<io::HttpExchange> exchange, const Deadline& running);

 private:
  session::Workspace& workspace_;
  std::size_t jobs_;
  io::Queue line_;
};

}  // namespace tiller::http
