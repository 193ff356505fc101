// A session on a W3C WebDriver server, which is what Selenium Grid and Appium both are.
#pragma once

#include "io/http_client.hpp"
#include "io/json.hpp"
#include "io/task_group.hpp"

namespace tiller::webdriver {

/// The server's own error.
class Refusal : public Error {
 public:
  /// `name` is such as "no such element".
  Refusal(const std::string& name, const std::string& message);
};

/// What answered does not speak WebDriver.
class OtherServer : public Error {
 public:
  explicit OtherServer(const Error& error) : Error(error) {}
};

/// Kept alive until it is released, since servers end a session that is idle.
class Session {
 public:
  /// Throws an unavailable `browser` error.
  static Task<std::shared_ptr<Session>> create(io::HttpClient& http, std::string server, Json capabilities,
                                               const Deadline& deadline);
  Session(io::HttpClient& http, io::Loop& loop, std::string url, Json capabilities);

  /// What the server granted.
  [[nodiscard]] const Json& capabilities() const { return capabilities_; }
  /// Why it can no longer be used, if so.
  [[nodiscard]] const std::optional<Error>& loss() const { return loss_; }

  /// `path` follows /session/ID. These give the answer's `value`.
  Task<Json> get(std::string path, const Deadline& deadline) { return call("GET", std::move(path), nullptr, deadline); }
  Task<Json> post(std::string path, Json body, const Deadline& deadline) {
    return call("POST", std::move(path), std::move(body), deadline);
  }
  /// Never fails, and is not cancelled with its caller.
  Task<> release(const Deadline& deadline);

 private:
  Task<Json> call(const char* method, std::string path, Json body, const Deadline& deadline);
  void keep_alive();
  Task<> ping();

  io::HttpClient& http_;
  io::Loop& loop_;
  std::string url_;
  Json capabilities_;
  std::optional<Error> loss_;
  int unanswered_ = 0;
  Subscription next_ping_;
  std::shared_ptr<Cancellation> released_ = std::make_shared<Cancellation>();
  io::TaskGroup pinging_;
};

/// The address without its user name and password, for messages.
std::string without_credentials(const std::string& url);
/// Adds those two, if the address has them, as a header.
void add_credentials(const std::string& url, io::Headers& headers);

}  // namespace tiller::webdriver
