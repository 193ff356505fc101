// Stands in for chrome.exe under Wine. It takes its pipe as Chromium does, from descriptors 3 and 4, and relays that to
// the real browser whose socket STAND_IN_SOCKET names. It writes its arguments to the file STAND_IN_ARGUMENTS.
#include "io/channel.hpp"
#include "io/process.hpp"
#include "io/task_group.hpp"
#include "io/text.hpp"

int main(int count, char** arguments) {
  using namespace tiller;
  io::write_file(io::variable("STAND_IN_ARGUMENTS"), text::join(text::Strings(arguments, arguments + count), "\n"));
  io::Loop loop;
  const Deadline deadline(loop);
  const auto browser = io::block_on(loop, io::open_websocket(io::variable("STAND_IN_SOCKET"), deadline));
  const auto pipe =
      io::open_pipe_channel(loop, io::take_inherited(3), io::take_inherited(4), '\0', io::max_browser_message);
  bool has_ended = false;
  const auto end = [&](const std::string&) { has_ended = true; };
  browser->listen({.on_message = [&](std::string message) { pipe->send(std::move(message)); }, .on_closed = end});
  pipe->listen({.on_message = [&](std::string message) { browser->send(std::move(message)); }, .on_closed = end});
  loop.run_until([&] { return has_ended; });
}
