#include "platform/launcher.hpp"

#include <algorithm>

#include "appium/app_page.hpp"
#include "chromium/remote.hpp"
#include "firefox/browser.hpp"
#include "io/log.hpp"
#include "io/queue.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "platform/installer.hpp"
#include "web/web_context.hpp"

namespace tiller::platform {
namespace {

constexpr Millis launch_timeout{60'000};
/// For a person to allow the connection.
constexpr Millis visit_timeout{120'000};
constexpr Millis download_timeout{900'000};

bool is_headless(const ContextOptions& options) { return options.headless || !io::has_display(); }

/// Whether contexts use a browser at the same time, or one after another.
enum class Sharing : std::uint8_t { at_once, in_turn };

/// The running browsers of one kind. Drivers that want the same options share one, unless it has a lasting profile.
template <class Browser, class Options>
class Pool {
 public:
  explicit Pool(Sharing sharing) : sharing_(sharing) {}

  Task<std::shared_ptr<Browser>> get(Options options, const Deadline& deadline) {
    if (!options.profile.empty()) co_return co_await Browser::launch(options, deadline);
    const Subscription turn = co_await launching_.enter(deadline);
    for (const auto& each : running_) {
      if (each.first == options) co_await each.second->confirm_alive(deadline);
    }
    std::erase_if(running_, [](const auto& each) { return !each.second->is_alive(); });
    for (const auto& each : running_) {
      // Each open context owns its browser too.
      if (each.first == options && (sharing_ == Sharing::at_once || each.second.use_count() == 1))
        co_return each.second;
    }
    log::at(log::Level::info, "starting {}", options.executable.string());
    const auto browser = co_await Browser::launch(options, deadline);
    running_.emplace_back(options, browser);
    co_return browser;
  }

 private:
  Sharing sharing_;
  io::Queue launching_;
  std::vector<std::pair<Options, std::shared_ptr<Browser>>> running_;
};

template <class Browser>
Task<std::unique_ptr<core::Context>> open_in(std::shared_ptr<Browser> browser, const ContextOptions& options,
                                             const Deadline& deadline) {
  std::unique_ptr<web::Port> port;
  std::optional<Error> failure;
  try {
    port = co_await browser->open_context(options, deadline);
  } catch (const Error& error) {
    failure = error;
  }
  if (!failure) co_return co_await web::open_context(std::move(port), options, deadline);
  const Deadline tidying(deadline.loop(), Millis(5000));
  co_await browser->close(tidying);
  throw Error(*failure);
}

/// These belong to a whole browser or profile, which a guest must leave as it is.
void require_fit_for_guest(const ContextOptions& options) {
  const std::map<std::string_view, bool> given{{"TILLER_ALLOWED_HOSTS", options.allowed_hosts.is_restricted()},
                                               {"a navigationPolicy", options.allowed_hosts.navigation.is_set()},
                                               {"a proxy", !options.proxy.empty()},
                                               {"a profile", !options.profile.empty()},
                                               {"cookies", !options.cookies.empty()},
                                               {"permissions", !options.permissions.empty()},
                                               {"a geolocation", options.emulation.position.has_value()}};
  for (const auto& [name, is_given] : given) {
    if (is_given) throw Error(Code::invalid, "{} cannot be used in an attached browser", name);
  }
}

/// A wheel or an npm package has nobody to install a browser for it.
bool is_packaged() { return fs::exists(io::own_executable().parent_path() / "../lib/tiller/packaged"); }

class Launcher final : public core::Platforms {
 public:
  Launcher(const Settings& settings, io::HttpClient& http) : settings_(settings), http_(http) {}

  Task<std::unique_ptr<core::Context>> open(const ContextOptions& options, const Deadline& caller) override {
    const std::string url = options.server_url.empty() ? settings_.browser_url : options.server_url;
    if (options.platform == "android" || options.platform == "ios") {
      if (options.allowed_hosts.navigation.is_set())
        throw Error(Code::unsupported, "a navigationPolicy cannot be enforced in an app");
      co_return co_await appium::open_app(with_cloud_credentials(url), options, http_, caller);
    }
    const bool wants_firefox = (options.platform.empty() ? settings_.browser : options.platform) == "firefox";
    if (options.attaches && wants_firefox) throw Error(Code::invalid, "only a Chromium can be attached to");
    if (options.attaches) co_return co_await open_as_guest(url, options, caller);
    if (url.empty() && !wants_firefox && settings_.browser_path.empty()) co_await fetch_browser_if_none(caller);
    const Deadline deadline = caller.within(launch_timeout);

    chromium::LaunchOptions launch{.headless = options.headless,
                                   .sandbox = settings_.sandbox,
                                   .uses_pipe = settings_.transport != "websocket",
                                   .restricts_hosts = options.allowed_hosts.is_restricted(),
                                   .profile = options.profile};
    if (!url.empty()) {
      if (wants_firefox || !options.profile.empty())
        throw Error(Code::unsupported, "a remote browser must be Chromium, and cannot use a profile");
      const auto browser =
          co_await chromium::connect_remote(endpoint_at(url), launch, options.server_capabilities, http_, deadline);
      try {
        co_return co_await open_in(browser, options, deadline);
      } catch (const Error& error) {
        if (error.code() != Code::crashed && error.code() != Code::timeout) throw;
        throw Error::unavailable(Code::browser,
                                 fmt::format("the remote browser closed as it started: {}", error.what()));
      }
    }
    const BrowserChoice choice = choose_browser(settings_, options);
    if (choice.kind == "firefox") co_return co_await open_firefox(choice.executable, options, deadline);
    launch.executable = choice.executable;
    launch.headless = is_headless(options);
    // A browser's contexts share one clipboard, so a context whose pages may read it shares no browser.
    if (std::ranges::count(options.permissions, "clipboard-read") +
            std::ranges::count(options.permissions, "clipboardReadWrite") >
        0)
      launch.sole_user = text::random_hex(8);
    const auto browser = co_await chromiums_.get(launch, deadline);
    co_return co_await open_in(browser, options, deadline);
  }

 private:
  /// Alumnium's variables for LambdaTest, which go to no other server.
  [[nodiscard]] std::string with_cloud_credentials(const std::string& url) const {
    const auto parsed = io::parse_url(url);
    const std::string user = settings_.variable("LT_USERNAME");
    if (!parsed || parsed->scheme != "https" || !parsed->host.ends_with(".lambdatest.com") || user.empty() ||
        text::contains(url, "@"))
      return url;
    return fmt::format("https://{}:{}@{}:{}{}", io::percent_encode(user),
                       io::percent_encode(settings_.variable("LT_ACCESS_KEY")), parsed->host, parsed->port,
                       parsed->path);
  }

  /// The headers are for the setting's own address, and for no other that a caller names.
  [[nodiscard]] chromium::Endpoint endpoint_at(const std::string& url) const {
    chromium::Endpoint endpoint{url};
    if (url.empty() || url != settings_.browser_url || settings_.browser_headers.empty()) return endpoint;
    const Json headers = io::try_parse_json(settings_.browser_headers).value_or(Json());
    if (!headers.is_object())
      throw Error(Code::invalid,
                  R"(TILLER_BROWSER_HEADERS must be a JSON object, like {"Authorization": "Bearer ..."})");
    for (const auto& [name, value] : headers.items()) endpoint.headers.emplace_back(name, io::to_plain_text(value));
    return endpoint;
  }

  /// All drivers share one connection, since each new one asks the user again.
  Task<std::unique_ptr<core::Context>> open_as_guest(std::string url, const ContextOptions& options,
                                                     const Deadline& caller) {
    require_fit_for_guest(options);
    const Subscription turn = co_await preparing_.enter(caller);
    const Deadline deadline = caller.within(visit_timeout);
    std::shared_ptr<chromium::Browser>& host = hosts_[url];
    if (!host || !host->is_alive()) host = co_await chromium::visit(endpoint_at(url), http_, deadline);
    co_return co_await open_in(host, options, deadline);
  }

  Task<> fetch_browser_if_none(const Deadline& caller) {
    if (!is_packaged()) co_return;
    const Subscription turn = co_await preparing_.enter(caller);
    if (chromium::find_executable(true)) co_return;
    const Deadline deadline = caller.within(download_timeout);
    const auto failure =
        co_await io::failure_of(install_browser(pinned_release(), settings_.mirror, http_, nullptr, deadline));
    caller.throw_if_cancelled();
    if (failure)
      throw Error::unavailable(
          Code::browser,
          fmt::format("no Chrome or Chromium was found, and none could be fetched: {}", failure->what()));
  }

  Task<std::unique_ptr<core::Context>> open_firefox(fs::path executable, const ContextOptions& options,
                                                    const Deadline& deadline) {
    if (settings_.transport == "pipe")
      throw Error::unavailable(Code::unsupported, "Firefox can be driven only through a port, not --transport pipe");
    const firefox::LaunchOptions launch{.executable = std::move(executable),
                                        .headless = is_headless(options),
                                        .allowed_hosts = options.allowed_hosts.patterns(),
                                        .profile = options.profile};
    const auto browser = co_await firefoxes_.get(launch, deadline);
    co_return co_await open_in(browser, options, deadline);
  }

  const Settings& settings_;
  io::HttpClient& http_;
  io::Queue preparing_;
  std::map<std::string, std::shared_ptr<chromium::Browser>> hosts_;
  Pool<chromium::Browser, chromium::LaunchOptions> chromiums_{Sharing::at_once};
  /// Firefox's windows have one mouse and one focus, so that one context's release could go to another's page.
  Pool<firefox::Browser, firefox::LaunchOptions> firefoxes_{Sharing::in_turn};
};

}  // namespace

BrowserChoice choose_browser(const Settings& settings, const ContextOptions& options) {
  const std::string& named = settings.browser_path;
  std::string kind = options.platform.empty() ? settings.browser : options.platform;
  if (!named.empty()) {
    const fs::path path = io::has_folder(named) ? fs::absolute(named) : io::find_on_path(named).value_or(named);
    if (!io::is_executable(path))
      throw Error::unavailable(
          Code::browser, fmt::format("{} is not an executable file; correct TILLER_BROWSER_PATH, or unset it", named));
    const char* own_kind = text::contains(text::lower(path.filename().string()), "firefox") ? "firefox" : "chrome";
    // A driver may ask for the other browser than the one that the path names.
    if (options.platform.empty() || options.platform == (settings.browser.empty() ? own_kind : settings.browser))
      return {kind.empty() ? own_kind : kind, path};
  }
  if (kind == "firefox") {
    const auto found = firefox::find_executable();
    if (!found)
      throw Error::unavailable(
          Code::browser, "no Firefox was found; install one (apt-get install firefox-esr), or set TILLER_BROWSER_PATH");
    return {kind, *found};
  }
  const auto found = chromium::find_executable(is_headless(options));
  if (!found)
    throw Error::unavailable(Code::browser,
                             fmt::format("no Chromium was found; install one ({}), or set TILLER_BROWSER_PATH",
                                         io::on_windows ? "Google Chrome or Microsoft Edge"
                                         : io::on_mac   ? "tiller install, or Google Chrome"
                                                      : "tiller install, or apt-get install chromium-headless-shell"));
  return {"chrome", *found};
}

std::string browser_place(const Settings& settings, const ContextOptions& options) {
  if (settings.browser_url.empty() && options.attaches) return "your own";
  if (settings.browser_url.empty()) return choose_browser(settings, options).executable.string();
  const auto url = io::parse_url(io::complete_url(settings.browser_url, ""));
  return url ? url->origin() : "a remote browser";
}

std::unique_ptr<core::Platforms> make_platforms(const Settings& settings, io::HttpClient& http) {
  return std::make_unique<Launcher>(settings, http);
}

}  // namespace tiller::platform
