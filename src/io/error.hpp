// The one exception that tiller throws. Its code is part of the public contract: see docs/operations.md.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tiller {

enum class Code : std::uint8_t {
  invalid,
  not_found,
  ambiguous,
  stale,
  covered,
  disabled,
  mismatch,
  timeout,
  navigation,
  dialog,
  crashed,
  blocked,
  unsupported,
  model,
  browser,
  script,
  storage,
  limit,
  cancelled,
};

std::string_view name_of(Code code);
Code code_named(std::string_view name);

class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}

  template <class First, class... Rest>
  Error(Code code, fmt::format_string<const First&, const Rest&...> format, const First& first, const Rest&... rest)
      : Error(code, fmt::format(format, first, rest...)) {}

  /// No browser or model is to be had: a fault of the set-up, not of the step that met it.
  static Error unavailable(Code code, const std::string& message) {
    Error error(code, message);
    error.unavailable_ = true;
    return error;
  }

  [[nodiscard]] Code code() const { return code_; }
  [[nodiscard]] bool is_unavailable() const { return unavailable_; }

  /// The same failure in other words.
  [[nodiscard]] Error reworded(const std::string& message) const {
    return unavailable_ ? unavailable(code_, message) : Error(code_, message);
  }

  /// "code: message", as replies print it.
  [[nodiscard]] std::string describe() const;

 private:
  Code code_;
  bool unavailable_ = false;
};

/// The exception being handled, as an Error. Call it only inside a catch block.
Error current_error();

}  // namespace tiller
