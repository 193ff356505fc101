#include "io/local_socket.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "io/system.hpp"

namespace tiller::io {
namespace {

/// The longest path that fits a socket's address on every system.
constexpr std::size_t max_socket_path = 103;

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

bool is_same_user(int socket) {
#ifdef __APPLE__
  uid_t user = 0;
  gid_t group = 0;
  return ::getpeereid(socket, &user, &group) == 0 && user == ::geteuid();
#else
  ucred peer{};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
#endif
}

class Acceptor {
 public:
  Acceptor(Loop& loop, Descriptor listener, std::function<void(Descriptor)> on_connection)
      : listener_(std::move(listener)), watcher_(loop, listener_.get()), on_connection_(std::move(on_connection)) {
    accept();
  }

 private:
  void accept() {
    while (Descriptor peer{::accept(listener_.get(), nullptr, nullptr)}) {
      ::fcntl(peer.get(), F_SETFD, FD_CLOEXEC);
      if (is_same_user(peer.get())) on_connection_(std::move(peer));
    }
    watcher_.once_readable([this] { accept(); });
  }

  Descriptor listener_;
  Watcher watcher_;
  std::function<void(Descriptor)> on_connection_;
};

}  // namespace

/// Not under TMPDIR, which agents' shells change from one command to the next.
fs::path socket_folder() {
  constexpr std::size_t room_for_name = 32;
  const fs::path chosen = variable("XDG_RUNTIME_DIR");
  std::error_code ignored;
  const bool is_usable = chosen.is_absolute() && chosen.native().size() + room_for_name <= max_socket_path &&
                         fs::is_directory(chosen, ignored) && is_writable(chosen);
  fs::path folder = is_usable ? chosen / "tiller" : fs::path(fmt::format("/tmp/tiller-{}", ::geteuid()));
  if (::mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) refuse_socket(folder);
  struct stat status{};
  if (::lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) || status.st_uid != ::geteuid() ||
      (status.st_mode & 077U) != 0)
    throw Error(Code::storage, "{} must be a folder of yours that nobody else can enter", folder.string());
  return folder;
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

Subscription accept_locally(Loop& loop, Descriptor listener, const fs::path& /*path*/,
                            std::function<void(Descriptor)> on_connection) {
  return std::make_shared<Acceptor>(loop, std::move(listener), std::move(on_connection));
}

}  // namespace tiller::io
