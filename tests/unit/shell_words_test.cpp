// Reading a session's commands from their words.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "shell/verbs.hpp"
#include "web/keys.hpp"

namespace tiller::shell {
namespace {

std::string reading_of(std::string_view line) {
  try {
    const auto spoken = read_words(split_words(line));
    return spoken ? text::replace_all(io::to_text(spoken->fields), "\"", "'") : "another command";
  } catch (const Error& error) {
    return error.what();
  }
}

TEST(ShellWords, AVerbBecomesItsOperation) {
  EXPECT_EQ(reading_of("click @e4"), "{'ref':'@e4','type':'click_element'}");
  EXPECT_EQ(reading_of("-s a fill Email -5 --json"),
            R"({'by':'role','value':'field \'Email\'','text':'-5','type':'send_keys'})");
  EXPECT_EQ(reading_of("fill e2 -- --json"), "{'ref':'e2','text':'--json','type':'send_keys'}");
  EXPECT_EQ(reading_of("select e2 a b"), "{'ref':'e2','text':['a','b'],'type':'select_option'}");
  EXPECT_EQ(reading_of("eval id=5"), "{'script':'id=5','type':'evaluate'}");
  EXPECT_EQ(reading_of("press css=#a Enter"), "{'by':'css','value':'#a','key':'Enter','type':'press_key'}");
  EXPECT_EQ(reading_of("drag e1 e2"), "{'ref':'e1','targetRef':'e2','type':'drag_and_drop'}");
  EXPECT_EQ(reading_of("tab Inbox"), "{'text':'Inbox','type':'switch_tab'}");
  EXPECT_EQ(reading_of("handle_dialog --no-accept"), "{'accept':false,'type':'handle_dialog'}");
}

TEST(ShellWords, AnAddressMakesTheCommandThatNeedsNoSession) {
  for (const auto* line : {"snapshot example.com", "screenshot example.com -o a.png", "get example.com 'the title'",
                           "run click", "--version"})
    EXPECT_EQ(reading_of(line), "another command") << line;
  EXPECT_EQ(reading_of("get 'the title'"), "{'what':'the title'}");
}

TEST(ShellWords, AMistakeIsNamed) {
  EXPECT_THAT(reading_of("fill e2 green tea"), ::testing::HasSubstr("put double quotes around"));
  EXPECT_THAT(reading_of("fill e2"), ::testing::HasSubstr("fill TARGET TEXT"));
  EXPECT_THAT(reading_of("click e2 --withn x"), ::testing::HasSubstr("--within?"));
  EXPECT_THAT(reading_of("check e2"), ::testing::HasSubstr("set-checked"));
  EXPECT_THAT(reading_of("type 'a"), ::testing::HasSubstr("not closed"));
}

TEST(ShellWords, EveryOperationHasAVerb) {
  for (const auto& operation : wire::vocabulary().operations)
    EXPECT_EQ(std::ranges::count(verbs(), operation.verb, &Verb::name), 1) << operation.type;
}

RC_GTEST_PROP(ShellWords, QuotedWordsComeBackAsTheyWere, (const std::vector<std::string>& words)) {
  std::string line;
  for (const std::string& word : words) line += " '" + text::replace_all(word, "'", R"('\'')") + "'";
  RC_ASSERT(split_words(line) == words);
}

TEST(ShellWords, ANoBreakSpaceDividesWordsButStaysInAQuotation) {
  EXPECT_EQ(split_words("fill\u00a0e1 'a\u00a0b'"), (text::Strings{"fill", "e1", "a\u00a0b"}));
}

TEST(MacKeys, CommandShortcutsCarryWhatTheMenuWouldDo) {
  EXPECT_EQ(web::mac_editing_command(web::chord_events("Meta+a").at(1)), "selectAll");
  EXPECT_EQ(web::mac_editing_command(web::chord_events("Meta+Shift+z").at(2)), "redo");
  EXPECT_EQ(web::mac_editing_command(web::chord_events("Control+a").at(1)), "");
}

}  // namespace
}  // namespace tiller::shell
