// One Firefox, with its one WebDriver BiDi session, and the user contexts that are opened in it.
#pragma once

#include "bidi/connection.hpp"
#include "firefox/launcher.hpp"
#include "web/port.hpp"

namespace tiller::firefox {

class Context;

class Browser : public std::enable_shared_from_this<Browser> {
 public:
  static Task<std::shared_ptr<Browser>> launch(LaunchOptions options, const Deadline& deadline);
  Browser(std::unique_ptr<BrowserProcess> process, std::unique_ptr<io::Channel> channel);

  /// An isolated context; or, with a lasting profile, the profile's own.
  Task<std::unique_ptr<web::Port>> open_context(const ContextOptions& options, const Deadline& deadline);
  /// Lets the browser save a lasting profile. The process ends with the last owner in any case.
  Task<> close(const Deadline& deadline);
  /// Ends a browser that does not answer.
  Task<> confirm_alive(const Deadline& deadline);
  [[nodiscard]] bool is_alive() const { return !connection_.is_closed(); }

  // For contexts.
  bidi::Connection& connection() { return connection_; }
  void forget(const Context* context) { std::erase(contexts_, context); }
  /// Pauses every request from now on, for its context to answer: BiDi cannot pause those of one user context.
  Future<> pause_requests();

 private:
  void route(const std::string& method, const Json& params);

  std::unique_ptr<BrowserProcess> process_;
  bidi::Connection connection_;
  std::vector<Context*> contexts_;
  bool pauses_requests_ = false;
};

/// For a reply that holds nothing of use.
Future<> done(const Future<Json>& reply);

}  // namespace tiller::firefox
