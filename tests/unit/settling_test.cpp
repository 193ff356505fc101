// The state machine that decides when an action's work has ended, with a clock that the test moves.
#include "web/settling.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tiller::web {
namespace {

using Kind = Settling::Step::Kind;

class SettlingSteps : public ::testing::Test {
 protected:
  Kind next(Millis later = {}) {
    now += later;
    step = settling.next(facts, now);
    return step.kind;
  }

  const core::Timeouts timeouts{.target = Millis(1)};
  Clock::time_point now;
  Settling settling{timeouts, 1, now};
  Settling::Facts facts{.document = 1};
  Settling::Step step{};
};

TEST_F(SettlingSteps, AQuietPageIsAskedOnceAndNeverWaitedFor) {
  ASSERT_EQ(next(), Kind::ask);
  settling.answered({});
  EXPECT_EQ(next(), Kind::done);
  EXPECT_TRUE(settling.pending().empty());
}

TEST_F(SettlingSteps, ANavigationHasItsOwnTimeAndSoHasItsDocument) {
  facts.is_navigating = true;
  ASSERT_EQ(next(), Kind::wait_for_commit);
  EXPECT_EQ(step.until, now + timeouts.navigation);
  EXPECT_EQ(next(Millis(20'000)), Kind::wait_for_commit);
  facts = {.document = 2};
  ASSERT_EQ(next(), Kind::ask);
  EXPECT_EQ(step.until, now + timeouts.settling);
}

TEST_F(SettlingSteps, ANavigationThatNeverCommitsIsOverdue) {
  facts.is_navigating = true;
  next();
  EXPECT_EQ(next(timeouts.navigation), Kind::navigation_overdue);
}

TEST_F(SettlingSteps, AnAnnouncementThatComesToNothingIsForgotten) {
  facts.expects_event = true;
  ASSERT_EQ(next(), Kind::wait);
  EXPECT_EQ(next(Settling::announcement_timeout), Kind::forget_announcements);
}

TEST_F(SettlingSteps, TheAnswerOfADocumentThatHasGoneDoesNotCount) {
  next();
  settling.answered({.pending = {"a timer"}});
  facts.document = 2;
  EXPECT_EQ(next(), Kind::ask);
  EXPECT_TRUE(settling.pending().empty());
}

TEST_F(SettlingSteps, ThePageIsAskedAgainWhenWorkMayHaveBegunMeanwhile) {
  next();
  settling.answered({.work_may_have_spread = true});
  ASSERT_EQ(next(), Kind::ask);
  settling.answered({});
  ++facts.code_requests;
  ASSERT_EQ(next(), Kind::ask);
  settling.answered({});
  facts.has_fresh_frame = true;
  EXPECT_EQ(next(), Kind::ask);
}

TEST_F(SettlingSteps, WhatHasNotEndedInTimeIsNamed) {
  facts.browser_work = event::StillPending{event::StillPending::Kind::in_page, "a download"};
  next();
  settling.answered({.pending = {"a timer"}});
  ASSERT_EQ(next(), Kind::wait);
  ASSERT_EQ(next(timeouts.settling), Kind::done);
  EXPECT_EQ(settling.pending().size(), 2U);
}

RC_GTEST_FIXTURE_PROP(SettlingSteps, EndsWhateverThePageDoesButNotWhileItNavigates, ()) {
  const auto happens = [](int one_in) { return *rc::gen::resize(100, rc::gen::inRange(0, one_in)) == 0; };
  settling = Settling(timeouts, 1, now);
  for (int steps = 0; next(Millis(happens(2) ? 1 : 900)) != Kind::done; ++steps) {
    if (step.kind == Kind::navigation_overdue) return;
    RC_ASSERT(steps < 500);
    if (step.kind != Kind::forget_announcements) RC_ASSERT(step.until >= now);
    if (step.kind == Kind::ask && !happens(4)) settling.answered({.work_may_have_spread = happens(2)});
    facts.document += happens(3) ? 1U : 0U;
    facts.code_requests += happens(3) ? 1U : 0U;
    facts.is_navigating = happens(4);
    facts.expects_event = step.kind != Kind::forget_announcements && happens(4);
    facts.has_fresh_frame = happens(3);
  }
  RC_ASSERT(!facts.is_navigating);
  RC_ASSERT(!facts.expects_event);
}

}  // namespace
}  // namespace tiller::web
