#include "core/read_back.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tiller::core {
namespace {

TEST(ReadBack, AMaskMayGroupAndPad) {
  const std::map<std::string, std::string> kept{{"5550142", "(555) 014-2"},
                                                {"1234.5", "$1,234.50"},
                                                {"12.00", "12"},
                                                {"ab12", "AB 12"},
                                                {"-40", "($40)"},
                                                {"75", "75 kg"},
                                                {"1234", "1.234"},
                                                {"1/2/2031", "01/02/2031"},
                                                {"5", "5.00"},
                                                {".5", "0.50"}};
  for (const auto& [typed, value] : kept) EXPECT_TRUE(took_text(typed, "", value)) << typed;
}

TEST(ReadBack, ASignPointOrMarkMayNotBeLost) {
  const std::map<std::string, std::string> changed{
      {"-40", "40"}, {"1.5", "15"}, {"40", "-40"},      {"+4712", "4712"}, {"a@b.co", "ab.co"},
      {"12", "120"}, {"5", "0.05"}, {"1234", "$12.34"}, {"5.5", "0.55"},   {"7", "0,007"}};
  for (const auto& [typed, value] : changed) EXPECT_FALSE(took_text(typed, "", value)) << typed;
}

RC_GTEST_PROP(ReadBack, ALostDigitIsNeverAccepted, ()) {
  const auto typed = *rc::gen::nonEmpty(rc::gen::container<std::string>(rc::gen::elementOf(std::string("123456789"))));
  std::string value = typed;
  value.erase(*rc::gen::inRange<std::size_t>(0, typed.size()), 1);
  RC_ASSERT_FALSE(took_text(typed, "", value));
}

TEST(ReadBack, CodeKeepsItsIndentation) {
  EXPECT_TRUE(took_lines("a:\n  b\n", "a:\n\u00a0 b"));
  EXPECT_FALSE(took_lines("a:\n  b", "a:\n      b"));
  EXPECT_FALSE(took_lines("f(x)", "f(x))"));
}

}  // namespace
}  // namespace tiller::core
