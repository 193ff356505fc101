// What differs between Linux and macOS. The rest of tiller is POSIX, and asks here.
#pragma once

#include <map>

#include <set>
#include "io/files.hpp"

namespace tiller::io {

#ifdef __APPLE__
constexpr bool on_mac = true;
#else
constexpr bool on_mac = false;
#endif

/// This process's environment.
std::map<std::string, std::string> variables();
/// "" when it is not set.
std::string variable(const char* name);

fs::path own_executable();
fs::path user_home();
/// tiller's own folders: for what can be fetched again, and for what cannot.
fs::path user_cache_folder();
fs::path user_state_folder();
/// Where programs keep their settings, and browsers their profiles.
fs::path user_settings_folder();

bool is_root();
bool has_display();
bool has_utf8_locale();
/// Whether the other end of a local socket is a process of this user.
bool is_same_user(int socket);

/// The TCP ports that something on this machine listens on. Empty where the system does not say.
std::set<int> listening_ports();
/// Whether the file belongs to this user, to root, or to the owner of `folder`.
bool has_trusted_owner(const fs::path& file, const fs::path& folder);

}  // namespace tiller::io
