// --trace: where each call's time and round trips went, on standard error. It names messages, never their content.
#pragma once

#include <string_view>

#include "io/loop.hpp"

namespace tiller::io::trace {

void enable();
bool is_enabled();

/// A command went to the browser, or its answer came.
void sent();
void answered(std::string_view name, Clock::time_point sent_at);

/// Frames one call, and prints its totals when it ends. Calls that overlap share their counts.
class Span {
 public:
  explicit Span(std::string_view name);
  ~Span();
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;

 private:
  Clock::time_point began_;
  std::chrono::nanoseconds processor_time_{};
  int messages_ = 0;
  int round_trips_ = 0;
};

}  // namespace tiller::io::trace
