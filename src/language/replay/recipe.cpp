#include "language/replay/recipe.hpp"

#include <algorithm>

#include "language/questions/quantity.hpp"
#include "language/view/line_pattern.hpp"

namespace tiller::language {
namespace {

/// Enough of a fingerprint that a new line does not pass for one of a few thousand.
constexpr std::size_t mark_size = 8;

/// Stands for some words, whatever their figures.
std::string mark_of(std::string words) {
  std::erase_if(words, [](char each) { return text::is_digit(each) || each == '.' || each == ','; });
  return text::fingerprint(words).substr(0, mark_size);
}

/// The page's lines, and if wanted the cells of its rows.
text::Strings wordings_in(const PageView& view, bool with_cells) {
  text::Strings wordings;
  for (const wire::Line& line : view.lines()) {
    if (line.role != "row" && line.role != "page") wordings.push_back(line.text);
    if (line.role != "row" || !with_cells) continue;
    for (const std::string& cell : text::split(line.text, '|')) wordings.emplace_back(text::trim(cell));
  }
  return wordings;
}

std::string marks_of(const text::Strings& wordings) {
  std::set<std::string> marks;
  for (const std::string& each : wordings) marks.insert(mark_of(each));
  return text::join({marks.begin(), marks.end()}, " ");
}

/// The order of the lines that a judgement cites, of those between them and of the one above, less the rows of tables.
std::string order_of(const Recollection& source, const PageView& view) {
  const auto [first, last] = source.extent();
  std::string order;
  for (std::size_t line = std::max<std::size_t>(first, 2) - 1; line <= last; ++line) {
    if (view.lines()[line].role != "row") order += mark_of(view.lines()[line].text);
  }
  return text::fingerprint(order).substr(0, mark_size);
}

void require_known(const text::Strings& wordings, const Json& entry, const char* key = "wording") {
  const text::Strings listed = text::split(io::string_member(entry, key), ' ');
  const std::set<std::string> known(listed.begin(), listed.end());
  for (const std::string& each : wordings) {
    if (!known.contains(mark_of(each))) throw Error(Code::invalid, "the page now also shows {}", each);
  }
}

/// An answer with each text or number that the page shows replaced by where it stands: its line, start and size.
Json as_places(const Json& answer, const PageView& view) {
  Json stored = answer;
  if (answer.is_structured()) {
    for (Json& part : stored) part = as_places(part, view);
    return stored;
  }
  const std::string words = answer.is_string() || answer.is_number() ? io::to_plain_text(answer) : "";
  for (std::size_t line = 1; !words.empty() && line < view.lines().size(); ++line) {
    if (const auto start = place_of_quotation(view.words_of(line), words))
      return {{answer.is_number() ? "$number" : "$text", {line, *start, words.size()}}};
  }
  return stored;
}

Json read_places(Json stored, const PageView& view) {
  for (const char* kind : {"$text", "$number"}) {
    const Json& place = io::member(stored, kind);
    if (place.size() != 3) continue;
    const std::string words =
        view.words_of(place[0].get<std::size_t>()).substr(place[1].get<std::size_t>(), place[2].get<std::size_t>());
    return stored.contains("$text") ? Json(words) : io::parse_json(words, "a number of the page");
  }
  if (stored.is_structured()) {
    for (Json& part : stored) part = read_places(part, view);
  }
  return stored;
}

/// A replay reads the values afresh, and needs to know only whether each had a digit.
void leave_out_values(Json& entry) {
  std::string formula = io::string_member(entry, "formula");
  for (Json& place : entry["places"]) {
    if (!place.contains("values")) continue;
    std::size_t count = 0;
    for (Json& value : place["values"]) {
      const std::string read = value.get<std::string>();
      const bool has_digit = std::ranges::any_of(read, text::is_digit);
      value = has_digit ? fmt::format("figure {}", ++count) : "value " + std::string(++count, 'i');
      for (const char* gap : {", ", ","}) {
        const auto call = [&](const Json& quotation) {
          return fmt::format("text({}{}{})", place["line"].dump(), gap, io::to_text(quotation));
        };
        formula = text::replace_all(formula, call(read), call(value));
      }
    }
  }
  if (entry.contains("formula")) entry["formula"] = formula;
}

Json whole_page_entry(const Json& value, const PageView& view) {
  return {{"fingerprint", view.fingerprint()}, {"answer", as_places(value, view)}};
}

Json if_it_replays(Json entry, const Json& value, const PageView& view) {
  leave_out_values(entry);
  try {
    if (recall(entry, view).value == value) return entry;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it does not replay
  }
  return whole_page_entry(value, view);
}

Answer recall_from_places(const Json& entry, const PageView& view) {
  Recollection source(entry["places"], view);
  if (!entry.contains("formula")) {
    require_known(wordings_in(view, false), entry);
    if (io::member(entry, "order") != order_of(source, view))
      throw Error(Code::invalid, "other lines now stand next to {}", text::join(source.lines(), " / "));
    return {io::member(entry, "answer"), explain(source.lines())};
  }
  const std::string formula = io::string_member(entry, "formula");
  const Worked worked = work_out(formula, source);
  if (worked.missed_a_text && entry.contains("wording")) require_known(wordings_in(view, true), entry);
  if (entry.contains("tallied")) require_known({worked.searched.begin(), worked.searched.end()}, entry, "tallied");
  if (worked.guessed_thousands && !worked.saw_decimal_point && !io::flag_member(entry, "has_decimal_point"))
    throw Error(Code::invalid, "a number on the page now has a comma, which may be its decimal mark");
  const Json& units = io::member(entry, "units");
  for (const std::string& unit : worked.units) {
    if (std::find(units.begin(), units.end(), unit) == units.end())
      throw Error(Code::invalid, "a number on the page now has the unit \"{}\"", unit);
  }
  return {worked.value, explain(source.lines(), worked.shown)};
}

/// A check's `line`, or a get's `prefix` and `suffix`, with the line that it comes `after`.
Answer recall_version_1(const Json& entry, const PageView& view) {
  const bool is_check = entry.contains("line");
  const LinePattern pattern(is_check ? entry["line"]
                                     : Json::array({io::member(entry, "prefix"), io::member(entry, "suffix")}));
  const wire::Lines& lines = view.lines();
  std::vector<Answer> found;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const auto values = pattern.fit(lines[index].text);
    if (!values || (entry.contains("after") && entry["after"] != lines[index - 1].text)) continue;
    found.push_back({is_check ? Json(true) : typed_value(unescaped(values->front())), explain({lines[index].text})});
  }
  if (found.size() != 1) throw Error(Code::invalid, "the page no longer shows {}", pattern.describe());
  return found.front();
}

/// Gives new values, wherever its lines are found again.
Json formula_entry(const std::string& formula, const Worked& worked, const Json& places, const PageView& view) {
  Json entry = {{"formula", formula}, {"places", places}, {"units", worked.units}};
  // A text that the page has never shown is a guess at its words: it may come to say "Past due" for "Overdue".
  if (worked.missed_a_text) entry["wording"] = marks_of(wordings_in(view, true));
  // So is a count of the rows that have it, once some row says something else.
  if (worked.tallies && !worked.missed_a_text && !worked.searched.empty())
    entry["tallied"] = marks_of({worked.searched.begin(), worked.searched.end()});
  if (worked.saw_decimal_point || worked.guessed_thousands) entry["has_decimal_point"] = true;
  return if_it_replays(entry, worked.value, view);
}

/// A judgement of what lines mean. It holds while they are there, and the page says nothing new outside its tables.
Json judgement_entry(const Json& value, const Json& places, const PageView& view) {
  if (!value.is_boolean() && !value.is_null()) return whole_page_entry(value, view);
  Json entry = {{"answer", value}, {"places", places}, {"wording", marks_of(wordings_in(view, false))}};
  try {
    entry["order"] = order_of(Recollection(places, view), view);
  } catch (const Error&) {
    return whole_page_entry(value, view);
  }
  return if_it_replays(entry, value, view);
}

}  // namespace

Json entry_for(const Json& value, const Grounds& grounds, const PageView& view) {
  if (grounds.places.is_null()) return whole_page_entry(value, view);
  return grounds.formula.empty() ? judgement_entry(value, grounds.places, view)
                                 : formula_entry(grounds.formula, grounds.worked, grounds.places, view);
}

Answer recall(const Json& entry, const PageView& view) {
  if (entry.contains("fingerprint")) {
    if (!view.has_fingerprint(io::string_member(entry, "fingerprint")))
      throw Error(Code::stale, "the page has changed");
    return {read_places(io::member(entry, "answer"), view), "the page reads the same as when this was answered"};
  }
  try {
    return entry.contains("places") ? recall_from_places(entry, view) : recall_version_1(entry, view);
  } catch (const Error& error) {
    if (error.code() != Code::invalid) throw;
    throw Error(Code::stale, error.what());
  }
}

}  // namespace tiller::language
