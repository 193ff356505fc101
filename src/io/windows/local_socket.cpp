#include "io/local_socket.hpp"

#include <array>
#include <thread>

#include "io/system.hpp"
#include "io/text.hpp"
#include "io/windows/api.hpp"

namespace tiller::io {
namespace {

/// Each caller takes one instance of the pipe.
Descriptor new_instance(const std::string& name, DWORD flags) {
  return native::owning(::CreateNamedPipeW(
      native::to_wide(name).c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | flags, PIPE_REJECT_REMOTE_CLIENTS,
      PIPE_UNLIMITED_INSTANCES, 65536, 65536, 0, native::private_to_owner()));
}

class Acceptor {
 public:
  Acceptor(Loop& loop, Descriptor first, std::string name, std::function<void(Descriptor)> on_connection)
      : loop_(loop),
        waiting_(std::move(first)),
        name_(std::move(name)),
        on_connection_(std::make_shared<std::function<void(Descriptor)>>(std::move(on_connection))) {}
  ~Acceptor() {
    ::SetEvent(native::handle_of(stop_));
    thread_.join();
  }
  Acceptor(const Acceptor&) = delete;
  Acceptor& operator=(const Acceptor&) = delete;

 private:
  /// False once it is to stop. A caller that has gone again counts: reading finds that out.
  bool await_caller() {
    const Descriptor event = native::owning(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
    OVERLAPPED progress{};
    progress.hEvent = native::handle_of(event);
    auto* const pipe = native::handle_of(waiting_);
    const bool is_pending = ::ConnectNamedPipe(pipe, &progress) == 0 && ::GetLastError() == ERROR_IO_PENDING;
    if (!is_pending) ::SetEvent(progress.hEvent);
    const std::array events{native::handle_of(stop_), progress.hEvent};
    if (::WaitForMultipleObjects(events.size(), events.data(), FALSE, INFINITE) != WAIT_OBJECT_0) return true;
    DWORD ignored = 0;
    if (is_pending && ::CancelIoEx(pipe, &progress) != 0) ::GetOverlappedResult(pipe, &progress, &ignored, TRUE);
    return false;
  }

  void run() {
    while (waiting_ && await_caller()) {
      auto taken = std::make_shared<Descriptor>(std::exchange(waiting_, new_instance(name_, 0)));
      loop_.post([taken, listener = std::weak_ptr(on_connection_)] {
        if (const auto on_connection = listener.lock()) (*on_connection)(std::move(*taken));
      });
    }
  }

  Loop& loop_;
  Descriptor waiting_;
  std::string name_;
  std::shared_ptr<std::function<void(Descriptor)>> on_connection_;
  Descriptor stop_ = native::owning(::CreateEventW(nullptr, TRUE, FALSE, nullptr));
  std::thread thread_{[this] { run(); }};
};

}  // namespace

fs::path socket_folder() {
  fs::path folder = user_state_folder() / "sessions";
  fs::create_directories(folder.parent_path());
  if (!native::make_private_folder(folder) && !native::is_own_folder(folder))
    throw Error(Code::storage, "{} must be a folder of yours", folder.string());
  return folder;
}

std::optional<Descriptor> connect_locally(const fs::path& path) {
  const Descriptor file = native::open_to_read(path);
  const std::optional<std::string> name = file ? native::read_all(file.get()) : std::nullopt;
  if (!name) return std::nullopt;
  Descriptor pipe = native::owning(
      ::CreateFileW(native::to_wide(*name).c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                    FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_ANONYMOUS, nullptr));
  if (!pipe && ::GetLastError() == ERROR_ACCESS_DENIED)
    throw Error(Code::blocked, "cannot use {}: {}", *name, native::last_error());
  // Anybody may take the name of a pipe whose process has died.
  if (!pipe || !native::is_own(native::handle_of(pipe))) return std::nullopt;
  return pipe;
}

Descriptor listen_locally(const fs::path& path) {
  const std::string name = R"(\\.\pipe\tiller-)" + text::random_hex(32);
  Descriptor pipe = new_instance(name, FILE_FLAG_FIRST_PIPE_INSTANCE);
  if (!pipe) throw Error(Code::blocked, "cannot make {}: {}", name, native::last_error());
  write_file(path, name, Readers::owner);
  return pipe;
}

Subscription accept_locally(Loop& loop, Descriptor listener, const fs::path& path,
                            std::function<void(Descriptor)> on_connection) {
  return std::make_shared<Acceptor>(loop, std::move(listener), read_file(path), std::move(on_connection));
}

}  // namespace tiller::io
