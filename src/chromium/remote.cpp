#include "chromium/remote.hpp"

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::chromium {
namespace {

Task<std::shared_ptr<Browser>> attach(std::string socket_url, const Deadline& deadline) {
  auto channel = co_await io::open_websocket(std::move(socket_url), deadline);
  co_return co_await Browser::start(nullptr, std::move(channel), deadline);
}

/// "" when the server is no browser.
Task<std::string> debugger_socket(const std::string& url, io::HttpClient& http, const Deadline& deadline) {
  io::HttpRequest request;
  request.url = webdriver::without_credentials(url.ends_with('/') ? url : url + "/") + "json/version";
  try {
    const io::HttpResponse response = co_await http.send(request, deadline);
    co_return io::string_member(io::try_parse_json(response.body).value_or(Json()), "webSocketDebuggerUrl");
  } catch (const Error& error) {
    deadline.throw_if_cancelled();
    throw Error::unavailable(Code::browser, fmt::format("cannot attach to a browser: {}", error.what()));
  }
}

/// A grid in a container names itself by an address that only its own network can reach.
std::string socket_on_grid(const std::string& grid_url, const std::string& advertised) {
  const auto grid = io::parse_url(grid_url);
  const auto socket = io::parse_url(advertised);
  if (!socket)
    throw Error::unavailable(Code::browser,
                             "the grid's session has no se:cdp; tiller needs Selenium Grid 4 with Chrome");
  return grid && grid->scheme == "http" ? fmt::format("ws://{}:{}{}", grid->host, grid->port, socket->path_and_query())
                                        : advertised;
}

/// A grid goes on choosing a node that has died until its next health check.
Task<std::shared_ptr<webdriver::Session>> lease_from(const std::string& grid_url, const Json& capabilities,
                                                     io::HttpClient& http, const Deadline& deadline) {
  constexpr Millis pause{500};
  for (;;) {
    try {
      co_return co_await webdriver::Session::create(http, grid_url, capabilities, deadline);
    } catch (const Error& error) {
      if (!text::contains(error.what(), "/se/grid/node/") || deadline.remaining() < pause * 2) throw;
    }
    const Deadline soon = deadline.within(pause);
    co_await soon.passing();
  }
}

Task<std::shared_ptr<Browser>> attach_to_lease(const std::string& grid_url, std::shared_ptr<webdriver::Session> lease,
                                               const Deadline& deadline) {
  const auto browser =
      co_await attach(socket_on_grid(grid_url, io::string_member(lease->capabilities(), "se:cdp")), deadline);
  browser->hold(std::move(lease));
  co_return browser;
}

}  // namespace

Task<std::shared_ptr<Browser>> connect_remote(std::string url, LaunchOptions options, Json capabilities,
                                              io::HttpClient& http, const Deadline& deadline) {
  if (url.starts_with("ws://") || url.starts_with("wss://")) co_return co_await attach(url, deadline);
  url = io::complete_url(url, "");
  const std::string socket = co_await debugger_socket(url, http, deadline);
  if (!socket.empty()) co_return co_await attach(socket, deadline);

  capabilities["browserName"] = "chrome";
  capabilities["unhandledPromptBehavior"] = "ignore";
  capabilities["goog:chromeOptions"]["args"] = behaviour_flags(options);
  capabilities["goog:chromeOptions"]["args"].push_back("--disable-dev-shm-usage");
  const auto lease = co_await lease_from(url, capabilities, http, deadline);
  std::exception_ptr failure;
  try {
    co_return co_await attach_to_lease(url, lease, deadline);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  co_await lease->release(deadline);
  std::rethrow_exception(failure);
}

}  // namespace tiller::chromium
