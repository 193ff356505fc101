// The pointer beyond a plain click.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Gestures = BrowserTest;

constexpr const char* board = R"html(<body style="margin:0"><canvas id=c aria-label=Board width=400 height=300></canvas>
  <script>
  c.onmousedown = c.onmouseup = e => log(`${e.type} ${e.offsetX} ${e.offsetY}${e.shiftKey ? ' shift' : ''}`);
  var farthest = 0;
  c.onmousemove = e => farthest = Math.max(farthest, e.buttons ? e.offsetY : 0);
  </script>)html";

TEST_F(Gestures, ClicksAPointOfATargetWithKeysHeld) {
  open(board);
  on("click_element", "Board", "'x':30,'y':40,'modifiers':['Shift']");
  on("click_element", "Board", "'x':5,'y':6");
  EXPECT_EQ(logged(), "mousedown 30 40 shift,mouseup 30 40 shift,mousedown 5 6,mouseup 5 6");
  EXPECT_THAT(refused("click_element", "Board", "'x':500,'y':6"), StartsWith("invalid:"));
  EXPECT_THAT(refused("click_element", "Board", "'modifiers':'a'"), StartsWith("invalid:"));
}

TEST_F(Gestures, DragsByAnOffsetAlongAPathAndToAPoint) {
  open(board);
  on("drag_and_drop", "Board", "'x':10,'y':10,'through':[[50,200]],'dx':100,'dy':20");
  on("drag_and_drop", "Board", "'x':10,'y':10,'targetX':70,'targetY':80");
  EXPECT_EQ(logged(), "mousedown 10 10,mouseup 110 30,mousedown 10 10,mouseup 70 80");
  EXPECT_EQ(value_of("farthest"), "210");
}

TEST_F(Gestures, AControlClickOnALinkOpensOneTab) {
  site.page("/next", "Next page");
  open("<a href=/next>Next</a>");
  EXPECT_THAT(on("click_element", "Next", "'modifiers':'Control'"), HasSubstr("tab 2"));
  EXPECT_THAT(act("{'type':'list_tabs'}"), AllOf(HasSubstr("/next"), Not(HasSubstr("tab 3"))));
}

TEST_F(Gestures, TurnsTheWheelOverWhatDrawsItsOwnScrolling) {
  open("<canvas aria-label=Map onwheel='log(Math.sign(event.deltaY)); event.preventDefault()'></canvas>");
  EXPECT_THAT(on("scroll", "Map", "'direction':'down'"), HasSubstr("unverified"));
  EXPECT_EQ(logged(), "1");
}

TEST_F(Gestures, TellsADiagramsPortsApartByTheirSide) {
  EXPECT_THAT(open(R"html(<svg><g><rect x=5 width=100 height=30 /><rect class=port y=10 width=10 height=10 />
    <rect class=port x=100 y=10 width=10 height=10 /></g></svg><style>.port { cursor: crosshair }</style>)html"),
              HasSubstr("hint=\"port, left\" [e1]\nclickable hint=\"port, right\" [e2]"));
}

}  // namespace
}  // namespace tiller::testing
