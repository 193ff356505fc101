// What the page showed in answer to a goal's steps. A model must cite it, and a replay must meet it again.
#pragma once

#include <set>

#include "core/event.hpp"
#include "language/view/page_view.hpp"

namespace tiller::language {

class Trail {
 public:
  Trail() = default;
  explicit Trail(const PageView& start);

  void note(const PageView& now);
  /// Returns whether the page did more than show what was entered.
  bool note(const Changes& changes);
  /// A field's own new value confirms nothing about a click that came after it.
  void note_step(Ref target, bool is_entry);

  /// The lines that tell of a change, as a model may cite them.
  [[nodiscard]] text::Strings news() const;
  [[nodiscard]] bool has_signs_of_refusal() const { return !signs_.empty(); }

  /// A call to the server failed or had no answer, so what the page shows may not have been saved.
  [[nodiscard]] bool is_in_doubt() const { return is_in_doubt_; }
  /// For the replay cache. Throws `invalid`, in words meant for the model, unless the page has shown each citation,
  /// and one of them tells of a change.
  [[nodiscard]] Json confirmation_by(const text::Strings& citations, const std::string& goal) const;
  /// With no model to choose: the first news. Where there is none, a replay must meet none.
  [[nodiscard]] Json confirmation(bool was_answered, const std::string& goal) const;
  /// Why the page does not confirm as it did; "" when it does.
  [[nodiscard]] std::string shortfall(const Json& stored, bool was_answered) const;

 private:
  struct Fact {
    std::string kind;  ///< new, gone, moved, told or kept.
    std::string shown;
    std::string stable;  ///< Without what differs from run to run, such as a port or a folder.
    std::string after;   ///< For a line that has moved.
  };
  [[nodiscard]] std::vector<Fact> facts() const;
  [[nodiscard]] std::set<std::string> all_signs() const;
  [[nodiscard]] static Json stored_form(const Fact& fact, const std::string& citation, const std::string& goal);

  PageView start_;
  PageView now_;
  std::set<std::string> passing_;  // Lines that were not there at the start.
  std::vector<Fact> told_;
  std::set<std::string> signs_;
  std::set<std::string> alerts_;
  std::set<std::string> brief_;  // Messages that came and went, which another run may meet as alerts.
  std::set<Ref> entries_;
  bool ends_in_entry_ = false;
  bool is_in_doubt_ = false;
};

}  // namespace tiller::language
