// The application under test, as the `serve` setting starts it. It ends with this object, or with tiller.
#pragma once

#include <set>
#include "io/process.hpp"
#include "session/session.hpp"

namespace tiller::suite {

class Application {
 public:
  explicit Application(session::Workspace& workspace) : secrets(workspace.settings.variables), workspace_(workspace) {}

  /// Waits until the base URL answers, or else the local address that it prints. Does nothing without the
  /// setting. Throws `invalid`, with the application's output.
  Task<> start(const Deadline& deadline);
  /// Gives it time to tidy up. Returns what went wrong, if it had ended by itself; else "".
  Task<std::string> stop();

  [[nodiscard]] const std::string& base_url() const { return base_url_; }
  /// With `secrets` masked.
  [[nodiscard]] std::string output() const;

  Secrets secrets;

 private:
  /// Why it is not ready, or "".
  Task<std::string> ask(const Deadline& deadline);
  [[nodiscard]] std::string printed_address(const std::set<int>& earlier_ports, bool has_waited) const;
  [[nodiscard]] std::string with_output(const std::string& what) const;

  session::Workspace& workspace_;
  std::string base_url_;
  bool has_stopped_ = false;
  std::optional<io::Process> process_;
};

}  // namespace tiller::suite
