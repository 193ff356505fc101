// A driver with its agent, as a front end holds it; and the workspace that all sessions of a process share.
#pragma once

#include "language/agent.hpp"
#include "session/transcript.hpp"

namespace tiller::session {

/// What `start_driver` can ask for.
struct Capabilities {
  core::Options driver;
  language::AgentOptions agent;
  bool reports_changes = true;
  bool opens_base_url = false;  ///< As Alumnium does.
  bool full_page_screenshots = false;
  text::Strings excluded_attributes;
  text::Strings ignored;  ///< The names of those that tiller does not support.
};

class Workspace {
 public:
  /// With `confines_files`, callers may name only files under the working directory, the home and the roots.
  Workspace(io::Loop& event_loop, Settings chosen, bool confines_files);
  /// For tests, and for hosts that bring their own screens.
  Workspace(io::Loop& event_loop, Settings chosen, std::unique_ptr<core::Platforms> own_platforms);

  /// What the settings ask for.
  [[nodiscard]] Capabilities defaults() const;
  /// Whether a test's context may be opened during the test before it. Not where that would hold a grid's node, a
  /// device or a profile, show a window, or film a blank page.
  [[nodiscard]] bool can_open_early(const core::Options& options) const;

  io::Loop& loop;
  const Settings settings;
  io::HttpClient http;
  llm::Model model;
  FileAccess files;
  AllowedHosts allowed_hosts;
  std::unique_ptr<core::Platforms> platforms;
  bool is_unattended = false;  ///< As core::Options has it, for every driver.

 private:
  Json usual_capabilities_;
};

/// "on-failure", or any way to say yes or no.
std::optional<core::Keeping> keeping_named(const std::string& name);
/// JSON text, the name of a .json file, or the object itself. Null for nothing. Throws `invalid`.
Json capabilities_object(const Json& given, const FileAccess& files);
/// Throws `invalid`.
void apply_capabilities(const Json& object, const Settings& settings, Capabilities& capabilities);

/// Lays Alumnium's capabilities, in its old or its new spelling, over the defaults. Throws `invalid`.
Capabilities parse_capabilities(const Json& given, const Workspace& workspace);

class Session {
 public:
  /// The artifacts folder is named after `id` unless the capabilities name one.
  Session(Workspace& workspace, Capabilities wanted);

  /// Keeps what succeeds from now on, for to_test().
  void start_recording();
  /// The recording as a *.test.md file, with durable targets and no secrets; "" when nothing was done.
  [[nodiscard]] std::string to_test() const {
    return transcript_.to_test("Session " + id, "What succeeded", driver.secrets());
  }

  const std::string id;
  const Capabilities capabilities;
  driver::Driver driver;
  language::Agent agent;
  int pictures_saved = 0;

 private:
  Transcript transcript_;
  Subscription recorder_;
};

}  // namespace tiller::session
