// The rows of a table or a list, among a page's lines.
#pragma once

#include "language/view/page_view.hpp"

namespace tiller::language {

/// A run of rows. Its first has the columns' names.
struct PageTable {
  std::size_t head = 0;  ///< That row's line.
  text::Strings headers;
  std::vector<std::size_t> lines;  ///< Of the other rows, less those that have another number of cells.
  std::vector<text::Strings> rows;
  bool has_headers = false;  ///< The page marks the first row's cells as such.

  /// Nothing unless exactly one column has that name, whatever marks of sorting stand beside it.
  [[nodiscard]] std::optional<std::size_t> column_named(const std::string& name) const;
  /// Whether no other row has this cell in that column.
  [[nodiscard]] bool is_key(std::size_t column, const std::string& cell) const;
};
std::vector<PageTable> tables_in(const wire::Lines& lines);

/// The line `first` and those like it that follow, less what they hold.
std::vector<std::size_t> rows_from(const wire::Lines& lines, std::size_t first);
/// What each part of a row says. A checkbox says "checked" or "unchecked".
text::Strings cells_of(const wire::Line& row);
/// That cell, from 1, of each row under a line; for 0, all of the row. `stop` is a line to end before, or 0. Throws
/// `invalid` where the rows do not line up.
text::Strings column_of(const wire::Lines& lines, std::size_t head, std::size_t cell, std::size_t stop);
/// Whether the last of the first `count` rows under `head` has a label, and then the sum of the figures above it.
bool ends_in_sum(const wire::Lines& lines, std::size_t head, std::size_t count);

}  // namespace tiller::language
