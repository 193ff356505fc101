#include "io/system.hpp"

#include <winsock2.h>
#include <ws2ipdef.h>
// These need Winsock first.
#include <fcntl.h>
#include <io.h>
#include <iphlpapi.h>

#include <csignal>

#include "io/windows/api.hpp"

namespace tiller::io {
namespace {

constexpr DWORD longest_text = 32'768;

template <class Table>
void add_listening_ports(ULONG family, std::set<int>& ports) {
  std::vector<DWORD> buffer(1U << 18U);
  auto size = static_cast<DWORD>(buffer.size() * sizeof(DWORD));
  if (::GetExtendedTcpTable(buffer.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_LISTENER, 0) != NO_ERROR) return;
  const auto* table = reinterpret_cast<const Table*>(buffer.data());
  for (const auto* row = table->table; row < table->table + table->dwNumEntries; ++row)
    ports.insert(::ntohs(static_cast<u_short>(row->dwLocalPort)));
}

}  // namespace

std::wstring native::to_wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  const auto size = static_cast<int>(text.size());
  wide.resize(static_cast<std::size_t>(::MultiByteToWideChar(CP_UTF8, 0, text.data(), size, wide.data(), size)));
  return wide;
}

std::string native::from_wide(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  const auto size = static_cast<int>(text.size());
  narrow.resize(static_cast<std::size_t>(
      ::WideCharToMultiByte(CP_UTF8, 0, text.data(), size, narrow.data(), 3 * size, nullptr, nullptr)));
  return narrow;
}

std::vector<int> native::termination_signals() { return {SIGINT, SIGBREAK}; }

void prepare_process() {
  for (std::FILE* stream : {stdin, stdout, stderr}) ::_setmode(::_fileno(stream), _O_BINARY);
}

bool write_standard(std::FILE* stream, std::string_view bytes) {
  if (::_isatty(::_fileno(stream)) != 0)
    return native::write_all(static_cast<int>(::_get_osfhandle(::_fileno(stream))), bytes);
  return std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() && std::fflush(stream) == 0;
}

bool is_input_typed() {
  DWORD mode = 0;
  return ::GetConsoleMode(::GetStdHandle(STD_INPUT_HANDLE), &mode) != 0;
}

std::map<std::string, std::string> variables() {
  std::map<std::string, std::string> all;
  wchar_t* const block = ::GetEnvironmentStringsW();
  for (std::wstring_view entry = block; !entry.empty(); entry = entry.data() + entry.size() + 1) {
    // A drive's working folder has a name that starts with "=".
    const std::size_t equals = entry.find(L'=');
    if (equals == 0 || equals == std::wstring_view::npos) continue;
    std::wstring name(entry.substr(0, equals));
    ::CharUpperW(name.data());
    all.emplace(native::from_wide(name), native::from_wide(entry.substr(equals + 1)));
  }
  ::FreeEnvironmentStringsW(block);
  return all;
}

std::string variable(const char* name) {
  std::wstring value(longest_text, L'\0');
  value.resize(::GetEnvironmentVariableW(native::to_wide(name).c_str(), value.data(), longest_text));
  return native::from_wide(value);
}

void set_variable(const char* name, const std::string& value) {
  ::SetEnvironmentVariableW(native::to_wide(name).c_str(), value.empty() ? nullptr : native::to_wide(value).c_str());
}

fs::path own_executable() {
  std::wstring path(longest_text, L'\0');
  path.resize(::GetModuleFileNameW(nullptr, path.data(), longest_text));
  return path;
}

bool is_root() { return false; }
bool has_utf8_locale() { return true; }

std::tm local_time(std::time_t time) {
  std::tm parts{};
  ::localtime_s(&parts, &time);
  return parts;
}

std::set<int> listening_ports() {
  std::set<int> ports;
  add_listening_ports<MIB_TCPTABLE_OWNER_PID>(AF_INET, ports);
  add_listening_ports<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, ports);
  return ports;
}

}  // namespace tiller::io
