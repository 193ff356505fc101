#include "language/questions/citations.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "language/grammar/sentences.hpp"

namespace tiller::language {
namespace {

/// Cited lines that are this near belong together, as a name and its status do.
constexpr std::size_t near_gap = 3;

bool is_time_of_day(const std::string& figure) {
  const std::size_t colon = figure.find(':');
  return colon != std::string::npos && colon > 0 && text::is_digit(figure[colon - 1]) &&
         text::is_digit(figure[colon + 1]);
}

}  // namespace

Quoted::Quoted(std::string_view marked) {
  for (std::size_t at = 0; at < marked.size(); ++at) {
    const bool opens = marked[at] == '{' && (at == 0 || !marked.substr(at - 1).starts_with("${secret."));
    const std::size_t end = opens ? marked.find('}', at) : std::string_view::npos;
    words += end == std::string_view::npos
                 ? marked.substr(at, 1)
                 : std::string_view(made_up.emplace_back(marked.substr(at + 1, end - at - 1)));
    if (end != std::string_view::npos) at = end;
  }
}

std::string Quoted::pattern_for(const std::string& shown, const PageReader& page) const {
  Parameters open;
  for (std::size_t at = 0; at < made_up.size(); ++at) {
    if (!mentions(page.step, made_up[at])) open.add({fmt::format("any {}", at), made_up[at]});
  }
  std::string pattern = open.abstract(page.parameters.abstract_with_date(shown, page.step));
  // An id that has become "undefined" is no longer one.
  for (const Parameter& each : open.all()) {
    const bool is_figure = with_open_figures(each.value, [](const std::string&) { return false; }) == "${figure}";
    pattern = text::replace_all(pattern, "${" + each.name + "}", is_figure ? "${figure}" : "${any}");
  }
  return with_open_figures(pattern, [&](const std::string& figure) {
    return mentions(page.step, figure) || (mentions(words, figure) && !is_time_of_day(figure));
  });
}

std::size_t Citations::cite(std::string_view citation) {
  const std::size_t count = page_.view.lines().size();
  const auto has = [&](std::size_t line, std::string_view words) {
    const std::string own = page_.view.words_of(line);
    return place_of_quotation(own, text::trim(words)) || place_of_quotation(own, unescaped(text::trim(words)));
  };
  const std::size_t colon = citation.find(':');
  const double number = text::to_number(citation.substr(0, colon)).value_or(-1);
  const bool is_numbered = colon != std::string_view::npos && number >= 0 && number < static_cast<double>(count);
  // The braces may be the page's own.
  for (const bool has_marks : {false, true}) {
    const auto read = [&](std::string_view marked) {
      Quoted quoted(has_marks ? marked : "");
      if (!has_marks) quoted.words = marked;
      return quoted;
    };
    if (const Quoted quoted = read(citation.substr(colon + 1));
        is_numbered && has(static_cast<std::size_t>(number), quoted.words))
      return cited_.insert_or_assign(static_cast<std::size_t>(number), quoted).first->first;
    const Quoted whole = read(citation);
    std::vector<std::size_t> found;
    for (std::size_t each = 0; each < count; ++each) {
      if (has(each, whole.words)) found.push_back(each);
    }
    if (found.size() == 1) return cited_.insert_or_assign(found.front(), whole).first->first;
  }
  throw Error(Code::invalid, "the page does not have the evidence {}; give a line's number and copy it exactly",
              wire::quote(citation));
}

text::Strings Citations::lines() const {
  text::Strings cited;
  for (const auto& [line, quoted] : cited_) cited.push_back(page_.view.words_of(line));
  return cited;
}

std::optional<std::string> Citations::test_of_row(std::size_t line, bool any_place) const {
  const auto [table, row] = *page_.row_at(line);
  const Quoted& quoted = cited_.at(line);
  text::Strings tests;
  std::string column;
  bool is_named = false;
  for (std::size_t at = 0; at < table->headers.size(); ++at) {
    const std::string& cell = table->rows[row][at];
    const bool is_in_step = mentions(page_.step, cell);
    const std::string pattern = quoted.pattern_for(cell, page_);
    const bool is_open = text::contains(pattern, "${figure}") || text::contains(pattern, "${any}");
    if (cell.empty() || is_open || table->headers[at].empty() || !(is_in_step || mentions(quoted.words, cell)))
      continue;
    const auto named = page_.name_column(table->head, at + 1, 0);
    if (!named) return std::nullopt;
    column = named->to_text();
    is_named |= is_in_step && table->is_key(at, cell);
    tests.push_back(
        fmt::format("{}{} == {}", column, any_place ? "" : fmt::format("[{}]", row + 1), to_quotation(pattern)));
  }
  // A row that the step does not name was chosen by what the others say.
  if (!is_named) return std::nullopt;
  return any_place ? fmt::format("any({})", text::join(tests, " and "))
                   : fmt::format("{} and count({}) == {}", text::join(tests, " and "), column, table->rows.size());
}

std::optional<std::string> Citations::to_formula(bool any_place) const {
  const wire::Lines& lines = page_.view.lines();
  text::Strings tests;
  std::optional<std::size_t> previous;
  for (const auto& [line, quoted] : cited_) {
    // A row's own test names its headers.
    if (std::ranges::any_of(
            page_.tables, [&, head = line](const PageTable& each) { return each.head == head && each.has_headers; }) &&
        cited_.size() > 1)
      continue;
    std::optional<std::string> test;
    if (page_.row_at(line)) {
      test = test_of_row(line, any_place);
    } else {
      const bool is_item = lines[line].node != nullptr && lines[line].node->is_row();
      const auto is_in_step = [&](const std::string& cell) { return mentions(page_.step, cell); };
      if (line == 0 || (is_item && (!any_place || std::ranges::none_of(cells_of(lines[line]), is_in_step))))
        return std::nullopt;
      Reference shown{"shows", {quoted.pattern_for(page_.view.words_of(line), page_)}};
      if (previous) {
        const std::string anchor = cited_.at(*previous).pattern_for(page_.view.words_of(*previous), page_);
        if (page_.is_under(line, *previous)) {
          shown.under = anchor;
        } else if (line - *previous <= near_gap + 1 || !any_place) {
          shown.after = anchor;
          shown.gap = line - *previous - 1;
        }
      }
      if (const auto named = page_.anchored(shown, line)) test = named->to_text();
      previous = line;
    }
    if (!test) return std::nullopt;
    tests.push_back(*test);
  }
  return tests.empty() ? std::nullopt : std::optional(text::join(tests, " and "));
}

}  // namespace tiller::language
