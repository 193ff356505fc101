#include "language/view/rows.hpp"

#include <algorithm>
#include <cmath>

#include "language/view/quantity.hpp"

namespace tiller::language {
namespace {

std::string said_by(const Node& node) {
  if (node.role == "checkbox" || node.role == "radio" || node.role == "switch")
    return node.has_state("checked") ? "checked" : "unchecked";
  if (node.value || !node.name.empty()) return node.value.value_or(node.name);
  std::string words;
  for (const Node& child : node.children) words += " " + said_by(child);
  return text::squeeze(words);
}

bool are_alike(const wire::Line& one, const wire::Line& other) {
  return one.depth == other.depth && one.role == other.role;
}

}  // namespace

std::vector<std::size_t> rows_from(const wire::Lines& lines, std::size_t first) {
  std::vector<std::size_t> rows;
  for (std::size_t at = first; at < lines.size(); ++at) {
    if (lines[at].depth > lines[first].depth) continue;
    if (!are_alike(lines[at], lines[first])) break;
    rows.push_back(at);
  }
  return rows;
}

std::optional<std::size_t> PageTable::column_named(const std::string& name) const {
  // The arrows and triangles of Unicode all begin with this byte.
  const auto words_of = [](const std::string& header) {
    std::string letters;
    for (const std::string_view each : text::characters(header)) letters += each.front() == '\xE2' ? " " : each;
    return text::words(letters).empty() ? text::Strings{text::squeeze(header)} : text::words(letters);
  };
  const auto is_it = [&](const std::string& header) { return words_of(header) == words_of(name); };
  if (text::trim(name).empty() || std::ranges::count_if(headers, is_it) != 1) return std::nullopt;
  return static_cast<std::size_t>(std::ranges::find_if(headers, is_it) - headers.begin());
}

bool PageTable::is_key(std::size_t column, const std::string& cell) const {
  return std::ranges::count_if(rows, [&](const text::Strings& row) { return row[column] == cell; }) == 1;
}

std::vector<PageTable> tables_in(const wire::Lines& lines) {
  std::vector<PageTable> tables;
  std::vector<bool> is_taken(lines.size());
  for (std::size_t head = 0; head < lines.size(); ++head) {
    if (lines[head].role != "row" || lines[head].node == nullptr || is_taken[head]) continue;
    PageTable table{.head = head, .headers = cells_of(lines[head])};
    table.has_headers = std::ranges::count(lines[head].node->children, "columnheader", &Node::role) > 0;
    for (const std::size_t row : rows_from(lines, head)) {
      is_taken[row] = true;
      text::Strings cells = cells_of(lines[row]);
      if (row == head || cells.size() != table.headers.size()) continue;
      table.lines.push_back(row);
      table.rows.push_back(std::move(cells));
    }
    tables.push_back(std::move(table));
  }
  return tables;
}

text::Strings cells_of(const wire::Line& row) {
  if (row.node == nullptr || row.node->role == "text") return {unescaped(row.text)};
  if (!row.node->is_row()) return {said_by(*row.node)};
  text::Strings cells;
  for (const Node& part : row.node->children) cells.push_back(said_by(part));
  return cells;
}

text::Strings column_of(const wire::Lines& lines, std::size_t head, std::size_t cell, std::size_t stop) {
  const std::size_t first = head + 1;
  // What follows a header, or stands outside a list, is not its content.
  const bool is_empty = first >= lines.size() || lines[first].depth < lines[head].depth ||
                        (lines[head].role == "row" && !are_alike(lines[head], lines[first]));
  if (is_empty) return {};
  const std::size_t width = cells_of(lines[lines[head].role == "row" ? head : first]).size();
  text::Strings column;
  for (const std::size_t row : rows_from(lines, first)) {
    if (row == stop) break;
    const text::Strings cells = cells_of(lines[row]);
    // One cell across all columns is a note, such as "No results".
    if (lines[head].role == "row" && width > 1 && std::ranges::count(cells, "") + 1 >= std::ssize(cells) &&
        cells.size() != width)
      continue;
    const bool must_line_up = cell > 0 || lines[row].role == "row";
    if ((must_line_up && cells.size() != width) || cell > cells.size())
      throw Error(Code::invalid, "line {} has {}, which does not fit that column", row,
                  text::counted(cells.size(), "cell"));
    column.push_back(cell == 0 ? text::join(cells, " ") : cells[cell - 1]);
  }
  return column;
}

bool ends_in_sum(const wire::Lines& lines, std::size_t head, std::size_t count) {
  if (count < 3) return false;
  std::vector<text::Strings> rows;
  for (const std::size_t row : rows_from(lines, head + 1)) {
    if (rows.size() < count) rows.push_back(cells_of(lines[row]));
  }
  // Either mark may be the decimal one; with the wrong one, the figures are no numbers or do not add up.
  for (const char mark : {'.', ','}) {
    for (std::size_t cell = 1; cell < rows.back().size(); ++cell) {
      const auto figure = [&](const text::Strings& row) {
        return cell < row.size() ? quantity_in(row[cell], mark).value_or(Quantity{NAN}).number : NAN;
      };
      double sum = 0;
      for (std::size_t row = 0; row + 1 < rows.size(); ++row) sum += figure(rows[row]);
      if (sum != 0 && std::abs(sum - figure(rows.back())) < 1e-6) return true;
    }
  }
  return false;
}

}  // namespace tiller::language
