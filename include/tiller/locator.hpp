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

/// A page or an element, as a place to look for elements in. That includes its frames and shadow roots.
class TILLER_API Scope {
 public:
  /// By ARIA role, as a snapshot shows it.
  [[nodiscard]] Locator get_by_role(const std::string& role) const;
  [[nodiscard]] Locator get_by_role(const std::string& role, const std::string& name, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_label(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_text(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_placeholder(const std::string& text, MatchOptions options = {}) const;
  [[nodiscard]] Locator get_by_test_id(const std::string& id) const;
  /// By CSS; or by XPath, if it starts with "xpath=", "/", "(" or "..".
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
