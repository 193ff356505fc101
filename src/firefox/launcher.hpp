// Finds and starts Firefox.
#pragma once

#include "io/channel.hpp"
#include "io/process.hpp"

namespace tiller::firefox {

struct LaunchOptions {
  fs::path executable;
  bool headless = true;
  std::vector<std::string> allowed_hosts;  ///< None allows all.
  fs::path profile;                        ///< A temporary one when empty.

  bool operator==(const LaunchOptions&) const = default;
};

std::optional<fs::path> find_executable();

/// A running browser. It ends with this object, and by itself if tiller is killed.
class BrowserProcess {
 public:
  /// Throws an unavailable `browser` error.
  BrowserProcess(io::Loop& loop, const LaunchOptions& options);

  Task<std::unique_ptr<io::Channel>> connect(const Deadline& deadline);
  Task<> await_exit(const Deadline& deadline);
  void kill() { process_->kill(); }
  [[nodiscard]] bool has_lasting_profile() const { return profile_lock_.has_value(); }

 private:
  fs::path executable_;
  io::TemporaryFolder scratch_;
  std::optional<io::Descriptor> profile_lock_;
  std::optional<io::Process> process_;
};

}  // namespace tiller::firefox
