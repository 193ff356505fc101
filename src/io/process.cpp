#include "io/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "io/text.hpp"

namespace tiller::io {
namespace {

constexpr std::size_t kept_output = 1U << 18U;
constexpr int first_inherited = 3;
constexpr int scratch_descriptors = 100;

constexpr int own_group = 0;
constexpr int own_session = -1;

std::vector<std::string> environment_for(const Process::Options& options) {
  auto all = options.environment;
  for (const auto& [name, value] : variables()) {
    if (!options.withholds || !options.withholds(name)) all.emplace(name, value);
  }
  std::vector<std::string> entries;
  entries.reserve(all.size());
  for (const auto& [name, value] : all) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<int> open_descriptors() {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator("/dev/fd", ignored))
    numbers.push_back(static_cast<int>(text::to_number(entry.path().filename().string()).value_or(0)));
  return numbers;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1, nullptr);
  for (std::size_t at = 0; at < strings.size(); ++at) pointers[at] = strings[at].data();
  return pointers;
}

/// All that a child needs, made before the fork: between that and exec, only async-signal-safe calls may be made.
class Launch {
 public:
  explicit Launch(const Process::Options& options)
      : options_(options),
        arguments_(options.command),
        environment_(environment_for(options)),
        inherited_(options.inherited) {}

  /// Gives the child's id. With no `output`, it goes nowhere. `group` is one to join, `own_group` or `own_session`.
  int start(int output, int group) {
    Pipe report;
    const int id = ::fork();
    if (id == 0) become(output, group, report.write_end.get());
    int cause = errno;
    report.write_end = Descriptor();
    if (id > 0 && ::read(report.read_end.get(), &cause, sizeof cause) <= 0) return id;
    if (id > 0) ::waitpid(id, nullptr, 0);
    throw Error(Code::invalid, "cannot run {}: {}", arguments_[0], std::generic_category().message(cause));
  }

 private:
  /// A failure goes to `report` as an errno.
  [[noreturn]] void become(int output, int group, int report) {
    if (group != own_session) ::setpgid(0, group);
    if (group == own_session && (::setsid() < 0 || ::fork() != 0)) ::_exit(0);
    ::signal(SIGPIPE, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    for (const int descriptor : open_) {
      if (descriptor >= first_inherited) ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
    // Out of the way first: any of them may sit on a number that another is about to take.
    report = ::fcntl(report, F_DUPFD_CLOEXEC, scratch_descriptors);
    for (int& descriptor : inherited_) descriptor = ::fcntl(descriptor, F_DUPFD_CLOEXEC, scratch_descriptors);
    const int nowhere = ::open("/dev/null", O_RDWR | O_CLOEXEC);
    ::dup2(output < 0 ? nowhere : output, STDOUT_FILENO);
    ::dup2(STDOUT_FILENO, STDERR_FILENO);
    ::dup2(nowhere, STDIN_FILENO);
    int next = first_inherited;
    for (const int descriptor : inherited_) ::dup2(descriptor, next++);
    if (options_.folder.empty() || ::chdir(options_.folder.c_str()) == 0)
      ::execve(argument_pointers_[0], argument_pointers_.data(), environment_pointers_.data());
    const int cause = errno;
    std::ignore = ::write(report, &cause, sizeof cause);
    ::_exit(127);
  }

  const Process::Options& options_;
  std::vector<std::string> arguments_;
  std::vector<std::string> environment_;
  std::vector<char*> argument_pointers_ = pointers_to(arguments_);
  std::vector<char*> environment_pointers_ = pointers_to(environment_);
  std::vector<int> inherited_;
  std::vector<int> open_ = open_descriptors();
};

}  // namespace

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) throw Error(Code::limit, "no file descriptor is left for a pipe");
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  read_end = Descriptor(ends[0]);
  write_end = Descriptor(ends[1]);
}

Process::Process(Loop& loop, const Options& options) {
  Pipe output;
  id_ = Launch(options).start(output.write_end.get(), own_group);
  if (options.ends_with_parent) {
    // A member of the child's group, which ends the group when this process's end of the pipe closes.
    Pipe lifeline;
    const Options watching{.command = {"/bin/sh", "-c", "read -r _ <&3; kill -s KILL 0"},
                           .withholds = [](const std::string&) { return true; },
                           .inherited = {lifeline.read_end.get()}};
    watchdog_ = Launch(watching).start(-1, id_);
    lifeline_ = std::move(lifeline.write_end);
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
  lifeline_ = Descriptor();
  if (watchdog_ > 0) ::waitpid(watchdog_, nullptr, 0);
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

void start_detached(const Process::Options& options) { ::waitpid(Launch(options).start(-1, own_session), nullptr, 0); }

}  // namespace tiller::io
