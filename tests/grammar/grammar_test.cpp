#include "language/grammar/grammar.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "io/files.hpp"
#include "language/grammar/phrasing.hpp"
#include "language/grammar/rules.hpp"
#include "language/grammar/sentences.hpp"
#include "language/grammar/table.hpp"
#include "wire/commands.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

std::string meaning(const std::string& sentence) {
  const auto operations = parse_step(sentence);
  if (!operations) return "none";
  text::Strings parts;
  for (const auto& operation : *operations) {
    const Json json = wire::to_json(operation);
    for (const auto& [key, value] : json.items()) {
      if (key != "by" && key != "targetBy") parts.push_back(io::to_plain_text(value));
    }
  }
  return text::join(parts, ",");
}

/// A command in full, with the targets that say more than an operation's fields can.
std::string spelled_out(core::Command command) {
  std::string nested;
  for (core::Locator* target : command.targets()) {
    if (!wire::can_write(*target)) nested += wire::describe(std::exchange(*target, core::Locator::of(Ref{1})));
  }
  const auto* conditions = command.conditions();
  try {
    return io::to_text(wire::to_json(command)) + nested;
  } catch (const Error&) {
    return fmt::format("the condition {} {}", conditions->front().test.index(), nested);
  }
}

TEST(Grammar, ReadsWhatPeopleSay) {
  const std::map<std::string, std::string> cases{
      {"Navigate to en.wikipedia.org", "navigate,en.wikipedia.org"},
      {"go to localhost:3000", "navigate,localhost:3000"},
      {"Search for New Delhi", "send_keys,field \"search\",New Delhi,press_key,Enter"},
      {"Type \"ann@example.com\" into the Email field", "send_keys,field \"Email\",ann@example.com"},
      {"Fill “Password” with ‘${secret.PW}’", "send_keys,field \"Password\",${secret.PW}"},
      {"Select \"June\" from Month", "select_option,dropdown \"Month\",June"},
      {"CLICK\u00A0the \"Log in\" button", "click_element,button \"Log in\""},
      {"Click Log in", "click_element,control \"Log in\""},
      {"Click \"Remove\" in the row containing \"Ann's tea\"", "click_element,control \"Remove\",Ann's tea"},
      {"Click Edit in the Billing section", "click_element,control \"Edit\",Billing"},
      {"Click the element with css \"#pay\"", "click_element,#pay"},
      {"Press Enter", "press_key,Enter"},
      {"Press Control+a", "press_key,Control+a"},
      {"Press Save", "click_element,control \"Save\""},
      {"Check the \"Terms\" box", "set_checked,toggle \"Terms\",true"},
      {"Check that the page does not show \"Error\"", "expect,Error,true"},
      {"Check the page shows \"Hi\"", "expect,Hi"},
      {"Verify that the \"Pay\" button is disabled", "expect,button \"Pay\",disabled"},
      {"Wait until the URL contains /done", "wait_for,/done"},
      {"Drag \"Card\" to \"Done\"", "drag_and_drop,any \"Card\",any \"Done\""},
      {R"(Send POST to /api/cards with {"name": "Ann B"})", R"(http_request,/api/cards,POST,{"name": "Ann B"})"},
      {R"(Send PUT to /a with {"a": "b"} and headers {"x": "y"})", R"(http_request,/a,PUT,{"x":"y"},{"a": "b"})"},
      {"Take a full page screenshot", "take_screenshot,true"},
  };
  for (const auto& [sentence, expected] : cases) EXPECT_EQ(meaning(sentence), expected) << sentence;
}

TEST(Grammar, LeavesDescriptionsAndCompoundsToTheModel) {
  for (const auto* sentence :
       {"Go to the basket", "Type a valid email into the Email field", "Search for the cheapest laptop",
        "Search for tea and add it", "Click Save and close", "Set Amount to zero",
        "Type the text below into the Answer field", "Enter the value shown in Code",
        "Enter password in the Password field", "Do not click Save", "Click Save unless Pay is disabled", "Check out",
        "Check that X is not not visible", "Check that the basket is empty or hidden", "Click every checkbox", "",
        "Click"}) {
    EXPECT_EQ(meaning(sentence), "none") << sentence;
  }
}

TEST(Grammar, ReadsWhatIsSaidAroundAWording) {
  const std::map<std::string, std::string> same{
      {R"(When the user enters "a" into Name and presses Enter)", R"(Type "a" into Name. Press Enter)"},
      {R"(And I fill in First name with Ola and Last name with Berg)",
       R"(Type "Ola" into First name. Type "Berg" into Last name)"},
      {R"(Given I am on "/a")", "Go to /a"},
      {R"(I am on "/a")", "Check that the URL is /a"},
      {"Click Save twice", "Click Save. Click Save"},
      {"Click Save then click **Log in**", R"(Click Save. Click "Log in")"},
      {"**Click** the [Help](/help) link", R"(Click the "Help" link)"},
      {"Go to [the shop](/shop)", "Go to /shop"},
      {"Block requests to *ads*", R"(Block requests to "*ads*")"},
      {"Set City to empty", "Clear City"},
      {R"(Then I shouldn’t see "A" or "B" anymore)", R"(Check that "A" is not visible. Check that "B" is not visible)"},
      {"Click No. Click Plan A. Search for a. Take a screenshot",
       R"(Click "No". Click "Plan A". Search for "a". Take a screenshot)"},
      {"Search for Dr. Pepper", R"(Search for "Dr. Pepper")"},
      {R"(Send POST to /a with {"b":"c. Click d; e, then f"}. Reload)",
       R"(Send POST to /a with `{"b":"c. Click d; e, then f"}`. Reload)"}};
  const auto meanings = [](const std::string& steps) {
    text::Strings all;
    for (const auto& sentence : split_sentences(steps)) all.push_back(meaning(sentence));
    return text::join(all, ",");
  };
  for (const auto& [said, plain] : same) {
    EXPECT_EQ(meanings(said), meanings(plain)) << said;
    EXPECT_FALSE(text::contains(meanings(said), "none")) << said;
  }
  EXPECT_EQ(meaning("Click the last Delete button within 2 seconds"), "click_element,button \"Delete\",-1,2000");
  EXPECT_EQ(meaning("Clear the last name field"), "send_keys,field \"last name\",");
  for (const auto* goal : {"Get rid of the jam", "Get started", "Check out"})
    EXPECT_FALSE(request_in(goal) || statement_in(goal)) << goal;
}

TEST(Grammar, EveryExampleIsReadByItsOwnRuleAndIsInTheManual) {
  for (const bool are_statements : {false, true}) {
    for (const Rule& rule : are_statements ? statement_rules() : step_rules()) {
      if (rule.pattern.empty()) continue;
      const Phrase phrase = to_phrase(rule.example, false);
      const auto own = Table({&rule, 1}).read(are_statements ? to_claim(phrase)->words : phrase, rule.example);
      const auto whole = are_statements ? parse_statement(rule.example) : parse_step(rule.example);
      EXPECT_TRUE(own && whole && spelled_out(own->front()) == spelled_out(whole->front())) << rule.example;
    }
  }
  const std::string manual = io::read_file("docs/steps.md");
  EXPECT_TRUE(manual.ends_with(reference_tables())) << "docs/steps.md should end with:\n" << reference_tables();
}

RC_GTEST_PROP(Grammar, TakesAnyWordsWithoutHarm, ()) {
  const text::Strings words{"Click",  "the", "not",    "is",    "and", ",",  "\"a\"", "**b**", "[c](d)", "I",
                            "should", "2",   "times",  "first", "row", "in", "Check", "that",  "{",      "wait",
                            "for",    "see", "within", "s",     ".",   "[",  "*",     "Given", "am",     "on"};
  for (const auto& sentence : split_sentences(text::join(
           *rc::gen::resize(12, rc::gen::container<text::Strings>(rc::gen::resize(100, rc::gen::elementOf(words)))),
           " "))) {
    const auto commands = parse_step(sentence);
    RC_ASSERT(!commands || !commands->empty());
    RC_ASSERT(!(commands && request_in(sentence)));
    statement_in(sentence);
    nearest_wording(sentence, true);
  }
}

TEST(Sentences, EndOutsideQuotationsAndAddresses) {
  EXPECT_THAT(split_sentences("1. Go to a.example.com/x.html. Type \"Hi. There\" into Dr. Note; press Enter, and then "
                              "reload.\n# note\n- Don't stop"),
              ::testing::ElementsAre("Go to a.example.com/x.html", "Type \"Hi. There\" into Dr. Note", "press Enter",
                                     "reload", "Don't stop"));
}

rc::Gen<std::string> awkward_text() {
  const text::Strings parts{"a", " ", "\"", "'", "\\", ". ", "”", "“", "`", " into ", " then ", "\n", "{", "é"};
  return rc::gen::map(rc::gen::resize(8, rc::gen::container<text::Strings>(rc::gen::elementOf(parts))),
                      [](const text::Strings& chosen) { return "x" + text::join(chosen, ""); });
}

RC_GTEST_PROP(Grammar, ReadsBackTheSentencesThatItWrites, ()) {
  const std::string text = *awkward_text();
  const std::string name = *awkward_text();
  const std::string row = *awkward_text();
  const core::Query field{.value = "textbox", .name = name, .within = row};
  const auto sentences =
      split_sentences(to_sentence({command::SendKeys{.target = core::Locator::of(field), .text = text}}));
  RC_ASSERT(sentences.size() == 1U);
  const auto operations = parse_step(sentences[0]).value_or(Commands());
  RC_ASSERT(operations.size() == 1U);
  RC_ASSERT(operations[0].entered_text() == text);
  RC_ASSERT(operations[0].target()->query()->name.value_or("") == name);
  RC_ASSERT(operations[0].target()->query()->within == row);
}

}  // namespace
}  // namespace tiller::language
