// The commands of the program, apart from the parsing of their arguments.
#pragma once

#include "session/session.hpp"

namespace tiller::cli {

enum ExitStatus : std::uint8_t { passed = 0, failed = 1, bad_usage = 2, unavailable = 3 };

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
  bool full_page = false;
  bool annotate = false;
  bool vision = false;
};

Task<int> run(const Invocation& invocation, const RunArguments& arguments);
Task<int> snapshot(const Invocation& invocation, const PageArguments& arguments);
Task<int> screenshot(const Invocation& invocation, const PageArguments& arguments);
Task<int> pdf(const Invocation& invocation, const PageArguments& arguments);
Task<int> get(const Invocation& invocation, const PageArguments& arguments);
Task<int> doctor(const Invocation& invocation);

/// A line on standard output or error, with a page's control characters kept from the terminal.
void print(std::string_view line);
void print_error(std::string_view line);

/// Parses the command line and runs the command.
int main(int count, char** arguments);

}  // namespace tiller::cli
