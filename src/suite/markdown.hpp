// The lines of a Markdown file that say something, by cmark-gfm's reading of its blocks.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tiller::suite {

struct Line {
  /// `wrapped` goes on from an item's first line. `unclosed` opens a code block or a comment that never ends.
  enum class Kind : std::uint8_t { heading, item, wrapped, prose, unclosed };
  Kind kind;
  std::string text;  ///< As it was written, less its marker and any comment.
  int number = 0;
  int level = 0;
  bool is_indented = false;
};

/// Code blocks and comments are left out.
std::vector<Line> read_markdown(std::string_view text);

}  // namespace tiller::suite
