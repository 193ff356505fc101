// Waits until the work that an action caused has ended: in every frame, and on through navigations and popups.
// This is the I/O; Settling makes the decisions.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

/// How things stood when an action began. What was under way already is not awaited.
struct Baseline {
  explicit Baseline(const View& view);

  std::uint64_t document = 0;
  int last_tab = 0;
  int arrivals = 0;
  std::set<std::string> downloads;
  std::set<std::pair<std::string, std::string>> navigations;  ///< Frames, each with where it was going.
};

/// What the runtimes saw of an action's input.
struct Witness {
  runtime::Verdict verdict = runtime::Verdict::unguarded;
  std::set<std::string> events;  ///< The types of those that reached a document.
};

/// `frames` animation frames are awaited first. Returns at once when a dialog opens.
/// Throws `navigation` when the action led to a page that could not be loaded, and `timeout`, without stopping it, when
/// a navigation does not commit.
Task<Witness> settle(View view, const Baseline& baseline, int frames, Progress& progress);

/// The tab whose page opened this one, while it can answer.
std::optional<View> opener_of(const View& view);

/// Waits for the timers that the last reply did not wait for: `all`, or those that do more than remove a ripple.
Task<> await_tails(View view, bool all, Progress& progress);

}  // namespace tiller::web
