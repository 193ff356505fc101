#include "driver/event_log.hpp"

#include <algorithm>
#include <utility>

namespace tiller::driver {
namespace {

bool is_switch(const core::Event& event) {
  const auto* change = event.as<event::TabChanged>();
  return change != nullptr && change->what == event::TabChanged::What::made_current;
}

}  // namespace

void EventLog::add(const core::Event& event) {
  const auto* message = event.as<event::ConsoleMessage>();
  // An open dialog is told in every reply until it is answered, from the page's state.
  if ((message != nullptr && message->level != "error") || event.as<event::DialogOpened>() != nullptr) return;
  if (is_switch(event)) std::erase_if(events_, is_switch);
  // Only the last action's is still ahead.
  if (event.as<event::StillDue>() != nullptr)
    std::erase_if(events_, [](const core::Event& each) { return each.as<event::StillDue>() != nullptr; });
  if (std::ranges::find(events_, event.what, &core::Event::what) != events_.end()) return;
  const auto alike =
      std::ranges::count(events_, event.what.index(), [](const core::Event& each) { return each.what.index(); });
  if (is_switch(event) || std::cmp_less(alike, most_of_a_kind)) {
    events_.push_back(event);
  } else {
    ++left_out_;
  }
}

void EventLog::take(Changes& changes) {
  changes.events = std::exchange(events_, {});
  changes.events_left_out = std::exchange(left_out_, 0);
}

}  // namespace tiller::driver
