#include "core/ordering.hpp"

#include <gmock/gmock.h>

namespace tiller::core {
namespace {

TEST(Ordering, ComparesWhatTheTextsStandFor) {
  for (text::Strings rising : std::vector<text::Strings>{{"5", "12", "30"},
                                                         {"-$4.50", "$3.10", "$1,250.00"},
                                                         {"9,50 €", "1.250,00 €"},
                                                         {"-7", "-5", "1"},
                                                         {"30 Apr 2031", "2 May 2031", "1 Jan 2032"},
                                                         {"May 2, 2031 9:00 AM", "May 2, 2031 1:00 PM"},
                                                         {"31/01/2031", "01/02/2031"},
                                                         {"", "ann", "Bo", "cy"},
                                                         {"Item 2", "Item 10"}}) {
    EXPECT_EQ(ordering_of(rising), (Ordering{true, false})) << rising.back();
    std::ranges::reverse(rising);
    EXPECT_EQ(ordering_of(rising), (Ordering{false, true})) << rising.front();
  }
  EXPECT_EQ(ordering_of({"100", "20", "30"}), Ordering());
  EXPECT_EQ(ordering_of({"a", "", "b"}), Ordering());
}

TEST(Ordering, IsUnknownWhereTwoReadingsDisagree) {
  EXPECT_EQ(ordering_of({"01/02/2031", "02/01/2031"}), std::nullopt);
  EXPECT_EQ(ordering_of({"7", "1,250"}), std::nullopt);
  EXPECT_EQ(ordering_of({"2 MB", "900 KB"}), std::nullopt);
}

}  // namespace
}  // namespace tiller::core
