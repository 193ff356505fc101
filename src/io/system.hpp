// What differs between Linux, macOS and Windows. The layers above ask here, and have no #ifdef.
#pragma once

#include <cstdio>
#include <ctime>
#include <map>
#include <set>
#include <vector>

#include "io/files.hpp"

namespace tiller::io {

#ifdef __APPLE__
constexpr bool on_mac = true;
#else
constexpr bool on_mac = false;
#endif

#ifdef _WIN32
constexpr bool on_windows = true;
#else
constexpr bool on_windows = false;
#endif

#if defined(__x86_64__)
constexpr std::string_view processor = "x86_64";
#elif defined(__aarch64__)
constexpr std::string_view processor = "arm64";
#else
constexpr std::string_view processor = "this processor";
#endif

/// The variable that says where a program's temporary files go.
constexpr const char* temporary_variable = on_windows ? "TMP" : "TMPDIR";

/// A program's first call. A peer that goes away then shows as a failed write, and the standard streams carry bytes.
void prepare_process();
/// To standard output or error, at once. A Windows console gets it as text.
bool write_standard(std::FILE* stream, std::string_view bytes);
bool is_input_typed();

/// This process's environment. On Windows, where their case does not matter, the names are in upper case.
std::map<std::string, std::string> variables();
/// "" when it is not set.
std::string variable(const char* name);
/// An empty value removes it.
void set_variable(const char* name, const std::string& value);

fs::path own_executable();
fs::path user_home();
/// tiller's own folders: for what can be fetched again, and for what cannot.
fs::path user_cache_folder();
fs::path user_state_folder();
/// Where programs keep their settings, and browsers their profiles.
fs::path user_settings_folder();
/// Where the system's and the user's applications are installed. None on Linux.
std::vector<fs::path> application_folders();

/// The file of the authorities that this machine trusts, or "" where the TLS library finds them by itself.
std::string certificate_file();

bool is_root();
bool has_display();
/// Whether other programs will take file names as UTF-8.
bool has_utf8_locale();
/// Ubuntu lets only programs with an AppArmor profile make user namespaces.
bool restricts_user_namespaces();
std::tm local_time(std::time_t time);

/// The TCP ports that something on this machine listens on. Empty where the system does not say.
std::set<int> listening_ports();
/// Whether the file belongs to this user, to the administrator, or to the owner of `folder`.
bool has_trusted_owner(const fs::path& file, const fs::path& folder);

}  // namespace tiller::io
