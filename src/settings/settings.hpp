// Settings, from flags, then TILLER_* variables, then properties files. docs/settings.md describes each.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/files.hpp"

namespace tiller {

using Variables = std::map<std::string, std::string>;

/// The variables of this process.
Variables process_variables();

/// A variable that holds a secret, a key or a token of tiller's, which a browser has no need of.
bool is_confidential(const std::string& variable);

/// What a setting is about. A command refuses the flag of one that it has no use for.
enum Topic : std::uint8_t {
  about_browser = 1,
  about_steps = 2,
  about_application = 4,
  about_server = 8,
  about_session = 16,
  about_state = 32,
  about_download = 64,
  about_process = 128,
};

struct SettingInfo {
  int topics;
  std::string_view key;   ///< As a properties file has it; "llm.apiKey" is TILLER_LLM_API_KEY.
  std::string_view flag;  ///< Empty for a secret, which a command line would show to other users.
  std::string_view summary;
  bool is_switch = false;
};
std::span<const SettingInfo> known_settings();
std::string variable_for(std::string_view key);

struct Settings {
  /// `flags` are by key. Of the `files`, those that exist are read, and the first wins. Throws `invalid`.
  static Settings load(const Variables& flags, Variables variables, const std::vector<fs::path>& files);

  /// "" when it is not set.
  [[nodiscard]] std::string variable(const std::string& name) const;

  std::string browser;
  std::string browser_path;
  std::string browser_url;
  std::string browser_headers;
  bool attaches = false;
  bool takes_open_page = false;
  std::string transport;  ///< "" is the pipe where tiller starts a Chromium.
  bool headless = true;
  bool sandbox = true;
  std::string base_url;
  std::vector<std::string> allowed_hosts;
  std::vector<fs::path> roots;
  fs::path home;
  int timeout_ms = 5000;
  std::optional<bool> real_time;
  std::string capabilities;  ///< JSON, or the name of a .json file.
  /// The only operations that may run; none allows all.
  std::vector<std::string> operations;
  std::string mirror = "https://storage.googleapis.com/chrome-for-testing-public";

  std::string session = "default";
  int session_idle_ms = 3'600'000;

  std::string serve;
  fs::path serve_folder;  ///< That of the file that has `serve`; "" when it came from a flag or a variable.
  int serve_timeout_ms = 60'000;
  bool serve_reuses = false;
  std::string traces = "off";
  std::string video = "off";
  bool updates_baselines = false;

  std::string server_host = "127.0.0.1";
  int server_port = 8080;
  std::string server_token;
  int server_jobs = 8;
  bool server_stops_on_failure = true;

  std::string model;
  std::string llm_endpoint;
  std::string llm_model;
  std::string llm_api_key;
  std::string llm_assist = "auto";
  int llm_timeout_ms = 90'000;
  bool model_may_evaluate = false;
  bool frozen = false;

  std::string log_level = "off";
  bool trace = false;
  Variables variables;

  bool operator==(const Settings&) const = default;
};

}  // namespace tiller
