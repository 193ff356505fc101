// A lazy coroutine. It stands in for asio::awaitable so that Boost stays inside this folder, which keeps every other
// file quick to compile and the public headers free of it.
//
// g++ 12 destroys a braced temporary or a capturing lambda twice when it is made inside a co_await expression.
// Name such a value first; tools/lint looks for the pattern.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace tiller {

namespace detail {

template <class T>
struct TaskValue {
  std::optional<T> value;
  void return_value(T result) { value.emplace(std::move(result)); }
};

template <>
struct TaskValue<void> {
  void return_void() {}
};

}  // namespace detail

template <class T = void>
class [[nodiscard]] Task {
 public:
  struct promise_type : detail::TaskValue<T> {
    std::coroutine_handle<> caller = std::noop_coroutine();
    std::exception_ptr failure;

    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        return self.promise().caller;
      }
    };

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Task(Task&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (frame_) frame_.destroy();
  }

  [[nodiscard]] bool await_ready() const noexcept { return false; }

  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) noexcept {
    frame_.promise().caller = caller;
    return frame_;
  }

  T await_resume() {
    if (frame_.promise().failure) std::rethrow_exception(frame_.promise().failure);
    if constexpr (!std::is_void_v<T>) return std::move(*frame_.promise().value);
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> frame) : frame_(frame) {}
  std::coroutine_handle<promise_type> frame_;
};

}  // namespace tiller
