// Finding elements, and acting on them.
#pragma once

#include <filesystem>
#include <tiller/options.hpp>
#include <tiller/value.hpp>

namespace tiller {

namespace detail {
struct Target;
}

class Locator;
struct ActionResult;
struct Filter;

struct MatchOptions {
  bool exact = false;  ///< The whole text, in the same letter case.
};

/// A regular expression as JavaScript has them, which the page's own engine searches for. `flags` are such as "i".
struct Pattern {
  explicit Pattern(std::string expression, std::string its_flags = {})
      : source(std::move(expression)), flags(std::move(its_flags)) {}
  std::string source;
  std::string flags;
};

/// Every member that is given must hold.
struct RoleOptions {
  std::optional<bool> checked = std::nullopt;
  std::optional<bool> disabled = std::nullopt;
  std::optional<bool> expanded = std::nullopt;
  std::optional<int> level = std::nullopt;
  std::optional<bool> pressed = std::nullopt;
  std::optional<bool> selected = std::nullopt;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

/// A page or an element, as a place to look for elements in. That includes its frames and shadow roots.
class TILLER_API Scope {
 public:
  /// By ARIA role, as a snapshot shows it.
  [[nodiscard]] Locator get_by_role(const std::string& role) const;
  [[nodiscard]] Locator get_by_role(const std::string& role, const std::string& name, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_label(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_text(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_placeholder(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_alt_text(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_title(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_test_id(const std::string& id) const;
  [[nodiscard]] Locator get_by_role(const std::string& role, const RoleOptions& options) const;
  [[nodiscard]] Locator get_by_role(const std::string& role, const Pattern& name) const;
  [[nodiscard]] Locator get_by_label(const Pattern& text) const;
  [[nodiscard]] Locator get_by_text(const Pattern& text) const;
  [[nodiscard]] Locator get_by_placeholder(const Pattern& text) const;
  /// Looks inside the one frame that the selector finds.
  [[nodiscard]] Scope frame_locator(const std::string& selector) const;
  /// By CSS; or by XPath, if it starts with "xpath=", "/", "(" or "..". docs/playwright.md has the other selectors.
  [[nodiscard]] Locator locator(const std::string& selector) const;

 protected:
  friend struct detail::Access;
  explicit Scope(std::shared_ptr<const detail::Target> target) : target_(std::move(target)) {}

  std::shared_ptr<const detail::Target> target_;
};

/// A description of visible elements, which is looked up afresh at each use. Whatever needs one element waits for it,
/// and throws "ambiguous" when several match. An action returns when the work that it caused has ended.
class TILLER_API Locator : public Scope {
 public:
  [[nodiscard]] Locator filter(const Filter& filter) const;
  [[nodiscard]] Locator in_state(const RoleOptions& states) const;
  /// Those in whose text the pattern is found.
  [[nodiscard]] Locator showing(const Pattern& text) const;
  [[nodiscard]] Locator or_(const Locator& other) const;
  [[nodiscard]] Locator and_(const Locator& other) const;
  /// Also what is in the page, but does not show.
  [[nodiscard]] Locator with_hidden() const;
  /// From 0, in the page's order; -1 is the last.
  [[nodiscard]] Locator nth(int index) const;
  [[nodiscard]] Locator first() const { return nth(0); }
  [[nodiscard]] Locator last() const { return nth(-1); }
  /// `button "Remove" in row with text "Bo"`
  [[nodiscard]] std::string description() const;

  // NOLINTBEGIN(modernize-use-nodiscard): an action's result may be ignored
  ActionResult click(const CallOptions& options = {}) const;
  /// With keys held: "Control", "Shift", "Alt" or "Meta".
  ActionResult click_with(const std::vector<std::string>& modifiers, const CallOptions& options = {}) const;
  /// At pixels from the element's top left corner.
  ActionResult click_at(double x, double y, const CallOptions& options = {}) const;
  /// At its middle, even if it is covered or disabled. The result says that it is unverified.
  ActionResult force_click(const CallOptions& options = {}) const;
  ActionResult focus(const CallOptions& options = {}) const;
  ActionResult blur(const CallOptions& options = {}) const;
  /// Gives it the focus, and types without clearing it.
  ActionResult type(const std::string& text, const CallOptions& options = {}) const;
  ActionResult double_click(const CallOptions& options = {}) const;
  ActionResult right_click(const CallOptions& options = {}) const;
  ActionResult hover(const CallOptions& options = {}) const;
  ActionResult drag_to(const Locator& destination, const CallOptions& options = {}) const;
  ActionResult drag_by(double dx, double dy, const CallOptions& options = {}) const;
  ActionResult select_text(const CallOptions& options = {}) const;
  ActionResult paste(const std::string& text, const CallOptions& options = {}) const;
  ActionResult scroll_into_view(const CallOptions& options = {}) const;
  /// Replaces a field's content with real keys, and reads it back.
  ActionResult fill(const std::string& text, const CallOptions& options = {}) const;
  /// "Enter", "Control+a"
  ActionResult press(const std::string& key, const CallOptions& options = {}) const;
  ActionResult check(const CallOptions& options = {}) const;
  ActionResult uncheck(const CallOptions& options = {}) const;
  ActionResult select_option(const std::string& text, const CallOptions& options = {}) const;
  ActionResult select_options(const std::vector<std::string>& texts, const CallOptions& options = {}) const;
  /// For a file input, hidden or not, or whatever opens a file chooser.
  ActionResult set_input_files(const std::vector<std::filesystem::path>& files, const CallOptions& options = {}) const;
  // NOLINTEND(modernize-use-nodiscard)

  // These do not wait for a match.
  [[nodiscard]] std::size_t count(const CallOptions& options = {}) const;
  /// nth() of each that matches now.
  [[nodiscard]] std::vector<Locator> all(const CallOptions& options = {}) const;
  [[nodiscard]] std::vector<std::string> all_texts(const CallOptions& options = {}) const;
  [[nodiscard]] bool is_visible(const CallOptions& options = {}) const;

  /// What a person sees of it, with a line for each block.
  [[nodiscard]] std::string text(const CallOptions& options = {}) const;
  [[nodiscard]] std::string input_value(const CallOptions& options = {}) const;
  [[nodiscard]] std::optional<std::string> get_attribute(const std::string& name,
                                                         const CallOptions& options = {}) const;
  [[nodiscard]] bool is_enabled(const CallOptions& options = {}) const;
  [[nodiscard]] bool is_checked(const CallOptions& options = {}) const;
  /// In the viewport's CSS pixels. Nothing for an element that is not drawn.
  [[nodiscard]] std::optional<Box> bounding_box(const CallOptions& options = {}) const;
  /// Its box, what hides or covers it, its listeners, and its styles with the rules behind them.
  [[nodiscard]] Value inspect(const std::vector<std::string>& properties = {}, const CallOptions& options = {}) const;
  /// The bytes of a PNG file.
  [[nodiscard]] std::string screenshot(const CallOptions& options = {}) const;

  /// Calls a JavaScript function with the element and `argument`, and awaits its result.
  template <class T = Value>
  T evaluate(const std::string& function, const Value& argument = {}, const CallOptions& options = {}) const {
    return run_script(function, argument, options).as<T>();
  }

 private:
  friend struct detail::Access;
  using Scope::Scope;
  [[nodiscard]] Value run_script(const std::string& function, const Value& argument, const CallOptions& options) const;
};

/// Every member that is given must hold.
struct Filter {
  /// Whole words that the element shows, in any letter case: "Bo" is not in "Bob".
  std::optional<std::string> has_text = std::nullopt;
  std::optional<std::string> has_not_text = std::nullopt;
  /// A locator of the same page, which is looked for inside the element.
  std::optional<Locator> has = std::nullopt;
  std::optional<Locator> has_not = std::nullopt;
};

}  // namespace tiller
