// The lines of a page that an answer rests on, and how they are found again on a page with other values.
#pragma once

#include <map>

#include "language/questions/formula.hpp"
#include "language/view/page_view.hpp"

namespace tiller::language {

/// Verifies each citation against the page that the model saw, and keeps it.
class Citations final : public FormulaSource {
 public:
  explicit Citations(const PageView& view) : view_(view) {}

  /// "12: Total: $8.00", or the words alone. Gives the line. Throws `invalid` when the page does not have them.
  std::size_t cite(std::string_view citation);

  std::string text(std::size_t line, const std::string& quotation) override;
  text::Strings column(std::size_t line, std::size_t cell, std::size_t stop) override;
  text::Strings lines_with(const std::string& words) override;

  /// The cited lines, in the page's order.
  [[nodiscard]] text::Strings lines() const;
  /// Whether one is a row that `question` does not name, and so was chosen by what the other rows say.
  [[nodiscard]] bool has_chosen_row(const std::string& question) const;
  /// What Recollection needs.
  [[nodiscard]] Json to_places(const std::string& question) const;

 private:
  struct Use {
    std::map<std::size_t, std::string> values;  ///< By where they start.
    bool heads_rows = false;
    bool ends_rows = false;
    bool is_struck = false;    ///< A value that was read there, or under it.
    bool ends_in_sum = false;  ///< The column under it.
  };

  [[nodiscard]] bool is_chosen_row(std::size_t line, const std::string& question) const;
  [[nodiscard]] Json place_of(std::size_t line) const;

  const PageView& view_;
  std::map<std::size_t, Use> uses_;
};

/// Gives a stored formula the values that now stand where its citations did.
class Recollection final : public FormulaSource {
 public:
  /// Throws `invalid` unless each place is on the page exactly once.
  Recollection(const Json& places, const PageView& view);

  std::string text(std::size_t line, const std::string& quotation) override;
  text::Strings column(std::size_t line, std::size_t cell, std::size_t stop) override;
  text::Strings lines_with(const std::string& words) override;

  [[nodiscard]] text::Strings lines() const;
  /// The first and the last line that was found.
  [[nodiscard]] std::pair<std::size_t, std::size_t> extent() const;

 private:
  struct Found {
    std::size_t line;
    const Json* place;
    text::Strings values;
  };
  [[nodiscard]] const Found& found(std::size_t line) const;

  const PageView& view_;
  std::map<std::size_t, Found> found_;  // By the line's number in the formula.
};

}  // namespace tiller::language
