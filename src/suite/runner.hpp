// Runs suites: each test in a fresh context of a shared browser, several at a time.
#pragma once

#include "session/session.hpp"
#include "store/results.hpp"
#include "suite/loader.hpp"
#include "suite/selection.hpp"

namespace tiller::suite {

struct RunOptions {
  Choice choice;
  std::size_t jobs = 2;
  int retries = 0;
  Millis test_timeout{120'000};
  bool takes_step_screenshots = true;
  std::optional<Millis> run_timeout;  ///< For pytest, whose single tests tiller cannot bound.
  std::function<void(const std::string&)> on_warning;
  std::function<void(const std::string& base_url)> on_serving;
  std::function<void(std::int64_t run)> on_start;
  std::function<void(const store::TestRecord&, std::size_t done, std::size_t planned)> on_test;
  /// If set, the run stops at its first failure, whose session and application stay up until this has ended.
  std::function<Task<>(const store::RunRecord&, session::Session&)> debug;
};

/// Throws `invalid` for a mistake in a file, and `not_found` when there is no test, before anything runs.
/// Cancelling the deadline interrupts the run, which is then recorded as such.
Task<store::RunRecord> run_suites(session::Workspace& workspace, store::Results& results, RunOptions options,
                                  const Deadline& deadline);

/// As above, for a pytest project in the working directory.
Task<store::RunRecord> run_pytest(session::Workspace& workspace, store::Results& results, RunOptions options,
                                  const Deadline& deadline);
std::vector<fs::path> find_pytest_files(const std::vector<fs::path>& paths);
/// The project's own virtual environment, or else python3 on PATH.
fs::path find_python();

}  // namespace tiller::suite
