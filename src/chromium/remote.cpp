#include "chromium/remote.hpp"

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::chromium {
namespace {

/// Chromium refuses any name but this one in the Host header, against DNS rebinding.
io::Headers as_localhost(io::Headers headers, const io::Url& url) {
  headers.emplace_back("Host", fmt::format("localhost:{}", url.port));
  return headers;
}

bool has_host_name(const io::Url& url) {
  return url.host != "localhost" && !url.host.starts_with('[') &&
         url.host.find_first_not_of("0123456789.") != std::string::npos;
}

io::Url parsed(const std::string& url) {
  if (auto address = io::parse_url(url)) return *address;
  throw Error(Code::invalid, "the browser's address cannot be read");
}

Task<std::shared_ptr<Browser>> attach(Endpoint endpoint, Browser::Role role, const Deadline& deadline) {
  const io::Url url = parsed(endpoint.url);
  std::unique_ptr<io::Channel> channel;
  try {
    channel = co_await io::open_websocket(endpoint.url, deadline, endpoint.headers);
  } catch (const Error& error) {
    if (!has_host_name(url) || !text::contains(error.what(), "Host header")) throw;
  }
  if (!channel) channel = co_await io::open_websocket(endpoint.url, deadline, as_localhost(endpoint.headers, url));
  co_return co_await Browser::start(nullptr, std::move(channel), deadline, role);
}

Endpoint with_credentials_as_header(Endpoint endpoint) {
  webdriver::add_credentials(endpoint.url, endpoint.headers);
  return {webdriver::without_credentials(endpoint.url), endpoint.headers};
}

/// By way of the address that was given, since a browser behind a proxy or in a container knows no such way to itself.
std::string socket_through(const io::Url& given, const std::string& path, const std::string& query) {
  return fmt::format("ws{}{}{}{}", given.origin().substr(4), path, query.empty() ? "" : "?", query);
}

/// "" when the server is no browser.
Task<std::string> debugger_socket(const Endpoint& endpoint, io::HttpClient& http, const Deadline& deadline) {
  const io::Url url = parsed(endpoint.url);
  io::Url version = url;
  version.path += url.path.ends_with('/') ? "json/version" : "/json/version";
  io::HttpRequest request;
  request.url = url.origin() + version.path_and_query();
  request.headers = endpoint.headers;
  io::HttpResponse response;
  try {
    response = co_await http.send(request, deadline);
    request.headers = as_localhost(endpoint.headers, url);
    if (has_host_name(url) && text::contains(response.body, "Host header"))
      response = co_await http.send(request, deadline);
  } catch (const Error& error) {
    deadline.throw_if_cancelled();
    throw Error::unavailable(Code::browser, fmt::format("cannot attach to a browser: {}", error.what()));
  }
  const std::string advertised =
      io::string_member(io::try_parse_json(response.body).value_or(Json()), "webSocketDebuggerUrl");
  const auto socket = io::parse_url(advertised);
  if (!socket) co_return "";
  const bool names_itself = socket->is_loopback() || socket->host == "0.0.0.0" || socket->host == url.host;
  co_return names_itself ? socket_through(url, socket->path, socket->query.empty() ? url.query : socket->query)
                         : advertised;
}

bool is_socket(const std::string& url) { return url.starts_with("ws://") || url.starts_with("wss://"); }

/// The sockets that browsers have written into their profiles, the latest first. Such a file outlives its browser.
/// `unreadable` gets one that this process may not open.
std::vector<std::string> advertised_sockets(fs::path& unreadable) {
  std::vector<fs::path> profiles;
  if (const std::string chosen = io::variable("CHROME_USER_DATA_DIR"); !chosen.empty()) profiles.emplace_back(chosen);
  const fs::path settings = io::variable("CHROME_CONFIG_HOME").empty() ? io::user_settings_folder()
                                                                       : fs::path(io::variable("CHROME_CONFIG_HOME"));
  for (const char* name :
       {"google-chrome", "google-chrome-beta", "google-chrome-unstable", "chromium", "microsoft-edge",
        "BraveSoftware/Brave-Browser", "Google/Chrome", "Google/Chrome Beta", "Google/Chrome Canary", "Chromium",
        "Microsoft Edge", "Google/Chrome/User Data", "Microsoft/Edge/User Data", "Chromium/User Data"})
    profiles.push_back(settings / name);
  for (const char* name : {"snap/chromium/common/chromium", ".var/app/com.google.Chrome/config/google-chrome",
                           ".var/app/org.chromium.Chromium/config/chromium"})
    profiles.push_back(io::user_home() / name);
  std::multimap<fs::file_time_type, std::string, std::greater<>> found;
  for (const fs::path& profile : profiles) {
    std::error_code error;
    const fs::file_time_type written = fs::last_write_time(profile / "DevToolsActivePort", error);
    text::Strings lines;
    try {
      if (!error) lines = text::split_list(io::read_text_file(profile / "DevToolsActivePort"), '\n');
    } catch (const Error&) {
      unreadable = profile / "DevToolsActivePort";
    }
    if (lines.size() == 2 && text::to_number(lines[0]) && lines[1].starts_with('/'))
      found.emplace(written, fmt::format("ws://127.0.0.1:{}{}", lines[0], lines[1]));
  }
  std::vector<std::string> sockets;
  for (const auto& [written, socket] : found) sockets.push_back(socket);
  return sockets;
}

/// A grid in a container names itself by an address that only its own network can reach.
std::string socket_on_grid(const std::string& grid_url, const std::string& advertised) {
  const auto grid = io::parse_url(grid_url);
  const auto socket = io::parse_url(advertised);
  if (!socket)
    throw Error::unavailable(Code::browser,
                             "the grid's session has no se:cdp; tiller needs Selenium Grid 4 with Chrome");
  return grid ? socket_through(*grid, socket->path, socket->query) : advertised;
}

/// A grid goes on choosing a node that has died until its next health check.
Task<std::shared_ptr<webdriver::Session>> lease_from(const std::string& grid_url, const Json& capabilities,
                                                     io::HttpClient& http, const Deadline& deadline) {
  constexpr Millis pause{500};
  for (;;) {
    try {
      co_return co_await webdriver::Session::create(http, grid_url, capabilities, deadline);
    } catch (const webdriver::OtherServer& error) {
      throw error.reworded(error.what() + std::string("; an everyday Chrome needs --attach"));
    } catch (const Error& error) {
      if (!text::contains(error.what(), "/se/grid/node/") || deadline.remaining() < pause * 2) throw;
    }
    const Deadline soon = deadline.within(pause);
    co_await soon.passing();
  }
}

Task<std::shared_ptr<Browser>> attach_to_lease(const std::string& grid_url, std::shared_ptr<webdriver::Session> lease,
                                               const Deadline& deadline) {
  Endpoint endpoint = with_credentials_as_header({grid_url});
  endpoint.url = socket_on_grid(grid_url, io::string_member(lease->capabilities(), "se:cdp"));
  const auto browser = co_await attach(endpoint, Browser::Role::owner, deadline);
  browser->hold(std::move(lease));
  co_return browser;
}

}  // namespace

Task<std::shared_ptr<Browser>> visit(Endpoint endpoint, io::HttpClient& http, const Deadline& deadline) {
  fs::path unreadable;
  std::vector<std::string> sockets = endpoint.url.empty() ? advertised_sockets(unreadable) : std::vector{endpoint.url};
  if (!endpoint.url.empty()) {
    endpoint = with_credentials_as_header(
        {is_socket(endpoint.url) ? endpoint.url : io::complete_url(endpoint.url, ""), endpoint.headers});
    sockets.front() = endpoint.url;
    if (!is_socket(endpoint.url)) sockets.front() = co_await debugger_socket(endpoint, http, deadline);
    // An everyday Chrome answers nothing but its socket.
    if (sockets.front().empty())
      sockets.front() = socket_through(parsed(endpoint.url), "/devtools/browser", parsed(endpoint.url).query);
  }
  std::string reason = "no running Chrome says where it listens";
  for (const std::string& socket : sockets) {
    const Endpoint candidate{socket, endpoint.headers};
    try {
      co_return co_await attach(candidate, Browser::Role::guest, deadline);
    } catch (const Error& error) {
      deadline.throw_if_cancelled();
      reason = error.what();
    }
    if (deadline.has_passed())
      throw Error::unavailable(Code::browser,
                               "the browser has not let tiller in; try again, and choose Allow when it asks");
  }
  if (!unreadable.empty())
    throw Error::unavailable(Code::browser,
                             fmt::format("{} says where Chrome listens, but cannot be read. Add --browser-url "
                                         "127.0.0.1:9222, or on a Mac give your terminal Full Disk Access",
                                         unreadable.string()));
  throw Error::unavailable(Code::browser, reason +
                                              "; in Chrome, turn on chrome://inspect/#remote-debugging and choose "
                                              "Allow when it asks, or give --browser-url");
}

Task<std::shared_ptr<Browser>> connect_remote(Endpoint given, LaunchOptions options, Json capabilities,
                                              io::HttpClient& http, const Deadline& deadline) {
  const std::string url = is_socket(given.url) ? given.url : io::complete_url(given.url, "");
  Endpoint endpoint = with_credentials_as_header({url, given.headers});
  if (!is_socket(url)) endpoint.url = co_await debugger_socket(endpoint, http, deadline);
  if (!endpoint.url.empty()) co_return co_await attach(endpoint, Browser::Role::owner, deadline);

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
