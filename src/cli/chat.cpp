#include <deque>

#include "chat/conversation.hpp"
#include "cli/commands.hpp"
#include "io/channel.hpp"
#include "io/system.hpp"

namespace tiller::cli {
namespace {

Task<> converse(const Invocation& invocation, tools::Toolbox& toolbox) {
  const auto terminal = io::open_stdio_channel(invocation.workspace.loop, std::size_t{1} << 20U);
  std::deque<std::string> lines;
  bool has_ended = false;
  Signal typed;
  terminal->listen({.on_message =
                        [&](std::string line) {
                          lines.push_back(std::move(line));
                          typed.notify();
                        },
                    .on_closed =
                        [&](const std::string&) {
                          has_ended = true;
                          typed.notify();
                        }});
  chat::Conversation conversation(toolbox, [&](std::string_view text) { terminal->send(for_terminal(text)); });
  terminal->send(
      fmt::format("Model: {}. Say: project info, run tests, latest results, screenshot, failure evidence, a step such "
                  "as Go to example.com, or exit.",
                  invocation.workspace.model.name()));
  const Deadline deadline = invocation.deadline();
  for (bool goes_on = true; goes_on;) {
    co_await terminal->drain(deadline);
    if (io::is_input_typed()) std::fputs("> ", stderr);
    while (lines.empty() && !has_ended) co_await typed.wait(deadline);
    if (lines.empty()) break;
    goes_on = co_await conversation.respond(lines.front(), deadline);
    lines.pop_front();
  }
  co_await terminal->drain(deadline);
}

}  // namespace

Task<int> chat(const Invocation& invocation) {
  tools::Toolbox toolbox(invocation.workspace);
  co_await io::failure_of(converse(invocation, toolbox));
  co_await toolbox.close();
  co_return passed;
}

}  // namespace tiller::cli
