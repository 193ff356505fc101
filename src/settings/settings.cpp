#include "settings/settings.hpp"

#include <algorithm>
#include <array>

#include "io/error.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "settings/project.hpp"
#include "settings/properties.hpp"

namespace tiller {
namespace {

constexpr auto table = std::to_array<SettingInfo>({
    {about_browser, "browser", "--browser", "Which browser: chrome or firefox"},
    {about_browser, "browser.path", "--browser-path", "The browser's executable"},
    {about_browser, "browser.url", "--browser-url", "A CDP endpoint, Selenium Grid or Appium server to use instead"},
    {about_browser, "browser.headers", "", "Headers for that endpoint, as a JSON object"},
    {about_browser, "attach", "--attach",
     "Work in your own running Chrome, or in the browser or application at --browser-url", true},
    {about_browser, "attach.page", "--attach-page", "Attach, and take the page that is open in place of a new tab",
     true},
    {about_browser, "transport", "--transport",
     "pipe (the default), or websocket, whose port any local user can reach"},
    {about_browser, "headless", "--headless,!--headed", "Run without a window (the default), or with one", true},
    {about_browser, "sandbox", "--sandbox,!--no-sandbox", "Keep the browser's sandbox on (the default, except as root)",
     true},
    {about_browser, "base.url", "--base-url", "What an address such as /login is relative to"},
    {about_browser, "allowed.hosts", "--allowed-hosts", "The only hosts that pages may reach"},
    {about_browser, "roots", "--roots", "More folders whose files MCP callers may name"},
    {about_state, "home", "--home", "Where state lives (.tiller)"},
    {about_browser, "timeout", "--timeout", "How long an operation waits, in milliseconds (5000)"},
    {about_browser, "real.time", "--real-time,!--skip-time", "Wait for CSS and Web Animations, or finish them early",
     true},
    {about_browser, "capabilities", "--capabilities",
     "What every driver starts with: start_driver's JSON, or a .json file"},
    {about_browser, "operations", "--operations", "The only operations that may run: a list, or a .properties file"},
    {about_session, "session", "-s,--session",
     "The shell session's name; without it there is one for each project folder"},
    {about_session, "session.idle", "--session-idle",
     "How long an unused shell session lasts, in milliseconds (3600000); 0 is for ever"},
    {about_application, "serve", "--serve", "A shell command that starts the application under test"},
    {about_application, "serve.timeout", "--serve-timeout", "How long it may take to answer, in milliseconds (60000)"},
    {about_application, "serve.reuse", "--serve-reuse", "Skip that command if the base URL already answers", true},
    {about_browser, "traces", "--traces", "Record traces for Playwright's viewer: on, off or on-failure"},
    {about_browser, "video", "--video", "Record video: on, off or on-failure"},
    {about_steps, "update.baselines", "--update-baselines", "Replace the baselines that differ, rather than fail",
     true},
    {about_download, "mirror", "--mirror", "Where tiller install downloads from"},
    {about_server, "server.host", "--host", "The address that tiller serve binds (127.0.0.1)"},
    {about_server, "server.port", "--port", "Its port (8080); 0 takes a free one"},
    {about_server, "server.token", "", "The bearer token that it requires"},
    {about_server, "server.jobs", "--server-jobs", "How many /execute requests it runs at a time (8)"},
    {about_server, "server.stopOnFailure", "--stop-on-failure",
     "End an /execute request at its first failure (the default)", true},
    {about_steps, "model", "--model", "provider/name, or none"},
    {about_steps, "llm.endpoint", "--llm-endpoint", "The model server's base URL"},
    {about_steps, "llm.model", "", "The model's name at that endpoint"},
    {about_steps, "llm.apiKey", "", "The key for that endpoint"},
    {about_steps, "llm.timeout", "--llm-timeout", "How long a model call may take, in milliseconds (90000)"},
    {about_steps, "llm.assist", "--llm-assist", "Add examples and extra checks for a small model: auto, on or off"},
    {about_steps, "model.evaluate", "--model-evaluate", "Let the model run scripts in pages", true},
    {about_steps, "frozen", "--frozen", "Fail where the replay cache has no answer, rather than ask the model", true},
    {about_process, "log.level", "--log-level",
     "Log on standard error: off (the default), error, warning, info or debug"},
    {about_process, "trace", "--trace", "Show where each call's time and round trips went", true},
});

/// The files that tiller.properties names are relative to it, wherever tiller is run from.
std::string from_folder(const fs::path& folder, const std::string& key, const std::string& value) {
  const bool is_path = key == "home" || key == "roots" || (key == "browser.path" && io::has_folder(value)) ||
                       (key == "capabilities" && text::trim(value).ends_with(".json")) ||
                       (key == "operations" && text::trim(value).ends_with(".properties"));
  if (!is_path) return value;
  text::Strings paths = key == "roots" ? text::split_list(value, ',') : text::Strings{std::string(text::trim(value))};
  for (std::string& path : paths) path = path.empty() ? "" : (folder / path).string();
  return text::join(paths, ",");
}

/// The project's .tiller, or one nearer that holds results already.
fs::path usual_home() {
  const fs::path working = working_folder();
  const fs::path project = project_around(working);
  std::error_code ignored;
  for (const fs::path& folder : {working, project}) {
    if (fs::exists(folder / ".tiller", ignored)) return folder / ".tiller";
  }
  // Desktop clients start their servers in /, or in some other folder that is not the user's.
  return project.has_relative_path() && io::is_writable(project) ? project / ".tiller" : io::user_state_folder();
}

/// The values that won, each with where it was written.
class Sources {
 public:
  void offer(std::string_view key, std::string_view value, const std::string& origin) {
    if (!text::trim(value).empty()) values_.try_emplace(std::string(key), std::string(text::trim(value)), origin);
  }

  void offer_file(const fs::path& file) {
    text::Strings keys;
    for (const auto& info : table) keys.emplace_back(info.key);
    auto properties = parse_properties(io::read_text_file(file), file.string());
    std::ranges::reverse(properties);  // The last of a repeated key wins.
    for (const auto& [key, value, line, has_lost_backslashes] : properties) {
      const std::string origin = fmt::format("{}:{}: {}", file.string(), line, key);
      const auto known =
          std::ranges::find_if(keys, [&key = key](const auto& each) { return text::equal_ignoring_case(each, key); });
      if (known != keys.end()) {
        if (has_lost_backslashes)
          throw Error(Code::invalid, R"({}: a backslash starts an escape here; in a path, write / or \\)", origin);
        if (*known == "serve" && !values_.contains("serve")) serve_folder = fs::absolute(file).parent_path();
        offer(*known, file.filename() == "tiller.properties" ? from_folder(file.parent_path(), *known, value) : value,
              origin);
      } else if (file.filename() == "tiller.properties") {  // Other files are shared with other programs.
        throw Error(Code::invalid, "{} is not a setting; did you mean {}?", origin, text::nearest(key, keys));
      }
    }
  }

  void read(const std::string& key, std::string& into) const {
    if (values_.contains(key)) into = values_.at(key).first;
  }

  void read(const std::string& key, bool& into) const {
    if (!values_.contains(key)) return;
    const auto flag = text::to_flag(values_.at(key).first);
    if (!flag) refuse(key, "true or false");
    into = *flag;
  }

  void read(const std::string& key, std::optional<bool>& into) const {
    if (values_.contains(key)) read(key, into.emplace());
  }

  void read(const std::string& key, int& into, int most) const {
    if (!values_.contains(key)) return;
    const double number = text::to_number(values_.at(key).first).value_or(-1);
    if (number < 0 || number > most || number != static_cast<int>(number))
      refuse(key, fmt::format("a whole number up to {}", most));
    into = static_cast<int>(number);
  }

  void read_choice(const std::string& key, std::string& into, const text::Strings& choices) const {
    if (!values_.contains(key)) return;
    into = text::lower(values_.at(key).first);
    if (std::ranges::find(choices, into) == choices.end()) refuse(key, text::join(choices, " or "));
  }

  [[nodiscard]] text::Strings list(const std::string& key) const {
    return values_.contains(key) ? text::split_list(values_.at(key).first, ',') : text::Strings();
  }

  fs::path serve_folder;

 private:
  [[noreturn]] void refuse(const std::string& key, std::string_view wanted) const {
    throw Error(Code::invalid, "{} must be {}, not \"{}\"", values_.at(key).second, wanted, values_.at(key).first);
  }

  std::map<std::string, std::pair<std::string, std::string>> values_;
};

/// A properties file has the operations as its keys. Its values, their parameters, are fixed by the vocabulary.
text::Strings operations_in(text::Strings listed) {
  if (listed.size() != 1 || !listed.front().ends_with(".properties")) return listed;
  text::Strings names;
  for (const auto& property : parse_properties(io::read_text_file(listed.front()), listed.front()))
    names.push_back(property.key);
  if (names.empty()) throw Error(Code::invalid, "{} names no operation", listed.front());
  return names;
}

}  // namespace

std::span<const SettingInfo> known_settings() { return table; }

std::string variable_for(std::string_view key) {
  std::string name = "TILLER_";
  for (const char letter : key) {
    if (letter == '.' || (letter >= 'A' && letter <= 'Z')) name += '_';
    if (letter != '.') name += static_cast<char>(std::toupper(letter));
  }
  return name;
}

Variables process_variables() { return io::variables(); }

bool is_confidential(const std::string& variable) {
  return variable.starts_with("TILLER_SECRET_") || variable.ends_with("_API_KEY") ||
         variable.ends_with("_ACCESS_KEY") || variable.ends_with("_TOKEN") || variable.ends_with("_HEADERS");
}

std::string Settings::variable(const std::string& name) const {
  const auto found = variables.find(name);
  return found == variables.end() ? std::string() : found->second;
}

Settings Settings::load(const Variables& flags, Variables variables, const std::vector<fs::path>& files) {
  constexpr int an_hour = 3'600'000;
  Settings settings;
  settings.variables = std::move(variables);
  Sources sources;
  for (const auto& [key, value] : flags) sources.offer(key, value, "the option for " + key);
  for (const auto& info : table)
    sources.offer(info.key, settings.variable(variable_for(info.key)), variable_for(info.key));
  for (const auto& file : files) {
    if (!fs::exists(file)) continue;
    if (file.filename().string().ends_with("operations.properties")) {
      sources.offer("operations", file.string(), file.string());
    } else {
      sources.offer_file(file);
    }
  }

  sources.read_choice("browser", settings.browser, {"chrome", "chromium", "firefox"});
  if (settings.browser == "chromium") settings.browser = "chrome";
  sources.read("browser.path", settings.browser_path);
  sources.read("browser.url", settings.browser_url);
  sources.read("browser.headers", settings.browser_headers);
  sources.read("attach", settings.attaches);
  sources.read("attach.page", settings.takes_open_page);
  settings.attaches |= settings.takes_open_page;
  sources.read_choice("transport", settings.transport, {"websocket", "pipe"});
  sources.read("headless", settings.headless);
  sources.read("sandbox", settings.sandbox);
  sources.read("base.url", settings.base_url);
  settings.allowed_hosts = sources.list("allowed.hosts");
  for (const auto& root : sources.list("roots")) settings.roots.emplace_back(root);
  std::string home = usual_home().string();
  sources.read("home", home);
  settings.home = fs::absolute(home).lexically_normal();
  sources.read("timeout", settings.timeout_ms, an_hour);
  sources.read("real.time", settings.real_time);
  sources.read("capabilities", settings.capabilities);
  settings.operations = operations_in(sources.list("operations"));
  sources.read("session", settings.session);
  sources.read("session.idle", settings.session_idle_ms, 24 * 7 * an_hour);
  sources.read("serve", settings.serve);
  settings.serve_folder = sources.serve_folder;
  sources.read("serve.timeout", settings.serve_timeout_ms, an_hour);
  sources.read("serve.reuse", settings.serve_reuses);
  sources.read_choice("traces", settings.traces, {"on", "off", "on-failure"});
  if (text::to_flag(settings.variable("ALUMNIUM_MCP_RECORD_VIDEOS")) == true) settings.video = "on";
  sources.read_choice("video", settings.video, {"on", "off", "on-failure"});
  sources.read("update.baselines", settings.updates_baselines);
  sources.read("mirror", settings.mirror);
  sources.read("server.host", settings.server_host);
  sources.read("server.port", settings.server_port, 65'535);
  sources.read("server.token", settings.server_token);
  sources.read("server.jobs", settings.server_jobs, 32);
  sources.read("server.stopOnFailure", settings.server_stops_on_failure);
  sources.read("model", settings.model);
  sources.read("llm.endpoint", settings.llm_endpoint);
  sources.read("llm.model", settings.llm_model);
  sources.read("llm.apiKey", settings.llm_api_key);
  sources.read("llm.timeout", settings.llm_timeout_ms, an_hour);
  sources.read_choice("llm.assist", settings.llm_assist, {"auto", "on", "off"});
  sources.read("model.evaluate", settings.model_may_evaluate);
  sources.read("frozen", settings.frozen);
  sources.read_choice("log.level", settings.log_level, {"off", "error", "warning", "info", "debug"});
  sources.read("trace", settings.trace);
  return settings;
}

}  // namespace tiller
