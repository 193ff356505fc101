#include "io/trace.hpp"

#include <fmt/format.h>

#include <cstdio>
#include <ctime>
#include <utility>

namespace tiller::io::trace {
namespace {

struct State {
  bool enabled = false;
  Clock::time_point origin = Clock::now();
  int messages = 0;
  int round_trips = 0;
  bool answered_since_send = true;
};

State& state() {
  thread_local State instance;
  return instance;
}

double in_ms(std::chrono::nanoseconds span) { return std::chrono::duration<double, std::milli>(span).count(); }

std::chrono::nanoseconds processor_time() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

void print(const std::string& line) { std::fputs(fmt::format("trace {}\n", line).c_str(), stderr); }

}  // namespace

void enable() { state().enabled = true; }
bool is_enabled() { return state().enabled; }

void sent() {
  ++state().messages;
  // Messages sent with no answer between them travel together.
  if (std::exchange(state().answered_since_send, false)) ++state().round_trips;
}

void answered(std::string_view name, Clock::time_point sent_at) {
  state().answered_since_send = true;
  if (is_enabled())
    print(fmt::format("  at {:7.2f} ms {:7.2f} ms  {}", in_ms(sent_at - state().origin), in_ms(Clock::now() - sent_at),
                      name));
}

Span::Span(std::string_view name)
    : began_(Clock::now()), messages_(state().messages), round_trips_(state().round_trips) {
  if (!is_enabled()) return;
  processor_time_ = processor_time();
  state().origin = began_;
  print(std::string(name));
}

Span::~Span() {
  if (!is_enabled()) return;
  print(fmt::format("  total {:.2f} ms, {:.2f} ms of it in tiller; {} round trips, {} messages",
                    in_ms(Clock::now() - began_), in_ms(processor_time() - processor_time_),
                    state().round_trips - round_trips_, state().messages - messages_));
}

}  // namespace tiller::io::trace
