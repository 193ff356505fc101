// Examples, named steps, tags and Gherkin.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "language/grammar/grammar.hpp"
#include "suite/gherkin.hpp"
#include "suite/named_steps.hpp"
#include "suite/suite_file.hpp"
#include "suite/tag_expression.hpp"

namespace tiller::suite {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

Suite expanded(const std::string& text, const std::string& named_steps = "") {
  Suite suite = text::contains(text, "## ") ? parse_suite(text, "a.md") : parse_feature(text, "a.feature");
  suite.shared.push_back(std::make_shared<const Suite>(parse_suite(named_steps, "b.steps.md")));
  expand_steps(suite);
  return suite;
}

text::Strings texts_of(const Section& section) {
  text::Strings texts;
  for (const Step& step : section.steps) texts.push_back(step.text);
  return texts;
}

RC_GTEST_PROP(Examples, ACellStaysOneValueThroughANamedStep, ()) {
  const text::Strings pieces{"a", " ", "\"", "\\n", "|", ". Click X", "'", "<b>", "é", "and", ","};
  const std::string value = "v" + text::join(*rc::gen::container<text::Strings>(rc::gen::elementOf(pieces)), "") + "v";
  const std::string named = "## Note ${words}\n- Type ${words} into Notes";
  const std::string cell = text::replace_all(value, "|", "\\|");
  const std::string gherkin_cell = text::replace_all(text::replace_all(value, "\\", "\\\\"), "|", "\\|");
  for (const std::string& file :
       {"## T\n- Note \"${x}\"\n\n| x |\n|---|\n| " + cell + " |",
        "Feature: F\nScenario: T\nWhen I note \"<x>\"\nExamples:\n|x|\n|" + gherkin_cell + "|"}) {
    const std::vector<Step> steps = expanded(file, named).tests.at(0).steps;
    RC_ASSERT(steps.size() == 1U);
    RC_ASSERT(language::parse_step(steps[0].text).value().at(0).entered_text() == value);
  }
}

TEST(Examples, MakeATestOfEachRowAndKeepPasswordsOutOfItsText) {
  const Suite suite = expanded(R"(# Shop @web
## Logs in @smoke
- Log in as ${user} with ${password}

### Examples
| user | password |
|---|---|
| ann | tea |
<!-- | bo | ham | -->

| ann | jam |

## Has a table that is prose
- Remember the page title as user
- Type ${user} into Name

| user | meaning |
|---|---|
| ann | a member |)",
                               "## Log in as ${who} with ${pin}\n- Type ${who} into Name\n- Type ${pin} into Code");
  ASSERT_EQ(suite.tests.size(), 3U);
  EXPECT_EQ(suite.tests[1].name, "Logs in @smoke (ann, ***) #2");
  EXPECT_THAT(suite.tests[1].tags, ElementsAre("@web", "@smoke"));
  EXPECT_THAT(texts_of(suite.tests[1]), ElementsAre(R"(Type "ann" into Name)", "Type ${password} into Code"));
  EXPECT_EQ(suite.tests[1].steps[1].secrets.at("password"), "jam");
  EXPECT_THAT(suite.warnings, ::testing::IsEmpty());
}

TEST(NamedSteps, AMistakeNamesItsFileAndLine) {
  const std::vector<std::array<std::string, 3>> mistakes{
      {"## T\n- Ping", "## Ping\n- Pong\n## Pong\n- Ping",
       R"(b.steps.md:4: the named step "Ping" calls itself, by way)"},
      {"## T\n- Buy tea", "## Buy ${a}\n- Reload\n## ${b} tea\n- Reload", "a.md:2: two named steps match"},
      {"## T\n- Reload\n\nPay up", "## Pay up\n- Reload", "a.md:4: this is a named step, but would not run"},
      {"Feature: F\nScenario: T\nGven all is set\nThen I reload", "## All is set\n- Reload",
       "a.feature:3: this is a named step"},
      {"## T\n- Softly click Save", "", "a.md:2: only a check can be soft"},
      {"## T\n- Type ${a} into B\n\n| a | b |\n|-|-|\n| 1 |", "", "a.md:6: this row has 1 cell"},
      {"## T\n- Type ${a} into B\n\n| a |\n|-|", "", "a.md:4: this table of examples has no rows"},
      {"Scenario: T", "", "a.feature:1: a feature file begins"},
      {"# language: tlh\nFeature: F", "", "a.feature:1: the keywords of \"tlh\""},
      {"Feature: F\nScenario: T\nwhen I click Save\nThen I reload", "", "a.feature:3: this reads as a step"},
      {"Feature: F\nScenaro: T\nWhen I click Save", "", "a.feature:3: this step is in no scenario"},
      {"Feature: F\nScenario: T\nWhen I reload\nThn I reload", "", "a.feature:4: this is not a step"},
      {"Feature: F\nScenario: T\nWhen I type\n\"\"\"\nx", "", "a.feature:4: this doc string is never closed"},
      {"Feature: F\nScenario: T\nWhen I fill in\n|a|b|\n|c|", "", "a.feature:5: this row has 1 cell"}};
  for (const auto& each : mistakes)
    EXPECT_THAT([&] { expanded(each[0], each[1]); }, ThrowsMessage<Error>(HasSubstr(each[2])));
}

TEST(Suites, WhatMayHaveBeenMeantToRunGetsAWarning) {
  for (const char* file :
       {"## T\n- Reload\n\nExpected: the order is placed", "## T\n- Reload\n\nThe list should have 5 items.",
        "Feature: F\nScenario: T\ngiven a customer\nWhen I reload",
        "Feature: F\nScenario: T\nThen I should not see \"<greting>\"\nExamples:\n|greeting|\n|Hi|"})
    EXPECT_EQ(expanded(file).warnings.size(), 1U) << file;
}

TEST(Gherkin, StepsBecomeSentencesWithNoDefinitions) {
  const Suite suite = expanded(R"(@a
Feature: F
  As a member, I pay.
  Background:
    Given I am on /pay
  @b
  Rule: R
    Background:
      * I reload
    @c
    Scenario: S
      When I fill in the following:
        | Name | Ann |
      And I fill Notes with:
        """
        One. Two
          "three"
        """
      And I click "<item>"
        | item |
        | Tea  |
        | Jam  |
      And these members exist:
        | name |
        | Bo   |
      Then I should see:
        | Paid |
        | Sent |
      But the order is on its way)",
                               "## These members exist\n- Type ${name} into Member");
  EXPECT_THAT(texts_of(suite.before_each), ElementsAre("Given I am on /pay"));
  EXPECT_THAT(suite.tests.at(0).tags, ElementsAre("@a", "@b", "@c"));
  EXPECT_THAT(texts_of(suite.tests.at(0)),
              ElementsAre("Given I reload", R"(Set "Name" to "Ann")", "I fill Notes with \"One. Two\n  \\\"three\\\"\"",
                          R"(I click "Tea")", R"(I click "Jam")", R"(Type "Bo" into Member)",
                          R"(I should see "Paid" and "Sent")", "Check that the order is on its way"));
  EXPECT_EQ(language::parse_step(suite.tests[0].steps[2].text).value().at(0).entered_text(), "One. Two\n  \"three\"");
}

RC_GTEST_PROP(Gherkin, AnyOrderOfLinesIsReadOrRefusedByLine, ()) {
  const text::Strings lines{"Rule: R", "Background:", "Scenario: S", "Examples:", "When I <a>", "And x", "|a|",
                            "|b|c|",   "|",           "\"\"\"",      "@t",        "# c",        "words", ""};
  const auto chosen = *rc::gen::container<text::Strings>(rc::gen::elementOf(lines));
  try {
    for (const Section& test : expanded("Feature: F\n" + text::join(chosen, "\n")).tests) RC_ASSERT(test.line > 1);
  } catch (const Error& error) {
    RC_ASSERT(std::string(error.what()).starts_with("a.feature:"));
  }
}

RC_GTEST_PROP(Tags, NotBindsTightestAndOrLoosest, (bool a, bool b, bool c)) {
  const auto holds = [&](const char* written) {
    return TagExpression(written).holds([&](const std::string& tag) { return tag == "@a" ? a : tag == "@b" ? b : c; });
  };
  RC_ASSERT(holds("@a or @b and not @c") == (a || (b && !c)));
  RC_ASSERT(holds("not @a AND @b or @c") == ((!a && b) || c));
  RC_ASSERT(holds("not(@a or @b)and not not @c") == (!(a || b) && c));
}

TEST(Tags, AMalformedExpressionSaysWhatItLacks) {
  for (const char* written : {"smoke", "@a and", "@a @b", "(@a", "@a)", "()", "@a,@b", "@a && @b", "not"})
    EXPECT_THAT([&] { return TagExpression(written); }, ThrowsMessage<Error>(HasSubstr(" needs "))) << written;
}

}  // namespace
}  // namespace tiller::suite
