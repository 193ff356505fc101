#include <fcntl.h>
#include <unistd.h>

#include <vector>

#include "io/channel.hpp"
#include "io/framing.hpp"

namespace tiller::io {
namespace {

constexpr std::size_t read_size = 65536;
constexpr std::size_t most_unwritten = std::size_t{4} << 20U;

/// A descriptor in non-blocking mode. The mode is put back, because a terminal shares it with the shell.
class NonBlocking {
 public:
  explicit NonBlocking(Descriptor descriptor) : descriptor_(std::move(descriptor)), flags_(::fcntl(get(), F_GETFL)) {
    ::fcntl(get(), F_SETFL, flags_ | O_NONBLOCK);
  }
  ~NonBlocking() { ::fcntl(get(), F_SETFL, flags_); }
  NonBlocking(const NonBlocking&) = delete;
  NonBlocking& operator=(const NonBlocking&) = delete;
  [[nodiscard]] int get() const { return descriptor_.get(); }

 private:
  Descriptor descriptor_;
  int flags_;
};

class PipeChannel final : public Channel {
 public:
  PipeChannel(Loop& loop, Descriptor input, Descriptor output, char delimiter, std::size_t limit)
      : input_(std::move(input)),
        output_(std::move(output)),
        input_watcher_(loop, input_.get()),
        output_watcher_(loop, output_.get()),
        framer_(delimiter, limit),
        delimiter_(delimiter) {}

  void listen(Listener listener) override {
    listener_ = std::move(listener);
    await_input();
  }

  void send(std::string message) override {
    if (output_broken_) return;
    const bool idle = unwritten_.empty();
    unwritten_.append(message).push_back(delimiter_);
    if (idle) write();
  }

  Task<> drain(const Deadline& deadline) override {
    if (!unwritten_.empty()) co_await drained_.wait(deadline);
  }

 private:
  void await_input() {
    paused_ = unwritten_.size() - written_ > most_unwritten;
    if (!paused_ && !closed_) input_watcher_.once_readable([this] { read(); });
  }

  void read() {
    const ssize_t count = ::read(input_.get(), chunk_.data(), chunk_.size());
    if (count > 0) {
      for (auto& message : framer_.feed({chunk_.data(), static_cast<std::size_t>(count)})) deliver(std::move(message));
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      if (auto last = framer_.finish(); !last.bytes.empty()) deliver(std::move(last));
      close("the other end closed the pipe");
    }
    await_input();
  }

  void deliver(Framer::Message message) {
    if (closed_) return;
    if (!message.oversized) {
      listener_.on_message(std::move(message.bytes));
    } else if (listener_.on_oversized) {
      listener_.on_oversized(std::move(message.bytes));
    } else {
      close("a message was too large");
    }
  }

  void write() {
    while (written_ < unwritten_.size() && !output_broken_) {
      const ssize_t count = ::write(output_.get(), unwritten_.data() + written_, unwritten_.size() - written_);
      if (count < 0 && errno == EAGAIN) {
        output_watcher_.once_writable([this] { write(); });
        return;
      }
      if (count >= 0) written_ += static_cast<std::size_t>(count);
      output_broken_ = count < 0 && errno != EINTR;
    }
    std::string().swap(unwritten_);
    written_ = 0;
    drained_.notify();
    if (output_broken_) output_watcher_.once_writable([this] { close("the other end stopped reading"); });
    if (paused_) await_input();
  }

  void close(const std::string& reason) {
    if (!std::exchange(closed_, true) && listener_.on_closed) listener_.on_closed(reason);
  }

  NonBlocking input_;
  NonBlocking output_;
  Watcher input_watcher_;
  Watcher output_watcher_;
  Framer framer_;
  char delimiter_;
  Listener listener_;
  std::vector<char> chunk_ = std::vector<char>(read_size);
  std::string unwritten_;
  std::size_t written_ = 0;
  Signal drained_;
  bool paused_ = false;
  bool closed_ = false;
  bool output_broken_ = false;
};

}  // namespace

std::unique_ptr<Channel> open_pipe_channel(Loop& loop, Descriptor input, Descriptor output, char delimiter,
                                           std::size_t limit) {
  return std::make_unique<PipeChannel>(loop, std::move(input), std::move(output), delimiter, limit);
}

std::unique_ptr<Channel> open_stdio_channel(Loop& loop, std::size_t limit) {
  const auto copy_of = [](int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 0)); };
  return open_pipe_channel(loop, copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO), '\n', limit);
}

}  // namespace tiller::io
