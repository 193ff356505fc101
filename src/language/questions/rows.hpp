// The rows of a table or a list, among a page's lines.
#pragma once

#include "language/view/page_view.hpp"

namespace tiller::language {

/// The line `first` and those like it that follow, less what they hold.
std::vector<std::size_t> rows_from(const wire::Lines& lines, std::size_t first);
/// All the rows of the table or list that a row is in.
std::vector<std::size_t> rows_around(const wire::Lines& lines, std::size_t row);
/// What each part of a row says. A checkbox says "checked" or "unchecked".
text::Strings cells_of(const wire::Line& row);
/// As FormulaSource::column. Throws `invalid` where the rows do not line up.
text::Strings column_of(const wire::Lines& lines, std::size_t head, std::size_t cell, std::size_t stop);
/// Whether the last of the first `count` rows under `head` has a label, and then the sum of the figures above it.
bool ends_in_sum(const wire::Lines& lines, std::size_t head, std::size_t count);

}  // namespace tiller::language
