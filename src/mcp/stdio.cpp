#include "io/channel.hpp"
#include "mcp/server.hpp"

namespace tiller::mcp {
namespace {

/// Requests piped in from a file should get their answers. Clients send SIGTERM two seconds after they close the pipe.
constexpr Millis grace{1500};

}  // namespace

Task<> serve_stdio(session::Workspace& workspace, std::shared_ptr<Cancellation> stop) {
  const auto channel = io::open_stdio_channel(workspace.loop, max_message_bytes);
  tools::Toolbox toolbox(workspace);
  Server server(toolbox, [&](const Json& message) { channel->send(io::to_text(message)); });
  const Future<> closed;
  bool is_open = true;
  channel->listen({.on_message =
                       [&](const std::string& text) {
                         if (is_open) server.receive(text);
                       },
                   .on_oversized = [&](const std::string& start) { server.receive_oversized(start); },
                   .on_closed = [&](const std::string&) { closed.resolve({}); }});

  const Deadline running = Deadline(workspace.loop).cancelled_by(std::move(stop));
  co_await io::failure_of(closed.wait(running));
  is_open = false;
  const Deadline finishing = running.within(grace);
  co_await server.finish(finishing);
  co_await toolbox.close();
  const Deadline writing(workspace.loop, grace);
  co_await channel->drain(writing);
}

}  // namespace tiller::mcp
