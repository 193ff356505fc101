// An operation that has been checked against the vocabulary. Nothing below this point sees unchecked input.
#pragma once

#include "io/text.hpp"
#include "surface/types.hpp"

namespace tiller::ops {

constexpr std::size_t max_operations = 500;

struct Target {
  Ref ref = 0;  ///< Or else the locator.
  Locator locator;

  /// Selenium's six strategies take the first match; the others need a single one.
  [[nodiscard]] bool takes_first() const;
  /// `e12`, `css "#pay"`, `button "Remove" within "Green tea"`.
  [[nodiscard]] std::string describe() const;
};

/// "e12", also as "[e12]" or "@e12". Throws `invalid`.
Ref parse_ref(std::string_view text);
/// The `value` that `by: role` takes.
std::string role_value(std::string_view role, std::string_view name);

class Operation {
 public:
  /// Converts numbers, booleans and arrays that were sent as strings. Throws `invalid`, suggesting the nearest name.
  explicit Operation(const Json& json);

  [[nodiscard]] const std::string& type() const { return type_; }
  [[nodiscard]] const std::optional<Target>& target() const { return target_; }
  /// For operations that require them.
  [[nodiscard]] const Target& first_target() const;
  [[nodiscard]] const Target& second_target() const;
  /// With its `type`, and its fields in their proper types.
  [[nodiscard]] const Json& json() const { return json_; }

  [[nodiscard]] bool has(std::string_view field) const { return !io::member(json_, field).is_null(); }
  [[nodiscard]] std::string text(std::string_view field) const { return io::string_member(json_, field); }
  [[nodiscard]] text::Strings texts(std::string_view field) const;
  [[nodiscard]] double number(std::string_view field) const { return io::number_member(json_, field); }
  [[nodiscard]] int integer(std::string_view field) const { return static_cast<int>(number(field)); }
  [[nodiscard]] bool flag(std::string_view field) const { return io::flag_member(json_, field); }

 private:
  std::string type_;
  Json json_;
  std::optional<Target> target_;
  std::optional<Target> second_target_;
};

/// An array of operations, that array as a string, or one operation. All are checked before any runs.
std::vector<Operation> parse_operations(const Json& json);

}  // namespace tiller::ops
