// Which tests a run is of.
#pragma once

#include "store/results.hpp"
#include "suite/suite.hpp"

namespace tiller::suite {

/// The name under which an "After all" that failed is recorded.
constexpr const char* after_all_name = "After all";

struct Choice {
  std::vector<fs::path> paths{"."};  ///< A file's may end in :LINE.
  std::string filter;                ///< A part of the test's name or of its file's, in any letter case.
  std::string tags;
  bool only_last_failed = false;
  std::size_t shard = 1;
  std::size_t shards = 1;
  text::Strings browsers;  ///< Each test runs on each. None leaves it to the settings.
};

struct Job {
  const Suite* suite;
  const Section* test;
  std::string browser;

  /// As the results have a test or a hook of this job.
  [[nodiscard]] std::string recorded_as(const std::string& name) const {
    return browser.empty() ? name : fmt::format("{} [{}]", name, browser);
  }
  [[nodiscard]] std::string name() const { return recorded_as(test->name); }
  [[nodiscard]] bool is_skipped() const { return test->has_tag("@skip"); }
  [[nodiscard]] int line() const { return test->row_line != 0 ? test->row_line : test->line; }
};

struct Selection {
  /// Throws `invalid` for a mistake in a file or in the choice, and `not_found` when no test is chosen.
  Selection(const Choice& choice, store::Results& results);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;

  std::vector<Suite> suites;
  std::vector<Job> jobs;
  text::Strings warnings;
};

/// Less any :LINE, unless a file has that name.
fs::path without_lines(const fs::path& path);

}  // namespace tiller::suite
