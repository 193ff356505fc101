#include "io/detaching.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "io/error.hpp"
#include "io/process.hpp"

namespace tiller::io {
namespace {

Descriptor& line_to_parent() {
  static Descriptor line;
  return line;
}

volatile std::sig_atomic_t waited_for = 0;

void pass_on(int signal) { ::kill(waited_for, signal); }

}  // namespace

void go_on_in_child() {
  Pipe verdict;
  const pid_t child = ::fork();
  if (child < 0) throw Error(Code::limit, "cannot start a process");
  if (child == 0) {
    line_to_parent() = std::move(verdict.write_end);
    return;
  }
  waited_for = child;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::ignore = std::signal(signal, pass_on);
  verdict.write_end = Descriptor();
  unsigned char told = 0;
  if (::read(verdict.read_end.get(), &told, 1) == 1) ::_exit(told);
  int status = 0;
  ::waitpid(child, &status, 0);
  ::_exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

void detach(int status) {
  std::ignore = std::fflush(nullptr);
  const Descriptor nothing(::open("/dev/null", O_RDWR));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(nothing.get(), stream);
  ::setsid();
  const auto told = static_cast<unsigned char>(status);
  std::ignore = ::write(line_to_parent().get(), &told, 1);
  line_to_parent() = Descriptor();
}

}  // namespace tiller::io
