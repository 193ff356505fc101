#include <csignal>

#include "cli/commands.hpp"

int main(int count, char** arguments) {
  // A peer that goes away must show as a failed write, not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  return tiller::cli::main(count, arguments);
}
