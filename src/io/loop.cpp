#include "io/loop.hpp"

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/thread_pool.hpp>
#include <optional>

#include "io/native.hpp"

namespace tiller::io {

namespace asio = boost::asio;
using boost::system::error_code;

struct Loop::State {
  asio::io_context context{1};
  asio::executor_work_guard<asio::io_context::executor_type> keep_running{context.get_executor()};
  std::optional<asio::thread_pool> pool;  // Started on first use: most runs never need it.
};

Loop::Loop() : state_(std::make_unique<State>()) {}

Loop::~Loop() {
  if (state_->pool) state_->pool->join();
}

asio::io_context& Loop::context() { return state_->context; }

void Loop::post(std::function<void()> work) { asio::post(state_->context, std::move(work)); }

void Loop::offload(std::function<void()> work, std::function<void()> done) {
  if (!state_->pool) state_->pool.emplace(2);
  asio::post(*state_->pool, [this, work = std::move(work), done = std::move(done)]() mutable {
    work();
    post(std::move(done));
  });
}

Subscription Loop::at(Clock::time_point when, std::function<void()> callback) {
  auto timer = std::make_shared<asio::steady_timer>(state_->context, when);
  timer->async_wait([alive = std::weak_ptr(timer), callback = std::move(callback)](error_code) {
    if (!alive.expired()) callback();
  });
  return timer;
}

namespace {

void await_signal(const std::shared_ptr<asio::signal_set>& signals, std::function<void(int)> callback) {
  signals->async_wait([alive = std::weak_ptr(signals), callback = std::move(callback)](error_code error, int number) {
    const auto self = alive.lock();
    if (!self || error) return;
    await_signal(self, callback);
    callback(number);
  });
}

}  // namespace

Subscription Loop::on_termination(std::function<void(int)> callback) {
  auto signals = std::make_shared<asio::signal_set>(state_->context);
  for (const int number : native::termination_signals()) signals->add(number);
  await_signal(signals, std::move(callback));
  return signals;
}

void Loop::run_until(const std::function<bool()>& done) {
  while (!done()) state_->context.run_one();
}

}  // namespace tiller::io
