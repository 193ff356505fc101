#include "suite/suite_file.hpp"

#include <algorithm>
#include <set>

#include "io/error.hpp"
#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "suite/examples.hpp"
#include "suite/gherkin_steps.hpp"
#include "suite/markdown.hpp"
#include "suite/named_steps.hpp"

namespace tiller::suite {
namespace {

/// A check that says that it is one: "Verify that…", "Then…".
bool is_declared_check(const std::string& sentence) {
  const auto statement = language::statement_in(sentence);
  return statement && *statement != text::trim(sentence) && language::parse_step(sentence);
}

/// Less what people put around a step: a mark such as "=>" or "a)", tags or backticks.
std::string undecorated(std::string line) {
  for (const auto* tag : {"<li>", "</li>", "<p>", "</p>", "<ul>", "</ul>", "<ol>", "</ol>"})
    line = text::replace_all(line, tag, " ");
  line = text::trim(line);
  if (line.size() > 2 && line.starts_with('`') && line.ends_with('`')) line.pop_back();
  if (line.find(')') < 4) line.erase(0, line.find(')') + 1);
  const auto starts = [](char letter) { return letter == '"' || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z'); };
  return {std::ranges::find_if(line, starts), line.end()};
}

/// The step in "2.Check…" or "-Click…", whose marker lacks its space.
std::optional<std::string> after_tight_marker(const std::string& line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  const bool is_numbered = digits > 0 && digits < 4 && (line[digits] == '.' || line[digits] == ')');
  if (!is_numbered && !line.starts_with('-')) return std::nullopt;
  const std::string rest = line.substr(is_numbered ? digits + 1 : 1);
  return language::opens_sentence(rest) || is_surely_a_step(rest) ? std::optional(rest) : std::nullopt;
}

/// The step in "Expected: Check…".
std::optional<std::string> after_label(const std::string& line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string::npos || text::words(line.substr(0, colon)).size() > 3 || line.find('"') < colon)
    return std::nullopt;
  const std::string rest(text::trim(line.substr(std::min(line.find_first_not_of("*_", colon + 1), line.size()))));
  return is_surely_a_step(rest) ? std::optional(rest) : std::nullopt;
}

/// Those that end a heading.
text::Strings tags_in(const std::string& heading) {
  text::Strings tags;
  text::Strings words = text::split_list(text::replace_all(text::replace_all(heading, "`", ""), ",", " "), ' ');
  for (; !words.empty() && words.back().size() > 1 && words.back().starts_with('@'); words.pop_back())
    tags.insert(tags.begin(), words.back());
  return tags;
}

/// A line that has nothing else.
bool is_tags(const std::string& line) {
  return !tags_in(line).empty() && tags_in(line).size() == text::split_list(line, ' ').size();
}

bool is_table_rule(const Line& line) {
  return text::contains(line.text, "-") && line.text.find_first_not_of("|:- \t") == std::string::npos;
}

/// Not surely a step, and yet likely meant as one: "The list should have 5 items", or "Expected: …".
bool may_be_a_check(const std::string& line) {
  const text::Strings label = text::words(line.substr(0, line.find(':')));
  if (text::contains(line, ":") && !label.empty() && label.front() == "expected") return true;
  return std::ranges::any_of(language::split_sentences(line), [](const std::string& sentence) {
    return language::statement_in(sentence) && language::parse_step(sentence);
  });
}

Row markdown_row(const Line& line) {
  Row row{{""}, line.number};
  const std::string inner = line.text.substr(1);
  for (std::size_t at = 0; at < inner.size(); ++at) {
    if (inner[at] == '|') {
      row.cells.emplace_back();
    } else {
      row.cells.back() += inner.substr(at).starts_with("\\|") ? inner[++at] : inner[at];
    }
  }
  if (row.cells.back().empty()) row.cells.pop_back();
  for (std::string& cell : row.cells) {
    cell = text::trim(cell);
    if (cell.size() > 1 && cell.starts_with('`') && cell.find('`', 1) == cell.size() - 1)
      cell = cell.substr(1, cell.size() - 2);
  }
  return row;
}

class Parser {
 public:
  explicit Parser(const fs::path& file) { suite_.file = file; }

  void read(const Line& line) {
    const bool continues = std::exchange(is_in_item_, false) && line.kind == Line::Kind::wrapped;
    if (line.kind == Line::Kind::item) std::ranges::copy(take_loose_tags(), std::back_inserter(section_.tags));
    if (line.kind == Line::Kind::unclosed)
      fail(line.number, "this is never closed, so the rest of the file would be skipped");
    if (line.kind == Line::Kind::heading) {
      heading(line);
    } else if (line.kind == Line::Kind::item) {
      add_item(line.text, line.number);
    } else if (line.text.starts_with('|') && goes_on_with_rows(line)) {
      if (!is_table_rule(line) || items_.back().table.size() != 1)
        items_.back().table.push_back(markdown_row(line).cells);
      last_row_line_ = line.number;
    } else if (line.text.starts_with('|') && section_.line != 0) {
      if (tables_.empty() || tables_.back().back().number + 1 != line.number) tables_.emplace_back();
      tables_.back().push_back(line);
    } else if (!continues && is_tags(line.text)) {
      loose_tags_.push_back(line);
    } else if (continues && belongs_to_item(line)) {
      items_.back().text += " " + line.text;
      is_in_item_ = true;
    } else {
      read_prose(line);
    }
    section_.last_line = line.number;
  }

  Suite finish() {
    end_section();
    if (suite_.tests.empty() && !is_steps_file(suite_.file))
      fail(first_stray_item_ > 0 ? first_stray_item_ : 1,
           "there is no test here; a test begins with a heading such as \"## Logging in\"");
    if (first_stray_step_ > 0)
      fail(first_stray_step_, "this step is above the first test, and would not run; put it under \"## Before each\"");
    tell_names_apart(suite_.tests);
    return std::move(suite_);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& why) const { refuse_at(suite_.file, line, why); }

  /// Whether a table's line belongs to the step above it.
  [[nodiscard]] bool goes_on_with_rows(const Line& line) const {
    if (items_.empty()) return false;
    return items_.back().table.empty() ? takes_table(items_.back().text) : line.number == last_row_line_ + 1;
  }

  void heading(const Line& line) {
    if (line.level == 1 && section_.line == 0) std::ranges::copy(tags_in(line.text), std::back_inserter(file_tags_));
    if (line.level > 2 && text::words(line.text) != text::Strings{"examples"})
      warn(line,
           fmt::format("only a ## heading starts a test; the steps under \"{}\" go on with the one above", line.text));
    if (line.level != 2) return;
    // On a line of their own, tags are for the heading that follows; under the title and apart, for the whole file.
    const bool are_for_file = section_.line == 0 && !loose_tags_.empty() && loose_tags_.back().number + 1 < line.number;
    const text::Strings tags = take_loose_tags();
    if (are_for_file) file_tags_.insert(file_tags_.end(), tags.begin(), tags.end());
    end_section();
    if (line.text.empty()) fail(line.number, "this test has no name");
    if (!names_.insert(text::lower(line.text)).second)
      fail(line.number, fmt::format("\"{}\" is in this file already", line.text));
    section_ = {.name = line.text, .line = line.number, .tags = file_tags_};
    if (!are_for_file) std::ranges::copy(tags, std::back_inserter(section_.tags));
    std::ranges::copy(tags_in(line.text), std::back_inserter(section_.tags));
  }

  text::Strings take_loose_tags() {
    text::Strings tags;
    for (const Line& line : std::exchange(loose_tags_, {}))
      std::ranges::copy(tags_in(line.text), std::back_inserter(tags));
    return tags;
  }

  void add_item(const std::string& step, int number) {
    if (section_.line == 0) {
      // A list above the first test is part of the introduction.
      if (first_stray_item_ == 0) first_stray_item_ = number;
      if (first_stray_step_ == 0 && is_surely_a_step(step)) first_stray_step_ = number;
    } else if (!step.empty()) {
      items_.push_back({after_label(step).value_or(step), number});
      is_in_item_ = true;
    }
  }

  /// Markdown joins any line to the item above it, but a whole step or a new sentence after a whole step is not its
  /// rest.
  [[nodiscard]] bool belongs_to_item(const Line& line) const {
    if (after_tight_marker(line.text) || after_label(line.text)) return false;
    if (const std::string bare = undecorated(line.text); bare != line.text && is_declared_check(bare)) return false;
    const std::string last = language::split_sentences("x. " + items_.back().text).back();
    const bool is_capital = line.text[0] >= 'A' && line.text[0] <= 'Z';
    if (!is_capital || !language::parse_step(last)) return true;
    if (is_surely_a_step(line.text)) return false;
    return line.is_indented || (!line.text.ends_with('.') && language::parse_step(last + " " + line.text).has_value());
  }

  void read_prose(const Line& line) {
    auto step = after_tight_marker(line.text);
    if (!step) step = after_label(line.text);
    if (!step && is_surely_a_step(line.text) && (line.kind == Line::Kind::wrapped || language::statement_in(line.text)))
      step = line.text;
    if (step) return add_item(*step, line.number);
    section_.prose.push_back({line.text, line.number});
    refuse_steps_in(line);
    if (section_.line != 0 && may_be_a_check(line.text))
      warn(line, "this is prose, and is not checked; to make it a step, begin it with \"- \"");
  }

  void warn(const Line& line, std::string_view why) {
    suite_.warnings.push_back(fmt::format("{}:{}: {}", suite_.file.string(), line.number, why));
  }

  void refuse_steps_in(const Line& line) const {
    // A quotation or a table's cell. An action there may be a description of the step that follows, so it is not run.
    for (std::string part : text::split_list(line.text, '|')) {
      part.erase(0, part.find_first_not_of("> "));
      part = undecorated(std::string(language::after_list_marker(part).value_or(part)));
      if (is_surely_a_step(part) || std::ranges::any_of(language::split_sentences(part), is_declared_check))
        fail(line.number,
             "this reads as a step, but is not a list item, and would not run; begin it with \"- \", or reword it");
    }
  }

  /// A table is one of examples when the steps use one of its columns. Any other is prose.
  std::vector<Examples> take_examples(bool may_have_them) {
    std::vector<Examples> found;
    for (const std::vector<Line>& lines : std::exchange(tables_, {})) {
      // A blank line or a comment ends a table in Markdown, but not in the mind of whoever put it there.
      if (!found.empty() && (lines.size() == 1 || !is_table_rule(lines[1]))) {
        std::ranges::transform(lines, std::back_inserter(found.back().rows), markdown_row);
        continue;
      }
      Examples examples{.header = markdown_row(lines.front())};
      const auto is_used = [&](const std::string& column) {
        const std::string placeholder = written_as(column, Placeholders::markdown);
        const auto uses_it = [&](const Step& step) { return text::contains(step.text, placeholder); };
        return std::ranges::any_of(section_.steps, uses_it) && !is_remembered(column, section_.steps);
      };
      const bool is_examples = may_have_them && std::ranges::any_of(examples.header.cells, is_used);
      for (const Line& line : lines) {
        const bool is_rule = &line == lines.data() + 1 && is_table_rule(line);
        if (!is_examples) refuse_steps_in(line);
        if (&line != lines.data() && !is_rule) examples.rows.push_back(markdown_row(line));
      }
      if (!is_examples && !found.empty())
        warn(lines.front(), "no step uses a column of this table, so its rows do not run");
      if (is_examples) found.push_back(std::move(examples));
    }
    for (const Examples& examples : found) {
      if (examples.rows.empty()) fail(examples.header.line, "this table of examples has no rows");
    }
    return found;
  }

  void end_section() {
    if (section_.line == 0) return;
    for (const Step& item : std::exchange(items_, {})) {
      for (const auto& token : language::tokenize(item.text)) {
        if (!token.is_quoted && (token.text.starts_with("“") ||
                                 (token.text.starts_with('"') && std::ranges::count(item.text, '"') % 2 == 1)))
          fail(item.line, "a quotation is not closed");
      }
      // Without its marker, an item that starts with # would be a comment.
      for (auto& sentence : language::split_sentences("- " + item.text))
        section_.steps.push_back({std::move(sentence), item.line});
      const auto is_ragged = [&](const text::Strings& row) { return row.size() != item.table.front().size(); };
      if (std::ranges::any_of(item.table, is_ragged)) fail(item.line, "the rows of this step's table differ in length");
      if (!item.table.empty()) section_.steps.back().table = item.table;
    }
    const std::string key = text::join(text::words(section_.name), "");
    Section* hook = key == "beforeall"    ? &suite_.before_all
                    : key == "beforeeach" ? &suite_.before_each
                    : key == "aftereach"  ? &suite_.after_each
                    : key == "afterall"   ? &suite_.after_all
                                          : nullptr;
    if (hook != nullptr && hook->line != 0)
      fail(section_.line, fmt::format("\"{}\" is in this file already", section_.name));
    if (hook == nullptr && section_.steps.empty())
      fail(section_.line,
           fmt::format("the test \"{}\" has no steps; a step is a list item, such as \"- Go to /\"", section_.name));
    const std::vector<Examples> examples = take_examples(hook == nullptr && !is_steps_file(suite_.file));
    for (const Examples& each : examples)
      std::ranges::move(tests_for(section_, each, Placeholders::markdown, suite_.file),
                        std::back_inserter(suite_.tests));
    if (examples.empty()) (hook != nullptr ? *hook : suite_.tests.emplace_back()) = section_;
    section_ = {};
  }

  Suite suite_;
  Section section_;
  std::vector<Step> items_;
  std::vector<std::vector<Line>> tables_;
  std::vector<Line> loose_tags_;
  text::Strings file_tags_;
  std::set<std::string> names_;
  int last_row_line_ = 0;
  int first_stray_item_ = 0;
  int first_stray_step_ = 0;
  bool is_in_item_ = false;
};

}  // namespace

Suite parse_suite(std::string_view text, const fs::path& file) {
  Parser parser(file);
  for (const Line& line : read_markdown(text)) parser.read(line);
  return parser.finish();
}

bool is_steps_file(const fs::path& file) { return text::lower(file.string()).ends_with(".steps.md"); }

bool is_surely_a_step(const std::string& line) {
  const text::Strings sentences = language::split_sentences(without_softness(line).value_or(line));
  auto commands = sentences.empty() ? std::nullopt : language::parse_step(sentences.front());
  if (!commands) return false;
  if (is_declared_check(sentences.front())) return true;
  if (std::ranges::any_of(language::tokenize(sentences.front()),
                          [](const auto& token) { return token.is_quoted && !token.is_markup; }))
    return true;
  const core::Query* query = commands->front().target() != nullptr ? commands->front().target()->query() : nullptr;
  const std::string name = query != nullptr ? query->name.value_or("") : "A";
  return name != text::lower(name);
}

}  // namespace tiller::suite
