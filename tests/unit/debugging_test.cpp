// What the debugging operations work out with no browser.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "web/console.hpp"
#include "web/source_map.hpp"

namespace tiller::web {
namespace {

std::string encoded(int number) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string letters;
  auto rest = static_cast<unsigned>(number < 0 ? -number * 2 + 1 : number * 2);
  do {
    letters += digits[(rest % 32) + (rest >= 32 ? 32 : 0)];
  } while ((rest /= 32) != 0);
  return letters;
}

RC_GTEST_PROP(SourceMap, GivesEachSegmentsOwnLine, ()) {
  const auto lines = *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 100'000)));
  // Three segments to a line, ten columns apart.
  std::string mappings;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    mappings += at == 0 ? "" : at % 3 == 0 ? ";" : ",";
    mappings += encoded(at % 3 == 0 ? 0 : 10) + "A" + encoded(lines[at] - (at == 0 ? 0 : lines[at - 1])) + "A";
  }
  const int asked = *rc::gen::inRange(0, static_cast<int>(lines.size()));
  CodePlace place{.line = asked / 3 + 1, .column = asked % 3 * 10 + *rc::gen::inRange(1, 11)};
  const Json map = {{"sources", {"../src/a.ts"}}, {"mappings", mappings}};
  RC_ASSERT(trace_to_source(map, "http://shop.example/dist/a.js.map", place));
  RC_ASSERT(place.url == "http://shop.example/src/a.ts");
  RC_ASSERT(place.line == lines[static_cast<std::size_t>(asked)] + 1);
}

RC_GTEST_PROP(SourceMap, LeavesAPlaceAloneWhenItCannotTraceIt, (const std::string& mappings)) {
  CodePlace place{.url = "a.js", .line = 2, .column = 5};
  const bool is_traced = trace_to_source({{"sources", {"b.ts"}}, {"mappings", mappings}}, "", place);
  RC_ASSERT(place.url == std::string(is_traced ? "b.ts" : "a.js"));
  const bool is_right = is_traced ? place.line > 0 : place.line == 2;
  RC_ASSERT(is_right);
}

TEST(SourceMap, FollowsSections) {
  const Json map = Json::parse(R"({"sections": [
    {"offset": {"line": 0, "column": 0}, "map": {"sources": ["a.ts"], "mappings": "AAAA"}},
    {"offset": {"line": 9, "column": 0}, "map": {"sources": ["b.ts"], "mappings": ";AAIA", "ignoreList": [0]}}]})");
  CodePlace place{.line = 11, .column = 1};
  ASSERT_TRUE(trace_to_source(map, "", place));
  EXPECT_EQ(std::tuple(place.url, place.line, place.is_library), std::tuple("b.ts", 5, true));
}

TEST(Sources, ADeclarationOrATagHasALineOnlyWhenThatIsClear) {
  const std::string source =
      "<p class=a>\n<p class=b>\n.a {\n  color: red;\n}\n\n.b {\n  border-color: red;\n  color:red\n}";
  EXPECT_EQ(line_of_declaration(source, ".b[data-v-1]", "color:red"), 9);
  EXPECT_EQ(line_of_declaration(source, "._b_x1", "color:red"), 0);
  EXPECT_EQ(line_of_tag(source, "p.b"), 2);
  EXPECT_EQ(line_of_tag(source, "p"), 0);
}

TEST(Console, AppliesFormatMarksAndTakesOutStacks) {
  EXPECT_EQ(format_message({"%c%s is 100%% of %d, %s", "color: red", "Tea", "4"}), "Tea is 100% of 4, %s");
  EXPECT_EQ(format_message({"50%", "left"}), "50% left");
  std::string text = "Error: no\n    at pay (http://shop.example:81/a.js?t=1:12:5)\n    at Array.map (<anonymous>)";
  const Stack stack = take_stack(text);
  EXPECT_EQ(text, "Error: no");
  ASSERT_EQ(stack.size(), 1U);
  EXPECT_EQ(std::tuple(stack[0].function, stack[0].url, stack[0].line),
            std::tuple("pay", "http://shop.example:81/a.js?t=1", 12));
}

}  // namespace
}  // namespace tiller::web
