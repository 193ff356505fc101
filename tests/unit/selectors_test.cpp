#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "io/error.hpp"
#include "io/text.hpp"
#include "wire/targets.hpp"

namespace tiller::core {
namespace {

std::string read_selector(const std::string& selector) {
  try {
    return wire::describe(Locator().then_selector(selector));
  } catch (const Error& error) {
    return error.describe();
  }
}

TEST(Selectors, BecomeSteps) {
  const std::map<std::string, std::string> steps{
      {R"(a[title="x >> y=z"])", R"(css "a[title=\"x >> y=z\"]")"},
      {"li >> text=Don't go >> nth=1", R"x(text "Don't go" (match 2) in css "li")x"},
      {R"x(tr:has-text("Ann (2)") > td)x", R"x(css "> td" in css "tr" with text "Ann (2)")x"},
      {"//a[@id=1]", R"(xpath "//a[@id=1]")"}};
  for (const auto& [selector, described] : steps) EXPECT_EQ(read_selector(selector), described);
  for (const char* selector : {"", "a >> ", "nth=1", "role=button", "a:has-text(", "a:has-text('')"})
    EXPECT_THAT(read_selector(selector), ::testing::StartsWith("invalid:")) << selector;
}

RC_GTEST_PROP(Selectors, AnyRunOfTheirPartsIsReadOrInvalid, ()) {
  const text::Strings parts{"a",  " ",  ">>", ">", "text=",      "nth=",   "1",        "/", "'",
                            "\"", "\\", "(",  ")", ":has-text(", ":text(", ":visible", ",", ".b"};
  const std::string result =
      read_selector(text::join(*rc::gen::resize(8, rc::gen::container<text::Strings>(rc::gen::elementOf(parts))), ""));
  RC_ASSERT(result.starts_with("invalid:") || text::contains(result, "\""));
}

}  // namespace
}  // namespace tiller::core
