// The lines of a page that a model's verdict rests on, and the formula that tests them again.
#pragma once

#include <map>

#include "language/questions/references.hpp"

namespace tiller::language {

/// A quotation in which a model has put {braces} around what another run may show otherwise.
struct Quoted {
  explicit Quoted(std::string_view marked);

  /// A line or a cell as a pattern. Of its figures it keeps those that the step or these words have, unless they are in
  /// braces or are times of day.
  [[nodiscard]] std::string pattern_for(const std::string& shown, const PageReader& page) const;

  std::string words;
  text::Strings made_up;
};

/// Verifies each citation against the page that the model saw, and keeps it.
class Citations {
 public:
  explicit Citations(const PageReader& page) : page_(page) {}

  /// "12: Total: $8.00", or the words alone. Gives the line. Throws `invalid` when the page does not have them.
  std::size_t cite(std::string_view citation);

  /// The cited lines, in the page's order.
  [[nodiscard]] text::Strings lines() const;
  /// True while the page shows what was cited: a row by its headers and, unless it may be in `any_place`, in its place.
  /// Nothing when that cannot be said.
  [[nodiscard]] std::optional<std::string> to_formula(bool any_place) const;

 private:
  [[nodiscard]] std::optional<std::string> test_of_row(std::size_t line, bool any_place) const;

  const PageReader& page_;
  std::map<std::size_t, Quoted> cited_;
};

}  // namespace tiller::language
