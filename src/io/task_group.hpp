// The only way to run a task without awaiting it. No task outlives its group, so a task may use whatever the group's
// owner has: declare the group as the owner's last member.
#pragma once

#include <list>

#include "io/future.hpp"

namespace tiller::io {

class TaskGroup {
 public:
  TaskGroup() = default;
  /// Destroys each unfinished task where it waits, and fails its future as cancelled. One of the group's own tasks
  /// must not do this.
  ~TaskGroup() {
    while (!running_.empty()) running_.front().destroy();
  }
  TaskGroup(const TaskGroup&) = delete;
  TaskGroup& operator=(const TaskGroup&) = delete;

  /// Runs the task until its first wait, and from then on from the loop.
  template <class T>
  auto start(Task<T> task) {
    Future<std::conditional_t<std::is_void_v<T>, Nothing, T>> future;
    drive(std::move(task), future);
    return future;
  }

  [[nodiscard]] bool is_idle() const { return running_.empty(); }

  /// Waits until no task is left. False when the deadline passed first.
  Task<bool> join(const Deadline& deadline) {
    for (bool in_time = true; in_time && !is_idle();) in_time = co_await ended_.wait(deadline);
    co_return is_idle();
  }

 private:
  using Frames = std::list<std::coroutine_handle<>>;

  /// A coroutine that starts at once, and is in its group's list for as long as its frame lives.
  struct Member {
    struct promise_type {
      template <class T, class Value>
      promise_type(TaskGroup& owner, Task<T>& /*task*/, Future<Value>& future)
          : group(owner),
            entry(
                group.running_.emplace(group.running_.end(), std::coroutine_handle<promise_type>::from_promise(*this))),
            abandon([future] {
              if (!future.is_ready())
                future.reject(std::make_exception_ptr(Error(Code::cancelled, "its owner has ended")));
            }) {}
      ~promise_type() {
        group.running_.erase(entry);
        group.ended_.notify();
        abandon();
      }
      promise_type(const promise_type&) = delete;
      promise_type& operator=(const promise_type&) = delete;

      static Member get_return_object() { return {}; }
      static std::suspend_never initial_suspend() noexcept { return {}; }
      static std::suspend_never final_suspend() noexcept { return {}; }
      static void return_void() {}
      static void unhandled_exception() { std::terminate(); }

      TaskGroup& group;
      Frames::iterator entry;
      std::function<void()> abandon;
    };
  };

  template <class T, class Value>
  Member drive(Task<T> task, Future<Value> future) {
    try {
      if constexpr (std::is_void_v<T>) {
        co_await task;
        future.resolve(Nothing());
      } else {
        T value = co_await task;
        future.resolve(std::move(value));
      }
    } catch (...) {
      future.reject(std::current_exception());
    }
  }

  Frames running_;
  Signal ended_;
};

/// Runs the loop until the task is done: the bridge from blocking code.
template <class T>
auto block_on(Loop& loop, Task<T> task) {
  TaskGroup group;
  const auto future = group.start(std::move(task));
  loop.run_until([&] { return future.is_ready(); });
  return future.take();
}

}  // namespace tiller::io
