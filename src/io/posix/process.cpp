#include "io/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "io/text.hpp"

namespace tiller::io {
namespace {

constexpr int first_inherited = 3;
constexpr int scratch_descriptors = 100;

constexpr int own_group = 0;
constexpr int own_session = -1;

/// Runs its argument, and ends the whole process group once the pipe on descriptor 3 closes, as it does even when
/// tiller is killed.
constexpr const char* supervisor =
    R"(trap : TERM; (trap '' TERM; read -r _ <&3; kill -TERM 0; sleep 5; kill -KILL 0) >/dev/null 2>&1 &
sh -c "$1" 3<&-)";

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
        environment_(options.variables()),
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

struct Process::Child {
  int id = -1;
  int watchdog = -1;
  Descriptor lifeline;  ///< Its closing tells a watchdog or a supervisor to end the group.
};

void Process::start_child(const Options& options, int output) {
  child_ = std::make_shared<Child>();
  Pipe lifeline;
  Options own = options;
  if (options.is_shell_line) {
    own.command = {"/bin/sh", "-c", supervisor, "sh", options.command[0]};
    own.inherited = {lifeline.read_end.get()};
  }
  child_->id = Launch(own).start(output, own_group);
  if (options.ends_with_parent) {
    // A member of the child's group.
    const Options watching{.command = {"/bin/sh", "-c", "read -r _ <&3; kill -s KILL 0"},
                           .withholds = [](const std::string&) { return true; },
                           .inherited = {lifeline.read_end.get()}};
    child_->watchdog = Launch(watching).start(-1, child_->id);
  }
  if (options.is_shell_line || options.ends_with_parent) child_->lifeline = std::move(lifeline.write_end);
}

void Process::interrupt() {
  if (child_->lifeline && child_->watchdog < 0) {
    child_->lifeline = Descriptor();
  } else if (child_->id > 0) {
    ::kill(child_->id, SIGINT);
  }
}

void Process::kill() {
  if (child_->id <= 0) return;
  // The leader is reaped only here, so its id cannot have passed to another process.
  ::kill(-child_->id, SIGKILL);
  ::waitpid(std::exchange(child_->id, -1), nullptr, 0);
  child_->lifeline = Descriptor();
  if (child_->watchdog > 0) ::waitpid(child_->watchdog, nullptr, 0);
  if (!status_) status_ = 128 + SIGKILL;
}

bool Process::has_exited() {
  siginfo_t info{};
  if (!status_ && ::waitid(P_PID, static_cast<id_t>(child_->id), &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      info.si_pid != 0) {
    status_ = info.si_code == CLD_EXITED ? info.si_status : 128 + info.si_status;
  }
  return status_.has_value();
}

Descriptor take_inherited(int number) { return Descriptor(number); }

void start_detached(const Process::Options& options) { ::waitpid(Launch(options).start(-1, own_session), nullptr, 0); }

}  // namespace tiller::io
