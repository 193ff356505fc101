// A web server on loopback, for pages that a test writes and for scripted model servers.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace tiller::testing {

struct Request {
  std::string method;
  std::string target;
  std::map<std::string, std::string> headers;  ///< By lower-case name.
  std::string body;
};

struct Response {
  std::string body;
  int status = 200;
  std::map<std::string, std::string> headers;
  bool never_comes = false;
};

class Site {
 public:
  /// Runs on one of the server's threads.
  using Handler = std::function<Response(const Request&)>;

  Site();
  ~Site();
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  /// A path of "*" serves what no other does. "/never" gets no answer.
  void route(const std::string& path, Handler handler);
  void respond(const std::string& path, const Response& response);
  /// In `html`, OTHER stands for other_url().
  void page(const std::string& path, const std::string& html);

  [[nodiscard]] std::string url() const;
  /// The same server as another site.
  [[nodiscard]] std::string other_url() const;
  [[nodiscard]] std::vector<Request> requests() const;
  /// Blocks until a request for `path` has come.
  void await_request(const std::string& path) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tiller::testing
