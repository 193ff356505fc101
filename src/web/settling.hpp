// When an action's work in one tab has ended: a state machine with no I/O and no clock of its own. settler.cpp shows it
// the tab, does what it says, and shows it the tab again.
#pragma once

#include "core/event.hpp"
#include "core/progress.hpp"
#include "core/types.hpp"

namespace tiller::web {

class Settling {
 public:
  /// The browser says nothing when it declines a navigation, a popup or a download that the page has announced.
  static constexpr Millis announcement_timeout{300};
  /// Each new document gets its own time, up to a point: some pages reload for ever.
  static constexpr int most_documents = 10;

  /// What is known of the tab at one moment.
  struct Facts {
    std::uint64_t document = 0;  ///< The main frame's serial number; 0 between two documents.
    bool is_ready = true;        ///< A new tab has been set up.
    bool is_navigating = false;
    bool expects_event = false;     ///< Something was announced, and has not come.
    bool has_fresh_frame = false;   ///< One whose document has never been asked.
    std::size_t code_requests = 0;  ///< Grows with each script or style sheet that the action asks for.
    std::optional<event::StillPending> browser_work;  ///< What no document knows of, such as a download.
    Millis announcement_time = announcement_timeout;  ///< How long what was announced may take to come.
  };

  /// The documents' answers to one `ask`.
  struct Round {
    std::vector<std::string> pending;
    /// Frames answer at different moments. One that was active, or went away, may have sent a message to another that
    /// had answered already, and so only a round in which all were idle can be the last.
    bool work_may_have_spread = false;
  };

  struct Step {
    enum class Kind : std::uint8_t {
      wait,             ///< For the facts to change, or `until`.
      wait_for_commit,  ///< The same, for a navigation.
      forget_announcements,
      ask,  ///< Each document, to answer when its work has ended or by `until`; then call answered().
      navigation_overdue,
      done,
    };
    Kind kind;
    Clock::time_point until{};
  };

  Settling(core::Timeouts timeouts, std::uint64_t document, Clock::time_point now)
      : timeouts_(timeouts), document_(document), limit_(now + timeouts.settling) {}

  Step next(const Facts& facts, Clock::time_point now);
  /// Not called when the document went away under the question.
  void answered(Round round);
  /// What had not ended by the time that it was `done`.
  [[nodiscard]] const std::vector<event::StillPending>& pending() const { return pending_; }

 private:
  std::optional<Step> await_navigation(const Facts& facts, Clock::time_point now);

  core::Timeouts timeouts_;
  std::uint64_t document_;
  Clock::time_point limit_;
  std::optional<Clock::time_point> announcement_limit_;
  std::optional<Clock::time_point> commit_limit_;
  int documents_ = 0;
  int overdue_asks_ = 0;
  std::size_t code_requests_when_asked_ = 0;
  bool has_answer_ = false;
  bool is_quiet_ = false;  ///< Nothing has happened since the last answer.
  std::vector<event::StillPending> pending_;
};

}  // namespace tiller::web
