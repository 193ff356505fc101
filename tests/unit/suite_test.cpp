#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "language/grammar/grammar.hpp"
#include "suite/junit.hpp"
#include "suite/suite_file.hpp"

namespace tiller::suite {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

RC_GTEST_PROP(SuiteFile, MeansTheSameHoweverPeopleWriteIt, ()) {
  const auto any = [](const text::Strings& choices) { return *rc::gen::elementOf(choices); };
  const std::string end = any({"\n", "\r\n", "\r", " \n"});
  const auto filler = [&] {
    return any({"", end, "Some prose." + end + end, "---" + end, "<!-- - Click Ghost -->" + end,
                "```" + end + "- Click Ghost" + end + "```" + end});
  };
  const auto item = [&](const std::string& step) {
    return any({"", "  "}) + any({"-", "*", "+", "1.", "12)", "•", "- [x]"}) + any({" ", "\t", "\u00A0"}) + step;
  };
  const std::string bytes = any({"", "\xEF\xBB\xBF"}) + any({"## Before each", "## BEFORE EACH:", "##before each ##"}) +
                            end + filler() + item("Go to /") + end + filler() + "## Pays" + end + filler() +
                            item(any({"Click \"Pay now\"", "click “Pay now”.", "CLICK\u00A0‘Pay now’"})) +
                            any({"", end});
  const Suite suite = parse_suite(io::decode_text(bytes), "a.test.md");
  RC_ASSERT(suite.before_each.steps.size() == 1U);
  RC_ASSERT(suite.tests.size() == 1U);
  RC_ASSERT(suite.tests[0].steps.size() == 1U);
  RC_ASSERT(language::parse_step(suite.tests[0].steps[0].text)->at(0).target()->query()->name.value_or("") ==
            "Pay now");
}

TEST(SuiteFile, AMistakeNamesItsFileAndLine) {
  const std::map<std::string, std::string> mistakes{
      {"# Title\n- Go to /", "a.md:2: there is no test"},
      {"## A\n- Reload\n## a\n- Reload", "a.md:3: \"a\" is in this file already"},
      {"\n## A\nSome words", "a.md:2: the test \"A\" has no steps"},
      {"- Click Save\n## A\n- Reload", "a.md:1: this step is above the first test"},
      {"## A\n- Reload\n\nClick \"Save\"", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n\n> - Click Save", "a.md:4: this reads as a step"},
      {"## A\n- Reload\na) Check that the table has 9 rows", "a.md:3: this reads as a step"},
      {"## A\n- Reload\n\n✅ Verify that the dialog is visible", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n\nIt is quick. Check that the table has 9 rows.", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n\n`Click Save`", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n\n<li>Click Save</li>", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n\n<!-- why --> Click Save", "a.md:4: this reads as a step"},
      {"## A\n- Reload\n<!--\n- Reload", "a.md:3: this is never closed"},
      {"## A\n- Reload\n```\n- Reload", "a.md:3: this is never closed"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { parse_suite(mistake.first, "a.md"); }, ThrowsMessage<Error>(HasSubstr(mistake.second)));
}

TEST(SuiteFile, DropsNoStepAndRunsNoProse) {
  const Suite suite = parse_suite(R"(- Check the login flow
## A
Search for products
---
1. Type "a" into
the Email field <!-- why -->
2.Click Save
This saves it.

Expected: Check that the page shows "Saved"
### Later
    - Reload
```
- Click Ghost
```)",
                                  "a.md");
  EXPECT_THAT(suite.tests.at(0).steps,
              ::testing::ElementsAre(Step{R"(Type "a" into the Email field)", 5}, Step{"Click Save", 7},
                                     Step{R"(Check that the page shows "Saved")", 10}, Step{"Reload", 12}));
  EXPECT_THAT(suite.warnings, ::testing::ElementsAre(HasSubstr("a.md:11: only a ## heading")));
}

TEST(SuiteFile, AnItemThatStartsWithANumberSignIsAStep) {
  EXPECT_THAT(parse_suite("## A\n- #42 is shown in the table", "a.md").tests.at(0).steps,
              ::testing::ElementsAre(Step{"#42 is shown in the table", 2}));
}

TEST(Junit, HoldsAnyTextAndMarksAnInterruptedRun) {
  const store::RunRecord run{.state = "interrupted",
                             .tests = {{.file = "a", .name = "<\"&\x01\xFF>", .status = "failed", .error = "]]>"}}};
  const auto tests = parse_junit(to_junit(run));
  ASSERT_EQ(tests.size(), 2U);
  EXPECT_EQ(tests[0].name, "<\"&\uFFFD>");
  EXPECT_EQ(tests[1].status, "error");
}

TEST(Results, KeepEveryRunButOnlyRecentArtifacts) {
  const io::TemporaryFolder home;
  store::Results other(home.path());
  const auto long_running = other.begin_run("tiller", 1);
  store::Results results(home.path());
  for (int count = 0; count < 22; ++count) {
    const auto id = results.begin_run("tiller", 1);
    results.add_test(id, {.file = "a", .name = "b", .status = "passed"});
    results.finish_run(id, 1, "");
  }
  EXPECT_TRUE(results.run(2)->has_passed());
  EXPECT_FALSE(fs::exists(results.folder_of(3)));
  EXPECT_TRUE(fs::exists(results.folder_of(4)));
  EXPECT_EQ(results.run(long_running)->state, "running");
}

TEST(Results, ADamagedDatabaseIsReportedAndLeftAlone) {
  const io::TemporaryFolder home;
  const std::string damage(5000, 'x');
  io::write_file(home.path() / "results.db", damage);
  EXPECT_THAT([&] { store::Results(home.path()).begin_run("tiller", 1); },
              ThrowsMessage<Error>(HasSubstr("move it away")));
  EXPECT_EQ(io::read_file(home.path() / "results.db"), damage);
}

}  // namespace
}  // namespace tiller::suite
