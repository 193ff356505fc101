// An action is reported as done only on an observation, and a name matches only whole.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Evidences : public BrowserTest {
 protected:
  std::string verdict(const std::string& statement) {
    return io::string_member(call_json("check", {{"statement", statement + " within 1 ms"}}), "result");
  }
};

TEST_F(Evidences, APressWhoseButtonMovesAwayIsNotSentAgain) {
  open(R"html(<div id=list></div><script>onmouseup = () => log('up'); onclick = () => log('click')</script>
    <button onmousedown="log('press'); list.innerHTML += '<p style=height:90px>Row'">Add</button>)html");
  EXPECT_THAT(click("Add"),
              AllOf(StartsWith("covered: "), HasSubstr("was not clicked"), HasSubstr("reached the page")));
  EXPECT_EQ(logged(), "press,up");
}

TEST_F(Evidences, TheSecondClickGoesOnlyToTheSameThing) {
  const std::string rows =
      "<ul id=u></ul><script>let names = ['Ann', 'Bob', 'Cyd']; const draw = () => u.innerHTML = "
      "names.map(name => `<li>${name} <button style=position:absolute;left:200px>Act</button>`).join(''); draw();"
      "u.onclick = e => { log(e.target.parentNode.firstChild.data.trim());";
  open(rows + "names.shift(); draw() }</script>");
  EXPECT_THAT(on("double_click", "Act"), AllOf(StartsWith("stale: "), HasSubstr("second click was withheld")));
  EXPECT_EQ(logged(), "Ann");
  open(rows + "draw() }</script>");
  EXPECT_THAT(on("double_click", "Act"), StartsWith("double-clicked"));
  EXPECT_EQ(logged(), "Ann,Ann");
}

TEST_F(Evidences, WhatIsDrawnAgainIsReadBack) {
  const auto redrawn = [&](const std::string& markup) {
    open("<div id=d onchange='setTimeout(draw)'></div><script>(window.draw = () => d.innerHTML = `" + markup +
         "`)()</script>");
  };
  redrawn("<select aria-label=Size><option>Small<option>Large</select>");
  EXPECT_THAT(on("select_option", "Size", "'text':'Large'"), AllOf(StartsWith("mismatch: "), HasSubstr("\"Small\"")));
  redrawn("<label><input type=checkbox> Gift</label>");
  EXPECT_THAT(on("set_checked", "Gift", "'checked':true"),
              AllOf(StartsWith("mismatch: "), HasSubstr("did not change")));
  open("<select aria-label=Size onchange='this.remove()'><option>Small<option>Large</select>");
  EXPECT_THAT(on("select_option", "Size", "'text':'Large'"), AllOf(StartsWith("sent "), HasSubstr("unverified")));
}

TEST_F(Evidences, TypingAtTheFocusIsReadBack) {
  open("<input aria-label=Count type=number><input aria-label=Name value=Ann>");
  click("Count");
  EXPECT_THAT(act("{'type':'type_text','text':'abc'}"), StartsWith("mismatch: "));
  on("press_key", "Name", "'key':'End'");
  EXPECT_THAT(act("{'type':'type_text','text':' Lee'}"), StartsWith("typed 4 characters"));
}

TEST_F(Evidences, AScrollThatThePageUndoesFails) {
  open("<div style=height:4000px>Tall</div><button>End</button><script>onscroll = () => scrollTo(0, 0)</script>");
  EXPECT_THAT(act("{'type':'scroll','direction':'down'}"), StartsWith("mismatch: the page scrolled back"));
  EXPECT_THAT(on("scroll", "End"), HasSubstr("not in view after scrolling"));
}

TEST_F(Evidences, AnAddressThatBringsNoPageIsNoNavigation) {
  site.respond("/empty", {.status = 204});
  open("<h1>Here</h1>");
  EXPECT_THAT(act("{'type':'navigate','url':'/empty'}"), StartsWith("navigation: the tab did not go to"));
  EXPECT_THAT(act("{'type':'navigate','url':'/#top'},{'type':'navigate','url':'/#top'}"), StartsWith("navigated"));
}

TEST_F(Evidences, TheStepThatTakesTheFocusTellsOfACorrection) {
  const std::string page =
      "<form onsubmit='event.preventDefault(); log(q.value); this.reset()'><input aria-label=Note>"
      "<input id=q aria-label=Quantity onchange='CORRECT'><button>Order</button></form>";
  const auto filled = [&](const std::string& script) {
    open(text::replace_all(page, "CORRECT", script));
    fill("Quantity", "50");
  };
  const auto told = HasSubstr(R"("Quantity" changed its value from "50" to "17")");
  filled("value = 17");
  EXPECT_THAT(click("Order"), AllOf(StartsWith("clicked"), told));
  filled("value = 17");
  EXPECT_THAT(act("{'type':'press_key','key':'Enter'}"), told);
  filled("setTimeout(() => value = 17, 300)");
  EXPECT_THAT(fill("Note", "x"), told);
  filled("value = `$` + value + `.00`");
  EXPECT_THAT(click("Order"), Not(HasSubstr("changed its value")));
}

TEST_F(Evidences, AnIdentifierMatchesOnlyWhole) {
  open(
      "<table><tr><td>prod-db-backup<td><button "
      "onclick='log(1)'>Delete</button><tr><td>test<td><button>Delete</button></table>");
  EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Delete','within':'prod-db','timeout':0}"),
              StartsWith("not_found"));
  EXPECT_EQ(logged(), "");
  EXPECT_EQ(verdict(R"(the page shows "prod-db")"), "failure");
  EXPECT_EQ(verdict(R"(the page does not show "prod-db")"), "success");
}

TEST_F(Evidences, TheWordThatDescribesAMessageIsTested) {
  open(
      "<p role=alert>your changes were not <b>saved</b><p class=alert-success>Profile updated today<p "
      "class=text-danger>Sent"
      "<p>Welcome, Ann");
  EXPECT_EQ(verdict(R"(I see a success message "saved")"), "failure");
  EXPECT_EQ(verdict(R"(I see a success message "Sent")"), "failure");
  EXPECT_EQ(verdict(R"(I see a success message "Profile updated")"), "success");
  EXPECT_EQ(verdict(R"(the error message "Sent" is shown)"), "success");
  EXPECT_EQ(verdict(R"(I see a welcome message "Welcome")"), "success");
}

}  // namespace
}  // namespace tiller::testing
