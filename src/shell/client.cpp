#include "shell/client.hpp"

#include "io/future.hpp"
#include "io/local_socket.hpp"
#include "io/process.hpp"

namespace tiller::shell {
namespace {

/// For a process that is starting or ending.
constexpr Millis patience{30'000};
constexpr Millis between_looks{5};

/// Nothing when the process ended before it took the request.
Task<std::optional<Answer>> converse(io::Descriptor socket, const Request& request, const Deadline& deadline) {
  const auto channel = io::open_socket_channel(deadline.loop(), std::move(socket), max_message);
  const Future<> taken;
  const Future<std::string> reply;
  const Future<> closed;
  bool was_taken = false;
  channel->listen({.on_message =
                       [&](std::string line) {
                         was_taken = true;
                         taken.resolve({});
                         if (line != acknowledgement) reply.resolve(std::move(line));
                       },
                   .on_closed =
                       [&](const std::string&) {
                         taken.resolve({});
                         reply.resolve("");
                         closed.resolve({});
                       }});
  channel->send(io::to_text(request.to_json()));
  const Deadline soon = deadline.within(patience);
  co_await taken.get(soon, "the background process");
  if (!was_taken) co_return std::nullopt;
  const std::string line = co_await reply.get(deadline);
  const auto json = io::try_parse_json(line);
  if (!json)
    throw Error::unavailable(Code::crashed,
                             "the background process died during the command, which may have taken effect; its "
                             "sessions are lost, and tiller open URL starts one");
  Answer answer = Answer::from(*json);
  const Deadline ending = deadline.within(patience);
  if (answer.is_last) co_await closed.wait(ending);
  co_return answer;
}

void start_process(const Place& place, const io::Descriptor& lock) {
  const io::Descriptor listener = io::listen_locally(place.socket());
  io::start_detached({.command = {io::own_executable().string(), background_argument},
                      .folder = place.project(),
                      .withholds = is_confidential,
                      .inherited = {lock.get(), listener.get()}});
}

/// With no process, and with its lock held.
Answer answer_alone(const Place& place, const Request& request) {
  if (fs::exists(place.socket())) io::remove_abandoned_folders(place.scratch());
  place.vacate();
  if (request.verb == "run") throw place.absence_of(request.session);
  if (request.verb == "close") place.forget(request.session);
  if (request.verb == "close-all") place.forget_all();
  return {.text = "no session is open", .report = {{"sessions", Json::array()}}};
}

}  // namespace

Task<Answer> ask(const Place& place, Request request, const Deadline& deadline) {
  for (const Deadline limit = deadline.within(patience); !limit.has_passed();) {
    if (auto socket = io::connect_locally(place.socket())) {
      std::optional<Answer> answer = co_await converse(std::move(*socket), request, deadline);
      if (answer) co_return std::move(*answer);
    } else if (const auto lock = io::try_lock(place.lock())) {
      if (request.verb != "open") co_return answer_alone(place, request);
      try {
        start_process(place, *lock);
      } catch (const Error&) {
        place.vacate();
        throw;
      }
      continue;
    }
    const Deadline pause = limit.within(between_looks);
    co_await pause.passing();
  }
  throw Error::unavailable(Code::timeout,
                           fmt::format("the process that holds {} does not answer", place.lock().string()));
}

}  // namespace tiller::shell
