#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Devices = BrowserTest;

TEST_F(Devices, APhoneHasItsScreenItsAgentAndAFinger) {
  if (is_firefox()) GTEST_SKIP() << "Firefox has no device emulation";
  restart({{"capabilities", R"({"device":"pixel 7"})"}});
  open(R"html(<meta name=viewport content="width=device-width"><input aria-label=Name>
    <button ontouchstart="log('touch')" onclick="log(event.pointerType); this.textContent = 'Tapped'">Tap</button>)html");
  EXPECT_EQ(value_of("[innerWidth, devicePixelRatio, /Android/.test(navigator.userAgent)].join()"), "412,2.625,true");
  fill("Name", "Ann");
  EXPECT_THAT(click("Tap"), HasSubstr("Tapped"));
  EXPECT_EQ(logged(), "touch,touch");
}

TEST_F(Devices, APageMadeForDesktopsIsTappedWhereItIsDrawn) {
  if (is_firefox()) GTEST_SKIP() << "Firefox has no device emulation";
  restart({{"capabilities", R"({"device":"iPhone SE"})"}});
  open("<div style='height: 3000px'></div><button style='margin-left: 800px' onclick=log(1)>Far</button>");
  click("Far");
  EXPECT_EQ(logged(), "1");
}

TEST_F(Devices, AnUnknownOneListsTheKnown) {
  EXPECT_THAT(call("start_driver", {{"capabilities", {{"device", "Abacus"}}}}).text,
              AllOf(StartsWith("invalid:"), HasSubstr("Pixel 7")));
}

}  // namespace
}  // namespace tiller::testing
