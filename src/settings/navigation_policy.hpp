// Alumnium's navigationPolicy: which addresses a tab or a frame may show.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace tiller {

class NavigationPolicy {
 public:
  /// How the hosts start where clouds keep their metadata. They are denied unless they are allowed by name.
  static constexpr auto link_local_hosts = std::to_array<std::string_view>(
      {"169.254.", "[fe80:", "[::ffff:a9fe:", "[fd00:ec2:", "metadata.google.internal"});

  /// Allows all but those.
  NavigationPolicy() = default;
  /// The first two are regular expressions. One that allows must fit the whole host, or a domain above it; one that
  /// denies may fit any part of the address. Throws `invalid`.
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
