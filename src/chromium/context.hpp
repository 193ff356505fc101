// One browser context: sets up a session for each of its tabs and out-of-process frames, and tells the Scene of their
// events.
#pragma once

#include "chromium/browser.hpp"

namespace tiller::chromium {

/// A tab, a frame in a process of its own, or a worker. The id of the first two is that of their root frame.
struct Target {
  Target(cdp::Connection& connection, const std::string& session_id, std::string target_id, std::string tab_id)
      : session(connection, session_id), id(std::move(target_id)), tab(std::move(tab_id)) {}

  cdp::Session session;
  std::string id;
  std::string tab;
  bool pauses_requests = true;  ///< A dedicated worker's are paused on its page's session.
  std::optional<Json> dragged;  ///< The data of a native drag that is under way.
  bool has_entered_drop_zone = false;
  bool is_worker = false;
  bool is_profiled = false;
  int logged = 0;
};
using TargetPtr = std::shared_ptr<Target>;

/// What the runtime calls to tell the driver something unasked. It exists only in the runtime's world.
constexpr const char* announcing_function = "tillerAnnounce";

/// Where a frame's scripts run.
struct Worlds {
  TargetPtr target;
  std::string isolated;  ///< Unique context ids. The numbers below repeat across processes.
  std::string main;
  int isolated_number = 0;
  int main_number = 0;
  bool is_called_by_number = false;  ///< In an engine too old to call a function by the unique id.
};

class Context {
 public:
  static constexpr double max_download_bytes = 1024.0 * 1024 * 1024;

  Context(std::shared_ptr<Browser> browser, std::optional<std::string> id, ContextOptions options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Task<> configure(const Deadline& deadline);
  Task<> close(const Deadline& deadline);

  [[nodiscard]] const std::optional<std::string>& id() const { return id_; }
  [[nodiscard]] const std::string& world_name() const { return world_name_; }
  [[nodiscard]] Browser& browser() const { return *browser_; }
  [[nodiscard]] bool has_touch() const { return options_.viewport.has_touch; }
  web::Scene& scene() { return scene_; }

  /// These throw `stale` for what has gone.
  [[nodiscard]] TargetPtr target_of(const std::string& frame) const;
  [[nodiscard]] Worlds worlds_of(const std::string& frame) const;

  /// Those of tabs and frames that can be expected to answer.
  [[nodiscard]] std::vector<TargetPtr> responsive_targets() const;

  /// For the current tab and every later one.
  Future<> resize(const std::string& tab, int width, int height);
  Task<> apply_interception(const Deadline& deadline);

  // context_emulation.cpp
  Task<> emulate(Emulation changes, const Deadline& deadline);
  Task<> add_script(std::string script, std::string tab, const Deadline& deadline);

  // context_guest.cpp
  /// A tab of its own, in the background. An application that cannot open one has its window taken instead.
  Task<std::string> open_as_guest(const Deadline& deadline);
  Task<std::vector<web::UsersTab>> users_tabs(const Deadline& deadline);
  Task<> take_users_tab(std::string id, const Deadline& deadline);
  void follow_popup(const cdp::target::TargetInfo& info);
  [[nodiscard]] bool expects(const std::string& tab) const { return guest_tabs_.contains(tab) && !scene_.tab(tab); }
  void give_back(const std::string& tab);

  // The browser's own events.
  void page_attached(const cdp::target::AttachedToTarget& event);
  /// `tab` is "" for a worker that pages share.
  void worker_attached(const cdp::target::AttachedToTarget& event, const std::string& tab);
  void detached(const std::string& session_id);
  void download_began(const cdp::browser::DownloadWillBegin& event);
  void download_progressed(const cdp::browser::DownloadProgress& event);

 private:
  enum class Whose : std::uint8_t { ours, users };
  Future<> attach_to(const std::string& tab, Whose whose);
  [[nodiscard]] bool is_users(const std::string& tab) const;
  /// Closes the tabs that are ours, and lets go of the user's.
  Future<> leave();

  void adopt(const TargetPtr& target);
  void set_up(Target& target);
  [[nodiscard]] std::vector<Future<>> send_emulation(const Target& target, const Emulation& wanted) const;
  [[nodiscard]] Future<> allow_position() const;
  static Task<> await_targets(std::vector<Future<>> replies, const Deadline& deadline);
  void follow_frames(Target& target);
  void follow_worlds(Target& target);
  /// Nothing if the browser has left any of it out, as it does a file.
  static std::optional<std::string> body_of(const cdp::network::Request& request);
  void follow_traffic(Target& target);
  void follow_sockets(Target& target);
  void follow_console(Target& target);
  void follow_prompts(Target& target);
  void answer_paused_requests(Target& target);
  void add_frames(const cdp::page::FrameTree& tree);
  void drop_worlds(const std::function<bool(const Worlds&)>& is_gone);
  [[nodiscard]] cdp::fetch::Enable interception() const;
  [[nodiscard]] cdp::emulation::SetDeviceMetricsOverride metrics() const;

  std::shared_ptr<Browser> browser_;
  std::optional<std::string> id_;
  ContextOptions options_;
  std::map<int, Emulation> tab_emulations_;  ///< Of the tabs that differ from the context.
  std::string world_name_;
  web::Scene scene_;
  std::map<std::string, TargetPtr> targets_;  // By session id.
  std::map<std::string, Worlds> worlds_;      // By frame id.
  std::map<std::string, Whose> guest_tabs_;
  std::vector<std::pair<std::string, std::string>> scripts_;  // Each with its tab, or "" for all.
  bool is_closed_ = false;
};

}  // namespace tiller::chromium
