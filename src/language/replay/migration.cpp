#include "language/replay/migration.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "language/questions/formula.hpp"
#include "language/view/schema.hpp"

namespace tiller::language {
namespace {

/// A line, or the pieces around its holes. The hole `read` is the value, and the others are `open`.
std::string pattern_from(const Json& pieces, const char* open, std::size_t read = std::string::npos) {
  if (pieces.empty() || pieces.is_object() || !std::ranges::all_of(pieces, &Json::is_string))
    throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
  std::string pattern;
  std::size_t holes = 0;
  for (const Json& piece : pieces) {
    if (holes++ > 0) pattern += holes - 2 == read ? "${value}" : open;
    pattern += piece.get<std::string>();
  }
  return pattern;
}

/// A place was a run of lines, of which the one `at` was meant.
Reference reference_from(const char* function, const Json& place, std::size_t read = std::string::npos) {
  const Json& run = io::member(place, "run");
  const auto at = static_cast<std::size_t>(std::clamp(io::number_member(place, "at"), 0.0, 99.0));
  Reference reference{function, {pattern_from(run.is_array() && at < run.size() ? run[at] : Json(), "${any}", read)}};
  if (at > 0) reference.after = pattern_from(run[0], "${any}");
  if (at > 0) reference.gap = at - 1;
  return reference;
}

/// Takes `text(5, "$8")` or `column(3, 2)` off the start of a formula, and gives the reference for it.
std::string take_call(std::string_view& formula, const Json& places) {
  const bool is_text = formula.starts_with("text");
  const auto place_at = [&](const std::string& number) -> const Json& {
    const auto found = std::ranges::find_if(places, [&](const Json& each) {
      return io::number_member(each, "line") == text::to_number(text::trim(number));
    });
    if (found == places.end())
      throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
    return *found;
  };
  formula.remove_prefix(formula.find('(') + 1);
  if (!is_text) {
    const text::Strings numbers = text::split(formula.substr(0, formula.find(')')), ',');
    formula.remove_prefix(std::min(formula.find(')'), formula.size() - 1) + 1);
    Reference rows = reference_from("items", place_at(numbers[0]));
    rows.arguments.emplace_back(numbers.size() > 1 ? text::trim(numbers[1]) : "0");
    const std::string kind = io::string_member(place_at(numbers[0]), "rows");
    if (!kind.starts_with("row 0")) rows.of = kind.substr(0, kind.find(' '));
    if (numbers.size() > 2) rows.before = reference_from("", place_at(numbers[2])).arguments[0];
    return rows.to_text();
  }
  const Json& place = place_at(std::string(formula.substr(0, formula.find(','))));
  std::size_t end = std::min(formula.find_first_of("\"'"), formula.size() - 1);
  std::string quotation;
  for (const char mark = formula[end++]; end < formula.size() && formula[end] != mark; ++end)
    quotation += formula[formula[end] == '\\' && end + 1 < formula.size() ? ++end : end];
  formula.remove_prefix(std::min(formula.find(')', end), formula.size() - 1) + 1);
  const text::Strings values = strings_in(place, "values");
  return reference_from("value", place, static_cast<std::size_t>(std::ranges::find(values, quotation) - values.begin()))
      .to_text();
}

std::string formula_from(std::string_view old, const Json& places) {
  std::string formula;
  for (char quote = 0; !old.empty();) {
    const auto is_call = [&](std::string_view name) {
      return old.starts_with(name) && text::trim(old.substr(name.size())).starts_with('(');
    };
    if (quote == 0 && (is_call("text") || is_call("column"))) {
      formula += take_call(old, places);
      continue;
    }
    const std::string_view next = old.substr(0, quote != 0 && old[0] == '\\' ? 2 : 1);
    if (next == "\"" || next == "'") quote = quote == 0 ? next[0] : quote == next[0] ? '\0' : quote;
    formula += next;
    old.remove_prefix(next.size());
  }
  return formula;
}

void migrate_goal(Json& entry) {
  const Json confirmation = std::move(entry["confirmation"]);
  entry.erase("confirmation");
  if (confirmation.is_null()) return;
  entry["effect"] = Json::array();
  for (Json line : io::member(confirmation, "lines")) {
    if (!line.is_object() || line.empty())
      throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
    line.front() = pattern_from(line.front(), "${figure}");
    line.erase("are_numbers");
    entry["effect"].push_back(std::move(line));
  }
  entry["signs"] = strings_in(confirmation, "signs");
  if (io::flag_member(confirmation, "is_silent")) entry["is_silent"] = true;
}

/// Versions 1 and 2 knew words by this, whatever their figures.
std::string mark_of(std::string words) {
  constexpr std::size_t mark_size = 8;
  std::erase_if(words, [](char each) { return text::is_digit(each) || each == '.' || each == ','; });
  return text::fingerprint(words).substr(0, mark_size);
}

/// Whether it has a row that was known by its line alone, and so with no headers and in no place.
std::string doubt_about_rows(const Json& entry, const PageReader& page) {
  for (const Json& place : io::member(entry, "places")) {
    const auto line = static_cast<std::size_t>(std::clamp(io::number_member(place, "line"), 0.0, 1e9));
    const std::string pattern = reference_from("", place).arguments[0];
    const bool is_in_place = line < page.view.lines().size() && page.parameters.fit(pattern, page.view.words_of(line));
    if (place.contains("other_rows") && !page.view.lines().empty()) {
      std::string others;
      const auto is_cited = [&](std::size_t row) {
        return std::ranges::any_of(entry["places"], [&](const Json& each) {
          return io::number_member(each, "line") == static_cast<double>(row);
        });
      };
      std::size_t first = line;
      const wire::Lines& lines = page.view.lines();
      for (std::size_t at = line; is_in_place && at > 0;) {
        --at;
        if (std::ranges::count(rows_from(lines, at), line) == 0 && lines[at].depth <= lines[line].depth) break;
        if (lines[at].depth == lines[line].depth) first = at;
      }
      for (const std::size_t row : is_in_place ? rows_from(lines, first) : std::vector<std::size_t>())
        others += (is_cited(row) ? "" : text::join(cells_of(lines[row]), "|")) + "\n";
      if (place["other_rows"] != text::fingerprint(others)) return "the rows around " + pattern + " have changed";
    }
    if (!io::flag_member(entry, "is_judgement") || !text::contains(pattern, " | ")) continue;
    if (std::ranges::count_if(text::split(pattern, '|'), has_digit) > 1)
      return "an older tiller stored the figures of " + pattern + " without their headers";
    if (!is_in_place) return pattern + " has moved";
  }
  return "";
}

}  // namespace

Json migrated(Json entry) {
  if (entry.contains("operations")) {
    if (entry.contains("confirmation")) migrate_goal(entry);
    return entry;
  }
  const bool is_of_one_line = entry.contains("line") || entry.contains("prefix");
  if (entry.contains("fingerprint") || !(is_of_one_line || entry.contains("places"))) return entry;
  entry["migrated"] = true;
  if (is_of_one_line) {
    const bool is_check = entry.contains("line");
    Reference line{is_check ? "shows" : "value",
                   {is_check ? pattern_from(entry["line"], "${any}")
                             : io::string_member(entry, "prefix") + "${value}" + io::string_member(entry, "suffix")}};
    line.after = unescaped(io::string_member(entry, "after"));
    line.arguments[0] = unescaped(line.arguments[0]);
    entry.update({{"formula", line.to_text()}, {"answer", true}, {"is_judgement", is_check}});
    return entry;
  }
  const Json places = entry["places"];
  text::Strings allowed;
  text::Strings shown;
  if (io::flag_member(entry, "has_decimal_point")) allowed.emplace_back("a comma that may be a decimal mark");
  for (const Json& place : places) {
    if (io::flag_member(place, "is_struck")) allowed.emplace_back("text that is struck through");
    if (io::flag_member(place, "ends_in_sum")) allowed.emplace_back("a last row that may be a total");
    if (place.contains("rows") && !io::string_member(place, "rows").starts_with("row ") &&
        !io::string_member(place, "rows").ends_with(" 1"))
      allowed.emplace_back("no rows");
    Reference line = reference_from("shows", place);
    // Its lines had to keep their order, and their distance.
    if (const Json* above = &place == &places.front() ? nullptr : &place - 1) {
      line.after = reference_from("", *above).arguments[0];
      line.gap = static_cast<std::size_t>(
          std::clamp(io::number_member(place, "line") - io::number_member(*above, "line") - 1, 0.0, 1e6));
    }
    shown.push_back(line.to_text());
  }
  entry["allows"] = allowed;
  entry["is_judgement"] = !entry.contains("formula");
  entry["formula"] = entry.contains("formula") ? formula_from(io::string_member(entry, "formula"), places)
                                               : text::join(shown, " and ");
  return entry;
}

std::string doubt_about_migrated(const Json& entry, const PageReader& page) {
  // It had guessed at the page's words, and so holds only while the page has no new ones.
  const std::string marks = io::string_member(entry, "wording") + " " + io::string_member(entry, "tallied");
  text::Strings wordings;
  if (entry.contains("wording") && !io::flag_member(entry, "is_judgement")) {
    for (const wire::Line& line : page.view.lines()) {
      if (line.role == "page") continue;
      for (const std::string& part : line.role == "row" ? text::split(line.text, '|') : text::Strings{line.text})
        wordings.emplace_back(line.role == "row" ? text::trim(part) : part);
    }
  }
  try {
    for (const Worked::Search& search : entry.contains("tallied")
                                            ? work_out(io::string_member(entry, "formula"), page).searches
                                            : std::vector<Worked::Search>())
      std::ranges::copy(search.among.value_or(text::Strings()), std::back_inserter(wordings));
  } catch (const Error& error) {
    return error.what();
  }
  const auto unknown =
      std::ranges::find_if(wordings, [&](const std::string& each) { return !text::contains(marks, mark_of(each)); });
  return unknown != wordings.end() ? "the page now also shows " + *unknown : doubt_about_rows(entry, page);
}

}  // namespace tiller::language
