#include "shell/background.hpp"

#include "io/local_socket.hpp"
#include "io/process.hpp"
#include "shell/sessions.hpp"

namespace tiller::shell {
namespace {

constexpr int inherited_lock = 3;
constexpr int inherited_listener = 4;
/// For a caller to say what it wants, and for the first to come at all.
constexpr Millis callers_time{10'000};

class Background {
 public:
  Background(io::Loop& loop, io::Descriptor lock, io::Descriptor listener)
      : loop_(loop), lock_(std::move(lock)), listener_(std::move(listener)) {}

  Sessions& sessions() { return sessions_; }

  Task<> serve() {
    const Subscription signals = loop_.on_termination(
        [this](int) { stop_->cancel(Error(Code::cancelled, "the background process was told to end")); });
    // The project's folder and the caller's TMPDIR may be removed while sessions are open.
    fs::current_path("/");
    io::set_variable(io::temporary_variable, place_.scratch().string());
    accepting_ = io::accept_locally(loop_, std::move(listener_), place_.socket(), [this](io::Descriptor socket) {
      conversations_.start(converse(std::move(socket)));
    });
    const Deadline running = Deadline(loop_).cancelled_by(stop_);
    const Deadline starting = running.within(callers_time);
    if (callers_ == 0 && sessions_.is_empty()) co_await io::failure_of(changed_.wait(starting));
    while (!stop_->is_cancelled() && (callers_ > 0 || !sessions_.is_empty()))
      co_await io::failure_of(changed_.wait(running));
    stop_listening();
    co_await sessions_.end_all("ended, because its background process was told to");
    const Deadline finishing(loop_, callers_time);
    co_await conversations_.join(finishing);
    place_.vacate();
  }

 private:
  /// Those who have connected and not been heard try again, and start another process once this one has gone.
  void stop_listening() { accepting_.reset(); }

  Task<> converse(io::Descriptor socket) {
    ++callers_;
    const Subscription counted(this, [](Background* self) {
      --self->callers_;
      self->changed_.notify();
    });
    auto channel = io::open_socket_channel(loop_, std::move(socket), max_message);
    const Future<std::string> heard;
    const auto gone = std::make_shared<Cancellation>();
    channel->listen(
        {.on_message = [heard](std::string line) { heard.resolve(std::move(line)); },
         .on_closed =
             [gone](const std::string&) { gone->cancel(Error(Code::cancelled, "the command was interrupted")); }});
    const Deadline deadline = Deadline(loop_).cancelled_by(gone).cancelled_by(stop_);
    const Deadline soon = deadline.within(callers_time);
    const std::string line = co_await heard.get(soon);
    channel->send(std::string(acknowledgement));
    Answer answer;
    try {
      const Request request = Request::from(io::parse_json(line, "the request"));
      answer = co_await sessions_.answer(request, deadline);
    } catch (const std::exception&) {
      answer.error = current_error();
    }
    answer.is_last = sessions_.is_empty() && callers_ == 1;
    if (answer.is_last) stop_listening();
    channel->send(io::to_text(answer.to_json()));
    const Deadline writing = Deadline(loop_).cancelled_by(gone).within(callers_time);
    co_await channel->drain(writing);
    if (answer.is_last) last_caller_ = std::move(channel);
  }

  io::Loop& loop_;
  std::unique_ptr<io::Channel> last_caller_;  // Hears of the end when all the rest has gone.
  const Place place_{fs::current_path()};
  io::Descriptor lock_;
  io::Descriptor listener_;
  Subscription accepting_;
  std::shared_ptr<Cancellation> stop_ = std::make_shared<Cancellation>();
  Signal changed_;
  int callers_ = 0;
  Sessions sessions_{loop_, place_, [this] { changed_.notify(); }};
  io::TaskGroup conversations_;
};

io::Descriptor lock_of(const Place& place) {
  auto lock = io::try_lock(place.lock());
  if (!lock) throw Error(Code::invalid, "this folder has an open session; run tiller close --all first");
  return std::move(*lock);
}

}  // namespace

void require_no_sessions() {
  const Place place(fs::current_path());
  const io::Descriptor lock = lock_of(place);
  place.vacate();
}

Task<> lend_session(session::Workspace& workspace, session::Session& session, std::function<void()> on_ready) {
  const fs::path folder = fs::current_path();
  const Place place(folder);
  io::Descriptor lock = lock_of(place);
  Background background(workspace.loop, std::move(lock), io::listen_locally(place.socket()));
  background.sessions().adopt(workspace, session);
  on_ready();
  co_await background.serve();
  fs::current_path(folder);
}

int serve_in_background() {
  io::Loop loop;
  Background background(loop, io::take_inherited(inherited_lock), io::take_inherited(inherited_listener));
  io::block_on(loop, background.serve());
  return 0;
}

}  // namespace tiller::shell
