#include "io/system.hpp"

#include <langinfo.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <clocale>
#include <fstream>
#include <sstream>

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>

#include <xlocale.h>
#define environ (*_NSGetEnviron())
#endif

namespace tiller::io {
namespace {

fs::path user_folder(const char* chosen_by, const char* usual_on_linux, const char* usual_on_mac) {
  const std::string chosen = variable(chosen_by);
  return chosen.empty() ? user_home() / (on_mac ? usual_on_mac : usual_on_linux) : fs::path(chosen);
}

}  // namespace

std::map<std::string, std::string> variables() {
  std::map<std::string, std::string> all;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      all.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return all;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path user_home() { return variable("HOME").empty() ? "." : variable("HOME"); }
fs::path user_cache_folder() { return user_folder("XDG_CACHE_HOME", ".cache", "Library/Caches") / "tiller"; }
fs::path user_state_folder() {
  return user_folder("XDG_STATE_HOME", ".local/state", "Library/Application Support") / "tiller";
}
fs::path user_settings_folder() { return user_folder("XDG_CONFIG_HOME", ".config", "Library/Application Support"); }

bool is_root() { return ::geteuid() == 0; }

bool has_display() { return on_mac || !variable("DISPLAY").empty() || !variable("WAYLAND_DISPLAY").empty(); }

bool has_utf8_locale() {
  auto* const locale = ::newlocale(LC_ALL_MASK, "", nullptr);
  if (locale == nullptr) return false;
  const bool is_utf8 = std::string_view(::nl_langinfo_l(CODESET, locale)) == "UTF-8";
  ::freelocale(locale);
  return is_utf8;
}

#ifdef __APPLE__

fs::path own_executable() {
  std::array<char, 4096> path{};
  auto size = static_cast<std::uint32_t>(path.size());
  _NSGetExecutablePath(path.data(), &size);
  return fs::weakly_canonical(path.data());
}

bool is_same_user(int socket) {
  uid_t user = 0;
  gid_t group = 0;
  return ::getpeereid(socket, &user, &group) == 0 && user == ::geteuid();
}

#else

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

bool is_same_user(int socket) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
}

#endif

std::set<int> listening_ports() {
  constexpr std::string_view listening = "0A";
  std::set<int> ports;
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream file(table);
    for (std::string line; std::getline(file, line);) {
      std::array<std::string, 4> fields;  // The row, the local address, the remote one, and the state.
      std::istringstream(line) >> fields[0] >> fields[1] >> fields[2] >> fields[3];
      if (fields[3] == listening) ports.insert(std::stoi(fields[1].substr(fields[1].find(':') + 1), nullptr, 16));
    }
  }
  return ports;
}

bool has_trusted_owner(const fs::path& file, const fs::path& folder) {
  struct stat of_file{};
  struct stat of_folder{};
  return ::stat(file.c_str(), &of_file) == 0 &&
         (of_file.st_uid == ::geteuid() || of_file.st_uid == 0 ||
          (::stat(folder.c_str(), &of_folder) == 0 && of_file.st_uid == of_folder.st_uid));
}

}  // namespace tiller::io
