// Windows cannot wait for an unnamed pipe, a console and a socket together, so each stream has a thread that blocks.
#include "io/stream.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "io/windows/api.hpp"

namespace tiller::io {

struct Stream::State : std::enable_shared_from_this<State> {
  /// Runs on the thread, and gives what is to run on the loop.
  using Job = std::function<std::function<void()>()>;

  State(Loop& own_loop, Descriptor own) : loop(own_loop), descriptor(std::move(own)) {}

  void start(Job next) {
    const std::scoped_lock lock(mutex);
    job = std::move(next);
    changed.notify_all();
  }

  void work() {
    for (std::unique_lock lock(mutex);;) {
      changed.wait(lock, [&] { return job || has_ended; });
      if (has_ended) return;
      const Job current = std::exchange(job, nullptr);
      is_blocked = true;
      lock.unlock();
      std::function<void()> done = current();
      lock.lock();
      is_blocked = false;
      changed.notify_all();
      if (has_ended) return;
      loop.post([self = shared_from_this(), done = std::move(done)] {
        if (!self->has_ended) done();
      });
    }
  }

  Loop& loop;
  Descriptor descriptor;
  std::mutex mutex;
  std::condition_variable changed;
  Job job;
  bool is_blocked = false;
  bool has_ended = false;
};

Stream::Stream(Loop& loop, Descriptor descriptor) : state_(std::make_shared<State>(loop, std::move(descriptor))) {
  std::thread([state = state_] { state->work(); }).detach();
}

Stream::~Stream() {
  std::unique_lock lock(state_->mutex);
  state_->has_ended = true;
  state_->changed.notify_all();
  // The thread may not have begun its call yet. One whose call cannot be cancelled closes the handle when it returns.
  for (int tries = 0; state_->is_blocked && tries < 20; ++tries) {
    ::CancelIoEx(native::handle_of(state_->descriptor), nullptr);
    state_->changed.wait_for(lock, Millis(2));
  }
  if (!state_->is_blocked) state_->descriptor = Descriptor();
}

void Stream::read(std::function<void(std::string_view)> done) {
  state_->start([descriptor = state_->descriptor.get(), done = std::move(done)]() -> std::function<void()> {
    return [done, bytes = native::read_some(descriptor).value_or("")] { done(bytes); };
  });
}

void Stream::write(std::string bytes, std::function<void(bool)> done) {
  state_->start([descriptor = state_->descriptor.get(), bytes = std::move(bytes),
                 done = std::move(done)]() -> std::function<void()> {
    return [done, succeeded = native::write_all(descriptor, bytes)] { done(succeeded); };
  });
}

}  // namespace tiller::io
