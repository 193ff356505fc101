// A child process, which ends with this object, and so does all that it has started.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/deadline.hpp"
#include "io/stream.hpp"
#include "io/system.hpp"

namespace tiller::io {

struct Pipe {
  Pipe();
  Descriptor read_end;
  Descriptor write_end;
};

class Process {
 public:
  struct Options {
    std::vector<std::string> command;  ///< The program's path, then its arguments.
    bool is_shell_line = false;        ///< `command` is one line for sh or cmd instead. It ends with this process.
    fs::path folder;
    std::map<std::string, std::string> environment;          ///< Added to this process's own.
    std::function<bool(const std::string& name)> withholds;  ///< Which of those it must not get.
    std::vector<int> inherited;                              ///< Become descriptors 3, 4...
    bool ends_with_parent = false;                           ///< Killed when this process ends, even by SIGKILL.

    /// The child's, as NAME=VALUE.
    [[nodiscard]] std::vector<std::string> variables() const;
  };

  /// Throws `invalid` when the program cannot be started.
  Process(Loop& loop, const Options& options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// The end of what it wrote to standard output and error.
  [[nodiscard]] const std::string& output() const { return output_; }
  /// The rest of the first line that holds `marker`. Nothing when the output ends or the deadline passes first.
  Task<std::optional<std::string>> line_after(std::string marker, const Deadline& deadline);
  /// The exit status, with 128 added for a signal. Nothing when the deadline passes first.
  Task<std::optional<int>> exit_status(const Deadline& deadline);
  /// Until every process that holds the output has ended or closed it, or the deadline passes.
  Task<> await_end_of_output(const Deadline& deadline);
  /// Asks it to end, as Ctrl+C would. Windows has no way to ask, and ends it.
  void interrupt();
  /// Kills the whole group, and waits for its leader.
  void kill();

 private:
  struct Child;
  void start_child(const Options& options, int output);
  void read_output();
  bool has_exited();

  std::shared_ptr<Child> child_;
  std::optional<int> status_;
  std::optional<Stream> output_stream_;
  std::string output_;
  bool output_ended_ = false;
  Signal progressed_;
};

/// Starts a program that outlives this one, in a session of its own and with no output. Throws `invalid`.
void start_detached(const Process::Options& options);

/// In a child, one of the descriptors that it has `inherited`.
Descriptor take_inherited(int number);

}  // namespace tiller::io
