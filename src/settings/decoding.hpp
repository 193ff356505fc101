// Text with its escapes undone, so that a secret is found however an address, JSON, HTML or tiller has written it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tiller {

struct Decoded {
  std::string text;
  /// For each byte, and for the end, where in the first text it came from.
  std::vector<std::size_t> origins;

  explicit Decoded(std::string_view written);

  /// One layer of %XX, backslashes and character references undone, and each run of white space or + as one space.
  [[nodiscard]] Decoded unescaped() const;
  [[nodiscard]] Decoded in_lower_case() const;

 private:
  Decoded() = default;
  void add(std::string_view bytes, std::size_t origin);
};

}  // namespace tiller
