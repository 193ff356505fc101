#include "language/rows.hpp"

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

std::vector<std::size_t> rows_around(const wire::Lines& lines, std::size_t row) {
  std::size_t first = row;
  for (std::size_t at = row; at-- > 0;) {
    if (lines[at].depth > lines[row].depth) continue;
    if (!are_alike(lines[at], lines[row])) break;
    first = at;
  }
  return rows_from(lines, first);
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
    const bool must_line_up = cell > 0 || lines[row].role == "row";
    if ((must_line_up && cells.size() != width) || cell > cells.size())
      throw Error(Code::invalid, "line {} has {}, which does not fit that column", row,
                  text::counted(cells.size(), "cell"));
    column.push_back(cell == 0 ? text::join(cells, " ") : cells[cell - 1]);
  }
  return column;
}

}  // namespace tiller::language
