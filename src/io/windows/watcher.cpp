// Only for sockets. Asio runs on select() here, since a socket that joins a completion port cannot leave it again.
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>

#include "io/loop.hpp"

namespace tiller::io {

using Watched = boost::asio::ip::tcp::socket;

struct Watcher::State : std::enable_shared_from_this<State> {
  State(Loop& loop, int number) : socket(loop.context(), boost::asio::ip::tcp::v4(), static_cast<SOCKET>(number)) {}

  void wait(Watched::wait_type type, std::function<void()> State::* waiting) {
    socket.async_wait(type, [alive = weak_from_this(), waiting](boost::system::error_code) {
      if (alive.expired()) return;
      const std::function<void()> callback = std::exchange(alive.lock().get()->*waiting, nullptr);
      if (callback) callback();
    });
  }

  Watched socket;
  std::function<void()> reader;
  std::function<void()> writer;
};

Watcher::Watcher(Loop& loop, int descriptor) : state_(std::make_shared<State>(loop, descriptor)) {
  // Windows tells of a connection that failed as an error, and not as a socket that can be written.
  state_->wait(Watched::wait_error, &State::writer);
}

Watcher::~Watcher() {
  boost::system::error_code ignored;
  state_->socket.release(ignored);
}

void Watcher::once_readable(std::function<void()> callback) {
  state_->reader = std::move(callback);
  state_->wait(Watched::wait_read, &State::reader);
}

void Watcher::once_writable(std::function<void()> callback) {
  state_->writer = std::move(callback);
  state_->wait(Watched::wait_write, &State::writer);
}

}  // namespace tiller::io
