// The one table of tools, and the drivers that they work on. Front ends only decode, call and encode.
#pragma once

#include <map>

#include "session/session.hpp"

namespace tiller::tools {

struct Reply {
  std::string text;
  std::string image_base64;
  std::string mime_type;
  bool is_error = false;
};

class ProgramLink;
class Toolbox;
struct TestRuns;

/// One call of a tool, whose arguments have been checked against its schema.
struct Call {
  Toolbox& toolbox;
  Json arguments;
  Deadline deadline;
  std::function<void(const std::string&)> progress;

  [[nodiscard]] bool has(std::string_view name) const { return !io::member(arguments, name).is_null(); }
  [[nodiscard]] std::string text(std::string_view name) const { return io::string_member(arguments, name); }
  [[nodiscard]] bool flag(std::string_view name) const { return io::flag_member(arguments, name); }
  [[nodiscard]] double number(std::string_view name) const { return io::number_member(arguments, name); }
};

struct Tool {
  std::string name;
  std::string description;
  Json properties;
  text::Strings required;
  Task<Reply> (*run)(Call&);
  bool is_read_only = false;
  bool is_listed = true;
};

/// A session whose turn it is, until this is dropped.
struct Turn {
  std::shared_ptr<session::Session> session;
  Subscription turn;
};

class Toolbox {
 public:
  static constexpr std::size_t max_drivers = 32;

  /// One that `is_shared` serves clients that cannot be told apart, so every call must name its driver.
  explicit Toolbox(session::Workspace& workspace, bool is_shared = false);
  ~Toolbox();
  Toolbox(const Toolbox&) = delete;
  Toolbox& operator=(const Toolbox&) = delete;

  /// In MCP's form, and always the same.
  static const Json& listing();
  static const Tool* find(std::string_view name);

  /// A failure is part of the reply. Only a cancellation is thrown.
  Task<Reply> call(const Tool& tool, Json arguments, Deadline deadline,
                   std::function<void(const std::string&)> progress);
  /// Ends every session and test run. No call may be under way.
  Task<> close();

  [[nodiscard]] bool has_drivers() const { return !sessions_.empty(); }

  // For the tools.
  session::Workspace& workspace() { return workspace_; }
  TestRuns& test_runs() { return *test_runs_; }
  std::shared_ptr<session::Session> add_session(session::Capabilities capabilities);
  void remove_session(const std::string& id);
  /// The session that the call names, or else the only one; null when there is none.
  std::shared_ptr<session::Session> session_of(const Call& call);
  /// As above, but starts a session if need be, and waits for its turn.
  Task<Turn> take_turn(const Call& call);

  const bool is_shared;
  /// The client is a program, and no model, so long values go to it whole.
  bool serves_program = false;
  std::map<std::string, std::shared_ptr<ProgramLink>> links;  ///< By the session's id.

 private:
  session::Workspace& workspace_;
  std::map<std::string, std::shared_ptr<session::Session>> sessions_;
  std::unique_ptr<TestRuns> test_runs_;
};

std::vector<Tool> page_tools();
std::vector<Tool> driver_tools();
std::vector<Tool> language_tools();
std::vector<Tool> test_tools();
std::vector<Tool> fixture_tools();
std::vector<Tool> program_tools();

std::optional<Reply> last_run_screenshot(Toolbox& toolbox);

Json string_property();
Json boolean_property();
Reply json_reply(const Json& json, bool is_error = false);

}  // namespace tiller::tools
