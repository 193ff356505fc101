#include "language/questions/citations.hpp"

#include <algorithm>

#include "language/questions/rows.hpp"
#include "language/view/line_pattern.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t most_lines_above = 6;

/// A place is a run of lines, of which the one `at` is meant.
std::vector<std::size_t> lines_at(const Json& place, const PageView& view) {
  std::vector<LinePattern> run;
  for (const Json& each : io::member(place, "run")) run.emplace_back(each);
  const auto at = static_cast<std::size_t>(std::clamp(io::number_member(place, "at"), 0.0, 99.0));
  std::vector<std::size_t> found;
  for (std::size_t first = 0; at < run.size() && first + run.size() <= view.lines().size(); ++first) {
    std::size_t next = first;
    if (std::ranges::all_of(run, [&](const LinePattern& each) { return each.fit(view.words_of(next++)).has_value(); }))
      found.push_back(first + at);
  }
  return found;
}

text::Strings lines_having(const PageView& view, const std::string& words) {
  text::Strings found;
  for (std::size_t line = 1; line < view.lines().size(); ++line) {
    if (place_of_quotation(text::lower(view.words_of(line)), text::lower(words))) found.push_back(view.words_of(line));
  }
  return found;
}

/// Of the rows around `row` that are not cited.
template <class IsCited>
std::string fingerprint_of_others(const PageView& view, std::size_t row, IsCited is_cited) {
  std::string others;
  for (const std::size_t each : rows_around(view.lines(), row))
    others += (is_cited(each) ? "" : text::join(cells_of(view.lines()[each]), "|")) + "\n";
  return text::fingerprint(others);
}

bool strikes_any(const PageView& view, const text::Strings& values) {
  return std::ranges::any_of(values, [&](const std::string& each) { return !each.empty() && view.strikes(each); });
}

std::string kind_of_next(const wire::Lines& lines, std::size_t line) {
  if (line + 1 == lines.size()) return "";
  return fmt::format("{} {}", lines[line + 1].role, lines[line + 1].depth - lines[line].depth);
}

}  // namespace

std::size_t Citations::cite(std::string_view citation) {
  const std::size_t colon = citation.find(':');
  const double number = text::to_number(citation.substr(0, colon)).value_or(-1);
  const std::size_t count = view_.lines().size();
  const auto has = [&](std::size_t line, std::string_view words) {
    const std::string own = view_.words_of(line);
    return place_of_quotation(own, text::trim(words)) || place_of_quotation(own, unescaped(text::trim(words)));
  };
  const bool is_numbered = colon != std::string_view::npos && number >= 0 && number < static_cast<double>(count);
  std::size_t line = is_numbered ? static_cast<std::size_t>(number) : 0;
  if (!is_numbered || !has(line, citation.substr(colon + 1))) {
    std::vector<std::size_t> found;
    for (std::size_t each = 0; each < count; ++each) {
      if (has(each, citation)) found.push_back(each);
    }
    if (found.size() != 1)
      throw Error(Code::invalid, "the page does not have the evidence {}; give a line's number and copy it exactly",
                  wire::quote(citation));
    line = found.front();
  }
  uses_[line];
  return line;
}

std::string Citations::text(std::size_t line, const std::string& quotation) {
  const auto start = line < view_.lines().size() ? place_of_quotation(view_.words_of(line), quotation) : std::nullopt;
  if (!start)
    throw Error(Code::invalid, "line {} does not have {}; copy it whole and exactly", line, wire::quote(quotation));
  uses_[line].values[*start] = quotation;
  uses_[line].is_struck |= view_.strikes(quotation);
  return quotation;
}

text::Strings Citations::column(std::size_t line, std::size_t cell, std::size_t stop) {
  if (std::max(line, stop) >= view_.lines().size())
    throw Error(Code::invalid, "there is no line {}", std::max(line, stop));
  uses_[line].heads_rows = true;
  if (stop != 0) uses_[stop].ends_rows = true;
  text::Strings column = column_of(view_.lines(), line, cell, stop);
  uses_[line].is_struck |= strikes_any(view_, column);
  uses_[line].ends_in_sum |= ends_in_sum(view_.lines(), line, column.size());
  return column;
}

text::Strings Citations::lines_with(const std::string& words) { return lines_having(view_, words); }

text::Strings Citations::lines() const {
  text::Strings cited;
  for (const auto& [line, use] : uses_) cited.push_back(view_.words_of(line));
  return cited;
}

bool Citations::is_chosen_row(std::size_t line, const std::string& question) const {
  const wire::Lines& lines = view_.lines();
  const Use& use = uses_.at(line);
  if (lines[line].node == nullptr || !lines[line].node->is_row() || use.heads_rows || use.ends_rows) return false;
  const std::vector<std::size_t> rows = rows_around(lines, line);
  const auto names_it = [&](const std::string& cell) {
    const auto has_it = [&](std::size_t row) { return std::ranges::count(cells_of(lines[row]), cell) > 0; };
    const bool is_a_value = std::ranges::any_of(use.values, [&](const auto& each) { return each.second == cell; });
    return !is_a_value && !text::to_number(cell) && mentions(question, cell) &&
           std::ranges::count_if(rows, has_it) == 1;
  };
  return std::ranges::none_of(cells_of(lines[line]), names_it);
}

bool Citations::has_chosen_row(const std::string& question) const {
  return std::ranges::any_of(uses_, [&](const auto& each) { return is_chosen_row(each.first, question); });
}

Json Citations::place_of(std::size_t line) const {
  const auto pattern_of = [&](std::size_t each) {
    const std::string words = view_.words_of(each);
    const Use use = uses_.contains(each) ? uses_.at(each) : Use();
    std::vector<LinePattern::Hole> holes;
    for (const auto& [start, value] : use.values) holes.push_back({start, value.size()});
    return LinePattern(words, holes.empty() && use.ends_rows ? figures_in(words) : holes);
  };
  Json place = {{"line", line}, {"run", Json::array({pattern_of(line).to_json()})}, {"at", 0}};
  const auto& values = uses_.at(line).values;
  // If a bare value went missing, the next label would pass for it.
  const bool is_bare = !pattern_of(line).has_words() && !values.empty() && !has_digit(values.begin()->second);
  if (is_bare && line + 1 < view_.lines().size()) place["run"].push_back(pattern_of(line + 1).to_json());
  for (std::size_t top = line; top > 1 && line - top < most_lines_above;) {
    if (pattern_of(top).has_words() && lines_at(place, view_).size() == 1) break;
    place["run"].insert(place["run"].begin(), pattern_of(--top).to_json());
    place["at"] = line - top;
  }
  for (const auto& [start, value] : values) place["values"].push_back(value);
  if (uses_.at(line).heads_rows) place["rows"] = kind_of_next(view_.lines(), line);
  if (uses_.at(line).is_struck) place["is_struck"] = true;
  if (uses_.at(line).ends_in_sum) place["ends_in_sum"] = true;
  return place;
}

Json Citations::to_places(const std::string& question) const {
  Json places = Json::array();
  for (const auto& [line, use] : uses_) {
    places.push_back(place_of(line));
    if (is_chosen_row(line, question))
      places.back()["other_rows"] =
          fingerprint_of_others(view_, line, [&](std::size_t row) { return uses_.contains(row); });
  }
  return places;
}

Recollection::Recollection(const Json& places, const PageView& view) : view_(view) {
  for (const Json& place : places) {
    const std::vector<std::size_t> lines = lines_at(place, view);
    text::Strings run;
    for (const Json& each : io::member(place, "run")) run.push_back(LinePattern(each).describe());
    if (lines.size() != 1)
      throw Error(Code::invalid, lines.empty() ? "the page no longer shows " + text::join(run, " / ")
                                               : "the page now shows more than one " + text::join(run, " / "));
    const LinePattern own(place["run"][place.value("at", 0U)]);
    const auto line = static_cast<std::size_t>(std::clamp(io::number_member(place, "line"), 0.0, 1e9));
    found_[line] = {lines.front(), &place, own.fit(view.words_of(lines.front())).value_or(text::Strings())};
  }
  const auto is_cited = [&](std::size_t row) {
    return std::ranges::any_of(found_, [&](const auto& each) { return each.second.line == row; });
  };
  for (const auto& [number, each] : found_) {
    const Json& others = io::member(*each.place, "other_rows");
    if (!others.is_null() && others != fingerprint_of_others(view, each.line, is_cited))
      throw Error(Code::invalid, "the rows around {} have changed", view.words_of(each.line));
  }
}

const Recollection::Found& Recollection::found(std::size_t line) const {
  if (!found_.contains(line)) throw Error(Code::invalid, "the entry lacks line {}", line);
  return found_.at(line);
}

std::string Recollection::text(std::size_t line, const std::string& quotation) {
  const Found& own = found(line);
  const Json& recorded = io::member(*own.place, "values");
  const auto at =
      static_cast<std::size_t>(std::distance(recorded.begin(), std::find(recorded.begin(), recorded.end(), quotation)));
  if (at >= own.values.size() || has_digit(own.values[at]) != has_digit(quotation))
    throw Error(Code::invalid, "{} no longer has a value like {}", view_.words_of(own.line), quotation);
  if (view_.strikes(own.values[at]) && !io::flag_member(*own.place, "is_struck"))
    throw Error(Code::invalid, "{} is now struck through", own.values[at]);
  return own.values[at];
}

text::Strings Recollection::column(std::size_t line, std::size_t cell, std::size_t stop) {
  const Found& head = found(line);
  const wire::Lines& lines = view_.lines();
  text::Strings column = column_of(lines, head.line, cell, stop == 0 ? 0 : found(stop).line);
  const bool has_no_rows = column.empty() && lines[head.line].role == "row";
  if (!has_no_rows && io::member(*head.place, "rows") != kind_of_next(lines, head.line))
    throw Error(Code::invalid, "something else now stands under {}", view_.words_of(head.line));
  if (strikes_any(view_, column) && !io::flag_member(*head.place, "is_struck"))
    throw Error(Code::invalid, "something under {} is now struck through", view_.words_of(head.line));
  if (ends_in_sum(lines, head.line, column.size()) && !io::flag_member(*head.place, "ends_in_sum"))
    throw Error(Code::invalid, "the last row under {} may now be a total", view_.words_of(head.line));
  return column;
}

text::Strings Recollection::lines_with(const std::string& words) { return lines_having(view_, words); }

std::pair<std::size_t, std::size_t> Recollection::extent() const {
  std::pair<std::size_t, std::size_t> extent(view_.lines().size(), 0);
  for (const auto& [number, each] : found_)
    extent = {std::min(extent.first, each.line), std::max(extent.second, each.line)};
  return extent;
}

text::Strings Recollection::lines() const {
  text::Strings cited;
  for (const auto& [number, each] : found_) cited.push_back(view_.words_of(each.line));
  return cited;
}

}  // namespace tiller::language
