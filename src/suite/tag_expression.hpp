// Cucumber's tag expressions: "@smoke and not (@slow or @flaky)".
#pragma once

#include <functional>

#include "io/text.hpp"

namespace tiller::suite {

class TagExpression {
 public:
  /// A blank one holds of every test. Throws `invalid`.
  explicit TagExpression(std::string_view written);

  [[nodiscard]] bool holds(const std::function<bool(const std::string& tag)>& has_tag) const;
  [[nodiscard]] text::Strings tags() const;

 private:
  text::Strings postfix_;
};

}  // namespace tiller::suite
