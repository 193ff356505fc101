// One user context: installs the in-page scripts in it, and tells the Scene of its events.
#pragma once

#include "firefox/browser.hpp"

namespace tiller::firefox {

/// Runs in the runtime's world, and reports through the function tillerAnnounce.
extern const char* const lifecycle_script;

class Context : public std::enable_shared_from_this<Context> {
 public:
  static constexpr const char* sandbox = "tiller";
  static std::vector<std::string> followed_events();

  Context(std::shared_ptr<Browser> browser, std::string id, ContextOptions options);
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  Task<> configure(const Deadline& deadline);
  Task<> close(const Deadline& deadline);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const ContextOptions& options() const { return options_; }
  Browser& browser() { return *browser_; }
  Future<Json> send(std::string_view method, const Json& params) { return browser_->connection().send(method, params); }

  /// What tells the frame's present runtime from a later one. Throws `stale`.
  [[nodiscard]] std::string mark_of(const std::string& frame) const;
  void install_runtime(const std::string& frame);
  Future<> resize(int width, int height);
  Future<> apply_interception();
  Task<> emulate(Emulation changes, const Deadline& deadline);
  Task<> add_script(std::string script, std::string tab, const Deadline& deadline);

  // context_events.cpp
  [[nodiscard]] bool knows(const std::string& frame) const { return frames_.contains(frame); }
  void receive(const std::string& method, const std::string& frame, const Json& params);

  web::Scene scene;

 private:
  struct FrameState {
    std::string parent;
    std::string window;
    std::string mark;             ///< Its document's runtime's.
    std::string navigation;       ///< The latest to start.
    std::string refused_request;  ///< Whose stand-in for an error page is on its way.
  };

  [[nodiscard]] Json for_context(Json params) const;
  /// Sends a command that has one parameter, for this whole context.
  Future<> set(std::string_view method, const char* name, Json value);
  void dispose();
  Future<> fit_window(const std::string& window);

  void frame_created(const std::string& frame, const Json& params);
  void frame_destroyed(const std::string& frame, const Json& params);
  void lifecycle_reported(const std::string& frame, const Json& params);
  void navigation_started(const std::string& frame, const Json& params);
  void navigation_ended(const std::string& frame, const Json& params);
  void url_changed(const std::string& frame, const Json& params);
  void download_began(const std::string& frame, const Json& params);
  void download_ended(const std::string& frame, const Json& params);
  void prompt_opened(const std::string& frame, const Json& params);
  void prompt_closed(const std::string& frame, const Json& params);
  void chooser_opened(const std::string& frame, const Json& params);
  void logged(const std::string& frame, const Json& params);
  void request_started(const std::string& frame, const Json& params);
  void request_answered(const std::string& frame, const Json& params);
  void request_ended(const std::string& frame, const Json& params);
  void authenticate(const std::string& frame, const Json& params);
  void answer_paused(const std::string& frame, const std::string& request, bool is_document, core::RouteAnswer answer);
  [[nodiscard]] std::string tab_of(std::string frame) const;

  using Handler = void (Context::*)(const std::string&, const Json&);
  static const std::map<std::string, Handler>& handlers();

  std::shared_ptr<Browser> browser_;
  std::string id_;
  ContextOptions options_;
  std::map<std::string, FrameState> frames_;
  std::vector<std::pair<std::string_view, Json>> undoing_;  // Commands that remove what outlives a user context.
  bool is_closed_ = false;
};

}  // namespace tiller::firefox
