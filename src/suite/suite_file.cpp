#include "suite/suite_file.hpp"

#include <algorithm>
#include <set>

#include "io/error.hpp"
#include "language/grammar.hpp"
#include "language/sentences.hpp"
#include "suite/markdown.hpp"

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

/// Prose may happen to parse, as "Check the login flow" does. A step quotes something or names it with a capital.
bool is_surely_a_step(const std::string& line) {
  const text::Strings sentences = language::split_sentences(line);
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

class Parser {
 public:
  explicit Parser(const fs::path& file) { suite_.file = file; }

  void read(const Line& line) {
    const bool continues = std::exchange(is_in_item_, false) && line.kind == Line::Kind::wrapped;
    if (line.kind == Line::Kind::unclosed)
      fail(line.number, "this is never closed, so the rest of the file would be skipped");
    if (line.kind == Line::Kind::heading) {
      heading(line);
    } else if (line.kind == Line::Kind::item) {
      add_item(line.text, line.number);
    } else if (continues && belongs_to_item(line)) {
      items_.back().text += " " + line.text;
      is_in_item_ = true;
    } else {
      read_prose(line);
    }
  }

  Suite finish() {
    end_section();
    if (suite_.tests.empty())
      fail(first_stray_item_ > 0 ? first_stray_item_ : 1,
           "there is no test here; a test begins with a heading such as \"## Logging in\"");
    if (first_stray_step_ > 0)
      fail(first_stray_step_, "this step is above the first test, and would not run; put it under \"## Before each\"");
    return std::move(suite_);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& why) const {
    throw Error(Code::invalid, "{}:{}: {}", suite_.file.string(), line, why);
  }

  void heading(const Line& line) {
    if (line.level > 2)
      suite_.warnings.push_back(
          fmt::format("{}:{}: only a ## heading starts a test; the steps under \"{}\" go on with the one above",
                      suite_.file.string(), line.number, line.text));
    if (line.level != 2) return;
    end_section();
    if (line.text.empty()) fail(line.number, "this test has no name");
    if (!names_.insert(text::lower(line.text)).second)
      fail(line.number, fmt::format("\"{}\" is in this file already", line.text));
    section_ = {line.text, line.number};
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
    // A quotation or a table's cell. An action there may be a description of the step that follows, so it is not run.
    for (std::string part : text::split_list(line.text, '|')) {
      part.erase(0, part.find_first_not_of("> "));
      part = undecorated(std::string(language::after_list_marker(part).value_or(part)));
      if (is_surely_a_step(part) || std::ranges::any_of(language::split_sentences(part), is_declared_check))
        fail(line.number,
             "this reads as a step, but is no list item, and would not run; begin it with \"- \", or reword it");
    }
  }

  void end_section() {
    if (section_.line == 0) return;
    for (const Step& item : std::exchange(items_, {})) {
      for (const auto& token : language::tokenize(item.text)) {
        if (!token.is_quoted && (token.text.starts_with("“") ||
                                 (token.text.starts_with('"') && std::ranges::count(item.text, '"') % 2 == 1)))
          fail(item.line, "a quotation is not closed");
      }
      for (auto& sentence : language::split_sentences(item.text))
        section_.steps.push_back({std::move(sentence), item.line});
    }
    const std::string key = text::join(text::words(section_.name), "");
    Section* hook = key == "beforeall"    ? &suite_.before_all
                    : key == "beforeeach" ? &suite_.before_each
                    : key == "aftereach"  ? &suite_.after_each
                                          : nullptr;
    if (key == "afterall")
      fail(section_.line, "there is no \"After all\": each test has its own browser context; use \"After each\"");
    if (hook != nullptr && hook->line != 0)
      fail(section_.line, fmt::format("\"{}\" is in this file already", section_.name));
    if (hook == nullptr && section_.steps.empty())
      fail(section_.line,
           fmt::format("the test \"{}\" has no steps; a step is a list item, such as \"- Go to /\"", section_.name));
    (hook != nullptr ? *hook : suite_.tests.emplace_back()) = std::exchange(section_, {});
  }

  Suite suite_;
  Section section_;
  std::vector<Step> items_;
  std::set<std::string> names_;
  int first_stray_item_ = 0;
  int first_stray_step_ = 0;
  bool is_in_item_ = false;
};

bool is_foreign(const fs::path& folder) {
  const std::string name = folder.filename().string();
  std::error_code ignored;
  return name.starts_with('.') || name == "node_modules" || name == "__pycache__" ||
         fs::exists(folder / "pyvenv.cfg", ignored) || fs::exists(folder / "CMakeCache.txt", ignored);
}

}  // namespace

Suite parse_suite(std::string_view text, const fs::path& file) {
  Parser parser(file);
  for (const Line& line : read_markdown(text)) parser.read(line);
  return parser.finish();
}

std::vector<fs::path> find_files(const std::vector<fs::path>& paths, bool (*fits)(const std::string& name)) {
  std::set<fs::path> files;
  for (const auto& path : paths) {
    if (!fs::exists(path)) throw Error(Code::invalid, "there is no file or folder {}", path.string());
    if (!fs::is_directory(path)) {
      files.insert(fs::proximate(path));
      continue;
    }
    for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied), end; entry != end;
         ++entry) {
      if (entry->is_directory() && is_foreign(entry->path())) entry.disable_recursion_pending();
      if (entry->is_regular_file() && fits(text::lower(entry->path().filename().string())))
        files.insert(fs::proximate(entry->path()));
    }
  }
  return {files.begin(), files.end()};
}

std::vector<Suite> load_suites(const std::vector<fs::path>& paths) {
  std::vector<Suite> suites;
  for (const auto& file : find_files(paths, [](const std::string& name) { return name.ends_with(".test.md"); })) {
    suites.push_back(parse_suite(io::read_text_file(file), file));
  }
  return suites;
}

}  // namespace tiller::suite
