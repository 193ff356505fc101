// The commands of the program, apart from the parsing of their arguments.
#pragma once

#include "session/session.hpp"
#include "shell/verbs.hpp"

namespace tiller::cli {

enum ExitStatus : std::uint8_t { passed = 0, failed = 1, bad_usage = 2, unavailable = 3 };

inline ExitStatus status_for(const Error& error) {
  return error.is_unavailable() ? unavailable : error.code() == Code::invalid ? bad_usage : failed;
}

/// What a command works with.
struct Invocation {
  session::Workspace& workspace;
  std::shared_ptr<Cancellation> stop;  ///< Cancelled by SIGINT, SIGTERM and SIGHUP.
  bool prints_json = false;

  [[nodiscard]] Deadline deadline() const { return Deadline(workspace.loop).cancelled_by(stop); }
};

struct RunArguments {
  std::vector<std::string> steps;
  std::string steps_file;
  std::string operations_file;
};

struct PageArguments {
  std::string url;
  std::string output;
  std::string request;
  std::string query;
  std::size_t max_tokens = 6000;
  bool with_links = false;
  bool full_page = false;
  bool annotate = false;
  bool vision = false;
};

struct TestArguments {
  std::vector<std::string> paths;
  std::string filter;
  std::string junit;
  std::string shard = "1/1";
  std::string output;
  std::size_t jobs = 2;
  int retries = 0;
  int test_timeout_ms = 120'000;
  std::int64_t run = 0;
  bool screenshots = true;
  std::vector<std::string> tags;  ///< Expressions, which must all hold.
  bool last_failed = false;
  bool lists = false;
  bool is_dry_run = false;
  bool watches = false;
  bool debugs = false;
  std::vector<std::string> browsers;  ///< When there are several.
};

struct InstallArguments {
  std::string version;
  std::string sha256;
};

struct SkillArguments {
  std::string action;
  bool is_global = false;
};

Task<int> work_in_session(shell::Spoken spoken, const Deadline& deadline);
std::string session_help();
Task<int> skill(const Invocation& invocation, const SkillArguments& arguments);
Task<int> test(const Invocation& invocation, const TestArguments& arguments);
Task<int> record(const Invocation& invocation, const PageArguments& arguments);
Task<int> init(const Invocation& invocation);
Task<int> results(const Invocation& invocation, const TestArguments& arguments);
Task<int> report(const Invocation& invocation, const TestArguments& arguments);
/// `action` is list or prune.
Task<int> cache(const Invocation& invocation, const std::string& action);
Task<int> chat(const Invocation& invocation);
Task<int> run(const Invocation& invocation, const RunArguments& arguments);
Task<int> snapshot(const Invocation& invocation, const PageArguments& arguments);
Task<int> read(const Invocation& invocation, const PageArguments& arguments);
Task<int> screenshot(const Invocation& invocation, const PageArguments& arguments);
Task<int> pdf(const Invocation& invocation, const PageArguments& arguments);
Task<int> get(const Invocation& invocation, const PageArguments& arguments);
Task<int> doctor(const Invocation& invocation);
Task<int> serve_mcp(const Invocation& invocation);
Task<int> serve_http(const Invocation& invocation);
Task<int> install(const Invocation& invocation, const InstallArguments& arguments);

/// A command and its options, for completions. The one with no name holds those that all commands take.
struct CommandInfo {
  std::string name;
  std::vector<std::string> options;
};
/// `shell` is bash, zsh or fish.
std::string completion_script(const std::string& shell, const std::vector<CommandInfo>& commands);

/// How tiller knows a JUnit file, which it may replace.
constexpr std::string_view junit_signature = "<testsuite";

/// Without control characters, which a page could use to command the terminal.
std::string for_terminal(std::string_view text);
/// A line on standard output or error.
void print(std::string_view line);
void print_bytes(std::string_view bytes);
void print_error(std::string_view line);

/// Parses the command line and runs the command.
int main(int count, char** arguments);

}  // namespace tiller::cli
