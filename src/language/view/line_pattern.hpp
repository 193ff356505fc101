// A line of a page with holes where its values stand.
#pragma once

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::language {

class LinePattern {
 public:
  struct Hole {
    std::size_t start;
    std::size_t size;
    auto operator<=>(const Hole&) const = default;
  };

  /// A hole that overlaps an earlier one is left out.
  LinePattern(std::string_view line, std::vector<Hole> holes);
  /// From to_json(). Throws `storage`.
  explicit LinePattern(const Json& stored);

  /// What stands in the holes, if the line fits. No hole is empty, or reaches over a cell's edge.
  [[nodiscard]] std::optional<text::Strings> fit(std::string_view line) const;
  /// Whether it says anything of what its values are: "Total: …" does, and "$…" does not.
  [[nodiscard]] bool has_words() const;
  [[nodiscard]] std::string describe() const { return text::join(pieces_, "…"); }
  /// The line, or else the pieces around the holes.
  [[nodiscard]] Json to_json() const { return pieces_.size() == 1 ? Json(pieces_.front()) : Json(pieces_); }

 private:
  text::Strings pieces_;
};

bool has_digit(std::string_view text);
/// The runs of ASCII letters and digits that have a digit.
std::vector<LinePattern::Hole> figures_in(std::string_view line);

}  // namespace tiller::language
