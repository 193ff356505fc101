#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Clicking = BrowserTest;

TEST_F(Clicking, SendsTrustedEventsAndRepliesWithTheChange) {
  open("<button onclick=\"log(event.isTrusted); out.textContent = 'One item'\">Add</button><p id=out>Empty</p>");
  EXPECT_EQ(click("Add"), "clicked button \"Add\" [e1]\n- Empty\n+ One item");
  EXPECT_EQ(logged(), "true");
  EXPECT_EQ(click("Add"), "clicked button \"Add\" [e1]\nno change on the page");
}

TEST_F(Clicking, NamesWhatCoversTheTargetAndTheWayOut) {
  open(
      "<button onclick=log(1)>Pay</button><div role=dialog aria-label=Cookies "
      "style='position:fixed;top:0;width:50%;height:90px'><button>Accept</button></div>");
  EXPECT_THAT(refused("click_element", "Pay"),
              StartsWith("covered: cannot click e1: it is covered by dialog \"Cookies\": button \"Accept\" [e2]"));
  EXPECT_EQ(logged(), "");
}

TEST_F(Clicking, SuggestsEscapeOnlyUnderAnOpenDropdown) {
  open(R"(<button>Pay</button><button id=m aria-haspopup=menu aria-expanded=true>Month</button>
    <div style='position:fixed;inset:0'></div>)");
  EXPECT_THAT(refused("click_element", "Pay"), HasSubstr("a dropdown is open (try Escape), and it is covered by"));
  value_of("m.ariaExpanded = 'false'");
  EXPECT_THAT(refused("click_element", "Pay"), HasSubstr("e1: it is covered by"));
}

TEST_F(Clicking, WaitsForACoverToLeaveAndAButtonToBeEnabled) {
  open(
      R"html(<button id=b disabled onclick="log('hit')">Pay</button><div id=c style='position:fixed;inset:0' onclick="log('cover')"></div>
    <script>setTimeout(() => c.remove(), 1100); setTimeout(() => b.disabled = false, 1200)</script>)html");
  click("Pay");
  EXPECT_EQ(logged(), "hit");
}

TEST_F(Clicking, ListsTheFieldsThatKeepASubmitDisabled) {
  open(
      "<form><input aria-label=Name required><input aria-label=Mail type=email value=x><input aria-label=Note><button "
      "disabled>Send</button></form>");
  EXPECT_THAT(refused("click_element", "Send"),
              AllOf(StartsWith("disabled:"), HasSubstr("\"Name\" required"), HasSubstr("\"Mail\" value=\"x\" invalid"),
                    Not(HasSubstr("Note"))));
}

TEST_F(Clicking, GetsOutFromUnderStickyBars) {
  open(
      "<div style='position:fixed;top:0;height:60vh;width:100%;z-index:1'></div><p style='height:2000px'></p><button "
      "onclick=log(1)>Deep</button><p style='height:2000px'>");
  click("Deep");
  EXPECT_EQ(logged(), "1");
}

TEST_F(Clicking, FindsAPointOnWrappedTurnedAndPartlyCoveredTargets) {
  open(R"html(<p style='width:12ch;font:16px/5 monospace'>aaaaaaaa <a href=# onclick="log('link')">the terms</a></p>
    <button style='rotate:50deg;zoom:2' onclick="log('turned')">Turned</button>
    <div style='position:relative'><button style='width:200px;height:60px' onclick="log('wide')">Wide</button><b style='position:absolute;left:60px;width:80px;height:60px'></b></div>)html");
  for (const auto* label : {"the terms", "Turned", "Wide"}) click(label);
  EXPECT_EQ(logged(), "link,turned,wide");
}

TEST_F(Clicking, AvoidsAControlInTheMiddleOfTheTarget) {
  open(
      R"html(<div role=button aria-label=Card style='width:100px;padding:20px 0;text-align:center' onclick="log('card')"><button onclick="event.stopPropagation(); log('delete')">Delete</button></div>)html");
  click("Card");
  EXPECT_EQ(logged(), "card");
}

TEST_F(Clicking, SwallowsAClickThatALayoutShiftWouldMisplace) {
  open(
      R"html(<button id=ad hidden style='width:300px;height:80px' onclick="log('ad')">Offer</button><div><button onmouseover='ad.hidden = false' onclick="log('hit')">Go</button></div>)html");
  click("Go");
  EXPECT_EQ(logged(), "hit");
}

TEST_F(Clicking, ClicksAgainWhenLosingTheFocusMovesTheButtonAway) {
  open(
      R"html(<input aria-label=Name onblur='hint.hidden = false'><p id=hint hidden style='height:80px'>Too short</p><div><button onclick="log('hit')">Save</button></div>)html");
  fill("Name", "A");
  click("Save");
  EXPECT_EQ(logged(), "hit");
}

TEST_F(Clicking, LetsAFieldCommitBeforeTheClickThatLeavesIt) {
  open(
      "<input aria-label=Date onblur='setTimeout(() => window.day = value)'><button "
      "onclick=log(window.day)>Send</button>");
  fill("Date", "14");
  click("Send");
  EXPECT_EQ(logged(), "14");
}

TEST_F(Clicking, WaitsForAMovingTarget) {
  open(
      R"html(<button id=b style='position:absolute' onclick='log(b.getAnimations().length)'>Catch</button><script>b.animate({left: ['0', '400px']}, 1700)</script>)html");
  click("Catch");
  EXPECT_EQ(logged(), "0");
}

TEST_F(Clicking, TicksABoxThatHidesBehindItsLabel) {
  open("<input id=g type=checkbox hidden><label for=g>Gift wrap</label>");
  EXPECT_EQ(on("set_checked", "Gift wrap", "'checked':true"),
            "checked checkbox \"Gift wrap\" [e1]\n~ checkbox \"Gift wrap\" checked [e1]");
  EXPECT_THAT(on("set_checked", "Gift wrap", "'checked':'true'"), StartsWith("already checked"));
}

TEST_F(Clicking, SaysWhenABoxDoesNotChange) {
  open("<input type=checkbox aria-label=Locked onclick='return false'>");
  EXPECT_THAT(on("set_checked", "Locked", "'checked':true"), StartsWith("mismatch:"));
}

TEST_F(Clicking, DoubleClicksRightClicksAndHovers) {
  open(R"html(<style>#m a {display:none} #m:hover a {display:block}</style>
    <button ondblclick="log('double')" oncontextmenu="log('right'); return false">Item</button><div id=m><button>Menu</button><a href=#>Sign out</a></div>)html");
  on("double_click", "Item");
  on("right_click", "Item");
  EXPECT_EQ(logged(), "double,right");
  EXPECT_THAT(on("hover", "Menu"), HasSubstr("+ link \"Sign out\""));
}

TEST_F(Clicking, DragsNativelyAndByPointer) {
  open(R"html(<style>div {width:99px;height:60px;margin:20px;user-select:none}</style>
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'native')">Card</div>
    <div role=button onpointerdown='window.held = true'>Chip</div><p style='height:1500px'></p>
    <div role=button ondragover='return false' ondrop="log(event.dataTransfer.getData('text')); return false" onpointerup="held && log('pointer')">Bin</div>)html");
  const std::string onto = "'targetRef':'" + ref("Bin") + "'";
  EXPECT_THAT(on("drag_and_drop", "Card", onto), StartsWith(is_firefox() ? "unsupported:" : "dragged"));
  EXPECT_THAT(on("drag_and_drop", "Chip", onto), StartsWith("dragged"));
  EXPECT_EQ(logged(), is_firefox() ? "pointer" : "native,pointer");
}

constexpr const char* rows = R"html(<button onclick='names.shift(); draw()'>Next</button><ul id=list></ul><script>
  const names = NAMES;
  list.innerHTML = '<li><b></b> <i>0 s</i> <button onclick=log(parentNode.firstChild.textContent)>Delete</button>'.repeat(2);
  const draw = () => [...list.children].forEach((row, at) => row.firstChild.textContent = names[at]);
  draw()</script>)html";

TEST_F(Clicking, RefusesARefIntoARecycledRow) {
  for (const auto* names : {"['Al', 'Bo', 'Cy']", "['Order 1', 'Order 2', 'Order 3']"}) {
    open(text::replace_all(rows, "NAMES", names));
    const std::string first = ref("Delete");
    click("Next");
    EXPECT_THAT(click(first), HasSubstr("its row now shows something else"));
    EXPECT_EQ(logged(), "");
    click("Delete");
    EXPECT_THAT(logged(), ::testing::AnyOf("Bo", "Order 2"));
  }
}

TEST_F(Clicking, KeepsARefWhileOnlyACounterTicks) {
  open(text::replace_all(rows, "NAMES", "['Al', 'Bo']") + "<button id=r onclick=log(2)>Resend in 30</button>");
  const std::string row = ref("Delete");
  const std::string resend = ref("Resend");
  act("{'type':'evaluate','script':'list.querySelector(`i`).textContent = `7 s`; r.textContent = `Resend in "
      "29`'},{'type':'click_element','ref':'" +
      row + "'},{'type':'click_element','ref':'" + resend + "'}");
  EXPECT_EQ(logged(), "Al,2");
}

TEST_F(Clicking, RefusesAButtonThatChangedItsMeaningUnseen) {
  open("<button id=b onclick=log(1)>Keep</button>");
  EXPECT_THAT(act("{'type':'evaluate','script':'b.textContent = `Erase`'},{'type':'click_element','ref':'e1'}"),
              AllOf(StartsWith("stale:"), HasSubstr("button \"Erase\"")));
  EXPECT_EQ(logged(), "");
}

TEST_F(Clicking, NeverReusesARef) {
  open("<button>One</button>");
  EXPECT_THAT(open("<button onclick=log(1)>Two</button>"), HasSubstr("\"Two\" [e2]"));
  EXPECT_THAT(click("e1"), StartsWith("stale:"));
  EXPECT_THAT(click("e99"), StartsWith("not_found:"));
  act("{'type':'close_session'}");
  EXPECT_THAT(open("<button>Three</button>"), HasSubstr("\"Three\" [e3]"));
}

}  // namespace
}  // namespace tiller::testing
