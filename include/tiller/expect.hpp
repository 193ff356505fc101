// Checks that look again until they hold, and throw a Failure with the caller's file and line when time is up.
#pragma once

#include <tiller/page.hpp>

namespace tiller {

/// Except for to_have_count() and to_have_texts(), these throw "ambiguous" when several elements match.
class TILLER_API LocatorAssertions {
 public:
  LocatorAssertions(Locator locator, SourceLocation where) : locator_(std::move(locator)), where_(where) {}

  /// The opposite check. One about an element's state or content still needs the element to be there.
  [[nodiscard]] LocatorAssertions not_() const {
    LocatorAssertions opposite = *this;
    opposite.is_negated_ = !is_negated_;
    return opposite;
  }

  void to_be_visible(const CallOptions& options = {}) const;
  /// It is hidden, or not there at all.
  void to_be_hidden(const CallOptions& options = {}) const;
  void to_be_enabled(const CallOptions& options = {}) const;
  void to_be_disabled(const CallOptions& options = {}) const;
  void to_be_checked(const CallOptions& options = {}) const;
  void to_be_editable(const CallOptions& options = {}) const;
  void to_be_focused(const CallOptions& options = {}) const;
  void to_have_count(int count, const CallOptions& options = {}) const;
  /// The whole text. In all checks of text, white space is evened out and letter case counts.
  void to_have_text(const std::string& text, const CallOptions& options = {}) const;
  void to_contain_text(const std::string& text, const CallOptions& options = {}) const;
  /// The whole text of each match, in order.
  void to_have_texts(const std::vector<std::string>& texts, const CallOptions& options = {}) const;
  void to_have_value(const std::string& value, const CallOptions& options = {}) const;
  void to_have_attribute(const std::string& name, const std::string& value, const CallOptions& options = {}) const;
  /// The pattern is found in it.
  void to_have_text(const Pattern& text, const CallOptions& options = {}) const;
  /// Some of the matches have these as whole words, in this order.
  void to_contain_texts(const std::vector<std::string>& texts, const CallOptions& options = {}) const;

  // These hold of a hidden element too.
  void to_be_attached(const CallOptions& options = {}) const;
  void to_have_value(const Pattern& value, const CallOptions& options = {}) const;
  void to_have_attribute(const std::string& name, const Pattern& value, const CallOptions& options = {}) const;
  /// The whole attribute.
  void to_have_class(const std::string& classes, const CallOptions& options = {}) const;
  void to_contain_class(const std::string& classes, const CallOptions& options = {}) const;
  /// The computed value.
  void to_have_css(const std::string& property, const std::string& value, const CallOptions& options = {}) const;

 private:
  friend struct detail::Access;
  Locator locator_;
  SourceLocation where_;
  bool is_negated_ = false;
};

class TILLER_API PageAssertions {
 public:
  PageAssertions(Page page, SourceLocation where) : page_(std::move(page)), where_(where) {}

  [[nodiscard]] PageAssertions not_() const {
    PageAssertions opposite = *this;
    opposite.is_negated_ = !is_negated_;
    return opposite;
  }

  /// The whole address, a path such as "/done", or a pattern in which * is any run of characters.
  void to_have_url(const std::string& url, const CallOptions& options = {}) const;
  void to_have_url(const Pattern& url, const CallOptions& options = {}) const;
  void to_have_title(const std::string& title, const CallOptions& options = {}) const;
  void to_have_title(const Pattern& title, const CallOptions& options = {}) const;
  void to_contain_text(const std::string& text, const CallOptions& options = {}) const;

 private:
  Page page_;
  SourceLocation where_;
  bool is_negated_ = false;
};

[[nodiscard]] inline LocatorAssertions expect(const Locator& locator,
                                              SourceLocation where = SourceLocation::current()) {
  return {locator, where};
}

[[nodiscard]] inline PageAssertions expect(const Page& page, SourceLocation where = SourceLocation::current()) {
  return {page, where};
}

}  // namespace tiller
