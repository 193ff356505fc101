#include "language/grammar.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "language/sentences.hpp"
#include "wire/commands.hpp"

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
        "Search for tea and add it", "Click Save and close the dialog", "Check that the basket is empty or hidden",
        "Click every checkbox", "", "Click"}) {
    EXPECT_EQ(meaning(sentence), "none") << sentence;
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
  const auto operations = parse_step(sentences[0]).value_or(std::vector<core::Command>());
  RC_ASSERT(operations.size() == 1U);
  RC_ASSERT(operations[0].entered_text() == text);
  RC_ASSERT(operations[0].target()->query()->name.value_or("") == name);
  RC_ASSERT(operations[0].target()->query()->within == row);
}

}  // namespace
}  // namespace tiller::language
