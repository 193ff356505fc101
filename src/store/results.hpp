// The history of test runs, in SQLite. Each test is written as it ends, so a run that is killed keeps what it had.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "io/files.hpp"
#include "io/json.hpp"

struct sqlite3;

namespace tiller::store {

/// How tiller knows a report of its own, which it may replace.
constexpr std::string_view report_signature = "<title>tiller test report</title>";

struct StepRecord {
  std::string text;
  std::string detail;
  std::string screenshot;  ///< Relative to the run's folder, as every path here is.
  bool is_ok = true;
  std::int64_t ms = 0;
};

struct TestRecord {
  std::string file;
  std::string name;
  std::string status;  ///< passed, flaky, failed, stale (it needs recording again), error or skipped.
  std::int64_t ms = 0;
  int attempts = 1;
  std::string error;     ///< For a flaky test, that of its last failure.
  std::string evidence;  ///< The report of that failure.
  std::string screenshot;
  std::vector<StepRecord> steps;
  int line = 0;
  std::string trace;
  std::vector<std::string> videos;
  std::vector<std::string> notes;  ///< What must be told even of a test that passed: an alert, a replaced baseline.

  [[nodiscard]] bool has_failed() const { return status == "failed" || status == "stale" || status == "error"; }
};
Json to_json(const TestRecord& test);

struct RunRecord {
  std::int64_t id = 0;
  std::string started;
  std::string runner;
  std::string state;  ///< running, finished or interrupted.
  std::string note;   ///< What went wrong with the run itself.
  std::int64_t planned = 0;
  std::int64_t ms = 0;
  fs::path folder;
  std::vector<TestRecord> tests;
  std::int64_t shard = 1;
  std::int64_t shards = 1;

  [[nodiscard]] std::size_t count(std::string_view status) const;
  [[nodiscard]] bool has_passed() const;
};

class Results {
 public:
  static constexpr int version = 1;
  /// Older runs keep their results, and lose their screenshots and evidence.
  static constexpr int runs_with_artifacts = 20;

  /// Every member throws `storage`. A damaged database is left as it is.
  explicit Results(fs::path home);

  /// The run counts as running until finish_run(), or until this object or its process ends.
  std::int64_t begin_run(const std::string& runner, std::size_t planned, std::size_t shard = 1, std::size_t shards = 1);
  /// Replaces an earlier record of the same test in that run.
  void add_test(std::int64_t run, const TestRecord& test);
  void finish_run(std::int64_t run, std::int64_t ms, const std::string& note, bool was_interrupted = false);

  [[nodiscard]] fs::path folder_of(std::int64_t run) const;
  /// 0 is the latest.
  [[nodiscard]] std::optional<RunRecord> run(std::int64_t id = 0);
  /// The latest first.
  [[nodiscard]] std::vector<RunRecord> recent(std::size_t count);

 private:
  using Rows = std::vector<Json>;
  Rows execute(const char* sql, const std::vector<Json>& parameters = {});
  bool open(bool may_create);
  RunRecord load(const Json& row);
  void prune();

  fs::path home_;
  std::shared_ptr<sqlite3> database_;
  std::map<std::int64_t, std::optional<io::Descriptor>> locks_;
};

}  // namespace tiller::store
