#include "io/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

namespace tiller::io {
namespace {

constexpr std::size_t kept_output = 1U << 18U;
constexpr int first_inherited = 3;
constexpr int scratch_descriptors = 100;

std::vector<std::string> environment_with(const std::map<std::string, std::string>& added) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!added.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : added) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t at = 0; at < strings.size(); ++at) pointers[at] = strings[at].data();
  return pointers;
}

/// Runs between fork and exec, so it makes only async-signal-safe calls. A failure goes to `report` as an errno.
[[noreturn]] void become(const Process::Options& options, char** arguments, char** environment, int output, int report,
                         std::vector<int>& inherited) {
  ::setpgid(0, 0);
  if (options.ends_with_parent) ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  // Out of the way first: any of them may sit on a number that another is about to take.
  report = ::fcntl(report, F_DUPFD_CLOEXEC, scratch_descriptors);
  for (int& descriptor : inherited) descriptor = ::fcntl(descriptor, F_DUPFD_CLOEXEC, scratch_descriptors);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  int next = first_inherited;
  for (const int descriptor : inherited) ::dup2(descriptor, next++);
  ::close_range(static_cast<unsigned>(next), ~0U, CLOSE_RANGE_CLOEXEC);
  if (options.folder.empty() || ::chdir(options.folder.c_str()) == 0) ::execve(arguments[0], arguments, environment);
  const int cause = errno;
  std::ignore = ::write(report, &cause, sizeof cause);
  ::_exit(127);
}

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw Error(Code::limit, "no file descriptor is left for a pipe");
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

Process::Process(Loop& loop, const Options& options) {
  auto arguments = options.command;
  auto environment = environment_with(options.environment);
  auto argument_pointers = pointers_to(arguments);
  auto environment_pointers = pointers_to(environment);
  auto inherited = options.inherited;
  Pipe output;
  Pipe report;
  id_ = ::fork();
  if (id_ == 0) {
    become(options, argument_pointers.data(), environment_pointers.data(), output.write_end.get(),
           report.write_end.get(), inherited);
  }
  int cause = errno;
  report.write_end = Descriptor();
  if (id_ < 0 || ::read(report.read_end.get(), &cause, sizeof cause) > 0) {
    kill();
    throw Error(Code::invalid, "cannot run {}: {}", arguments[0], std::generic_category().message(cause));
  }
  output_pipe_ = std::move(output.read_end);
  ::fcntl(output_pipe_.get(), F_SETFL, O_NONBLOCK);
  watcher_ = std::make_unique<Watcher>(loop, output_pipe_.get());
  read_output();
}

Process::~Process() { kill(); }

void Process::interrupt() const {
  if (id_ > 0) ::kill(id_, SIGINT);
}

void Process::kill() {
  if (id_ <= 0) return;
  // The leader is reaped only here, so its id cannot have passed to another process.
  ::kill(-id_, SIGKILL);
  ::waitpid(id_, nullptr, 0);
  id_ = -1;
  if (!status_) status_ = 128 + SIGKILL;
}

void Process::read_output() {
  std::array<char, 4096> chunk{};
  ssize_t count = 0;
  for (int reads = 0; reads < 64 && (count = ::read(output_pipe_.get(), chunk.data(), chunk.size())) > 0; ++reads) {
    output_.append(chunk.data(), static_cast<std::size_t>(count));
  }
  output_ended_ = count == 0;
  if (output_.size() > 2 * kept_output) output_.erase(0, output_.size() - kept_output);
  if (!output_ended_) watcher_->once_readable([this] { read_output(); });
  progressed_.notify();
}

bool Process::has_exited() {
  siginfo_t info{};
  if (!status_ && ::waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0) {
    status_ = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }
  return status_.has_value();
}

Task<std::optional<std::string>> Process::line_after(std::string marker, const Deadline& deadline) {
  for (bool in_time = true; in_time;) {
    const std::size_t start = output_.find(marker);
    const std::size_t end = output_.find('\n', start);
    if (end != std::string::npos) co_return output_.substr(start + marker.size(), end - start - marker.size());
    if (output_ended_) break;
    in_time = co_await progressed_.wait(deadline);
  }
  co_return std::nullopt;
}

Task<std::optional<int>> Process::exit_status(const Deadline& deadline) {
  // Polled: SIGCHLD belongs to the host program, and a grandchild may hold the output open.
  while (!has_exited() && !deadline.has_passed()) {
    const Deadline next_look = deadline.within(Millis(output_ended_ ? 2 : 20));
    co_await progressed_.wait(next_look);
  }
  co_return status_;
}

Task<> Process::await_end_of_output(const Deadline& deadline) {
  for (bool in_time = true; in_time && !output_ended_;) in_time = co_await progressed_.wait(deadline);
}

bool is_root() { return ::geteuid() == 0; }

bool has_display() {
  const auto is_set = [](const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr && *value != '\0';
  };
  return is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
}

}  // namespace tiller::io
