#include "io/channel.hpp"
#include "io/framing.hpp"
#include "io/local_socket.hpp"
#include "io/native.hpp"
#include "io/stream.hpp"

namespace tiller::io {
namespace {

constexpr std::size_t most_unwritten = std::size_t{4} << 20U;

class PipeChannel final : public Channel {
 public:
  PipeChannel(Loop& loop, Descriptor input, Descriptor output, char delimiter, std::size_t limit)
      : input_(loop, std::move(input)),
        output_(loop, std::move(output)),
        framer_(delimiter, limit),
        delimiter_(delimiter) {}

  void listen(Listener listener) override {
    listener_ = std::move(listener);
    await_input();
  }

  void send(std::string message) override {
    if (output_broken_) return;
    waiting_.append(message).push_back(delimiter_);
    if (being_written_ == 0) write();
  }

  Task<> drain(const Deadline& deadline) override {
    if (being_written_ > 0) co_await drained_.wait(deadline);
  }

 private:
  void await_input() {
    paused_ = waiting_.size() + being_written_ > most_unwritten;
    if (!paused_ && !closed_) input_.read([this](std::string_view bytes) { take(bytes); });
  }

  void take(std::string_view bytes) {
    for (auto& message : framer_.feed(bytes)) deliver(std::move(message));
    if (bytes.empty()) {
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
    being_written_ = waiting_.size();
    output_.write(std::exchange(waiting_, {}), [this](bool succeeded) {
      if (succeeded && !waiting_.empty()) return write();
      being_written_ = 0;
      output_broken_ = !succeeded;
      drained_.notify();
      if (output_broken_) close("the other end stopped reading");
      if (paused_) await_input();
    });
  }

  void close(const std::string& reason) {
    if (!std::exchange(closed_, true) && listener_.on_closed) listener_.on_closed(reason);
  }

  Stream input_;
  Stream output_;
  Framer framer_;
  char delimiter_;
  Listener listener_;
  std::string waiting_;
  std::size_t being_written_ = 0;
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
  return open_pipe_channel(loop, native::copy_of_standard_stream(0), native::copy_of_standard_stream(1), '\n', limit);
}

std::unique_ptr<Channel> open_socket_channel(Loop& loop, Descriptor socket, std::size_t limit) {
  Descriptor copy = native::copy_of(socket.get());
  return open_pipe_channel(loop, std::move(socket), std::move(copy), '\n', limit);
}

}  // namespace tiller::io
