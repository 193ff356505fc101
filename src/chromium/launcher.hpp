// Finds and starts Chromium.
#pragma once

#include "io/channel.hpp"
#include "io/process.hpp"

namespace tiller::chromium {

struct LaunchOptions {
  fs::path executable;
  bool headless = true;
  bool sandbox = true;
  bool uses_pipe = true;
  bool restricts_hosts = false;
  fs::path profile;       ///< A temporary one when empty.
  std::string sole_user;  ///< Makes these options unlike any others, so that the browser is not shared.

  bool operator==(const LaunchOptions&) const = default;
};

/// The flags that make Chromium quiet and predictable, wherever it runs.
std::vector<std::string> behaviour_flags(const LaunchOptions& options);

/// For a browser whose sandbox did not start: the cause, and the remedy.
std::string sandbox_advice(const fs::path& executable, bool is_restricted_by_apparmor);

/// Beside tiller, then where `tiller install` puts it, then on PATH and in the usual places.
std::optional<fs::path> find_executable(bool headless);

/// A running browser. It ends with this object, and by itself if tiller is killed.
class BrowserProcess {
 public:
  /// Throws an unavailable `browser` error.
  BrowserProcess(io::Loop& loop, const LaunchOptions& options);

  Task<std::unique_ptr<io::Channel>> connect(const Deadline& deadline);
  void kill() { process_->kill(); }
  /// Lets a browser with a lasting profile save it.
  Task<> await_exit(const Deadline& deadline);
  [[nodiscard]] bool has_lasting_profile() const { return !options_.profile.empty(); }
  /// Why it did not start, from what it wrote.
  [[nodiscard]] Error start_failure() const;

 private:
  LaunchOptions options_;
  io::TemporaryFolder scratch_;
  std::optional<io::Descriptor> profile_lock_;
  // Chromium exits when this pipe closes, which no signal to tiller can prevent. PR_SET_PDEATHSIG would stop at
  // Debian's wrapper script.
  io::Pipe to_browser_;
  io::Pipe from_browser_;
  std::optional<io::Process> process_;
};

}  // namespace tiller::chromium
