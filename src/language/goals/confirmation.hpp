// What the page showed in answer to a goal's steps. A model must cite it, and a replay must meet it again.
#pragma once

#include <set>

#include "core/event.hpp"
#include "language/goals/row_effects.hpp"

namespace tiller::language {

class Trail {
 public:
  Trail() = default;
  explicit Trail(const PageView& start);

  void note(const PageView& now);
  /// Returns whether the page did more than show what was entered.
  bool note(const Changes& changes);
  /// A field's own new value confirms nothing about a click that came after it.
  void note_step(Ref target, bool is_entry, const std::string& entered);

  /// The lines that tell of a change, as a model may cite them.
  [[nodiscard]] text::Strings news() const;
  [[nodiscard]] bool has_signs_of_refusal() const { return !signs_.empty(); }

  /// A call to the server failed or had no answer, so what the page shows may not have been saved.
  [[nodiscard]] bool is_in_doubt() const { return is_in_doubt_; }
  /// The goal's effect, for the replay cache: the cited lines, a `formula` that holds, and what became of the rows that
  /// it names. Throws `invalid`, in words meant for the model, unless the page has shown each citation, and one of them
  /// or the formula tells of a change.
  [[nodiscard]] Json confirmation_by(const text::Strings& citations, const std::string& formula,
                                     const Parameters& parameters, const std::string& goal) const;
  /// With no model to choose: the first news. Where there is none, a replay must meet none.
  [[nodiscard]] Json confirmation(bool was_answered, const Parameters& parameters, const std::string& goal) const;
  /// What was expected and what was found; "" when the page confirms as it did.
  [[nodiscard]] std::string shortfall(const Json& stored, bool was_answered, const Parameters& parameters) const;

 private:
  struct Fact {
    std::string kind;  ///< new, gone, moved, told or kept.
    std::string shown;
    std::string stable;               ///< Without what differs from run to run, such as a port or a folder.
    std::string after;                ///< For a line that has moved.
    std::optional<std::size_t> line;  ///< For one that is on the page now.
  };
  [[nodiscard]] std::vector<Fact> facts() const;
  [[nodiscard]] std::set<std::string> all_signs() const;
  [[nodiscard]] Json effect_of(const Fact& fact, Quoted quoted, const PageReader& page) const;
  [[nodiscard]] Json with_rows_and_signs(Json effects, const PageReader& page) const;
  [[nodiscard]] std::string line_shortfall(const Json& effect, const Parameters& parameters) const;

  PageView start_;
  PageView now_;
  std::set<std::string> passing_;  // Lines that were not there at the start.
  std::vector<Fact> told_;
  std::set<std::string> signs_;
  std::set<std::string> alerts_;
  std::set<std::string> brief_;  // Messages that came and went, which another run may meet as alerts.
  std::set<Ref> entries_;
  text::Strings entered_;
  FirstTables first_tables_;
  bool ends_in_entry_ = false;
  bool is_in_doubt_ = false;
};

}  // namespace tiller::language
