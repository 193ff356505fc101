#include "suite/gherkin_steps.hpp"

#include "language/grammar/grammar.hpp"
#include "language/grammar/pattern.hpp"
#include "language/grammar/sentences.hpp"
#include "suite/placeholders.hpp"
#include "suite/values.hpp"

namespace tiller::suite {
namespace {

std::string without_colon(const std::string& sentence) {
  return sentence.substr(0, sentence.find_last_not_of(": ") + 1);
}

bool fits(const language::Pattern& pattern, const std::string& sentence) {
  return pattern.match(language::tokenize(sentence), [](const language::Slots&) { return true; });
}

/// "Given I am on /a" goes there, and a Then that is no literal action is a check, which must not act.
std::string in_its_role(const std::string& sentence, Step::Role role) {
  if (role == Step::Role::context && language::parse_step("Given " + sentence)) return "Given " + sentence;
  const bool says_what_it_is = language::parse_step(sentence) || language::statement_in(sentence) ||
                               language::request_in(sentence) || is_about_values(sentence);
  return role == Step::Role::outcome && !says_what_it_is ? "Check that " + sentence : sentence;
}

/// "Name" is a common field too, and "Value" may be what it is to hold.
bool has_header(const Table& table) {
  const text::Strings& first = table.front();
  const auto fills_it_again = [&](const text::Strings& row) { return &row != &first && row.front() == first.front(); };
  return table.size() > 1 && text::lower(first[1]) == "value" &&
         (text::contains("|field|field name|label|input|name|key|",
                         "|" + (first[0] == "Name" || first[0] == "Key" ? "?" : text::lower(first[0])) + "|") ||
          std::ranges::any_of(table, fills_it_again));
}

/// Fields and their values, down two columns or else along two rows.
text::Strings fillings_in(Table table, std::string_view wording) {
  if (table.front().size() != 2 && table.size() == 2) {
    Table turned;
    for (std::size_t at = 0; at < table.front().size(); ++at) turned.push_back({table[0][at], table[1][at]});
    table = turned;
  }
  text::Strings sentences;
  for (const text::Strings& row : table) {
    if (row.size() != 2) return {};
    if (&row != table.data() || !has_header(table))
      sentences.push_back(
          fmt::format(fmt::runtime(wording), language::to_quotation(row[0]), language::to_quotation(row[1])));
  }
  return sentences;
}

text::Strings sentences_with_table(const Step& step) {
  static const language::Pattern filling(
      "i|we? fill|complete|enter|set in|out? the? form? with? the? following|these? fields|values|details? to? these? "
      "values?");
  const std::string sentence = without_colon(step.text);
  static const language::Pattern filled("the following fields should? match|have these|the? following? values");
  text::Strings fillings =
      fillings_in(step.table, fits(filled, sentence) ? "Check that {} has the value {}" : "Set {} to {}");
  if ((fits(filling, sentence) || fits(filled, sentence)) && !fillings.empty()) return fillings;
  text::Strings items;
  for (const text::Strings& row : step.table) {
    // A table in Markdown always has a header.
    if (row.size() == 1 && step.role != Step::Role::any) items.push_back(language::to_quotation(row.front()));
  }
  const std::string lead = text::replace_all(sentence, " the following", " the");
  for (const std::string& start : {sentence, lead, text::replace_all(sentence, " the following", "")}) {
    const std::string listed = in_its_role(start + " " + text::join(items, " and "), step.role);
    if (!items.empty() && language::parse_step(listed)) return {listed};
  }
  const std::string with_rows = in_its_role(sentence + " " + io::to_text(step.table), step.role);
  if (language::statement_in(with_rows) && language::parse_step(with_rows)) return {with_rows};
  // For a model.
  return {in_its_role(fmt::format("{}: {}", sentence, io::to_text(step.table)), step.role)};
}

}  // namespace

Step with_doc_string(Step step) {
  if (const auto value = std::exchange(step.doc_string, std::nullopt))
    step.text = without_colon(step.text) + " " + language::to_quotation(*value);
  return step;
}

bool takes_table(const std::string& sentence) {
  const std::string with_rows = without_colon(sentence) + R"( [["a"], ["b"]])";
  return sentence.ends_with(':') && language::statement_in(with_rows) && language::parse_step(with_rows);
}

std::vector<Step> steps_for_rows(const Step& step) {
  const auto is_named = [&](const std::string& column) {
    return text::contains(step.text, written_as(column, Placeholders::gherkin));
  };
  if (step.table.empty() || std::ranges::none_of(step.table.front(), is_named)) return {};
  Step bare = step;
  bare.table.clear();
  bare.text = without_colon(bare.text);
  std::vector<Step> steps;
  for (std::size_t row = 1; row < step.table.size(); ++row) {
    Variables values;
    for (std::size_t at = 0; at < step.table[0].size(); ++at) values[step.table[0][at]] = step.table[row][at];
    steps.push_back(with_values(bare, values, Placeholders::gherkin));
  }
  return steps;
}

std::vector<Step> as_sentences(const Step& step) {
  if (step.role == Step::Role::any && step.table.empty()) return {step};
  text::Strings sentences = {step.text};
  if (!text::contains(step.text, "\n") && !step.text.starts_with('#')) sentences = language::split_sentences(step.text);
  for (std::string& sentence : sentences) sentence = in_its_role(sentence, step.role);
  if (!step.table.empty()) sentences = sentences_with_table(step);
  std::vector<Step> steps;
  for (std::string& sentence : sentences) {
    steps.push_back(step);
    steps.back().text = std::move(sentence);
    steps.back().table.clear();
  }
  return steps;
}

}  // namespace tiller::suite
