#include "firefox/launcher.hpp"

#include "io/json.hpp"
#include "io/text.hpp"
#include "settings/settings.hpp"
#include "web/port.hpp"

namespace tiller::firefox {
namespace {

/// Beyond those that Firefox sets by itself when it is automated.
constexpr const char* usual_preferences = R"({
  "remote.events.async.mouse.enabled": true,

  "app.normandy.enabled": false,
  "browser.newtabpage.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "browser.startup.page": 0,
  "datareporting.healthreport.uploadEnabled": false,
  "datareporting.usage.uploadEnabled": false,
  "dom.push.connection.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "media.gmp-manager.updateEnabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",

  "browser.download.alwaysOpenPanel": false,
  "browser.link.open_newwindow": 2,
  "browser.sessionhistory.max_total_viewers": 0,
  "dom.disable_beforeunload": false,
  "dom.security.https_first": false,
  "layout.xml.prettyprint": false,
  "pdfjs.disabled": true,
  "permissions.default.camera": 2,
  "permissions.default.desktop-notification": 2,
  "permissions.default.geo": 2,
  "permissions.default.microphone": 2,
  "general.smoothScroll": false,
  "signon.rememberSignons": false,
  "browser.formfill.enable": false,
  "ui.allPointerCapabilities": 6,
  "ui.primaryPointerCapabilities": 6,
  "ui.useOverlayScrollbars": 1,

  "network.proxy.allow_hijacking_localhost": true,
  "network.proxy.failover_direct": false,
  "network.proxy.type": 0,
  "media.peerconnection.enabled": true
})";

/// Sends other hosts to a proxy that does not exist, which also holds for workers and WebSockets. It takes a script,
/// because Firefox's plain list of exceptions lets subdomains through.
std::string proxy_script(const LaunchOptions& options, const fs::path& scratch) {
  return fmt::format(R"js(function FindProxyForURL(url, host) {{
  const [, scheme, name, given] = /^(\w+):\/\/(?:[^/]*@)?(\[.*?\]|[^:/]*)(?::(\d+))?/.exec(url) || [];
  const port = given || (/s$/.test(scheme) && scheme !== 'ws' ? 443 : 80);
  const fits = (text, pattern) => pattern.startsWith('*.') ? text.endsWith(pattern.slice(1)) : text === pattern;
  return name && {}.some(each => fits(name, each) || fits(name + ':' + port, each)) ? 'DIRECT' : {};
}})js",
                     io::to_text(options.allowed_hosts),
                     io::to_text("SOCKS5 file://" + (scratch / "no-proxy").string()));
}

std::string preferences_file(const LaunchOptions& options, const fs::path& scratch) {
  Json preferences = Json::parse(usual_preferences);
  if (!options.allowed_hosts.empty()) {
    preferences.update({{"network.proxy.type", 2},
                        {"network.proxy.autoconfig_url",
                         "data:text/javascript;base64," + text::to_base64(proxy_script(options, scratch))},
                        {"network.proxy.socks5_remote_dns", true},
                        {"media.peerconnection.enabled", false}});
  }
  std::string file;
  for (const auto& [name, value] : preferences.items())
    file += fmt::format("user_pref(\"{}\", {});\n", name, io::to_text(value));
  return file;
}

/// A snap has a /tmp of its own, and would wait for ever on a profile in the real one. Ubuntu's `firefox` is a script
/// that starts it. Empty for any other Firefox.
fs::path folder_seen_by(const fs::path& executable) {
  constexpr std::uintmax_t longest_script = 20'000;
  const fs::path real = fs::weakly_canonical(executable);
  const bool is_snap =
      real.filename() == "snap" || real.string().starts_with("/snap/") ||
      (fs::file_size(real) < longest_script && text::contains(io::read_file(real), "/snap/bin/firefox"));
  if (!is_snap) return {};
  fs::path folder = io::user_home() / "snap/firefox/common";
  fs::create_directories(folder);
  return folder;
}

}  // namespace

std::optional<fs::path> find_executable() {
  for (const char* name : {"firefox-esr", "firefox"}) {
    if (auto found = io::find_on_path(name)) return found;
  }
  for (const fs::path& folder : io::application_folders()) {
    for (const char* program : {"Firefox.app/Contents/MacOS/firefox", "Mozilla Firefox/firefox.exe"}) {
      if (io::is_executable(folder / program)) return folder / program;
    }
  }
  return std::nullopt;
}

BrowserProcess::BrowserProcess(io::Loop& loop, const LaunchOptions& options)
    : executable_(options.executable), scratch_(folder_seen_by(options.executable)) {
  // The proxy that holds other hosts back is a socket in the file system.
  if (io::on_windows && !options.allowed_hosts.empty())
    throw Error::unavailable(Code::unsupported, "on Windows, TILLER_ALLOWED_HOSTS needs Chrome or Edge");
  const fs::path profile = (options.profile.empty() ? scratch_.path() : options.profile) / "firefox";
  io::write_file(scratch_.path() / "user.js", preferences_file(options, scratch_.path()));
  fs::create_directories(profile);
  if (!options.profile.empty()) profile_lock_ = web::lock_profile(options.profile);
  fs::copy_file(scratch_.path() / "user.js", profile / "user.js", fs::copy_options::overwrite_existing);
  io::Process::Options process{
      .command = {executable_.string(), "--remote-debugging-port", "0", "--profile", profile.string(), "--no-remote"},
      // Firefox heeds the preference that turns its remote settings off only with the last of these.
      .environment = {{io::temporary_variable, scratch_.path().string()},
                      {"MOZ_CRASHREPORTER_DISABLE", "1"},
                      {"MOZ_REMOTE_SETTINGS_DEVTOOLS", "1"}},
      .withholds = is_confidential,
      .ends_with_parent = true};
  // Its first process would else start the browser and end.
  if (io::on_windows) process.command.emplace_back("--wait-for-browser");
  if (options.headless) {
    process.command.emplace_back("--headless");
    // A window cannot be larger than the screen.
    process.environment["MOZ_HEADLESS_WIDTH"] = process.environment["MOZ_HEADLESS_HEIGHT"] = "8400";
    // It makes folders in the home even when it is given a profile.
    process.environment["HOME"] = scratch_.path().string();
  }
  try {
    process_.emplace(loop, process);
  } catch (const Error& error) {
    throw Error::unavailable(Code::browser, error.what());
  }
}

Task<std::unique_ptr<io::Channel>> BrowserProcess::connect(const Deadline& deadline) {
  const auto url = co_await process_->line_after("WebDriver BiDi listening on ", deadline);
  if (url) co_return co_await io::open_websocket(std::string(text::trim(*url)) + "/session", deadline);
  throw Error::unavailable(Code::browser, fmt::format("{} did not start as Firefox: {}", executable_.string(),
                                                      text::shorten(text::trim(process_->output()), 600)));
}

Task<> BrowserProcess::await_exit(const Deadline& deadline) { co_await process_->exit_status(deadline); }

}  // namespace tiller::firefox
