#include "chromium/launcher.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "settings/settings.hpp"
#include "web/port.hpp"

namespace tiller::chromium {
namespace {

constexpr std::uintmax_t enough_shared_memory = std::uintmax_t{2} << 30U;

/// Chromium encodes file names by the locale, and silently drops an upload whose name it cannot encode. Containers and
/// MCP clients often give no locale, or name one that is not installed.
std::map<std::string, std::string> variables_for(const fs::path& scratch) {
  std::map<std::string, std::string> variables{{io::temporary_variable, scratch.string()}};
  if (!io::has_utf8_locale()) variables["LC_ALL"] = "C.UTF-8";
  return variables;
}

std::vector<std::string> command_for(const LaunchOptions& options, const fs::path& profile) {
  std::vector<std::string> command{options.executable.string(), "--user-data-dir=" + profile.string(),
                                   "--remote-debugging-pipe", "--no-startup-window"};
  if (!options.uses_pipe) command.emplace_back("--remote-debugging-port=0");
  if (options.sandbox && io::is_root()) command.emplace_back("--no-sandbox");
  std::error_code error;
  if (fs::space("/dev/shm", error).available < enough_shared_memory || error)
    command.emplace_back("--disable-dev-shm-usage");
  std::ranges::move(behaviour_flags(options), std::back_inserter(command));
  return command;
}

}  // namespace

std::vector<std::string> behaviour_flags(const LaunchOptions& options) {
  std::vector<std::string> command{
      // No prompts, and no traffic of the browser's own.
      "--no-first-run",
      "--no-default-browser-check",
      "--password-store=basic",
      "--use-mock-keychain",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-component-extensions-with-background-pages",
      "--disable-default-apps",
      "--disable-extensions",
      "--disable-sync",
      "--disable-breakpad",
      "--disable-search-engine-choice-screen",
      "--metrics-recording-only",
      // Hidden tabs keep running, and early input is delivered.
      "--disable-background-timer-throttling",
      "--disable-backgrounding-occluded-windows",
      "--disable-renderer-backgrounding",
      "--disable-ipc-flooding-protection",
      "--disable-hang-monitor",
      "--disable-popup-blocking",
      "--disable-prompt-on-repost",
      "--allow-pre-commit-input",
      // The same behaviour on every run.
      "--disable-back-forward-cache",
      "--disable-field-trial-config",
      "--disable-smooth-scrolling",
      "--force-color-profile=srgb",
      // With RenderDocument, each navigation would also build a new frame and its widget, which no page can see.
      ("--disable-features=RenderDocument,PaintHolding,Translate,MediaRouter,OptimizationHints,HttpsUpgrades,"
       "AutofillServerCommunication,NetworkTimeServiceQuerying,DeferRendererTasksAfterInput"),
  };
  if (options.headless) {
    // A headless browser finds no mouse, and pages would then turn their hover styles off.
    command.insert(
        command.end(),
        {"--headless", "--disable-gpu", "--hide-scrollbars", "--mute-audio",
         "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"});
  }
  if (!options.sandbox) command.emplace_back("--no-sandbox");
  if (options.restricts_hosts) command.emplace_back("--force-webrtc-ip-handling-policy=disable_non_proxied_udp");
  return command;
}

std::string sandbox_advice(const fs::path& executable, bool is_restricted_by_apparmor) {
  const std::string remedy =
      is_restricted_by_apparmor
          ? fmt::format(
                "AppArmor does not let it make user namespaces. Install Google Chrome, which is allowed to. Or "
                "allow this browser: save these lines as /etc/apparmor.d/tiller-browser, and run sudo "
                "systemctl reload apparmor\n  abi <abi/4.0>,\n  profile tiller-browser \"{}\" "
                "flags=(unconfined) {{\n    userns,\n  }}",
                // The archive starts its browser through a script.
                text::replace_all(io::real_path(executable).string(), "/browser/headless-shell",
                                  "/browser/chromium-headless-shell"))
          : "this system does not let it make user namespaces. In a container, give it a seccomp profile that allows "
            "clone and unshare. On Debian, install chromium-sandbox";
  return fmt::format(
      "{} cannot start its sandbox: {}\nTILLER_SANDBOX=false runs it with no sandbox, which is safe only "
      "for pages that you trust",
      executable.string(), remedy);
}

std::optional<fs::path> find_executable(bool headless) {
  std::vector<fs::path> places;
  text::Strings names{"chromium",      "chromium-browser", "google-chrome-stable",
                      "google-chrome", "chrome",           "microsoft-edge"};
  // There, only these two have the AppArmor profile that their sandbox needs.
  if (io::restricts_user_namespaces() && !io::is_root())
    places = {"/opt/google/chrome/chrome", "/opt/microsoft/msedge/msedge"};
  if (headless) {
    // The headless shell opens a context several times faster than the full browser.
    places.insert(places.end(), {io::own_executable().parent_path() / "../browser/headless-shell",
                                 io::user_cache_folder() / "browser/chrome-headless-shell"});
    names.insert(names.begin(), {"chromium-headless-shell", "chrome-headless-shell"});
  }
  for (const auto& name : names) {
    if (const auto found = io::find_on_path(name)) places.push_back(*found);
    places.push_back(fs::path("/usr/bin") / name);
  }
  places.insert(places.end(), {"/opt/google/chrome/chrome", "/snap/bin/chromium"});
  for (const char* program :
       {"Google Chrome.app/Contents/MacOS/Google Chrome", "Chromium.app/Contents/MacOS/Chromium",
        "Microsoft Edge.app/Contents/MacOS/Microsoft Edge", "Brave Browser.app/Contents/MacOS/Brave Browser",
        "Google/Chrome/Application/chrome.exe", "Chromium/Application/chrome.exe",
        "Microsoft/Edge/Application/msedge.exe", "BraveSoftware/Brave-Browser/Application/brave.exe"}) {
    for (const fs::path& folder : io::application_folders()) places.push_back(folder / program);
  }
  for (const auto& place : places) {
    if (io::is_executable(place)) return place.lexically_normal();
  }
  return std::nullopt;
}

BrowserProcess::BrowserProcess(io::Loop& loop, const LaunchOptions& options) : options_(options) {
  const fs::path profile = has_lasting_profile() ? options.profile : scratch_.path() / "profile";
  if (has_lasting_profile()) profile_lock_ = web::lock_profile(profile);
  // The full browser would show a PDF in a viewer that cannot be read, where the headless shell saves it.
  if (const fs::path preferences = profile / "Default/Preferences"; !fs::exists(preferences))
    io::write_file(preferences, R"({"plugins":{"always_open_pdf_externally":true}})");
  try {
    process_.emplace(loop,
                     io::Process::Options{.command = command_for(options, profile),
                                          .environment = variables_for(scratch_.path()),
                                          .withholds = is_confidential,
                                          .inherited = {to_browser_.read_end.get(), from_browser_.write_end.get()}});
  } catch (const Error& error) {
    throw Error::unavailable(Code::browser, error.what());
  }
  to_browser_.read_end = io::Descriptor();
  from_browser_.write_end = io::Descriptor();
}

Task<std::unique_ptr<io::Channel>> BrowserProcess::connect(const Deadline& deadline) {
  if (options_.uses_pipe) {
    co_return io::open_pipe_channel(deadline.loop(), std::move(from_browser_.read_end),
                                    std::move(to_browser_.write_end), '\0', io::max_browser_message);
  }
  const auto url = co_await process_->line_after("DevTools listening on ", deadline);
  if (!url) throw start_failure();
  co_return co_await io::open_websocket(std::string(text::trim(*url)), deadline);
}

Task<> BrowserProcess::await_exit(const Deadline& deadline) { co_await process_->exit_status(deadline); }

Error BrowserProcess::start_failure() const {
  const std::string& output = process_->output();
  const std::string name = options_.executable.string();
  if (text::contains(text::lower(output), "sandbox") || text::contains(output, "namespace"))
    return Error::unavailable(Code::browser, sandbox_advice(options_.executable, io::restricts_user_namespaces()));
  if (text::contains(output, "Singleton") || text::contains(output, "existing browser session")) {
    return Error::unavailable(Code::browser,
                              fmt::format("the profile {} is in use by another browser", options_.profile.string()));
  }
  const std::string_view last_words =
      text::trim(std::string_view(output).substr(output.size() - std::min<std::size_t>(output.size(), 600)));
  return Error::unavailable(Code::browser, fmt::format("{} did not start as a browser{}{}", name,
                                                       last_words.empty() ? "" : ": ", last_words));
}

}  // namespace tiller::chromium
