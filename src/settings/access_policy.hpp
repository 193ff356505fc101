// The access policy: which hosts pages may reach, and which files callers may name.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/files.hpp"
#include "settings/navigation_policy.hpp"

namespace tiller {

class AllowedHosts {
 public:
  AllowedHosts() = default;
  /// Each is "host", "*.domain", or either with ":port". None allows all. Throws `invalid`.
  explicit AllowedHosts(const std::vector<std::string>& patterns);

  [[nodiscard]] bool is_restricted() const { return !patterns_.empty(); }
  /// An address that names no host, such as about:blank, is allowed.
  [[nodiscard]] bool allows(const std::string& url) const;
  /// Throws `blocked`, also for what `navigation` refuses.
  void require(const std::string& url) const;
  [[nodiscard]] std::vector<std::string> patterns() const;

  NavigationPolicy navigation;

 private:
  struct Pattern {
    std::string host;
    int port = 0;
  };
  std::vector<Pattern> patterns_;
};

class FileAccess {
 public:
  /// Any file: for a person at their own shell.
  FileAccess() = default;
  /// Only files under these folders, with symbolic links resolved.
  explicit FileAccess(const std::vector<fs::path>& roots);

  /// The folders that an MCP client has named. They hold for every copy of this, in place of those before.
  void set_clients_roots(const std::vector<fs::path>& roots) const;

  /// The same, for a caller whose working directory is not this process's.
  [[nodiscard]] FileAccess from(fs::path folder) const;

  /// The absolute path. Throws `blocked`.
  [[nodiscard]] fs::path resolve(const fs::path& path) const;
  /// Throws `blocked` for a file: address outside the roots.
  void require_url(const std::string& url) const;
  [[nodiscard]] bool allows_url(const std::string& url) const;
  [[nodiscard]] bool is_restricted() const { return !roots_.empty(); }

 private:
  std::vector<fs::path> roots_;
  std::shared_ptr<std::vector<fs::path>> clients_roots_ = std::make_shared<std::vector<fs::path>>();
  fs::path folder_;
};

}  // namespace tiller
