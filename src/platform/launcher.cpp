#include "platform/launcher.hpp"

#include <algorithm>

#include "chromium/browser.hpp"
#include "io/queue.hpp"
#include "io/text.hpp"
#include "web/web_surface.hpp"

namespace tiller::platform {
namespace {

bool is_headless(const SurfaceOptions& options) { return options.headless || !io::has_display(); }

class Launcher final : public Platforms {
 public:
  Launcher(const Settings& settings, io::HttpClient& http) : settings_(settings), http_(http) {}

  Task<std::unique_ptr<Surface>> open(const SurfaceOptions& options, const Deadline& deadline) override {
    if (options.platform == "android" || options.platform == "ios")
      throw Error(Code::unsupported, "tiller does not drive {} apps yet", options.platform);
    const std::shared_ptr<chromium::Browser> browser = co_await browser_for(options, deadline);
    auto port = co_await browser->open_context(options, deadline);
    co_return co_await web::open_surface(std::move(port), options, deadline);
  }

 private:
  Task<std::shared_ptr<chromium::Browser>> browser_for(const SurfaceOptions& options, const Deadline& deadline) {
    const std::string url = options.server_url.empty() ? settings_.browser_url : options.server_url;
    if (!url.empty()) co_return co_await chromium::Browser::attach(url, http_, deadline);

    const BrowserChoice choice = choose_browser(settings_, options);
    if (choice.kind != "chrome")
      throw Error::unavailable(Code::unsupported, "tiller does not drive Firefox yet; use Chromium");
    const chromium::LaunchOptions launch{.executable = choice.executable,
                                         .headless = is_headless(options),
                                         .sandbox = settings_.sandbox,
                                         .uses_pipe = settings_.transport == "pipe",
                                         .restricts_hosts = options.allowed_hosts.is_restricted(),
                                         .profile = options.profile};
    if (!options.profile.empty()) co_return co_await chromium::Browser::launch(launch, deadline);

    const Subscription turn = co_await launching_.enter(deadline);
    std::erase_if(shared_, [](const Shared& each) { return !each.browser->is_alive(); });
    if (const auto found = std::ranges::find(shared_, launch, &Shared::options); found != shared_.end())
      co_return found->browser;
    const auto browser = co_await chromium::Browser::launch(launch, deadline);
    shared_.push_back({launch, browser});
    co_return browser;
  }

  struct Shared {
    chromium::LaunchOptions options;
    std::shared_ptr<chromium::Browser> browser;
  };

  const Settings& settings_;
  io::HttpClient& http_;
  io::Queue launching_;
  std::vector<Shared> shared_;
};

}  // namespace

BrowserChoice choose_browser(const Settings& settings, const SurfaceOptions& options) {
  const std::string& named = settings.browser_path;
  std::string kind = options.platform.empty() ? settings.browser : options.platform;
  if (!named.empty()) {
    const fs::path path = text::contains(named, "/") ? fs::absolute(named) : io::find_on_path(named).value_or(named);
    if (!io::is_executable(path))
      throw Error::unavailable(
          Code::browser, fmt::format("{} is not an executable file; correct TILLER_BROWSER_PATH, or unset it", named));
    if (kind.empty()) kind = text::contains(text::lower(path.filename().string()), "firefox") ? "firefox" : "chrome";
    return {kind, path};
  }
  if (kind == "firefox") return {kind, "firefox"};
  const auto found = chromium::find_executable(is_headless(options));
  if (!found)
    throw Error::unavailable(
        Code::browser,
        "no Chromium was found; install one (apt-get install chromium-headless-shell), or set TILLER_BROWSER_PATH");
  return {"chrome", *found};
}

std::unique_ptr<Platforms> make_platforms(const Settings& settings, io::HttpClient& http) {
  return std::make_unique<Launcher>(settings, http);
}

}  // namespace tiller::platform
