#include "io/stream.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace tiller::io {

struct Stream::State {
  State(Loop& loop, Descriptor own)
      : descriptor(std::move(own)), flags(::fcntl(descriptor.get(), F_GETFL)), watcher(loop, descriptor.get()) {
    ::fcntl(descriptor.get(), F_SETFL, flags | O_NONBLOCK);
  }
  /// The mode is put back, because a terminal shares it with the shell.
  ~State() { ::fcntl(descriptor.get(), F_SETFL, flags); }
  State(const State&) = delete;
  State& operator=(const State&) = delete;

  void write_rest(std::function<void(bool)> done) {
    while (written < outgoing.size()) {
      const ssize_t count = ::write(descriptor.get(), outgoing.data() + written, outgoing.size() - written);
      if (count < 0 && errno == EAGAIN)
        return watcher.once_writable([this, done = std::move(done)] { write_rest(done); });
      if (count < 0 && errno != EINTR) return watcher.once_writable([done] { done(false); });
      if (count > 0) written += static_cast<std::size_t>(count);
    }
    std::string().swap(outgoing);
    done(true);
  }

  Descriptor descriptor;
  int flags;
  Watcher watcher;
  std::string incoming;
  std::string outgoing;
  std::size_t written = 0;
};

Stream::Stream(Loop& loop, Descriptor descriptor) : state_(std::make_shared<State>(loop, std::move(descriptor))) {}
Stream::~Stream() = default;

void Stream::read(std::function<void(std::string_view)> done) {
  state_->incoming.resize(65536);
  state_->watcher.once_readable([this, done = std::move(done)] {
    const ssize_t count = ::read(state_->descriptor.get(), state_->incoming.data(), state_->incoming.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) return read(done);
    done({state_->incoming.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
  });
}

void Stream::write(std::string bytes, std::function<void(bool)> done) {
  state_->outgoing = std::move(bytes);
  state_->written = 0;
  state_->write_rest(std::move(done));
}

}  // namespace tiller::io
