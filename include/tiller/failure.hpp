// The one exception that the library throws.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#define TILLER_API __attribute__((visibility("default")))

namespace tiller {

/// Whether a call's input reached the page. Only after `no` is it safe to repeat the call without looking.
enum class Delivery : std::uint8_t { no, yes, unknown };

/// A place in the caller's source. As a default argument, it is that of the call.
struct SourceLocation {
  const char* file = "";
  int line = 0;

  static constexpr SourceLocation current(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// A step failed. what() reads "code: message".
class TILLER_API Failure : public std::runtime_error {
 public:
  Failure(std::string code, const std::string& message, Delivery delivery = Delivery::no, SourceLocation where = {})
      : std::runtime_error(code + ": " + message), code_(std::move(code)), delivery_(delivery), where_(where) {}

  /// One of the codes in docs/operations.md, such as "not_found".
  [[nodiscard]] const std::string& code() const { return code_; }
  [[nodiscard]] Delivery delivery() const { return delivery_; }
  /// Of the expect() that failed. Its line is 0 for any other call.
  [[nodiscard]] SourceLocation where() const { return where_; }

 private:
  std::string code_;
  Delivery delivery_;
  SourceLocation where_;
};

}  // namespace tiller
