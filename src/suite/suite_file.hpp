// *.test.md files: each ## heading is a test, and each list item a step. docs/testing.md gives the format.
#pragma once

#include <vector>

#include "io/files.hpp"

namespace tiller::suite {

struct Step {
  std::string text;
  int line = 0;
  bool operator==(const Step&) const = default;
};

struct Section {
  std::string name;
  int line = 0;
  std::vector<Step> steps;
};

struct Suite {
  fs::path file;
  Section before_all;
  Section before_each;
  Section after_each;
  std::vector<Section> tests;
  std::vector<std::string> warnings;
};

/// `text` is UTF-8 with "\n" line ends. Throws `invalid`, naming the file and the line.
Suite parse_suite(std::string_view text, const fs::path& file);

/// The files that `fits` under these files and folders, in order. Hidden folders and other people's code are skipped.
std::vector<fs::path> find_files(const std::vector<fs::path>& paths, bool (*fits)(const std::string& name));
/// A file that is named is read whatever its name.
std::vector<Suite> load_suites(const std::vector<fs::path>& paths);

}  // namespace tiller::suite
