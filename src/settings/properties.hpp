// Java's .properties format, as java.util.Properties reads it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tiller {

struct Property {
  std::string key;
  std::string value;
  int line = 0;
  bool has_lost_backslashes = false;  ///< It reads as a Windows path, whose single backslashes were taken for escapes.
};

/// `text` is UTF-8 with "\n" line ends. Throws `invalid` for a broken \u escape, naming `source` and the line.
std::vector<Property> parse_properties(std::string_view text, std::string_view source);

}  // namespace tiller
