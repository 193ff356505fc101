#include <fcntl.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "io/error.hpp"
#include "io/native.hpp"

namespace tiller::io {

std::string native::last_error() { return std::generic_category().message(errno); }

Descriptor native::open_to_read(const fs::path& path) { return Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)); }

Descriptor native::open_to_append(const fs::path& path) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
}

Descriptor native::create_file(const fs::path& path, Readers readers) {
  return Descriptor(
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, readers == Readers::owner ? 0600 : 0666));
}

bool native::replace_file(const fs::path& from, const fs::path& to) { return ::rename(from.c_str(), to.c_str()) == 0; }

bool native::is_device(const fs::path& path) {
  std::error_code ignored;
  // /dev/stdout may lead to a plain file.
  return fs::is_other(fs::status(path, ignored)) || path.parent_path() == "/dev" || path.parent_path() == "/dev/fd";
}

bool native::make_private_folder(const fs::path& folder) { return ::mkdir(folder.c_str(), S_IRWXU) == 0; }

bool native::is_own_folder(const fs::path& folder) {
  struct stat status{};
  return ::lstat(folder.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == ::geteuid();
}

Descriptor native::copy_of_standard_stream(int number) { return copy_of(number); }
Descriptor native::copy_of(int descriptor) { return Descriptor(::fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); }

std::optional<std::string> native::read_all(int descriptor) {
  std::string content;
  std::array<char, 65536> chunk{};
  for (;;) {
    const ssize_t count = ::read(descriptor, chunk.data(), chunk.size());
    if (count == 0) return content;
    if (count > 0) content.append(chunk.data(), static_cast<std::size_t>(count));
    pollfd readable{descriptor, POLLIN, 0};
    if (count < 0 && errno != EINTR && (errno != EAGAIN || ::poll(&readable, 1, -1) < 0)) return std::nullopt;
  }
}

bool native::write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = ::write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void make_private(const fs::path& path) {
  std::error_code ignored;
  ::chmod(path.c_str(), fs::is_directory(path, ignored) ? 0700 : 0600);
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path whole = fs::absolute(path, error);
  // Twice: ".." after a folder that does not exist can lead back to a link that the first pass did not follow.
  return fs::weakly_canonical(fs::weakly_canonical(whole));
}

std::optional<Descriptor> try_lock(const fs::path& path) {
  for (;;) {
    Descriptor file(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!file) throw Error(Code::storage, "cannot write {}: {}", path.string(), native::last_error());
    if (::flock(file.get(), LOCK_EX | LOCK_NB) != 0) return std::nullopt;
    // The last holder may have removed the file in between.
    struct stat status{};
    if (::fstat(file.get(), &status) != 0 || status.st_nlink > 0) return file;
  }
}

bool is_locked(const fs::path& path) {
  const Descriptor file = native::open_to_read(path);
  return file && ::flock(file.get(), LOCK_SH | LOCK_NB) != 0;
}

bool is_executable(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored) && ::access(path.c_str(), X_OK) == 0;
}

bool is_writable(const fs::path& path) { return ::access(path.c_str(), W_OK) == 0; }

}  // namespace tiller::io
