// The threads behind one tiller::Browser. The core lives on the loop's thread, callers block on their own, and users'
// handlers run on a third, so that a slow one holds up nothing but its own request.
#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <tiller/options.hpp>

#include "io/task_group.hpp"

namespace tiller {

struct detail::CancelState {
  std::mutex mutex;
  bool is_cancelled = false;
  std::list<std::function<void()>> listeners;
};

namespace api {

/// The exception being handled, as the library throws it. Call it only inside a catch block.
[[noreturn]] void rethrow_as_failure();

class Engine {
 public:
  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Runs the task that `make` gives on the loop, and blocks until it ends. Throws Failure, or what a handler threw.
  template <class T>
  T call(const std::function<Task<T>(const Deadline&)>& make, detail::CancelState* cancel = nullptr) {
    if constexpr (std::is_void_v<T>) {
      run(make, cancel);
    } else {
      std::optional<T> result;
      run([&](const Deadline& deadline) { return keep(make(deadline), result); }, cancel);
      return std::move(*result);
    }
  }

  /// As above, for work that takes no context's turn, and so may be a handler's.
  template <class T>
  T call_for_handler(const std::function<Task<T>(const Deadline&)>& make) {
    return std::async(std::launch::async, [&] { return call<T>(make); }).get();
  }

  [[nodiscard]] bool is_running() {
    const std::lock_guard lock(mutex_);
    return takes_calls_;
  }
  /// Cancels the calls under way, runs `last` when they have ended, and ends both threads. Later calls throw.
  void stop(const std::function<Task<>(const Deadline&)>& last);

  /// Runs a user's code on the handlers' thread. `on_failure` follows it there if it throws.
  void run_handler(std::function<void()> handler, std::function<void()> on_failure);

  io::Loop loop;
  /// Only from the loop.
  io::TaskGroup tasks;
  const std::shared_ptr<Cancellation> stopping = std::make_shared<Cancellation>();

 private:
  void run(const std::function<Task<>(const Deadline&)>& make, detail::CancelState* cancel);
  void serve_handlers();

  template <class T>
  static Task<> keep(Task<T> task, std::optional<T>& result) {
    T value = co_await task;
    result.emplace(std::move(value));
  }

  std::mutex mutex_;
  bool takes_calls_ = true;
  bool runs_handlers_ = true;
  std::deque<std::pair<std::function<void()>, std::function<void()>>> handlers_;
  std::condition_variable handler_added_;
  std::exception_ptr handler_failure_;
  bool has_ended_ = false;  // The loop's own.
  std::thread loop_thread_;
  std::thread handler_thread_;
};

}  // namespace api
}  // namespace tiller
