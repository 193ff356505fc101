// The event loop: one Asio io_context, run by one thread, behind an interface that needs no Boost header.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>

namespace boost::asio {
class io_context;
}

namespace tiller {

using Clock = std::chrono::steady_clock;
using Millis = std::chrono::milliseconds;

inline Millis elapsed_since(Clock::time_point began) {
  return std::chrono::duration_cast<Millis>(Clock::now() - began);
}

/// Keeps a timer or a watch alive. Once it is dropped, the callback never runs.
using Subscription = std::shared_ptr<void>;

namespace io {

/// A write to a peer that has gone raises SIGPIPE, which whoever runs the loop must ignore, or block on its thread.
class Loop {
 public:
  Loop();
  ~Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;

  /// May be called from any thread.
  void post(std::function<void()> work);
  /// Runs `work` on the thread pool, then `done` on the loop.
  void offload(std::function<void()> work, std::function<void()> done);
  [[nodiscard]] Subscription at(Clock::time_point when, std::function<void()> callback);
  /// Calls back on each SIGINT, SIGTERM and SIGHUP; on Windows, on Ctrl+C and Ctrl+Break.
  [[nodiscard]] Subscription on_termination(std::function<void(int)> callback);
  void run_until(const std::function<bool()>& done);

  boost::asio::io_context& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Reports when a descriptor, which it does not own, can be read or written. Callbacks end with the watcher.
/// On Windows it must be a socket.
class Watcher {
 public:
  Watcher(Loop& loop, int descriptor);
  ~Watcher();
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;

  void once_readable(std::function<void()> callback);
  void once_writable(std::function<void()> callback);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace io
}  // namespace tiller
