// Every check on a page where it must pass, and on one where it must fail. There is no model.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "language/grammar/grammar.hpp"
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Checks : public BrowserTest {
 protected:
  Checks() { restart({{"timeout", "0"}}); }

  std::string said(const std::string& steps) { return call("do", {{"goal", steps}}).text; }
  bool passes(const std::string& steps) { return !call("do", {{"goal", steps}}).is_error; }

  /// Each must be understood, and then pass or fail.
  void judge(const text::Strings& true_ones, const text::Strings& false_ones) {
    for (const auto& step : true_ones) EXPECT_TRUE(passes(step)) << step << "\n" << said(step);
    for (const auto& step : false_ones) {
      EXPECT_TRUE(language::parse_step(step)) << step;
      EXPECT_FALSE(passes(step)) << step;
    }
  }
};

TEST_F(Checks, WhatAFieldHoldsIsNotTextOfThePage) {
  open(
      "<li><input aria-label=Item><textarea>Jam</textarea><div contenteditable>Tea</div><input readonly "
      "value=Ref7><input name=error placeholder=Note></li>");
  EXPECT_THAT(said(R"(Type "Milk" into Item. Check that the page shows "Milk")"), HasSubstr("the value of FIELD"));
  judge(
      {R"(The Item field should contain "Milk")", R"(I see "Ref7")", R"(I see "Note")", "The Item field is not empty"},
      {R"(I see "Jam")", R"(I see "Tea")", R"(I see "error")", R"(The first item shows "Milk")",
       "The Item field is empty", R"(The value of Item is "Mil")", "The Phone field is not empty"});
}

TEST_F(Checks, TextMustBeSeenAndNumbersAreWhole) {
  open(R"html(<p>Total: $10.99<p>-3 items left<p>Owed -$4<p>2024-01-05<p>It’s “done”
    <p style=opacity:0>Faded<p style=font-size:0>Tiny<p style="transform:scale(0)">Shrunk<p style=color:transparent>Clear
    <p style="position:absolute;width:1px;height:1px;overflow:hidden">Spoken</p><button aria-label=Delete>x</button>)html");
  judge({R"(I see "Total: $10.99")", R"(I see "-3 items")", R"(I see "2024-01-05")", R"(I see "It's \"done\"")",
         R"(The "Delete" button is visible)", R"(I do not see "Faded" or "Tiny")", R"(The total should be "$10.99")"},
        {R"("Delete" is visible)", R"(I see "01-05")", R"(I see "Total: $10")", R"(I see "3 items left")",
         R"(I see "$4")", R"(I see "Faded")", R"(I see "Tiny")", R"(I see "Shrunk")", R"(I see "Clear")",
         R"(I see "Spoken")", R"("Delete" is not visible)", R"(Wait for "Delete" to disappear)",
         R"(I see "Owed" and "Paid")", R"(I do not see "Paid" or "Owed")", R"(The total is "$10")",
         R"(The "Faded" element is visible)"});
}

TEST_F(Checks, ADescriptionIsAbsentOnlyOnceItHasFittedSomething) {
  open("<div class=popup>Sure?</div><p>Wrong password</p><div>Please wait</div>");
  judge({"The Save button is not visible"},
        {"Wait for the dialog to disappear", "Wait for the spinner to disappear", "The error message is not shown",
         "There is no error", "The submit button is gone", R"(I should not see the row containing "Sure?")"});
  open(R"html(<p>Paid<dialog id=d>Sure? <button onclick="d.remove(); s.remove()">OK</button></dialog>
    <div id=s class=spinner>.</div><script>d.showModal()</script>)html");
  judge({"The dialog is open"}, {"Wait for the dialog to disappear", "The spinner is hidden",
                                 R"(The "Sure?" dialog is closed)", R"(The "Paid" element is hidden)"});
  judge({"Click OK", "Wait for the dialog to disappear", "The spinner is hidden"}, {"The dialog is open"});
}

TEST_F(Checks, AFrameThatCannotBeReadHidesNothing) {
  site.page("/inner", "Declined");
  open("<p>Pay <iframe src=/inner></iframe>");
  judge({R"(I see "Declined")"}, {R"(The element with css "p" does not show "Declined")"});
  value_of("void (frames[0].location = '/never')");
  judge({}, {R"(I do not see "Declined")", R"(The "Declined" element is hidden)"});
}

TEST_F(Checks, SeveralMatchesMustAllAgree) {
  open("<ul><li>Tea $1<li>Jam $1</ul>");
  judge({R"(The element with css "li" shows "$1")"},
        {R"(The element with css "li" shows "Tea")", R"(The element with css "li" does not show "Jam")"});
}

TEST_F(Checks, ANearMatchIsNoMatch) {
  open(
      R"html(<label><input type=checkbox onchange=log(1)>Do not subscribe</label><input aria-label="Confirm password" oninput=log(2)>
    <input aria-label="Your email address"><label><input type=checkbox>I accept the terms of service</label>
    <input aria-label="PIN (again)" oninput=log(3)><input aria-label=City value=Oslo>
    <div><h2>Billing</h2><p>None</p><h2>Shipping</h2><button onclick=log(4)>Edit</button></div>
    <div><section>Gifts</section><div><button onclick=log(5)>Add</button></div></div>)html");
  judge({R"(Type "a" into Email)", "Tick Terms of service", "Set City to empty", "The City field is empty"},
        {"Tick Subscribe", "Tick Terms", R"(Type "a" into Password)", R"(Type "a" into PIN)",
         "Click Edit in the Billing section", "Click Add in the Gifts section"});
  EXPECT_EQ(logged(), "");
  judge({"Click Edit in the Shipping section"}, {});
}

TEST_F(Checks, ListsRowsAndAttributes) {
  open(R"(<h1>Users and groups</h1><ul><li>Tea<ul><li>Green</ul><li class="done new">Jam</ul><ol style=height:9px></ol>
    <table><tr><th>Name<th>State<tr><td>Ann<td>Unpaid<tr><td>Bob<td>Paid</table><a href=/help>Help</a>
    <select aria-label=Month><option>May<option>June</select><input type=checkbox aria-label=News><button disabled>Pay</button>)");
  judge({R"(The first list has the items "Tea", "Jam")", "The table has 2 rows", "The second list is empty",
         R"(The row containing "Bob" shows "Paid")", R"("Ann" comes before "Bob")", R"(I see "Bob" in the table)",
         R"(The item containing "Jam" has the class "done")", R"(The "href" attribute of the Help link is "/help")",
         R"(The heading is "Users and groups")", R"("May" is selected in Month)", "There is 1 link",
         R"(The last row of the table shows "Bob")", R"(I should not see the row containing "Cy")"},
        {R"(The first list has the items "Jam", "Tea")",
         R"(The first list has the items "Tea")",
         "The table has 3 rows",
         "The first list is empty",
         "The table has no rows",
         R"(The row containing "Ann" shows "Paid")",
         R"(The row containing "Cy" does not show "Paid")",
         R"("Bob" comes before "Ann")",
         R"("Cy" does not come before "Ann")",
         R"(The page shows "Jam", "Green" in that order)",
         R"(I see "Jam" in the table)",
         R"(The item containing "Jam" has the class "don")",
         R"(The Help link has the attribute "target")",
         R"(The "href" attribute of the Help link is "/hel")",
         R"(The "href" attribute of the Help link contains "x")",
         R"(The heading has the text "Users")",
         R"("June" is selected in Month)",
         "There are 2 links",
         R"("Pay" appears 2 times)",
         "News should be checked",
         "The Pay button is enabled",
         "The Pay button has the focus",
         R"(There is no "Pay" button)",
         R"(The page has a "Refund" button)",
         R"(The title is "Tes")",
         R"(The title contains "Shop")",
         "The URL is /done",
         "The URL contains done",
         "The URL ends with /done"});
}

TEST_F(Checks, WhatLiesBehindThePage) {
  site.respond("/a", {"name\nTea", 200, {{"content-disposition", "attachment; filename=a.csv"}}});
  site.respond("/api/cardsets", {R"({"ids":[7],"name":"Ann"})", 200, {{"content-type", "application/json"}}});
  open(
      R"html(<a href=/a>Export</a><script>localStorage.cart = 'Tea,Jam'; sessionStorage.step = 2; document.cookie = 'theme=dark';
    fetch('/api/cardsets', { method: 'POST' })</script>)html");
  judge({"There are no console errors"}, {R"("a.csv" was downloaded)", R"(The download does not contain "Tea")"});
  judge({"Click Export", R"(The download "a.csv" contains "Tea")", R"(Check that local storage "cart" contains "Jam")",
         R"(Check that session storage "step" is 2)", R"(The cookie "theme" is "dark")", "The script `1 < 2` is true",
         "The script `[1, 2].length` is 2", "The page's status is 200", "A POST request was sent to /api/cardsets",
         "No request was sent to /api/cards", "Send GET to /api/cardsets",
         "Run the script `console.error('Bad'); for (let n = 0; n < 600; n++) console.log(n)`"},
        {R"("b.csv" was downloaded)",
         R"(The download contains "Jam")",
         R"(Check that local storage has "step")",
         R"(Check that local storage "cart" is "Tea")",
         R"(Check that local storage "none" does not contain "Tea")",
         R"(The cookie "user" exists)",
         "The script `1 === 2` is true",
         "The script `undefined` is not true",
         "The script `[1].length` is 2",
         "The page's status is 404",
         "A PUT request was sent to /api/cardsets",
         "A request was sent to /api/cards",
         "No POST request was sent to /api/cardsets",
         "Check that exactly 2 POST requests were sent to /api/cardsets",
         "There are no console errors",
         "The status is 201",
         R"(The response "name" is "An")",
         R"(The response "ids" has 2 items)",
         R"(The response "age" exists)",
         R"(The response contains "Bo")"});
}

TEST_F(Checks, AScriptIsRefusedWhereEvaluateIs) {
  restart({{"operations", "navigate,expect"}});
  open("");
  EXPECT_THAT(said("Check that the script `true` is true"), HasSubstr("blocked"));
}

TEST_F(Checks, NeverPassTogetherWithTheirNegations) {
  const text::Strings parts{"<p>Tea</p>",
                            "<p style=opacity:0>Tea</p>",
                            "<button aria-label=Tea>x</button>",
                            "<input aria-label=Tea value=Jam>",
                            "<label><input type=checkbox checked>Tea</label>",
                            "<ul><li class=a>Tea<li>Jam</ul>",
                            "<dialog open>Jam</dialog>",
                            "<p>Tea: Jam</p>",
                            "<table><tr><td>Jam<td>Tea</table>",
                            "<table><tr><th>Tea<th>Sum<tr><td>Jam<td>5<tr><td>Tea<td>12</table>",
                            "<div role=alert class=error id=a>Jam failed</div>",
                            "<select aria-label=Tea><option>Jam<option>Tea</select>",
                            "<section><h2>Tea</h2><a href=#>Jam</a></section>",
                            "<button disabled>Jam</button>"};
  const text::Strings claims{R"("Tea" should%be visible)",
                             R"(I should%see "Jam")",
                             "The dialog should%be open",
                             R"(The "Tea" button should%be hidden)",
                             R"("Tea" should%be checked)",
                             R"("Tea" should%be empty)",
                             R"("Jam" should%be enabled)",
                             R"("Tea" should%be "Jam")",
                             "The list should%have 2 items",
                             R"("Tea" should%come before "Jam")",
                             R"(The row containing "Tea" should%show "Jam")",
                             R"(The element with css "li" should%have the class "a")",
                             R"("Tea" should%appear 1 time)",
                             R"(The ".a" element should%be visible)",
                             R"("#a" should%be visible)",
                             R"(I should%see the "Jam" link in the "Tea" region)",
                             "I should%see an error message",
                             "The table should%have at least 2 rows",
                             "The table should%be sorted by Sum ascending",
                             R"(The table should%have the columns "Tea", "Sum")",
                             R"(The table should%contain the rows [["Tea"], ["Jam"]])",
                             R"(Every row should%show "Jam")",
                             R"(The Sum column of the first row should%be "5")",
                             R"(The "Tea" dropdown should%contain "Jam")",
                             R"(The page should%match "J.m\b")",
                             R"(The alert should%say "Jam")",
                             R"(I should%see "Tea" and "Jam")"};
  rc::detail::TestParams few{.seed = 1, .maxSuccess = 16};
  const auto property = [&] {
    open(text::join(*rc::gen::container<text::Strings>(3, rc::gen::resize(100, rc::gen::elementOf(parts))), ""));
    for (const std::string& claim : claims) {
      const std::string affirmed = text::replace_all(claim, "%", " ");
      const std::string denied = text::replace_all(claim, "%", " not ");
      RC_ASSERT(language::parse_step(affirmed) && language::parse_step(denied));
      RC_ASSERT(!(passes(affirmed) && passes(denied)));
    }
  };
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), few);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << result;
}

TEST_F(Checks, ASentenceThatIsAControlsNameOrAQuotedKeyIsDone) {
  open(
      R"html(<body onkeydown=log(event.key)><a href=# onclick=log(1)>Get started</a><button onclick=log(2)>Check out</button>)html");
  judge({R"(Press "Escape")", "Get started", "Check out", "Wait 10 ms"}, {R"(Press "Delete")"});
  EXPECT_EQ(logged(), "Escape,1,2");
  EXPECT_THAT(said("Clcik Save"), HasSubstr("the nearest wording is: Click"));
}

TEST_F(Checks, RowsAreRecordsAndNotMenusOrTotals) {
  open(
      R"html(<nav><ul><li>Home<li>Shop</ul></nav><ul><li>Tip</ul><table><tr><td>Ann<td>Unpaid<tr><td>Bob<td>Disconnected
    <tr><td colspan=2>No more<tfoot><tr><td>Total<td>2</table>)html");
  judge({R"(The first row shows "Ann")", R"(The last row shows "Bob")", "The table has 2 rows", "There are 2 rows",
         R"(The first item shows "Tip")", R"(The table should have the row "Ann")"},
        {R"(The first row shows "Home")", R"(The table should not have the row "Ann")", R"(I see "paid")",
         R"(The table should not have the rows "Ann" and "Cy")", R"(The last row shows "connected")"});
}

TEST_F(Checks, AStateIsDeniedOnlyByAnElementThatWouldTellIt) {
  open(R"html(<select multiple aria-label=Tags><option selected>Red<option selected>Blue<option>Grey</select>
    <select aria-label=Country><option>Chile<option>Norway</select><details><summary>FAQ</summary>Hi</details>
    <div role=tab aria-selected=false>Billing</div><a href=# class=selected>All</a><button aria-pressed=true>Bold</button>
    <label><input type=checkbox checked>News</label>)html");
  judge({R"("Grey" should not be selected in Tags)", "Select News", "News should be checked", "FAQ should not be open"},
        {R"("Red" should not be selected in Tags)", R"(The Country dropdown should not contain "Norway")",
         "FAQ should be open", "The Billing tab is open", "The All link should not be selected",
         "The Bold button should not be selected"});
}

TEST_F(Checks, TextsThatLookTheSameAreTheSame) {
  open("<p>Cafe&#x301; Zoë<p>Hy&shy;phen…");
  judge({R"(I see "Café")", "I see \"Zoe\u0308\"", R"(I see "Hyphen...")"}, {R"(I do not see "Café")"});
}

TEST_F(Checks, ATableHasARowOnlyIfARecordShowsTheWholeWords) {
  open("<table><tr><th>Name<th>State<tr><td>Annabel<td>Paid</table><p>Ann");
  judge({R"(The table has the row "Annabel")", R"(The table should not have the row "Ann")"},
        {R"(The table has the row "Ann")", R"(The table has the row "State")",
         R"(The second table should not have the row "Ann")"});
}

}  // namespace
}  // namespace tiller::testing
