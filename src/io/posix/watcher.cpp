#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>

#include "io/loop.hpp"

namespace tiller::io {

using Watched = boost::asio::posix::stream_descriptor;

struct Watcher::State : std::enable_shared_from_this<State> {
  State(Loop& loop, int number) : descriptor(loop.context(), number) {}

  void wait(Watched::wait_type type, std::function<void()> callback) {
    // An error counts as ready: a regular file cannot be polled, and the read or write reports any real fault.
    descriptor.async_wait(type, [alive = weak_from_this(), callback = std::move(callback)](boost::system::error_code) {
      if (!alive.expired()) callback();
    });
  }

  Watched descriptor;
};

Watcher::Watcher(Loop& loop, int descriptor) : state_(std::make_shared<State>(loop, descriptor)) {}
Watcher::~Watcher() { state_->descriptor.release(); }

void Watcher::once_readable(std::function<void()> callback) { state_->wait(Watched::wait_read, std::move(callback)); }
void Watcher::once_writable(std::function<void()> callback) { state_->wait(Watched::wait_write, std::move(callback)); }

}  // namespace tiller::io
