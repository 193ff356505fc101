// A description of elements, which is looked up afresh each time it is used.
#pragma once

#include <variant>

#include "core/choices.hpp"
#include "core/node.hpp"

namespace tiller::core {

/// How closely a name must fit. In each of them only the best matches count.
enum class Matching : std::uint8_t {
  lenient,    ///< As people speak: a link may stand in for a button that is not there.
  strict,     ///< The role as given. The name may differ in letter case and decoration.
  exact,      ///< The role and the name as given.
  recorded,   ///< As the replay cache stores it: the role and label of a snapshot's node, and one of its Scopes.
  quoted,     ///< As `lenient`, for a step's quotation, which may also be a selector, an id or a field's name.
  described,  ///< As `lenient`, for words that may describe an element rather than name it. No match proves nothing.
};

/// Finds elements in the page, or inside those of the step before.
struct Query {
  Strategy by = Strategy::role;
  std::string value;                ///< For `by: role`, the role.
  std::optional<std::string> name;  ///< Only for `by: role`.
  std::string within;               ///< A text of the element's row or section.
  Matching matching = Matching::lenient;
  /// With these, which may be "", the name or else the value is a regular expression as JavaScript has them.
  std::optional<std::string> flags;
  bool with_hidden = false;
};

struct Locator {
  /// Only as the first step.
  struct ByRef {
    Ref ref = 0;
  };
  /// Keeps the elements that show these words.
  struct HasText {
    std::string text;
    bool negated = false;
    std::optional<std::string> flags;  ///< As a Query's.
  };
  /// Keeps the elements whose property, as read_property names it, has this value in JSON.
  struct HasProperty {
    std::string property;
    std::string value;
  };
  /// Goes on inside the one frame that has matched.
  struct Frame {};
  /// Adds the matches of another locator, or keeps only those.
  struct Combined;
  /// Keeps the elements that hold a match of another locator.
  struct Has;
  /// Keeps one element: 0 is the first in the page's order, and -1 the last.
  struct Nth {
    int index = 0;
  };
  using Step = std::variant<ByRef, Query, HasText, Has, Nth, HasProperty, Frame, Combined>;

  static Locator of(Ref ref);
  static Locator of(Query query);
  [[nodiscard]] Locator then(Step step) const;

  /// With the steps of a selector: CSS or XPath, with ">>", "text=", ":has-text()" and their like. Throws `invalid`.
  [[nodiscard]] Locator then_selector(std::string_view selector) const;
  /// Throws `invalid` when the two are in different frames.
  [[nodiscard]] Locator combined(const Locator& other, bool is_either) const;
  /// A locator that is to be looked for inside this one's elements, less the frames that they share. Throws as above.
  [[nodiscard]] Locator in_same_frame(const Locator& other) const;
  [[nodiscard]] Locator with_hidden() const;
  [[nodiscard]] bool wants_hidden() const;

  /// The ref, if that is all there is to it; else 0.
  [[nodiscard]] Ref ref() const;
  /// The last query, which says what kind of element is meant. Null when there is none.
  [[nodiscard]] const Query* query() const;

  std::vector<Step> steps;
  bool takes_first = false;     ///< Of several matches. Otherwise several are `ambiguous`.
  bool stays_in_frame = false;  ///< It enters a frame only by a step that says so.
};

struct Locator::Has {
  Locator inner;
  bool negated = false;
  bool gives_inner = false;  ///< It goes on with what `inner` finds in each element, rather than with those elements.
};

struct Locator::Combined {
  Locator other;
  bool is_either = true;
};

/// Selenium's six strategies take the first match in an operation; the others need a single one.
bool takes_first(Strategy by);

}  // namespace tiller::core
