// Tests as the runner gets them, whichever kind of file they were written in.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "io/error.hpp"
#include "io/text.hpp"
#include "settings/settings.hpp"

namespace tiller::suite {

using Table = std::vector<text::Strings>;

struct Step {
  /// Gherkin's Given, When and Then.
  enum class Role : std::uint8_t { any, context, action, outcome };

  std::string text;
  int line = 0;
  fs::path file;          ///< Empty in the file of its section.
  std::string called_by;  ///< "a.test.md:7", for a part of a named step.
  bool is_soft = false;   ///< The test fails with it, but goes on.
  Variables secrets;      ///< The ${names} that it was given, whose values must stay out of its text.
  Variables given;        ///< The cells of examples, and the arguments, that were put into its text.
  Role role = Role::any;
  Table table;
  std::optional<std::string> doc_string;

  bool operator==(const Step&) const = default;
};

struct Section {
  std::string name;
  int line = 0;
  std::vector<Step> steps;
  text::Strings tags;  ///< With their @.
  int last_line = 0;
  int row_line = 0;  ///< Of its row of examples.
  std::vector<Step> prose;

  [[nodiscard]] bool has_tag(std::string_view tag) const {
    return std::ranges::any_of(tags, [&](const std::string& each) { return text::equal_ignoring_case(each, tag); });
  }
};

struct Hooks {
  fs::path file;
  Section before_all;
  Section before_each;
  Section after_each;
  Section after_all;
};

struct Suite : Hooks {
  std::vector<Section> tests;  ///< In a *.steps.md file, the named steps.
  std::vector<std::string> warnings;
  std::vector<std::shared_ptr<const Suite>> shared;  ///< The *.steps.md files that apply to it, outermost first.

  /// Those of `shared`, and then its own.
  [[nodiscard]] std::vector<const Hooks*> scopes() const {
    std::vector<const Hooks*> all;
    all.reserve(shared.size() + 1);
    for (const auto& each : shared) all.push_back(each.get());
    all.push_back(this);
    return all;
  }
};

/// "a.test.md:7"
inline std::string place_of(const Step& step, const fs::path& file) {
  return fmt::format("{}:{}", (step.file.empty() ? file : step.file).string(), step.line);
}

[[noreturn]] inline void refuse_at(const fs::path& file, int line, std::string_view why) {
  throw Error(Code::invalid, "{}:{}: {}", file.string(), line, why);
}

}  // namespace tiller::suite
