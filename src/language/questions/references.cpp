#include "language/questions/references.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "language/grammar/sentences.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t widest_gap = 5;

bool is_of_table(const Reference& reference) { return reference.function == "column" || reference.function == "cell"; }

}  // namespace

std::string Reference::to_text() const {
  text::Strings parts;
  for (const std::string& each : arguments)
    parts.push_back(function == "items" && !parts.empty() ? each : to_quotation(each));
  for (const auto& [name, value] : {std::pair{"under", under}, {"after", after}, {"before", before}, {"of", of}}) {
    if (!value.empty()) parts.push_back(fmt::format("{}={}", name, to_quotation(value)));
  }
  if (gap > 0) parts.push_back(fmt::format("gap={}", gap));
  return fmt::format("{}({})", function, text::join(parts, ", "));
}

bool PageReader::fits(const std::string& pattern, std::size_t line) const {
  return parameters.fit(pattern, view.words_of(line)).has_value();
}

bool PageReader::is_under(std::size_t line, std::size_t holder) const {
  const wire::Lines& lines = view.lines();
  const bool is_heading = lines[holder].role == "heading";
  const auto ends_it = [&](const wire::Line& each) {
    return each.depth < lines[holder].depth ||
           (each.depth == lines[holder].depth && (!is_heading || each.role == "heading"));
  };
  return holder < line && std::none_of(lines.begin() + static_cast<std::ptrdiff_t>(holder) + 1,
                                       lines.begin() + static_cast<std::ptrdiff_t>(line) + 1, ends_it);
}

bool PageReader::has_anchors(const Reference& reference, std::size_t line) const {
  if (!reference.after.empty() && (line <= reference.gap || !fits(reference.after, line - reference.gap - 1)))
    return false;
  for (std::size_t holder = line; !reference.under.empty() && holder-- > 1;) {
    if (fits(reference.under, holder) && is_under(line, holder)) return true;
  }
  return reference.under.empty();
}

std::vector<std::size_t> PageReader::lines_for(const Reference& reference) const {
  std::vector<std::size_t> found;
  const text::Strings& arguments = reference.arguments;
  for (const PageTable& table : tables) {
    const auto has = [&](std::size_t at) { return table.column_named(parameters.expand(arguments[at])).has_value(); };
    if (is_of_table(reference) && has(0) && (arguments.size() == 1 || has(1))) found.push_back(table.head);
  }
  for (std::size_t line = 0; !is_of_table(reference) && line < view.lines().size(); ++line) {
    if (fits(arguments[0], line)) found.push_back(line);
  }
  std::erase_if(found, [&](std::size_t line) { return !has_anchors(reference, line); });
  return found;
}

Values PageReader::read_column(std::size_t head, std::size_t cell, std::size_t stop) const {
  if (std::max(head, stop) >= view.lines().size())
    throw Error(Code::invalid, "there is no line {}", std::max(head, stop));
  Values values{column_of(view.lines(), head, cell, stop)};
  values.is_struck =
      std::ranges::any_of(values.texts, [&](const std::string& each) { return !each.empty() && view.strikes(each); });
  values.ends_in_sum = ends_in_sum(view.lines(), head, values.texts.size());
  if (view.lines()[head].role == "row") values.header_line = text::join(cells_of(view.lines()[head]), " | ");
  return values;
}

Values PageReader::read_rows(const Reference& reference, std::size_t head, std::size_t cell) const {
  const wire::Lines& lines = view.lines();
  // An empty list may leave nothing between its heading and what follows.
  if (!reference.of.empty() && (head + 1 == lines.size() || lines[head + 1].role != reference.of)) return {};
  std::size_t stop = 0;
  if (!reference.before.empty()) {
    const auto rows = head + 1 < lines.size() ? rows_from(lines, head + 1) : std::vector<std::size_t>();
    const auto end = std::ranges::find_if(rows, [&](std::size_t row) {
      const text::Strings cells = cells_of(lines[row]);
      return fits(reference.before, row) || std::ranges::any_of(cells, [&](const std::string& each) {
               return parameters.fit(reference.before, each).has_value();
             });
    });
    if (end == rows.end()) throw Error(Code::not_found, "there is no row {}", wire::quote(reference.before));
    stop = *end;
  }
  return read_column(head, cell, stop);
}

Values PageReader::read(const Reference& reference) const {
  const auto& [function, arguments] = std::tie(reference.function, reference.arguments);
  if (arguments.size() != (function == "cell" ? 3U : function == "items" ? 2U : 1U))
    throw Error(Code::invalid, "{} has the wrong number of arguments", reference.to_text());
  const std::string first = parameters.expand(arguments[0]);
  Values values;
  if (function == "lines") {
    for (std::size_t line = 1; line < view.lines().size(); ++line) {
      if (place_of_quotation(text::lower(view.words_of(line)), text::lower(first)))
        values.texts.push_back(view.words_of(line));
    }
    return values;
  }
  const std::vector<std::size_t> lines = lines_for(reference);
  if (function == "shows") {
    for (const std::size_t line : lines) values.texts.push_back(view.words_of(line));
    values.is_struck = std::ranges::any_of(values.texts, [&](const std::string& each) { return view.strikes(each); });
    return values;
  }
  const std::string sought = (is_of_table(reference) ? "table with the column " : "line ") + wire::quote(first);
  if (lines.empty()) throw Error(Code::not_found, "the page has no {}", sought);
  if (lines.size() > 1)
    throw Error(Code::invalid, "the page has more than one {}; under=\"its heading's line\" tells which", sought);
  if (function == "value") {
    if (!text::contains(first, "${value}"))
      throw Error(Code::invalid, "a value's line needs ${{value}} where the value stands");
    values.texts = {parameters.fit(arguments[0], view.words_of(lines[0])).value_or("")};
    values.is_struck = view.strikes(values.texts[0]);
    return values;
  }
  if (function == "items")
    return read_rows(reference, lines[0],
                     static_cast<std::size_t>(std::clamp(text::to_number(arguments[1]).value_or(0), 0.0, 1e6)));

  const PageTable& table = *std::ranges::find(tables, lines[0], &PageTable::head);
  const std::size_t column = table.column_named(first).value_or(0);
  if (function == "column") return read_rows(reference, table.head, column + 1);
  const std::size_t key = table.column_named(parameters.expand(arguments[1])).value_or(0);
  for (const text::Strings& row : table.rows) {
    if (text::equal_ignoring_case(row[key], parameters.expand(arguments[2]))) values.texts.push_back(row[column]);
  }
  if (values.texts.size() != 1)
    throw Error(Code::invalid, "{} have the {} {}", text::counted(values.texts.size(), "row"), arguments[1],
                wire::quote(parameters.expand(arguments[2])));
  values.is_struck = !values.texts[0].empty() && view.strikes(values.texts[0]);
  values.header_line = text::join(table.headers, " | ");
  return values;
}

std::string PageReader::pattern_of(std::size_t line) const {
  return with_open_figures(parameters.abstract_with_date(view.words_of(line), step),
                           [&](const std::string& figure) { return mentions(step, figure); });
}

std::optional<std::pair<const PageTable*, std::size_t>> PageReader::row_at(std::size_t line) const {
  for (const PageTable& table : tables) {
    const auto row = std::ranges::find(table.lines, line);
    if (table.has_headers && row != table.lines.end())
      return std::pair(&table, static_cast<std::size_t>(row - table.lines.begin()));
  }
  return std::nullopt;
}

std::optional<Reference> PageReader::anchored(Reference reference, std::size_t line) const {
  // A bare value is known only by its label.
  const bool is_bare = !is_of_table(reference) && !has_words(reference.arguments[0]) && reference.after.empty() &&
                       !text::contains(reference.arguments[0], "${unique}");
  const auto is_it = [&](const Reference& each) { return lines_for(each) == std::vector{line}; };
  if (!is_bare && is_it(reference)) return reference;
  for (std::size_t holder = line; !is_bare && holder-- > 1;) {
    Reference inside = reference;
    inside.under = pattern_of(holder);
    if (is_under(line, holder) && is_it(inside)) return inside;
  }
  for (std::size_t gap = 0; reference.after.empty() && gap <= widest_gap && gap + 1 < line; ++gap) {
    Reference below = reference;
    below.after = pattern_of(line - gap - 1);
    below.gap = gap;
    if (!has_words(below.after)) continue;
    if (auto found = is_it(below) ? below : anchored(below, line)) return found;
  }
  return std::nullopt;
}

std::optional<Reference> PageReader::name_text(std::size_t line, const std::string& quotation) const {
  const wire::Line& own = view.lines()[line];
  const text::Strings cells = cells_of(own);
  const auto is_name = [&](const std::string& cell) {
    return cell != quotation && !text::to_number(cell) && mentions(step, cell);
  };
  // A row that the step does not name was chosen by what the others say.
  if (own.node != nullptr && own.node->is_row() && std::ranges::none_of(cells, is_name)) return std::nullopt;
  if (const auto row = row_at(line)) {
    const PageTable& table = *row->first;
    const auto column = static_cast<std::size_t>(std::ranges::find(cells, quotation) - cells.begin());
    for (std::size_t key = 0; key < cells.size() && std::ranges::count(cells, quotation) == 1; ++key) {
      if (is_name(cells[key]) && table.is_key(key, cells[key]))
        return anchored({"cell", {table.headers[column], table.headers[key], parameters.abstract(cells[key])}},
                        table.head);
    }
    return std::nullopt;
  }
  std::string words = view.words_of(line);
  words.replace(place_of_quotation(words, quotation).value_or(0), quotation.size(), "${value}");
  const std::string exact = parameters.abstract_with_date(words, step);
  const std::string open = with_open_figures(exact, [&](const std::string& figure) { return mentions(step, figure); });
  for (const std::string& pattern : {open, exact}) {
    auto found =
        parameters.fit(pattern, view.words_of(line)) == quotation ? anchored({"value", {pattern}}, line) : std::nullopt;
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<Reference> PageReader::name_column(std::size_t head, std::size_t cell, std::size_t stop) const {
  const auto table = std::ranges::find(tables, head, &PageTable::head);
  Reference reference{"items", {pattern_of(head), std::to_string(cell)}};
  if (table != tables.end() && cell > 0 && cell <= table->headers.size() &&
      table->column_named(table->headers[cell - 1])) {
    reference = {"column", {table->headers[cell - 1]}};
  } else if (head + 1 < view.lines().size() && view.lines()[head].role != "row") {
    reference.of = view.lines()[head + 1].role;
  }
  if (stop != 0) {
    const text::Strings cells = cells_of(view.lines()[stop]);
    const auto label =
        std::ranges::find_if(cells, [](const std::string& each) { return has_words(each) && !has_digit(each); });
    reference.before = label != cells.end() ? *label : pattern_of(stop);
  }
  return anchored(reference, head);
}

}  // namespace tiller::language
