// A run, for people: as text, as JSON, and as one web page.
#pragma once

#include "store/results.hpp"

namespace tiller::suite {

/// "3 passed, 1 failed".
std::string tally(const store::RunRecord& run);
/// "Run 7 failed: 3 passed, 1 failed, in 2.1 s…"
std::string headline(const store::RunRecord& run);
/// "ok    login.test.md: Logs in (120 ms)", with the error of a test that had one.
std::string test_line(const store::TestRecord& test);
/// The headline, and the tests; of a long run, only those that did not pass.
std::string summary(const store::RunRecord& run);
Json to_json(const store::RunRecord& run);

/// Why these runs are not each shard of one job, once; "" when they are, or when none is a shard.
std::string gap_in_shards(const std::vector<store::RunRecord>& runs);

/// Several runs are shown as one, as the shards of a job should be.
/// Its links are relative to `report_folder`.
std::string to_html(const std::vector<store::RunRecord>& runs, const fs::path& report_folder);

}  // namespace tiller::suite
