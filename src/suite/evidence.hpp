// What is kept of a failure.
#pragma once

#include "driver/driver.hpp"
#include "store/results.hpp"

namespace tiller::suite {

/// Saves a JPEG of the page under the run's folder. Returns `name`, or "" when there is no page to be had.
Task<std::string> save_screenshot(driver::Driver& driver, fs::path run_folder, std::string name,
                                  const Deadline& deadline);

/// Writes a report of the test's error with the page, the console and the requests, and a screenshot, into `folder`
/// under the run's. A part that cannot be had says why. `driver` may be null.
Task<> collect_evidence(driver::Driver* driver, fs::path run_folder, std::string folder, store::TestRecord& test,
                        const Deadline& deadline);

/// Gives the test the trace and the videos of a driver that has closed.
void note_recordings(driver::Driver& driver, const fs::path& run_folder, store::TestRecord& test);

/// A folder name that is this test's alone.
std::string folder_for(const std::string& file, const std::string& name);

}  // namespace tiller::suite
