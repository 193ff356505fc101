#include "io/system.hpp"

#include <fstream>

namespace tiller::io {
namespace {

fs::path user_folder(const char* chosen_by, const char* usual_on_linux, const char* usual_on_mac) {
  const std::string chosen = variable(on_windows && variable(chosen_by).empty() ? "LOCALAPPDATA" : chosen_by);
  if (!chosen.empty()) return chosen;
  return user_home() / (on_windows ? "AppData/Local" : on_mac ? usual_on_mac : usual_on_linux);
}

}  // namespace

fs::path user_home() {
  const std::string home = variable(on_windows ? "USERPROFILE" : "HOME");
  return home.empty() ? "." : home;
}

fs::path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache", "Library/Caches") / "tiller"; }
fs::path user_state_folder() {
  return user_folder("XDG_STATE_HOME", ".local/state", "Library/Application Support") / "tiller";
}
fs::path user_settings_folder() { return user_folder("XDG_CONFIG_HOME", ".config", "Library/Application Support"); }

std::vector<fs::path> application_folders() {
  if (on_mac) return {"/Applications", user_home() / "Applications"};
  if (!on_windows) return {};
  std::vector<fs::path> folders{user_settings_folder()};
  // An MCP client may pass on few variables, so the usual places are tried too.
  for (const std::string& each : {variable("ProgramFiles"), variable("ProgramFiles(x86)"),
                                  std::string("C:/Program Files"), std::string("C:/Program Files (x86)")}) {
    if (!each.empty()) folders.emplace_back(each);
  }
  return folders;
}

std::string certificate_file() {
  for (const char* name : {"SSL_CERT_FILE", "CURL_CA_BUNDLE"}) {
    if (!variable(name).empty()) return variable(name);
  }
  // A packaged library knows only the place of the system that built it. These are Debian's, Red Hat's two, SUSE's, and
  // that of Alpine and macOS.
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
                             "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code ignored; !on_windows && fs::is_regular_file(bundle, ignored)) return bundle;
  }
  return "";
}

bool has_display() {
  return on_mac || on_windows || !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty();
}

bool restricts_user_namespaces() {
  return !on_windows && std::ifstream("/proc/sys/kernel/apparmor_restrict_unprivileged_userns").get() == '1';
}

}  // namespace tiller::io
