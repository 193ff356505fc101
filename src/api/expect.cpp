#include "api/handles.hpp"

namespace tiller {
namespace {

using detail::Access;

void verify(const Scope& scope, core::Condition condition, SourceLocation where, const CallOptions& options) {
  api::run(Access::target_of(scope), command::Expect{{std::move(condition)}}, options, where);
}

const core::Locator& locator_of(const Locator& locator) { return Access::target_of(locator).locator; }

using As = condition::Expected::As;

condition::Property having(std::optional<core::Locator> target, const char* property, const Pattern& pattern,
                           std::string name = {}) {
  return {std::move(target), property, std::move(name), {{pattern.source, As::pattern, pattern.flags}}};
}

}  // namespace

void Access::check(const LocatorAssertions& assertions, condition::Any test, const CallOptions& options) {
  verify(assertions.locator_, {std::move(test), assertions.is_negated_}, assertions.where_, options);
}

void LocatorAssertions::to_be_visible(const CallOptions& options) const {
  Access::check(*this, condition::Presence{locator_of(locator_), true, true}, options);
}
void LocatorAssertions::to_be_hidden(const CallOptions& options) const {
  Access::check(*this, condition::Presence{locator_of(locator_), false, true}, options);
}
void LocatorAssertions::to_be_enabled(const CallOptions& options) const {
  Access::check(*this, condition::InState{locator_of(locator_), core::State::enabled}, options);
}
void LocatorAssertions::to_be_disabled(const CallOptions& options) const {
  Access::check(*this, condition::InState{locator_of(locator_), core::State::disabled}, options);
}
void LocatorAssertions::to_be_checked(const CallOptions& options) const {
  Access::check(*this, condition::InState{locator_of(locator_), core::State::checked}, options);
}
void LocatorAssertions::to_be_editable(const CallOptions& options) const {
  Access::check(*this, condition::InState{locator_of(locator_), core::State::editable}, options);
}
void LocatorAssertions::to_be_focused(const CallOptions& options) const {
  Access::check(*this, condition::InState{locator_of(locator_), core::State::focused}, options);
}
void LocatorAssertions::to_have_count(int count, const CallOptions& options) const {
  Access::check(*this, condition::Count{locator_of(locator_), count}, options);
}
void LocatorAssertions::to_have_text(const std::string& text, const CallOptions& options) const {
  Access::check(*this, condition::ElementText{locator_of(locator_), {text, true}}, options);
}
void LocatorAssertions::to_contain_text(const std::string& text, const CallOptions& options) const {
  Access::check(*this, condition::ElementText{locator_of(locator_), {text, false}}, options);
}
void LocatorAssertions::to_have_texts(const std::vector<std::string>& texts, const CallOptions& options) const {
  Access::check(*this, condition::ElementTexts{locator_of(locator_), texts}, options);
}
void LocatorAssertions::to_have_value(const std::string& value, const CallOptions& options) const {
  Access::check(*this, condition::Value{locator_of(locator_), value}, options);
}
void LocatorAssertions::to_have_attribute(const std::string& name, const std::string& value,
                                          const CallOptions& options) const {
  Access::check(*this, condition::Attribute{locator_of(locator_), name, condition::Text{value, true}}, options);
}

void LocatorAssertions::to_have_text(const Pattern& text, const CallOptions& options) const {
  Access::check(*this, having(locator_of(locator_), "text", text), options);
}
void LocatorAssertions::to_have_value(const Pattern& value, const CallOptions& options) const {
  Access::check(*this, having(locator_of(locator_), "value", value), options);
}
void LocatorAssertions::to_have_attribute(const std::string& name, const Pattern& value,
                                          const CallOptions& options) const {
  Access::check(*this, having(locator_of(locator_), "attribute", value, name), options);
}
void LocatorAssertions::to_contain_texts(const std::vector<std::string>& texts, const CallOptions& options) const {
  condition::Property test{.target = locator_of(locator_), .property = "text", .is_list = true, .allows_others = true};
  for (const std::string& each : texts) test.texts.push_back({each, As::part});
  Access::check(*this, test, options);
}
void LocatorAssertions::to_be_attached(const CallOptions& options) const {
  Access::check(*this, condition::Attached{locator_of(locator_)}, options);
}
void LocatorAssertions::to_have_class(const std::string& classes, const CallOptions& options) const {
  Access::check(*this, condition::Property{locator_of(locator_), "class", "", {{classes}}}, options);
}
void LocatorAssertions::to_contain_class(const std::string& classes, const CallOptions& options) const {
  Access::check(*this, condition::Property{locator_of(locator_), "class", "", {{classes, As::classes}}}, options);
}
void LocatorAssertions::to_have_css(const std::string& property, const std::string& value,
                                    const CallOptions& options) const {
  Access::check(*this, condition::Property{locator_of(locator_), "css", property, {{value}}}, options);
}

void PageAssertions::to_have_url(const Pattern& url, const CallOptions& options) const {
  verify(page_, {having(std::nullopt, "url", url), is_negated_}, where_, options);
}
void PageAssertions::to_have_title(const Pattern& title, const CallOptions& options) const {
  verify(page_, {having(std::nullopt, "title", title), is_negated_}, where_, options);
}
void PageAssertions::to_have_url(const std::string& url, const CallOptions& options) const {
  const bool is_pattern = text::contains(url, "*");
  const std::string whole = is_pattern && url.starts_with('/') ? "*://*" + url : url;
  verify(page_, {condition::Url{{whole, !is_pattern}}, is_negated_}, where_, options);
}
void PageAssertions::to_have_title(const std::string& title, const CallOptions& options) const {
  verify(page_, {condition::Title{{title, true}}, is_negated_}, where_, options);
}
void PageAssertions::to_contain_text(const std::string& text, const CallOptions& options) const {
  verify(page_, {condition::PageText{{text, false}}, is_negated_}, where_, options);
}

}  // namespace tiller
