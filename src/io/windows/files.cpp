#include <array>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/windows/api.hpp"

namespace tiller::io {
namespace {

using native::handle_of;

constexpr DWORD shared_with_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr std::size_t longest_path = 32'768;

Descriptor open_existing(const fs::path& path, DWORD access, DWORD flags = 0) {
  return native::owning(::CreateFileW(path.c_str(), access, shared_with_all, nullptr, OPEN_EXISTING, flags, nullptr));
}

/// As the system reads it: absolute, with no "..", and with a name such as NUL as the device that it is.
std::wstring full_name(const fs::path& path) {
  std::wstring name(longest_path, L'\0');
  name.resize(::GetFullPathNameW(path.c_str(), longest_path, name.data(), nullptr));
  return name;
}

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return ::GetFileType(handle) == FILE_TYPE_CHAR && ::GetConsoleMode(handle, &mode) != 0;
}

/// Runs a ReadFile or a WriteFile to its end. A named pipe takes them only overlapped, since it does both at once.
template <class Call>
std::optional<DWORD> transfer(HANDLE handle, const Call& call) {
  DWORD count = 0;
  if (::GetFileType(handle) != FILE_TYPE_PIPE) return call(&count, nullptr) != 0 ? std::optional(count) : std::nullopt;
  const Descriptor event = native::owning(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  OVERLAPPED progress{};
  progress.hEvent = handle_of(event);
  const bool succeeded = call(&count, &progress) != 0 || (::GetLastError() == ERROR_IO_PENDING &&
                                                          ::GetOverlappedResult(handle, &progress, &count, TRUE) != 0);
  return succeeded ? std::optional(count) : std::nullopt;
}

}  // namespace

std::string native::last_error() {
  std::array<wchar_t, 512> text{};
  const DWORD size = ::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr,
                                      ::GetLastError(), 0, text.data(), text.size(), nullptr);
  const std::string message = from_wide({text.data(), size});
  return message.substr(0, message.find_last_not_of(".\r\n ") + 1);
}

Descriptor native::open_to_read(const fs::path& path) { return open_existing(path, GENERIC_READ); }
Descriptor native::open_to_append(const fs::path& path) { return open_existing(path, GENERIC_WRITE); }

Descriptor native::create_file(const fs::path& path, Readers readers) {
  return owning(::CreateFileW(path.c_str(), GENERIC_WRITE, shared_with_all,
                              readers == Readers::owner ? private_to_owner() : nullptr, CREATE_NEW, 0, nullptr));
}

bool native::replace_file(const fs::path& from, const fs::path& to) {
  // A file that is open cannot be replaced, and a virus scanner opens each new one for a moment.
  for (int tries = 1;; ++tries, ::Sleep(25)) {
    if (::MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return true;
    const DWORD cause = ::GetLastError();
    if (tries == 40 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION)) return false;
  }
}

bool native::is_device(const fs::path& path) { return full_name(path).starts_with(LR"(\\.\)"); }

bool native::make_private_folder(const fs::path& folder) {
  return ::CreateDirectoryW(folder.c_str(), private_to_owner()) != 0;
}

Descriptor native::copy_of_standard_stream(int number) {
  return copy_of(HandleToLong(::GetStdHandle(number == 0 ? STD_INPUT_HANDLE : STD_OUTPUT_HANDLE)));
}

Descriptor native::copy_of(int descriptor) {
  HANDLE copy = nullptr;
  if (descriptor > 0)
    ::DuplicateHandle(::GetCurrentProcess(), handle_of(descriptor), ::GetCurrentProcess(), &copy, 0, FALSE,
                      DUPLICATE_SAME_ACCESS);
  return owning(copy);
}

std::optional<std::string> native::read_some(int descriptor) {
  auto* const handle = handle_of(descriptor);
  if (is_console(handle)) {
    constexpr wchar_t control_z = 26;
    std::wstring line(8192, L'\0');
    DWORD count = 0;
    if (::ReadConsoleW(handle, line.data(), static_cast<DWORD>(line.size()), &count, nullptr) == 0) return std::nullopt;
    return line[0] == control_z ? "" : text::replace_all(from_wide({line.data(), count}), "\r\n", "\n");
  }
  std::string bytes(65536, '\0');
  for (;;) {
    const auto count = transfer(handle, [&](DWORD* got, OVERLAPPED* progress) {
      return ::ReadFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), got, progress);
    });
    if (!count) return ::GetLastError() == ERROR_BROKEN_PIPE ? std::optional<std::string>("") : std::nullopt;
    // A pipe's peer may write nothing, and go on.
    if (*count > 0 || ::GetFileType(handle) != FILE_TYPE_PIPE) return bytes.substr(0, *count);
  }
}

std::optional<std::string> native::read_all(int descriptor) {
  std::string content;
  while (const auto bytes = read_some(descriptor)) {
    if (bytes->empty()) return content;
    content += *bytes;
  }
  return std::nullopt;
}

bool native::write_all(int descriptor, std::string_view content) {
  auto* const handle = handle_of(descriptor);
  if (is_console(handle)) {
    const std::wstring wide = to_wide(content);
    DWORD count = 0;
    return ::WriteConsoleW(handle, wide.data(), static_cast<DWORD>(wide.size()), &count, nullptr) != 0;
  }
  while (!content.empty()) {
    const auto count = transfer(handle, [&](DWORD* written, OVERLAPPED* progress) {
      const auto size = static_cast<DWORD>(std::min<std::size_t>(content.size(), 1U << 20U));
      return ::WriteFile(handle, content.data(), size, written, progress);
    });
    if (!count) return false;
    content.remove_prefix(*count);
  }
  return true;
}

Descriptor::~Descriptor() {
  // Callers ask for the last error after their handles have closed.
  const DWORD cause = ::GetLastError();
  if (number_ >= 0) ::CloseHandle(handle_of(number_));
  ::SetLastError(cause);
}

/// The standard library does not follow links and junctions here.
fs::path real_path(const fs::path& path) {
  const fs::path whole = full_name(path);
  const Descriptor opened =
      native::is_device(whole) ? Descriptor() : open_existing(whole, 0, FILE_FLAG_BACKUP_SEMANTICS);
  std::wstring name(longest_path, L'\0');
  name.resize(opened ? ::GetFinalPathNameByHandleW(handle_of(opened), name.data(), longest_path, 0) : 0);
  if (name.starts_with(LR"(\\?\UNC\)")) return name.replace(0, 7, L"\\");
  if (name.starts_with(LR"(\\?\)")) return name.substr(4);
  // A server's name is no folder.
  const fs::path parent = whole.parent_path();
  return parent.has_relative_path() && !native::is_device(whole) ? real_path(parent) / whole.filename() : whole;
}

/// The lock is a handle that shares the file with nobody, so a child that inherits the handle holds it too.
std::optional<Descriptor> try_lock(const fs::path& path) {
  Descriptor file = native::owning(::CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_DELETE,
                                                 native::private_to_owner(), OPEN_ALWAYS, 0, nullptr));
  if (file) return file;
  const DWORD cause = ::GetLastError();
  const std::string why = native::last_error();
  // A file that its holder has removed refuses everybody until it is closed.
  const bool is_going =
      cause == ERROR_DELETE_PENDING || (cause == ERROR_ACCESS_DENIED && is_writable(path.parent_path()));
  if (cause == ERROR_SHARING_VIOLATION || is_going) return std::nullopt;
  throw Error(Code::storage, "cannot write {}: {}", path.string(), why);
}

bool is_locked(const fs::path& path) {
  return !native::open_to_read(path) && ::GetLastError() == ERROR_SHARING_VIOLATION;
}

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && text::lower(path.extension().string()) == ".exe";
}

bool is_writable(const fs::path& path) {
  return static_cast<bool>(open_existing(path, FILE_WRITE_DATA, FILE_FLAG_BACKUP_SEMANTICS));
}

}  // namespace tiller::io
