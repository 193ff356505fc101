#include "web/settling.hpp"

#include <utility>

namespace tiller::web {
namespace {

using StepKind = Settling::Step::Kind;

/// A document that has come late still gets asked, but a page that always leaves before it answers is given up.
constexpr int most_overdue_asks = 2;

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
    // A script that arrived meanwhile may have started more work.
    const bool has_ended = is_quiet_ && facts.code_requests == code_requests_when_asked_ && !facts.has_fresh_frame;
    if (has_ended || is_overdue) {
      if (facts.browser_work) pending_.push_back(*facts.browser_work);
      return {StepKind::done};
    }
  }
  if (is_overdue && ++overdue_asks_ > most_overdue_asks) return {StepKind::done};
  has_answer_ = false;
  code_requests_when_asked_ = facts.code_requests;
  return {StepKind::ask, std::max(limit_, now)};
}

void Settling::answered(Round round) {
  has_answer_ = true;
  is_quiet_ = !round.work_may_have_spread;
  pending_.clear();
  for (std::string& work : round.pending) pending_.push_back({event::StillPending::Kind::in_page, std::move(work)});
}

}  // namespace tiller::web
