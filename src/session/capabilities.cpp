#include <algorithm>

#include "core/devices.hpp"
#include "core/saved_state.hpp"
#include "io/url.hpp"
#include "session/session.hpp"

namespace tiller::session {
namespace {

/// One option's value, read as the type that it should have.
class Option {
 public:
  Option(std::string name, const Json& value) : name_(std::move(name)), value_(value) {}

  [[nodiscard]] bool is(std::string_view name) const { return name_ == name; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string text() const { return require(value_.is_string(), "a string").get<std::string>(); }
  [[nodiscard]] const Json& object() const { return require(value_.is_object(), "an object"); }
  [[nodiscard]] const Json& array() const { return require(value_.is_array(), "an array"); }
  [[nodiscard]] const Json& json() const { return value_; }

  [[nodiscard]] bool flag() const {
    const auto flag = text::to_flag(io::to_plain_text(value_));
    require(flag.has_value(), "true or false");
    return flag == true;
  }

  [[nodiscard]] text::Strings texts() const {
    if (value_.is_string()) return text::split_list(text(), ',');
    text::Strings all;
    for (const Json& item : array()) all.push_back(Option(name_, item).text());
    return all;
  }

  const Json& require(bool holds, std::string_view wanted) const {  // NOLINT(modernize-use-nodiscard)
    if (!holds) throw Error(Code::invalid, "the capability \"{}\" must be {}", name_, wanted);
    return value_;
  }

 private:
  std::string name_;
  const Json& value_;
};

void read_proxy(const Option& option, ContextOptions& context) {
  context.proxy = option.json().is_string() ? option.text() : io::string_member(option.object(), "server");
  option.require(!context.proxy.empty(), "an object with a \"server\"");
  context.proxy_bypass = io::string_member(option.json(), "bypass");
  if (const std::string user = io::string_member(option.json(), "username"); !user.empty()) {
    context.proxy_credentials = {"", user, io::string_member(option.json(), "password")};
  }
}

void read_viewport(const Option& option, Viewport& viewport) {
  const Json& given = option.object();
  const double width = io::number_member(given, "width");
  const double height = io::number_member(given, "height");
  const double scale = given.contains("deviceScaleFactor") ? io::number_member(given, "deviceScaleFactor") : 1;
  option.require(std::min(width, height) >= 50 && std::max(width, height) <= 8000 && scale >= 0.5 && scale <= 5,
                 "an object with a width and a height from 50 to 8000, and any deviceScaleFactor from 0.5 to 5");
  viewport = {static_cast<int>(width), static_cast<int>(height), scale, io::flag_member(given, "isMobile"),
              io::flag_member(given, "hasTouch")};
}

/// `host` is written as for the allowed hosts, or as an origin.
HostHeaders read_host_headers(const std::string& host, const Json& headers) {
  const auto origin = text::contains(host, "://") ? io::parse_url(host) : std::nullopt;
  HostHeaders read{AllowedHosts({origin ? fmt::format("{}:{}", origin->host, origin->port) : host})};
  for (const auto& [name, value] : headers.items()) {
    Option("headers", value)
        .require(!value.is_structured(), "names and values, or hosts that each have such an object");
    io::require_valid_header(name, io::to_plain_text(value));
    read.headers.emplace_back(name, io::to_plain_text(value));
  }
  return read;
}

NavigationPolicy read_policy(const Option& option) {
  std::map<std::string, text::Strings> lists{{"allowedDomains", {}}, {"deniedDomains", {}}, {"allowedFilePaths", {}}};
  for (const auto& [name, value] : option.object().items()) {
    option.require(lists.contains(name) && value.is_array(),
                   "an object with the arrays allowedDomains, deniedDomains or allowedFilePaths");
    lists[name] = Option(name, value).texts();
  }
  return {lists["allowedDomains"], lists["deniedDomains"], lists["allowedFilePaths"]};
}

/// A name, or an object as Playwright describes a device.
void read_device(const Option& option, ContextOptions& context) {
  if (!option.json().is_object()) {
    const Device device = core::device_named(option.text());
    if (!device.viewport.is_mobile) return;
    context.viewport = device.viewport;
    context.user_agent = device.user_agent;
    return;
  }
  Json viewport = {{"width", context.viewport.width}, {"height", context.viewport.height}};
  viewport.update(option.json());
  if (io::member(option.json(), "viewport").is_object()) viewport.update(option.json()["viewport"]);
  read_viewport(Option("device", viewport), context.viewport);
  if (option.json().contains("userAgent")) context.user_agent = Option("userAgent", option.json()["userAgent"]).text();
}

/// Alumnium's own names for what Appium's capabilities say. False for any other.
bool read_app_option(const Option& option, ContextOptions& context) {
  Json& server = context.server_capabilities;
  if (option.is("app")) {
    const std::string app = option.text();
    const bool is_file =
        text::contains(app, "/") ||
        text::contains(" .apk .aab .ipa .zip ", " " + text::lower(fs::path(app).extension().string()) + " ");
    server[is_file ? "appium:app" : context.platform == "ios" ? "appium:bundleId" : "appium:appPackage"] = app;
  } else if (option.is("device")) {
    const std::string device = option.text();
    const bool is_identifier = !text::contains(device, " ") && std::ranges::any_of(device, text::is_digit);
    server[is_identifier ? "appium:udid" : "appium:deviceName"] = device;
  } else if (option.is("appReset")) {
    server.update({{"appium:noReset", !option.flag()}, {"appium:fullReset", option.flag()}});
  } else if (option.is("appArguments")) {
    server["appium:processArguments"]["args"] = option.array();
  } else if (option.is("appEnvironment")) {
    server["appium:processArguments"]["env"] = option.object();
  } else {
    return false;
  }
  return true;
}

/// False for an option that is not about the world around the page.
bool read_emulation(const Option& option, Emulation& emulation) {
  if (option.is("locale")) {
    emulation.locale = core::checked_locale(option.text());
  } else if (option.is("timezoneId")) {
    emulation.timezone = option.text();
  } else if (option.is("geolocation")) {
    const Json& given = option.object();
    const auto is_within = [&](const char* name, double most) {
      return io::member(given, name).is_number() && std::abs(io::number_member(given, name)) <= most;
    };
    option.require(is_within("latitude", 90) && is_within("longitude", 180),
                   "an object with a latitude from -90 to 90, and a longitude from -180 to 180");
    emulation.position = {io::number_member(given, "latitude"), io::number_member(given, "longitude"),
                          std::max(io::number_member(given, "accuracy"), 1.0)};
  } else if (option.is("colorScheme")) {
    const std::string name = option.text();
    option.require(name == "light" || name == "dark" || name == "no-preference", "light, dark or no-preference");
    emulation.color_scheme = name == "dark" ? core::ColorScheme::dark : core::ColorScheme::light;
  } else if (option.is("offline")) {
    emulation.is_offline = option.flag();
  } else {
    return false;
  }
  return true;
}

core::Keeping read_keeping(const Option& option) {
  const auto keeping = keeping_named(io::to_plain_text(option.json()));
  option.require(keeping.has_value(), "on, off or on-failure");
  return keeping.value_or(core::Keeping::off);
}

/// False for an option that is not about the browser.
bool read_browser_option(const Option& option, const Settings& settings, ContextOptions& context) {
  if (option.is("platformName") || option.is("browserName")) {
    const std::string name = text::lower(option.text());
    option.require(text::contains(" chrome chromium firefox android ios ", " " + name + " "),
                   "chrome, chromium, firefox, android or ios");
    context.platform = name == "chromium" ? "chrome" : name;
  } else if (option.is("headless")) {
    context.headless = option.flag();
  } else if (option.is("cookies")) {
    const auto is_whole = [](const Json& cookie) {
      return cookie.contains("name") && cookie.contains("value") &&
             (cookie.contains("domain") || cookie.contains("url"));
    };
    option.require(std::ranges::all_of(option.array(), is_whole),
                   "an array of objects with a name, a value, and a domain or url");
    context.cookies.clear();
    for (const Json& cookie : option.array()) context.cookies.push_back(core::read_cookie(cookie));
  } else if (option.is("headers")) {
    for (const auto& [name, value] : option.object().items()) {
      if (!value.is_object()) context.headers.emplace_back(name, io::to_plain_text(value));
      if (value.is_object()) context.host_headers.push_back(read_host_headers(name, value));
    }
  } else if (option.is("navigationPolicy")) {
    context.allowed_hosts.navigation = read_policy(option);
  } else if (option.is("permissions")) {
    context.permissions = option.texts();
  } else if (option.is("acceptInsecureCerts")) {
    context.accepts_insecure_certificates = option.flag();
  } else if (option.is("proxy")) {
    read_proxy(option, context);
  } else if (option.is("userAgent")) {
    context.user_agent = option.text();
  } else if (option.is("viewport")) {
    read_viewport(option, context.viewport);
  } else if (option.is("device")) {
    read_device(option, context);
  } else if (option.is("profile")) {
    const std::string name = option.text();
    option.require(!name.empty() && name[0] != '.' && !io::has_folder(name), "a plain name");
    context.profile = settings.home / "profiles" / name;
  } else if (option.is("attach")) {
    context.attaches = option.flag();
  } else if (option.is("realTime")) {
    context.real_time = option.flag();
  } else if (option.is("autoswitchToNewTab")) {
    context.follows_new_tabs = option.flag();
  } else {
    return read_emulation(option, context.emulation);
  }
  return true;
}

/// A vendor's capability, such as appium:app or se:name. Those that name a browser's program or flags are not passed
/// on.
bool is_for_server(const std::string& name) {
  return text::contains(name, ":") && !name.starts_with("alumnium:") && !name.starts_with("tiller:") &&
         (!name.ends_with("Options") || text::lower(name) == "lt:options");
}

/// Any Appium driver may stand behind a session, each with a platform name of its own.
bool is_for_app(const Json& given) {
  const std::string platform = text::lower(io::string_member(given, "platformName"));
  return platform == "android" || platform == "ios" || given.contains("appium:automationName") ||
         io::member(given, "appium:options").contains("automationName");
}

void read_options(const Json& given, const Settings& settings, Capabilities& capabilities) {
  constexpr std::size_t most_options = 500;
  if (given.size() > most_options) throw Error(Code::limit, "there are more than {} capabilities", most_options);
  ContextOptions& context = capabilities.driver.context;
  const bool is_app = is_for_app(given);
  if (is_app) context.platform = text::lower(io::string_member(given, "platformName")) == "ios" ? "ios" : "android";
  // A device goes first, so that a viewport or a user agent beside it wins.
  const bool is_in_app = context.platform == "ios" || context.platform == "android";
  if (given.contains("device") && !is_in_app) read_device(Option("device", given["device"]), context);
  for (const auto& [name, value] : given.items()) {
    const Option option(name, value);
    if (value.is_null() || (is_in_app && read_app_option(option, context)) || option.is("device")) continue;
    if (is_for_server(name) || (is_app && (option.is("platformName") || option.is("browserName")))) {
      context.server_capabilities[name] = value;
    } else if (read_browser_option(option, settings, context)) {
      continue;
    } else if (option.is("alumnium:options") || option.is("driverSettings")) {
      read_options(option.object(), settings, capabilities);
      capabilities.opens_base_url |= option.is("alumnium:options") && value.contains("baseUrl");
    } else if (option.is("baseUrl")) {
      capabilities.driver.base_url = io::complete_url(option.text(), "");
    } else if (option.is("traces")) {
      capabilities.driver.traces = read_keeping(option);
    } else if (option.is("video") || option.is("recordVideos")) {
      capabilities.driver.video = read_keeping(option);
    } else if (option.is("planner")) {
      capabilities.agent.plans = option.flag();
    } else if (option.is("changeAnalysis")) {
      capabilities.reports_changes = option.flag();
    } else if (option.is("fullPageScreenshot")) {
      capabilities.full_page_screenshots = option.flag();
    } else if (option.is("excludedAttributes") || option.is("excludeAttributes")) {
      capabilities.excluded_attributes = option.texts();
    } else {
      capabilities.ignored.push_back(text::shorten(name, 60));
    }
  }
}

}  // namespace

std::optional<core::Keeping> keeping_named(const std::string& name) {
  if (const auto flag = text::to_flag(name)) return *flag ? core::Keeping::on : core::Keeping::off;
  return name == "on-failure" ? std::optional(core::Keeping::on_failure) : std::nullopt;
}

Json capabilities_object(const Json& given, const FileAccess& files) {
  Json object = given;
  if (given.is_string()) {
    const std::string written(text::trim(given.get_ref<const std::string&>()));
    const bool is_file = written.ends_with(".json");
    object = written.empty()
                 ? Json()
                 : io::parse_json(is_file ? io::read_text_file(files.resolve(written)) : written, "capabilities");
  }
  if (!object.is_null() && !object.is_object()) throw Error(Code::invalid, "capabilities must be a JSON object");
  return object;
}

void apply_capabilities(const Json& object, const Settings& settings, Capabilities& capabilities) {
  if (!object.is_null()) read_options(object, settings, capabilities);
}

Capabilities parse_capabilities(const Json& given, const Workspace& workspace) {
  Capabilities capabilities = workspace.defaults();
  apply_capabilities(capabilities_object(given, workspace.files), workspace.settings, capabilities);
  return capabilities;
}

}  // namespace tiller::session
