#include "suite/suite_file.hpp"

#include <algorithm>
#include <set>

#include "io/error.hpp"
#include "language/sentences.hpp"

namespace tiller::suite {
namespace {

class Parser {
 public:
  explicit Parser(const fs::path& file) { suite_.file = file; }

  void read(const std::string& line) {
    ++number_;
    const std::string plain = text::squeeze(line);
    const bool continues = std::exchange(is_in_item_, false);
    if (is_skipped(plain)) return;
    if (plain.starts_with('#')) {
      heading(plain);
    } else if (const auto item = language::after_list_marker(line)) {
      if (plain.find_first_not_of("-*_ ") != std::string::npos) add_item(*item);
    } else if (continues && !plain.empty() && (line.starts_with("  ") || line.starts_with('\t'))) {
      items_.back().text += " " + std::string(text::trim(line));
      is_in_item_ = true;
    }
  }

  Suite finish() {
    if (!closer_.empty())
      fail(opened_at_, "this is never closed by " + closer_ + ", so the rest of the file would be skipped");
    end_section();
    if (suite_.tests.empty())
      fail(first_stray_item_ > 0 ? first_stray_item_ : 1,
           "there is no test here; a test begins with a heading such as \"## Logging in\"");
    return std::move(suite_);
  }

 private:
  [[noreturn]] void fail(int line, const std::string& why) const {
    throw Error(Code::invalid, "{}:{}: {}", suite_.file.string(), line, why);
  }

  /// Code blocks and comments.
  bool is_skipped(const std::string& line) {
    if (!closer_.empty()) {
      if (text::contains(line, closer_)) closer_.clear();
      return true;
    }
    const std::string opener = line.substr(0, 3);
    const std::string closer = line.starts_with("<!--") ? "-->" : opener == "```" || opener == "~~~" ? opener : "";
    if (!closer.empty() && line.find(closer, 3) == std::string::npos) closer_ = closer;
    opened_at_ = number_;
    return !closer.empty();
  }

  void heading(const std::string& line) {
    const std::size_t level = std::min(line.find_first_not_of('#'), line.size());
    if (level != 2) return;
    end_section();
    std::string name(text::trim(line.substr(level)));
    if (const std::size_t end = name.find_last_not_of('#'); end != std::string::npos && name[end] == ' ')
      name.erase(end);
    if (name.empty()) fail(number_, "this test has no name");
    if (!names_.insert(text::lower(name)).second) fail(number_, fmt::format("\"{}\" is in this file already", name));
    section_ = {name, number_};
  }

  void add_item(std::string_view text) {
    // A list above the first test is part of the introduction.
    if (section_.line == 0 && first_stray_item_ == 0) first_stray_item_ = number_;
    if (section_.line == 0 || text.empty()) return;
    items_.push_back({std::string(text), number_});
    is_in_item_ = true;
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
  std::string closer_;
  int opened_at_ = 0;
  int number_ = 0;
  int first_stray_item_ = 0;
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
  for (const auto& line : text::split(text, '\n')) parser.read(line);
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
