#include "io/local_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "io/system.hpp"

namespace tiller::io {
namespace {

[[noreturn]] void refuse_socket(const fs::path& path) {
  const int cause = errno;
  const bool is_forbidden = cause == EPERM || cause == EACCES || cause == EROFS || cause == EAFNOSUPPORT;
  throw Error(is_forbidden ? Code::blocked : Code::storage, "cannot use {}: {}", path.string(),
              std::generic_category().message(cause));
}

Descriptor new_socket(const fs::path& path) {
  Descriptor socket(::socket(AF_UNIX, SOCK_STREAM, 0));
  if (!socket) refuse_socket(path);
  ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC);
  ::fcntl(socket.get(), F_SETFL, O_NONBLOCK);
  return socket;
}

sockaddr_un socket_address(const fs::path& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  path.native().copy(static_cast<char*>(address.sun_path), max_socket_path);
  return address;
}

}  // namespace

void require_private_folder(const fs::path& folder) {
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) refuse_socket(folder);
  struct stat status{};
  if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() ||
      (status.st_mode & 077U) != 0)
    throw Error(Code::storage, "{} must be a folder of yours that nobody else can enter", folder.string());
}

std::optional<Descriptor> connect_locally(const fs::path& path) {
  Descriptor socket = new_socket(path);
  const sockaddr_un address = socket_address(path);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return socket;
  if (errno != ENOENT && errno != ECONNREFUSED && errno != EAGAIN) refuse_socket(path);
  return std::nullopt;
}

Descriptor listen_locally(const fs::path& path) {
  Descriptor socket = new_socket(path);
  const sockaddr_un address = socket_address(path);
  ::unlink(path.c_str());
  if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0)
    refuse_socket(path);
  return socket;
}

std::optional<Descriptor> accept_locally(int listener) {
  while (Descriptor peer{::accept(listener, nullptr, nullptr)}) {
    ::fcntl(peer.get(), F_SETFD, FD_CLOEXEC);
    if (is_same_user(peer.get())) return peer;
  }
  return std::nullopt;
}

std::unique_ptr<Channel> open_socket_channel(Loop& loop, Descriptor socket, std::size_t limit) {
  Descriptor copy(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
  return open_pipe_channel(loop, std::move(socket), std::move(copy), '\n', limit);
}

}  // namespace tiller::io
