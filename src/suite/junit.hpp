// JUnit XML, written for CI servers and read from pytest.
#pragma once

#include "store/results.hpp"

namespace tiller::suite {

std::string to_junit(const store::RunRecord& run);
std::vector<store::TestRecord> parse_junit(const std::string& xml);

}  // namespace tiller::suite
