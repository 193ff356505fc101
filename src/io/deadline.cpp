#include "io/deadline.hpp"

#include <algorithm>

namespace tiller {

struct Signal::Waiter : std::enable_shared_from_this<Waiter> {
  io::Loop* loop = nullptr;
  std::coroutine_handle<> coroutine;
  bool woken = false;

  void wake() {
    if (std::exchange(woken, true)) return;
    // Its task group may destroy the coroutine before the loop comes to it.
    loop->post([held = weak_from_this()] {
      if (const auto self = held.lock()) self->coroutine.resume();
    });
  }

  struct Suspension : std::suspend_always {
    Waiter* waiter = nullptr;
    void await_suspend(std::coroutine_handle<> handle) const { waiter->coroutine = handle; }
  };
};

void Signal::enlist(const std::shared_ptr<Waiter>& waiter) {
  std::erase_if(waiters_, [](const auto& other) { return other.expired(); });
  waiters_.emplace_back(waiter);
}

void Signal::notify() {
  for (const auto& entry : waiters_) {
    if (const auto waiter = entry.lock()) waiter->wake();
  }
  waiters_.clear();
}

Task<bool> Signal::wait(const Deadline& deadline) {
  deadline.throw_if_cancelled();
  if (deadline.has_passed()) co_return false;

  const auto waiter = std::make_shared<Waiter>();
  waiter->loop = deadline.loop_;
  enlist(waiter);
  for (const auto& cancellation : deadline.cancellations_) cancellation->signal_.enlist(waiter);
  bool expired = false;
  Subscription timer;
  if (deadline.end_ != Clock::time_point::max()) {
    timer = deadline.loop_->at(deadline.end_, [&] {
      expired = !waiter->woken;
      waiter->wake();
    });
  }
  Waiter::Suspension suspension;
  suspension.waiter = waiter.get();
  co_await suspension;
  deadline.throw_if_cancelled();
  co_return !expired;
}

void Cancellation::cancel(const Error& reason) {
  if (!reason_) reason_ = reason;
  signal_.notify();
}

Deadline Deadline::within(Millis limit) const {
  Deadline sooner = *this;
  sooner.end_ = std::min(end_, Clock::now() + limit);
  return sooner;
}

Deadline Deadline::cancelled_by(std::shared_ptr<Cancellation> cancellation) const {
  Deadline joined = *this;
  joined.cancellations_.push_back(std::move(cancellation));
  return joined;
}

Millis Deadline::remaining() const { return std::max(Millis(0), std::chrono::ceil<Millis>(end_ - Clock::now())); }

void Deadline::throw_if_cancelled() const {
  for (const auto& cancellation : cancellations_) {
    if (cancellation->reason_) throw Error(*cancellation->reason_);
  }
}

Task<> Deadline::passing() const {
  Signal silent;
  co_await silent.wait(*this);
}

}  // namespace tiller
