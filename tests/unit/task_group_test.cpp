#include "io/task_group.hpp"

#include <gmock/gmock.h>

namespace tiller::io {
namespace {

/// Holds `witness` for as long as its frame lives.
Task<int> hold_until(Future<int> value, std::shared_ptr<int> witness, Loop& loop) {
  const Deadline never(loop);
  const int got = co_await value.get(never);
  co_return got + *witness;
}

TEST(TaskGroup, GivesEachTasksValueOrError) {
  Loop loop;
  TaskGroup group;
  const Future<int> good;
  const Future<int> bad;
  const auto sum = group.start(hold_until(good, std::make_shared<int>(1), loop));
  const auto failure = group.start(hold_until(bad, nullptr, loop));
  EXPECT_FALSE(group.is_idle());
  good.resolve(2);
  bad.reject(std::make_exception_ptr(Error(Code::stale, "gone")));
  EXPECT_TRUE(block_on(loop, group.join(Deadline(loop))));
  EXPECT_EQ(sum.take(), 3);
  EXPECT_THROW(failure.take(), Error);
}

TEST(TaskGroup, EndsItsTasksWithItselfAndNeverResumesThem) {
  Loop loop;
  const Future<int> value;
  const auto witness = std::make_shared<int>(0);
  auto group = std::make_unique<TaskGroup>();
  const auto result = group->start(hold_until(value, witness, loop));
  value.resolve(1);  // The task is now due to run, but has not.
  group.reset();
  EXPECT_EQ(witness.use_count(), 1);
  EXPECT_EQ(block_on(loop, hold_until(value, witness, loop)), 1);
  bool has_turned = false;
  loop.post([&] { has_turned = true; });
  loop.run_until([&] { return has_turned; });
  EXPECT_THAT([&] { result.take(); }, ::testing::Throws<Error>(::testing::Property(&Error::code, Code::cancelled)));
}

}  // namespace
}  // namespace tiller::io
