// Finds and reads a project's suites, with the *.steps.md files that they share.
#pragma once

#include "suite/suite.hpp"

namespace tiller::suite {

/// The files that `fits` under these files and folders, in order. Hidden folders and other people's code are skipped.
std::vector<fs::path> find_files(const std::vector<fs::path>& paths, bool (*fits)(const std::string& name));
bool is_suite_name(const std::string& name);
/// With their steps expanded. A file that is named is read whatever its name.
std::vector<Suite> load_suites(const std::vector<fs::path>& paths);

}  // namespace tiller::suite
