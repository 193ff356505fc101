// One Chromium, launched or attached, shared by any number of contexts.
#pragma once

#include "cdp/connection.hpp"
#include "chromium/launcher.hpp"
#include "web/port.hpp"
#include "webdriver/session.hpp"

namespace tiller::chromium {

class Context;

class Browser : public std::enable_shared_from_this<Browser> {
 public:
  /// A guest works among somebody's own tabs, and touches none that it was not given.
  enum class Role : std::uint8_t { owner, guest };

  /// `process` is null for a browser that is only attached, which is never closed.
  static Task<std::shared_ptr<Browser>> start(std::unique_ptr<BrowserProcess> process,
                                              std::unique_ptr<io::Channel> channel, const Deadline& deadline,
                                              Role role = Role::owner);
  static Task<std::shared_ptr<Browser>> launch(LaunchOptions options, const Deadline& deadline);

  Browser(std::unique_ptr<BrowserProcess> process, std::unique_ptr<io::Channel> channel);

  /// An isolated context; or, for a guest or with a lasting profile, the profile's own.
  Task<std::unique_ptr<web::Port>> open_context(const ContextOptions& options, const Deadline& deadline);
  /// The browser is a grid's, and close() gives it back.
  void hold(std::shared_ptr<webdriver::Session> lease) { lease_ = std::move(lease); }
  /// It may run on another machine, with another disk.
  [[nodiscard]] bool is_remote() const { return !process_; }
  /// Lets the browser save a lasting profile, and ends a lease. A process ends with the last owner in any case.
  Task<> close(const Deadline& deadline);
  [[nodiscard]] bool is_alive() const { return !connection_.is_closed(); }
  /// Before Chromium 117, as in many applications.
  [[nodiscard]] bool is_old() const { return is_old_; }
  [[nodiscard]] bool is_mac() const { return is_mac_; }
  [[nodiscard]] bool has_guest() const { return role_ == Role::guest; }
  /// A browser may be stopped, and a grid or a proxy may keep the connection to one that has gone. One that is silent
  /// is lost.
  Task<> confirm_alive(const Deadline& deadline);

  // For contexts.
  cdp::Connection& connection() { return connection_; }
  cdp::Session& session() { return session_; }
  void forget(const Context* context);
  /// Whether any of this process's contexts has the tab.
  [[nodiscard]] bool is_guests(const std::string& tab) const;
  /// Lets a target that is of no interest run on its own.
  void release(const cdp::Session& parent, const std::string& session_id);

 private:
  void route_attachment(const cdp::target::AttachedToTarget& event);

  Role role_ = Role::owner;
  bool is_old_ = false;
  bool is_mac_ = false;
  std::unique_ptr<BrowserProcess> process_;
  std::shared_ptr<webdriver::Session> lease_;
  cdp::Connection connection_;
  cdp::Session session_;
  std::vector<Context*> contexts_;
};

}  // namespace tiller::chromium
