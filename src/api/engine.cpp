#include "api/engine.hpp"

#include <csignal>
#include <future>

namespace tiller::api {
namespace {

thread_local const Engine* engine_of_handler = nullptr;

/// The host's signals go to the host's threads, and a write to a closed pipe fails here without ending the process.
/// So no handler has to be installed or changed.
std::thread thread_without_signals(std::function<void()> body) {
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) sigdelset(&blocked, fault);
  ::pthread_sigmask(SIG_BLOCK, &blocked, &before);
  const Subscription restoring(&before, [](const sigset_t* mask) { ::pthread_sigmask(SIG_SETMASK, mask, nullptr); });
  return std::thread(std::move(body));
}

Task<> serve(const std::function<Task<>(const Deadline&)>& make, Deadline deadline, std::promise<void> done) {
  std::exception_ptr failure;
  try {
    deadline.throw_if_cancelled();
    co_await make(deadline);
  } catch (...) {
    failure = std::current_exception();
  }
  if (failure)
    done.set_exception(std::move(failure));
  else
    done.set_value();
}

Task<> wind_up(Engine& engine, const std::function<Task<>(const Deadline&)>& last) {
  engine.stopping->cancel(Error(Code::stale, "the browser has been closed"));
  const Deadline unbounded(engine.loop);
  co_await engine.tasks.join(unbounded);
  co_await last(unbounded);
}

}  // namespace

void rethrow_as_failure() {
  try {
    throw;
  } catch (const Failure&) {
    throw;
  } catch (const std::exception&) {
    const Error error = current_error();
    throw Failure(std::string(name_of(error.code())), error.what());
  }
}

Engine::Engine()
    : loop_thread_(thread_without_signals([this] { loop.run_until([this] { return has_ended_; }); })),
      handler_thread_(thread_without_signals([this] { serve_handlers(); })) {}

void Engine::run(const std::function<Task<>(const Deadline&)>& make, detail::CancelState* cancel) {
  if (engine_of_handler == this) throw Failure("invalid", "a handler may not call its browser's pages or contexts");
  const auto cancellation = std::make_shared<Cancellation>();
  const Error cancelled(Code::cancelled, "the call was cancelled");
  Subscription listening;
  if (cancel != nullptr) {
    const std::lock_guard lock(cancel->mutex);
    if (cancel->is_cancelled) cancellation->cancel(cancelled);
    const auto entry = cancel->listeners.insert(
        cancel->listeners.end(), [&] { loop.post([cancellation, cancelled] { cancellation->cancel(cancelled); }); });
    listening = Subscription(cancel, [entry](detail::CancelState* state) {
      const std::lock_guard leaving(state->mutex);
      state->listeners.erase(entry);
    });
  }

  std::promise<void> done;
  std::future<void> result = done.get_future();
  {
    const std::lock_guard lock(mutex_);
    if (!takes_calls_) throw Failure("stale", "the browser has been closed");
    loop.post([&] {
      tasks.start(serve(make, Deadline(loop).cancelled_by(cancellation).cancelled_by(stopping), std::move(done)));
    });
  }
  result.wait();
  {
    // A handler's failure is usually why the call itself failed, so it goes first.
    const std::lock_guard lock(mutex_);
    if (const auto failure = std::exchange(handler_failure_, nullptr)) std::rethrow_exception(failure);
  }
  try {
    result.get();
  } catch (const std::exception&) {
    rethrow_as_failure();
  }
}

void Engine::stop(const std::function<Task<>(const Deadline&)>& last) {
  io::TaskGroup winding_up;
  {
    const std::lock_guard lock(mutex_);
    takes_calls_ = false;
    loop.post([&] { winding_up.start(wind_up(*this, last)).on_ready([this](const Future<>&) { has_ended_ = true; }); });
  }
  loop_thread_.join();
  {
    const std::lock_guard lock(mutex_);
    runs_handlers_ = false;
  }
  handler_added_.notify_one();
  handler_thread_.join();
  handlers_.clear();
}

void Engine::run_handler(std::function<void()> handler, std::function<void()> on_failure) {
  const std::lock_guard lock(mutex_);
  handlers_.emplace_back(std::move(handler), std::move(on_failure));
  handler_added_.notify_one();
}

void Engine::serve_handlers() {
  engine_of_handler = this;
  for (;;) {
    std::unique_lock lock(mutex_);
    handler_added_.wait(lock, [this] { return !handlers_.empty() || !runs_handlers_; });
    if (!runs_handlers_) return;
    const auto [handler, on_failure] = std::move(handlers_.front());
    handlers_.pop_front();
    lock.unlock();
    std::exception_ptr thrown;
    try {
      handler();
      continue;
    } catch (Failure& failure) {
      // It comes out of whichever call is under way, and says nothing of that call's input.
      const std::string message = std::string(failure.what()).substr(failure.code().size() + 2);
      failure = Failure(failure.code(), message, Delivery::unknown, failure.where());
      thrown = std::current_exception();
    } catch (...) {
      thrown = std::current_exception();
    }
    lock.lock();
    if (!handler_failure_) handler_failure_ = thrown;
    lock.unlock();
    on_failure();
  }
}

}  // namespace tiller::api
