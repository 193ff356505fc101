// JSON data on its way to or from a page.
#pragma once

#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <tiller/options.hpp>
#include <type_traits>
#include <variant>
#include <vector>

namespace tiller {

class TILLER_API Value {
 public:
  using Array = std::vector<Value>;
  using Object = std::map<std::string, Value>;

  Value() = default;
  Value(std::nullptr_t /*null*/) {}
  Value(const char* text) : data_(std::string(text)) {}
  Value(std::string text) : data_(std::move(text)) {}
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  Value(T scalar) : data_(static_cast<std::conditional_t<std::is_same_v<T, bool>, bool, double>>(scalar)) {}
  template <class T>
  Value(const std::vector<T>& items) : data_(std::make_shared<const Array>(items.begin(), items.end())) {}
  template <class T>
  Value(const std::map<std::string, T>& members)
      : data_(std::make_shared<const Object>(members.begin(), members.end())) {}

  /// Throws "invalid" for text that is not JSON.
  static Value parse(const std::string& json);
  [[nodiscard]] std::string to_json() const;

  [[nodiscard]] bool is_null() const { return std::holds_alternative<std::nullptr_t>(data_); }
  /// An object's member, or an array's item. Throws "mismatch" when there is none.
  const Value& operator[](const std::string& key) const;
  const Value& operator[](std::size_t index) const;

  /// As bool, a number, std::string or Value, or a std::optional, std::vector or std::map of those. Nothing is
  /// converted or rounded: a value of another kind, or a number that the type cannot hold, throws "mismatch".
  template <class T>
  [[nodiscard]] T as() const {
    if constexpr (std::is_void_v<T>) {
      return;
    } else {
      T result{};
      read(result);
      return result;
    }
  }

 private:
  friend struct detail::Access;
  using ArrayPtr = std::shared_ptr<const Array>;
  using ObjectPtr = std::shared_ptr<const Object>;

  [[noreturn]] void refuse(const std::string& wanted) const;

  template <class Kind>
  const Kind& held(const char* wanted) const {
    if (!std::holds_alternative<Kind>(data_)) refuse(wanted);
    return std::get<Kind>(data_);
  }

  void read(Value& into) const { into = *this; }
  void read(bool& into) const { into = held<bool>("true or false"); }
  void read(std::string& into) const { into = held<std::string>("a string"); }
  template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
  void read(T& into) const {
    const double number = held<double>("a number");
    if constexpr (std::is_integral_v<T>) {
      const double bound = std::ldexp(1.0, std::numeric_limits<T>::digits);
      if (number != std::floor(number) || number >= bound || number < (std::is_signed_v<T> ? -bound : 0))
        refuse("a whole number that the type can hold");
    }
    into = static_cast<T>(number);
  }
  template <class T>
  void read(std::optional<T>& into) const {
    if (!is_null()) into = as<T>();
  }
  template <class T>
  void read(std::vector<T>& into) const {
    for (const Value& item : *held<ArrayPtr>("an array")) into.push_back(item.as<T>());
  }
  template <class T>
  void read(std::map<std::string, T>& into) const {
    for (const auto& member : *held<ObjectPtr>("an object")) into.emplace(member.first, member.second.template as<T>());
  }

  std::variant<std::nullptr_t, bool, double, std::string, ArrayPtr, ObjectPtr> data_;
};

}  // namespace tiller
