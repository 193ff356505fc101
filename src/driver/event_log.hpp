// The events that the next reply will tell of: each once, and only a few of a kind.
#pragma once

#include "core/event.hpp"

namespace tiller::driver {

class EventLog {
 public:
  static constexpr std::size_t most_of_a_kind = 5;

  /// Leaves out what is no news, such as a console message that is no error.
  void add(const core::Event& event);
  /// Moves the events into `changes`, with the count of those that were left out.
  void take(Changes& changes);

 private:
  std::vector<core::Event> events_;
  std::size_t left_out_ = 0;
};

}  // namespace tiller::driver
