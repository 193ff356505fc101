// Matches a phrase against a table of rules, and fills in the operations of the first that fits.
#pragma once

#include "language/grammar/literal.hpp"
#include "language/grammar/pattern.hpp"
#include "language/grammar/rules.hpp"

namespace tiller::language {

class Table {
 public:
  explicit Table(std::span<const Rule> rules);

  /// `sentence` is the text that the tokens' places refer to.
  [[nodiscard]] std::optional<Commands> read(Tokens tokens, std::string_view sentence) const;
  /// The example of the rule whose words are most like these, with the share of them that it has.
  [[nodiscard]] std::pair<double, std::string_view> nearest(Tokens tokens) const;

 private:
  struct Row {
    std::string_view example;
    Pattern pattern;
    Json operations;
  };
  std::vector<Row> rows_;
};

/// The text that the tokens stand in.
std::string_view written(std::string_view sentence, Tokens tokens);

/// The quotations of `"a", "b" and "c"`, or nothing.
std::optional<text::Strings> quotations_in(Tokens tokens);

}  // namespace tiller::language
