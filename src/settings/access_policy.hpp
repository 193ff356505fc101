// The access policy: which hosts pages may reach, and which files callers may name.
#pragma once

#include <string>
#include <vector>

#include "io/files.hpp"

namespace tiller {

class AllowedHosts {
 public:
  AllowedHosts() = default;
  /// Each is "host", "*.domain", or either with ":port". None allows all. Throws `invalid`.
  explicit AllowedHosts(const std::vector<std::string>& patterns);

  [[nodiscard]] bool is_restricted() const { return !patterns_.empty(); }
  /// An address that names no host, such as about:blank, is allowed.
  [[nodiscard]] bool allows(const std::string& url) const;
  /// Throws `blocked`.
  void require(const std::string& url) const;
  [[nodiscard]] std::vector<std::string> patterns() const;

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
  fs::path folder_;
};

}  // namespace tiller
