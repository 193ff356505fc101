// JUnit XML, written for CI servers and read from pytest.
#pragma once

#include "store/results.hpp"

namespace tiller::suite {

/// Paths are relative to `root_folder`, which CI servers take to be the checkout.
std::string to_junit(const store::RunRecord& run, const fs::path& root_folder = ".");
/// Without the tests that tiller's pytest fixture has marked as recorded.
std::vector<store::TestRecord> parse_junit(const std::string& xml);

}  // namespace tiller::suite
