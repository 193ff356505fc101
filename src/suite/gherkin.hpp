// *.feature files, as Cucumber reads them.
#pragma once

#include "suite/suite.hpp"

namespace tiller::suite {

/// `text` is UTF-8 with "\n" line ends. Throws `invalid`, naming the file and the line.
Suite parse_feature(std::string_view text, const fs::path& file);

}  // namespace tiller::suite
