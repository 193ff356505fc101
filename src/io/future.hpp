// The result of work that is already under way. Sending several commands and awaiting them afterwards is how tiller
// pipelines; a Future that nobody awaits drops its result, failure included.
#pragma once

#include <functional>
#include <variant>

#include "io/deadline.hpp"

namespace tiller {

using Nothing = std::monostate;

template <class T = Nothing>
class Future {
 public:
  void resolve(T value) const {
    if (is_ready()) return;
    state_->value.emplace(std::move(value));
    finish();
  }

  void reject(std::exception_ptr failure) const {
    if (is_ready()) return;
    state_->failure = std::move(failure);
    finish();
  }

  /// Resolves with what `produce` returns, or rejects with what it throws.
  template <class Produce>
  void settle_with(Produce&& produce) const {
    try {
      resolve(std::forward<Produce>(produce)());
    } catch (...) {
      reject(std::current_exception());
    }
  }

  [[nodiscard]] bool is_ready() const { return state_->value || state_->failure; }

  /// Takes the result, once. Only for a future that is ready.
  T take() const {  // NOLINT(modernize-use-nodiscard): also called just to raise the failure
    if (state_->failure) std::rethrow_exception(state_->failure);
    return std::move(*state_->value);
  }

  /// False when the deadline passed first.
  [[nodiscard]] Task<bool> wait(const Deadline& deadline) const { return wait_for(*this, deadline); }

  /// The result, or a timeout that names what was `awaited`.
  [[nodiscard]] Task<T> get(const Deadline& deadline, std::string_view awaited = "the browser") const {
    return get_from(*this, deadline, awaited);
  }

  /// Hands the result to `convert` as soon as it comes. A future has one consumer: this, or a caller of get().
  template <class Convert>
  auto then(Convert convert) const {
    const Future<std::invoke_result_t<Convert, T>> next;
    on_ready([next, convert = std::move(convert)](const Future& ready) {
      next.settle_with([&] { return convert(ready.take()); });
    });
    return next;
  }

  void on_ready(std::function<void(const Future&)> callback) const {
    state_->continuation = std::move(callback);
    if (is_ready()) finish();
  }

 private:
  struct State {
    std::optional<T> value;
    std::exception_ptr failure;
    Signal ready;
    std::function<void(const Future&)> continuation;
  };

  void finish() const {
    state_->ready.notify();
    if (const auto continuation = std::exchange(state_->continuation, nullptr)) continuation(*this);
  }

  static Task<bool> wait_for(Future self, const Deadline& deadline) {
    if (!self.is_ready()) co_await self.state_->ready.wait(deadline);
    co_return self.is_ready();
  }

  static Task<T> get_from(Future self, const Deadline& deadline, std::string_view awaited) {
    if (!self.is_ready()) co_await self.state_->ready.wait(deadline);
    if (!self.is_ready()) throw Error(Code::timeout, "{} did not answer in time", awaited);
    co_return self.take();
  }

  std::shared_ptr<State> state_ = std::make_shared<State>();
};

namespace io {

/// Runs `work` on the thread pool. It must own what it uses.
template <class Work>
Future<std::invoke_result_t<Work>> offload(Loop& loop, Work work) {
  using Result = std::invoke_result_t<Work>;
  const Future<Result> computed;  // The pool's own until `done` runs, since futures are not thread-safe.
  const Future<Result> delivered;
  loop.offload([computed, work = std::move(work)]() mutable { computed.settle_with(work); },
               [computed, delivered] { delivered.settle_with([&] { return computed.take(); }); });
  return delivered;
}

/// Ready when the last part is; but a part that was refused fails the whole.
inline Future<> all_of(const std::vector<Future<>>& parts) {
  const Future<> whole;
  if (parts.empty()) whole.resolve({});
  const auto left = std::make_shared<std::size_t>(parts.size());
  for (const auto& part : parts) {
    part.on_ready([whole, left](const Future<>& ready) {
      try {
        ready.take();
        if (--*left == 0) whole.resolve({});
      } catch (...) {
        whole.reject(std::current_exception());
      }
    });
  }
  return whole;
}

/// Awaits a task and returns its failure, if any, as a value: a catch block cannot co_await.
template <class T>
Task<std::optional<Error>> failure_of(Task<T> task) {
  try {
    co_await task;
  } catch (const std::exception&) {
    co_return current_error();
  }
  co_return std::nullopt;
}

}  // namespace io
}  // namespace tiller
