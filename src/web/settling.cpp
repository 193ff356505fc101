#include "web/settling.hpp"

#include <utility>

namespace tiller::web {
namespace {

using StepKind = Settling::Step::Kind;

/// A document that has come late still gets asked, but a page that always leaves before it answers is given up.
constexpr int most_overdue_asks = 2;
/// How often a page that waits for time is asked again while a request keeps that time real.
constexpr Millis request_slice{16};

}  // namespace

std::optional<Settling::Step> Settling::await_navigation(const Facts& facts, Clock::time_point now) {
  if (!facts.expects_event) announcement_limit_.reset();
  if (!facts.is_navigating && facts.is_ready) commit_limit_.reset();
  if (facts.is_navigating || !facts.is_ready) {
    if (!commit_limit_) commit_limit_ = now + timeouts_.navigation;
    return now < *commit_limit_ ? Step{StepKind::wait_for_commit, *commit_limit_} : Step{StepKind::navigation_overdue};
  }
  if (!facts.expects_event) return std::nullopt;
  if (!announcement_limit_) announcement_limit_ = now + facts.announcement_time;
  if (now < *announcement_limit_) return Step{StepKind::wait, *announcement_limit_};
  announcement_limit_.reset();
  return Step{StepKind::forget_announcements};
}

Settling::Step Settling::next(const Facts& facts, Clock::time_point now) {
  if (const auto step = await_navigation(facts, now)) {
    is_quiet_ = false;
    return *step;
  }
  if (std::exchange(document_, facts.document) != facts.document) {
    has_answer_ = false;
    pause_ = Millis(0);
    pending_.clear();
    if (++documents_ <= most_documents) {
      limit_ = now + timeouts_.settling;
      overdue_asks_ = 0;
    }
  }

  const bool is_overdue = now >= limit_;
  if (has_answer_) {
    if (facts.browser_work && !is_overdue) {
      is_quiet_ = false;
      return {StepKind::wait, limit_};
    }
    const bool is_paused = pause_.count() > 0;
    if (is_paused && facts.is_requesting && !is_overdue && !std::exchange(has_let_request_run_, true)) {
      is_quiet_ = false;
      return {StepKind::wait, std::min(limit_, now + request_slice)};
    }
    // A script that arrived meanwhile may have started more work.
    const bool has_ended =
        is_quiet_ && !is_paused && facts.code_requests == code_requests_when_asked_ && !facts.has_fresh_frame;
    if (has_ended || is_overdue) {
      if (facts.browser_work) pending_.push_back(*facts.browser_work);
      return {StepKind::done};
    }
  }
  if (is_overdue && ++overdue_asks_ > most_overdue_asks) return {StepKind::done};
  return ask(facts, now);
}

/// A timer that is set after a call to a server may be giving that server time. So may one that has led to a request.
Haste Settling::haste_for(const Facts& facts) const {
  if (!skips_time_) return Haste::none;
  const bool may_poll =
      facts.has_called_server || facts.requests > requests_when_first_skipped_.value_or(facts.requests);
  return may_poll ? Haste::animations : Haste::timers;
}

Settling::Step Settling::ask(const Facts& facts, Clock::time_point now) {
  const bool pause_holds = has_answer_ && is_quiet_ && !facts.has_fresh_frame && !facts.is_requesting &&
                           facts.requests == requests_when_asked_ && now < limit_;
  const Millis skip = pause_holds ? std::min(pause_, std::chrono::ceil<Millis>(limit_ - now)) : Millis(0);
  if (skip.count() > 0 && !requests_when_first_skipped_) requests_when_first_skipped_ = facts.requests;
  // Skipped time counts, so that the page gets as far as it would have in real time, and no further.
  limit_ -= skip;
  was_paused_before_ = has_answer_ && pause_.count() > 0 && skip.count() == 0;
  has_answer_ = has_let_request_run_ = false;
  code_requests_when_asked_ = facts.code_requests;
  requests_when_asked_ = facts.requests;
  return {StepKind::ask, std::max(limit_, now), haste_for(facts), skip};
}

void Settling::answered(Round round) {
  has_answer_ = true;
  pause_ = round.pause;
  // A frame's timer may guard a message that is still on its way to another.
  const bool is_unconfirmed = pause_.count() > 0 && round.has_several_frames && !was_paused_before_;
  is_quiet_ = !round.work_may_have_spread && !is_unconfirmed;
  pending_.clear();
  for (std::string& work : round.pending) pending_.push_back({event::StillPending::Kind::in_page, std::move(work)});
}

}  // namespace tiller::web
