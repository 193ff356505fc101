// The test runs of one toolbox. A run outlives the call that started it, so a client's time-out does not end it.
#pragma once

#include "suite/application.hpp"
#include "suite/runner.hpp"

namespace tiller::tools {

struct TestRuns {
  explicit TestRuns(const fs::path& home) : results(home) {}

  store::Results results;
  std::optional<Future<store::RunRecord>> current;
  std::int64_t current_id = 0;
  std::function<void(const std::string&)> progress;
  std::shared_ptr<Cancellation> stop = std::make_shared<Cancellation>();

  /// The run that a pytest process records into, when nobody gave it one.
  std::int64_t recorded_id = 0;
  Clock::time_point recording_began;
  struct Recorded {
    std::int64_t run = 0;
    std::string driver_id;
    store::TestRecord test;
  } last_recorded;
  std::optional<suite::Application> application;
  io::TaskGroup tasks;
};

}  // namespace tiller::tools
