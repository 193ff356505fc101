#include "language/replay/recipe.hpp"

#include <algorithm>

#include "language/grammar/sentences.hpp"
#include "language/replay/migration.hpp"
#include "language/view/schema.hpp"

namespace tiller::language {
namespace {

using Standing = Recalled::Standing;

/// More than these are no set of states, and would put much of the page into the cache.
constexpr std::size_t most_known = 20;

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

/// A text that is no name or quotation of the step's is a guess at the page's words, which may come to be "Past due"
/// for "Overdue". That matters where it was not found, or where all that was passed over is counted.
std::vector<Worked::Search> guesses_in(const Worked& worked, const std::string& step) {
  std::vector<Worked::Search> guesses = worked.searches;
  std::erase_if(guesses, [&](const Worked::Search& each) {
    const bool is_name = each.sought != text::lower(each.sought) || has_digit(each.sought);
    const bool is_given = text::contains(step, is_name ? each.sought : to_quotation(each.sought));
    return is_given || (each.was_found && !(worked.tallies && each.among));
  });
  return guesses;
}

/// What is unusual about the values that were read. A replay allows only what its recording met.
text::Strings oddities_of(const Worked& worked) {
  text::Strings oddities;
  if (worked.read_nothing) oddities.emplace_back("no rows");
  if (worked.read_struck_text) oddities.emplace_back("text that is struck through");
  if (worked.read_a_sum) oddities.emplace_back("a last row that may be a total");
  if (worked.guessed_thousands && !worked.saw_decimal_point)
    oddities.emplace_back("a comma that may be a decimal mark");
  return oddities;
}

std::optional<Json> formula_entry(const Grounds& grounds, const Worked& worked, const PageReader& page) {
  Json entry = {{"formula", *grounds.formula}};
  if (grounds.is_judgement) entry["is_judgement"] = true;
  std::set<std::string> known;
  for (const Worked::Search& guess : guesses_in(worked, page.step)) {
    if (!guess.among) return std::nullopt;
    // A column in which every row differs holds names or titles, and no states.
    if (guess.among->size() > 3 && std::set(guess.among->begin(), guess.among->end()).size() == guess.among->size())
      continue;
    for (const std::string& each : *guess.among) known.insert(page.parameters.abstract(each));
  }
  if (known.size() > most_known) return std::nullopt;
  text::Strings allowed = oddities_of(worked);
  if (worked.saw_decimal_point) allowed.emplace_back("a comma that may be a decimal mark");
  entry.update({{"tables", worked.header_lines}, {"units", worked.units}, {"known", known}, {"allows", allowed}});
  for (const char* key : {"tables", "units", "known", "allows"}) {
    if (entry[key].empty()) entry.erase(key);
  }
  return std::optional<Json>(std::in_place, std::move(entry));
}

/// A table that was read is there, as wide as it was, with some of its headers under other names.
bool has_renamed_header(const Json& entry, const PageReader& page) {
  return std::ranges::any_of(strings_in(entry, "tables"), [&](const std::string& line) {
    const text::Strings headers = text::split(line, '|');
    return std::ranges::any_of(page.tables, [&](const PageTable& table) {
      const auto kept = std::ranges::count_if(
          headers, [&](const std::string& each) { return std::ranges::count(table.headers, text::trim(each)) > 0; });
      return table.headers.size() == headers.size() && kept > 0 && kept < std::ssize(headers);
    });
  });
}

Recalled by_formula(const Json& entry, const PageReader& page) {
  const std::string formula = io::string_member(entry, "formula");
  const bool is_check = io::member(entry, "kind") == "check";
  const auto unmet = [&](Standing standing, std::string_view found) {
    return Recalled{standing, {false, fmt::format("expected {}, but {}", page.parameters.expand(formula), found)}};
  };
  Worked worked;
  try {
    worked = work_out(formula, page);
  } catch (const Error& error) {
    const std::string_view why = error.what();
    const Standing missing = has_renamed_header(entry, page) ? Standing::renamed : Standing::lacks_name;
    return unmet(error.code() == Code::not_found ? missing : Standing::unanswered, why.substr(why.find(": ") + 2));
  }
  const auto lacks = [&](const char* key, const std::string& item) {
    return std::ranges::count(strings_in(entry, key), item) == 0;
  };
  for (const std::string& oddity : oddities_of(worked)) {
    if (!lacks("allows", oddity) || (!is_check && oddity == "no rows")) continue;
    // The first two are wrong. With the others, the values may only mean something else.
    return unmet(worked.read_nothing || worked.read_struck_text ? Standing::unanswered : Standing::outdated,
                 "it found " + oddity);
  }
  for (const std::string& unit : worked.units) {
    if (lacks("units", unit))
      return unmet(Standing::unanswered, fmt::format("a number has the unit {}: {}", wire::quote(unit), worked.shown));
  }
  if (is_check && worked.value == false) return unmet(Standing::answered, "found " + text::shorten(worked.shown, 600));
  // A yes that was only judged is no no once its lines have gone.
  if (worked.value == false && io::flag_member(entry, "is_judgement"))
    return unmet(Standing::outdated, "found " + worked.shown);
  for (const Worked::Search& guess :
       entry.contains("known") ? guesses_in(worked, page.step) : std::vector<Worked::Search>()) {
    for (const std::string& each : guess.among.value_or(text::Strings())) {
      if (lacks("known", page.parameters.abstract(each)) && !text::equal_ignoring_case(each, guess.sought))
        return {Standing::outdated,
                {nullptr, fmt::format("the page now also shows {}, which may mean {}", each, guess.sought)}};
    }
  }
  return {Standing::answered,
          {worked.value, explain({}, worked.shown == "true" ? page.parameters.expand(formula) : worked.shown)}};
}

}  // namespace

Json entry_for(const Json& value, const Grounds& grounds, const PageReader& page, bool is_check) {
  try {
    const std::optional<Worked> worked =
        grounds.formula ? std::optional(work_out(*grounds.formula, page)) : std::nullopt;
    if (worked && is_check && value == true && !can_be_false(*worked, page)) return nullptr;
    if (auto entry = worked && worked->value == value ? formula_entry(grounds, *worked, page) : std::nullopt)
      return std::move(*entry);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it does not replay
  }
  return {{"fingerprint", page.view.fingerprint()}, {"answer", as_places(value, page.view)}};
}

Recalled recall(const Json& entry, const PageReader& page) {
  if (entry.contains("fingerprint")) {
    if (!page.view.has_fingerprint(io::string_member(entry, "fingerprint")))
      return {Standing::outdated, {nullptr, "it depends on the whole page, which has changed"}};
    return {Standing::answered,
            {read_places(io::member(entry, "answer"), page.view), "the page reads the same as when this was answered"}};
  }
  Recalled found = by_formula(entry, page);
  if (!entry.contains("migrated")) return found;
  // An older entry knew less, so what it can no longer find may only have moved.
  const std::string doubt = doubt_about_migrated(entry, page);
  if (!doubt.empty() && found.answer.value != false) return {Standing::outdated, {nullptr, doubt}};
  if (io::flag_member(entry, "is_judgement") && found.answer.value == true)
    found.answer.value = io::member(entry, "answer");
  return found;
}

std::string shape_of(const std::string& formula) {
  std::string shape;
  // Where the reference that is being passed over began, in brackets.
  int depth = 0;
  std::optional<int> reference;
  bool is_quoted = false;
  for (std::size_t at = 0; at < formula.size(); ++at) {
    const std::size_t size = is_quoted && formula[at] == '\\' ? 2 : 1;
    if (size == 1) is_quoted ^= formula[at] == '"';
    if (!is_quoted && formula[at] == '(') {
      const auto ends_it = [&](std::string_view name) { return shape.ends_with(name); };
      if (!reference && std::ranges::any_of(std::array{"column", "items", "value", "cell"}, ends_it)) reference = depth;
      ++depth;
    }
    if (!reference && (is_quoted || !text::is_space(formula[at]))) shape += formula.substr(at, size);
    if (!is_quoted && formula[at] == ')' && --depth == reference) reference.reset();
    at += size - 1;
  }
  return shape;
}

}  // namespace tiller::language
