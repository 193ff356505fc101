#include "io/system.hpp"

#include <langinfo.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <clocale>
#include <csignal>
#include <fstream>
#include <sstream>

#include "io/native.hpp"

#ifdef __APPLE__
#include <crt_externs.h>
#include <mach-o/dyld.h>

#include <xlocale.h>
#define environ (*_NSGetEnviron())
#endif

namespace tiller::io {

std::vector<int> native::termination_signals() { return {SIGINT, SIGTERM, SIGHUP}; }

void prepare_process() { std::ignore = std::signal(SIGPIPE, SIG_IGN); }

bool write_standard(std::FILE* stream, std::string_view bytes) {
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

bool is_input_typed() { return ::isatty(STDIN_FILENO) != 0; }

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

void set_variable(const char* name, const std::string& value) {
  ::setenv(name, value.c_str(), 1);
  if (value.empty()) ::unsetenv(name);
}

bool is_root() { return ::geteuid() == 0; }

std::tm local_time(std::time_t time) {
  std::tm parts{};
  ::localtime_r(&time, &parts);
  return parts;
}

bool has_utf8_locale() {
  if (on_mac) return true;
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

#else

fs::path own_executable() { return fs::read_symlink("/proc/self/exe"); }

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
