// Locators as the fields of an operation, and in words.
#pragma once

#include "core/locator.hpp"
#include "io/json.hpp"

namespace tiller::wire {

struct TargetFields {
  const char* ref;
  const char* by;
  const char* value;
  const char* within;
  const char* nth;
};
constexpr TargetFields first_target{"ref", "by", "value", "within", "nth"};
constexpr TargetFields second_target{"targetRef", "targetBy", "targetValue", "targetWithin", "targetNth"};

/// Nothing when the operation has none of those fields. Throws `invalid`.
std::optional<core::Locator> read_target(const Json& operation, const TargetFields& fields);
/// False for what those fields cannot say, such as one locator inside another.
bool can_write(const core::Locator& target);
void write_target(const core::Locator& target, const TargetFields& fields, Json& operation);

/// A locator as an operation's `by` and `value` make it. Throws `invalid`.
core::Locator locator_for(std::string_view by, const std::string& value);
/// "e12", also as "[e12]" or "@e12". Throws `invalid`.
Ref parse_ref(std::string_view text);
/// The `value` that `by: role` takes.
std::string role_value(std::string_view role, std::string_view name);
/// The query's `value` in an operation.
std::string written_value(const core::Query& query);

/// `e12`, `css "#pay"`, `button "Remove" within "Green tea"`, `button "Remove" in row with text "Bo"`.
std::string describe(const core::Locator& locator);

}  // namespace tiller::wire
