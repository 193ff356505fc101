// How a formula names what it reads, such that it is found again on a page with other values, rows and columns.
// docs/replay.md gives the notation.
#pragma once

#include "language/view/parameters.hpp"
#include "language/view/rows.hpp"

namespace tiller::language {

struct Reference {
  std::string function;  ///< column, cell, items, value, shows or lines.
  /// A header; a header, and another with its cell in the row; a line's pattern and a cell's number; a pattern; words.
  text::Strings arguments;
  // Patterns of other lines.
  std::string under;   ///< A heading, or what holds the line.
  std::string after;   ///< It stands above the line, with `gap` lines between.
  std::string before;  ///< A row at which a column ends.
  std::size_t gap = 0;
  std::string of;  ///< The role of a list's items.

  /// As a formula has it.
  [[nodiscard]] std::string to_text() const;
};

/// What was read, and what about it may change its meaning.
struct Values {
  text::Strings texts;
  bool is_struck = false;
  bool ends_in_sum = false;
  std::string header_line;  ///< Of its table.
};

/// A page, as the formulas of one step read it.
class PageReader {
 public:
  PageReader(const PageView& view, const Parameters& parameters, std::string step = {})
      : view(view), parameters(parameters), step(std::move(step)), tables(tables_in(view.lines())) {}

  /// Throws `not_found` when the page lacks what it names, and `invalid` when that is there several times. For `shows`,
  /// gives the lines that fit, if any.
  [[nodiscard]] Values read(const Reference& reference) const;
  /// By a line's number, as a model may. Throws `invalid`.
  [[nodiscard]] Values read_column(std::size_t head, std::size_t cell, std::size_t stop) const;

  // References to what a model has read by its line. Nothing where the line can be told only by its place.
  [[nodiscard]] std::optional<Reference> name_text(std::size_t line, const std::string& quotation) const;
  [[nodiscard]] std::optional<Reference> name_column(std::size_t head, std::size_t cell, std::size_t stop) const;
  /// With the anchors that it needs to fit that line alone.
  [[nodiscard]] std::optional<Reference> anchored(Reference reference, std::size_t line) const;
  /// A line with its parameters by name, and open where it has a figure that the step does not mention.
  [[nodiscard]] std::string pattern_of(std::size_t line) const;
  /// The table with headers that has this line as a row, and which row it is.
  [[nodiscard]] std::optional<std::pair<const PageTable*, std::size_t>> row_at(std::size_t line) const;
  [[nodiscard]] bool is_under(std::size_t line, std::size_t holder) const;

  const PageView& view;
  const Parameters& parameters;
  const std::string step;
  const std::vector<PageTable> tables;

 private:
  [[nodiscard]] bool fits(const std::string& pattern, std::size_t line) const;
  [[nodiscard]] bool has_anchors(const Reference& reference, std::size_t line) const;
  /// The lines that it may mean: for a column or a cell, those of tables' headers.
  [[nodiscard]] std::vector<std::size_t> lines_for(const Reference& reference) const;
  [[nodiscard]] Values read_rows(const Reference& reference, std::size_t head, std::size_t cell) const;
};

}  // namespace tiller::language
