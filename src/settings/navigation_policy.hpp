// Alumnium's navigationPolicy: which addresses a tab or a frame may show.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace tiller {

class NavigationPolicy {
 public:
  /// Allows all.
  NavigationPolicy() = default;
  /// The first two are regular expressions, tried on the host and on the whole address. Throws `invalid`.
  NavigationPolicy(const std::vector<std::string>& allowed, std::vector<std::string> denied,
                   std::vector<std::string> folders);

  [[nodiscard]] bool is_set() const { return rules_ != nullptr; }
  /// What is allowed is so even if it is also denied. With any `allowed`, nothing else is.
  [[nodiscard]] bool allows(const std::string& url) const;

 private:
  struct Rules;
  std::shared_ptr<const Rules> rules_;
};

}  // namespace tiller
