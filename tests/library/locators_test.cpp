#include "library/fixture.hpp"

namespace tiller {
namespace {

constexpr const char* people = R"html(<label>Email <input></label><table>
  <tr><td>Bob<td><button onclick="gone(this)">Remove</button>
  <tr><td>Bo<td><button onclick="gone(this)">Remove</button>
  <tr><td>Cy <a href=#>Profile</a><td><button onclick="gone(this)">Remove</button></table><p id=note></p>
  <script>function gone(button) { note.textContent = 'Removed'; button.closest('tr').remove() }</script>)html";

TEST_F(Library, AChainedLocatorActsOnItsOneElementAndSaysWhatChanged) {
  open(people);
  page.get_by_label("Email").fill("ann@example.com");
  const ActionResult result =
      page.get_by_role("row").filter({.has_text = "Bo"}).get_by_role("button", "Remove").click();
  EXPECT_THAT(result.summary, HasSubstr(R"(clicked button "Remove")"));
  EXPECT_THAT(result.added, ::testing::Contains(::testing::Field(&Element::name, "Removed")));
  EXPECT_THAT(result.removed, ::testing::Contains(::testing::Field(&Element::name, "Bo")));
  expect(page.locator("td:first-child")).to_have_texts({"Bob", "Cy Profile"});
  EXPECT_EQ(page.get_by_label("Email").input_value(), "ann@example.com");
}

TEST_F(Library, AnyOperationRunsByItsName) {
  open(people);
  EXPECT_EQ(page.locator("#note").inspect({"display"})["styles"]["display"]["value"].as<std::string>(), "block");
  page.run("set_storage", {{"storage", "local"}, {"key", "cart"}, {"text", "tea"}});
  EXPECT_EQ(page.evaluate<std::string>("localStorage.cart"), "tea");
  EXPECT_EQ(failure_of([&] { page.run("audit", {{"kind", "speed"}}); }).code(), "invalid");
}

TEST_F(Library, SeveralMatchesAreRefusedUntilTheyAreNarrowed) {
  open(people);
  const Locator buttons = page.get_by_role("button", "Remove");
  const Failure failure = failure_of([&] { buttons.click(at_once); });
  EXPECT_EQ(failure.code(), "ambiguous");
  EXPECT_EQ(failure.delivery(), Delivery::no);
  EXPECT_EQ(failure_of([&] { page.locator("button").click(at_once); }).code(), "ambiguous");
  EXPECT_EQ(buttons.count(), 3U);
  const Locator rows = page.get_by_role("row");
  EXPECT_EQ(rows.filter({.has = page.get_by_role("link")}).count(), 1U);
  EXPECT_EQ(rows.filter({.has_not_text = "Bob", .has_not = page.get_by_role("link")}).locator("td").first().text(),
            "Bo");
  buttons.last().click();
  buttons.nth(0).click();
  EXPECT_THAT(page.locator("td:first-child").all_texts(), ElementsAre("Bo"));
  EXPECT_EQ(failure_of([&] { buttons.nth(1).click(at_once); }).code(), "not_found");
}

TEST_F(Library, ARoleAndAnExactNameMeanJustThat) {
  open("<a href=#>Save</a><button>Save draft</button>");
  EXPECT_EQ(page.get_by_role("button", "Save", {.exact = true}).count(), 0U);
  EXPECT_EQ(page.get_by_role("link", "save").count(), 1U);
  EXPECT_EQ(page.get_by_role("link", "save", {.exact = true}).count(), 0U);
}

TEST_F(Library, LocatorsReachIntoFramesAndShadowRoots) {
  site.page("/inner", "<button onclick=\"textContent = 'Paid'\">Pay</button>");
  open(R"(<button>Pay</button><section aria-label=Card><iframe src="OTHER/inner"></iframe></section>
    <div id=host><template shadowrootmode=open><button>Pay</button></template></div>)");
  expect(page.get_by_role("button", "Pay")).to_have_count(3);
  EXPECT_EQ(page.locator("#host").get_by_role("button").count(), 1U);
  page.get_by_role("region", "Card").get_by_role("button").click();
  expect(page.get_by_role("button")).to_have_texts({"Pay", "Paid", "Pay"});
}

TEST_F(Library, FormControlsAreSetAndReadBack) {
  open(R"(<label><input type=checkbox>Terms</label><select aria-label=Month><option>May<option>June</select>
    <input placeholder=City data-testid=city disabled>)");
  page.get_by_label("Terms").check();
  page.get_by_label("Month").select_option("June");
  EXPECT_TRUE(page.get_by_label("Terms").is_checked());
  expect(page.get_by_label("Month")).to_have_value("June");
  expect(page.get_by_placeholder("City")).to_be_disabled();
  expect(page.get_by_test_id("city")).to_have_attribute("placeholder", "City");
  EXPECT_EQ(page.get_by_test_id("city").get_attribute("title"), std::nullopt);
  EXPECT_EQ(failure_of([&] { page.get_by_test_id("city").fill("Oslo", at_once); }).code(), "disabled");
}

TEST_F(Library, ACheckLooksAgainUntilItHolds) {
  open(
      "<p>Waiting</p><script>let ticks = 0; setInterval(() => ++ticks == 20 && (document.body.innerText = 'Ready'), "
      "20)</script>");
  expect(page.get_by_text("Ready")).to_be_visible({.timeout = 60s});
  expect(page.get_by_text("Waiting")).to_be_hidden();
  expect(page).to_have_url("/");
}

TEST_F(Library, AFailedCheckSaysWhereItIsAndWhatWasThere) {
  open("<p id=total>$12.50</p>");
  const int line = __LINE__ + 1;
  const Failure failure = failure_of([&] { expect(page.locator("#total")).to_have_text("$12", at_once); });
  EXPECT_EQ(failure.where().line, line);
  EXPECT_THAT(failure.what(), ::testing::AllOf(HasSubstr("locators_test.cpp"), HasSubstr("$12.50")));
  expect(page.locator("#total")).not_().to_have_text("$12");
  EXPECT_EQ(failure_of([&] { expect(page.locator("#none")).not_().to_have_text("$12", at_once); }).code(), "not_found");
  EXPECT_NE(failure_of([&] { expect(page.locator("#total")).not_().to_be_checked(at_once); }).code(), "nothing");
  EXPECT_NE(failure_of([&] { expect(page).to_have_title("Tes", at_once); }).code(), "nothing");
}

TEST_F(Library, ScriptsTakeAndGiveTypedValues) {
  open("<p id=a>Hi</p>");
  EXPECT_EQ(page.evaluate<int>("1 + 1"), 2);
  const std::string awkward = "\"); throw 1; ('\\ ${x} \u2028";
  EXPECT_EQ(page.evaluate<std::string>("text => text", awkward), awkward);
  EXPECT_THAT(page.evaluate<std::vector<double>>("async () => [1, 2.5]"), ElementsAre(1, 2.5));
  EXPECT_EQ(page.locator("#a").evaluate<std::string>("(element, more) => element.id + more", 7), "a7");
  EXPECT_EQ(page.evaluate<std::optional<int>>("undefined"), std::nullopt);
  EXPECT_EQ(failure_of([&] { page.evaluate<int>("1.5"); }).code(), "mismatch");
  EXPECT_THAT(failure_of([&] { page.evaluate("missing()"); }).what(), HasSubstr("missing is not defined"));
}

TEST_F(Library, AFilterLooksInsideEachElementByItself) {
  open("<li>Ann <span>Admin</span> <button>Remove</button><li>Bo <span>Admin (owner)</span> <button>Remove</button>");
  EXPECT_EQ(page.locator("li").filter({.has_not = page.get_by_text("Admin")}).count(), 0U);
  EXPECT_EQ(page.locator("li").filter({.has = page.get_by_role("button").first()}).count(), 2U);
}

TEST_F(Library, TextBelongsToWhatDrawsIt) {
  open(R"(<details><summary>More</summary>Folded</details>
    <x-panel><template shadowrootmode=open><div hidden><slot></slot></div></template>Closed</x-panel>
    <x-alert><template shadowrootmode=open><div role=alert><slot></slot></div></template>Disk full</x-alert>
    <x-button disabled data-testid=b><template shadowrootmode=open><button disabled><slot></slot></button></template>Nope</x-button>)");
  EXPECT_EQ(page.get_by_text("Folded").count() + page.get_by_text("Closed").count(), 0U);
  EXPECT_EQ(page.get_by_role("alert").get_by_text("Disk full").count(), 1U);
  EXPECT_EQ(failure_of([&] { page.get_by_text("Nope").click(at_once); }).code(), "disabled");
  EXPECT_EQ(failure_of([&] { page.get_by_test_id("b").click(at_once); }).code(), "disabled");
  EXPECT_EQ(failure_of([&] { expect(page.get_by_test_id("b")).not_().to_have_value("a", at_once); }).code(),
            "mismatch");
  EXPECT_EQ(failure_of([&] { expect(page.get_by_role("buton")).to_be_hidden(); }).code(), "invalid");
}

TEST_F(Library, ANumberThatChangesInAFieldIsAMismatch) {
  open(R"html(<input id=digits oninput="value = value.replace(/\D/g, '')"><input id=number type=number>)html");
  for (const auto* number : {"-5", "12.50", "1,5"})
    EXPECT_EQ(failure_of([&] { page.locator("#digits").fill(number); }).code(), "mismatch") << number;
  page.locator("#digits").fill("12,345");
  page.locator("#number").fill("-1.50");
}

TEST_F(Library, GesturesCarryTheirKeysPointsAndText) {
  open(R"html(<body style="margin:0"><div id=pad style="width:200px;height:100px"></div><p>Two words</p><input>
    <script>pad.onmouseup = e => log([e.x, e.y, e.shiftKey].join()); document.onpaste = e => log(e.type)</script>)html");
  page.locator("#pad").click_with({"Shift"});
  page.locator("#pad").click_at(10, 20);
  page.locator("#pad").drag_by(30, -10);
  page.locator("p").select_text();
  EXPECT_EQ(page.evaluate<std::string>("`${getSelection()}`"), "Two words");
  page.locator("input").paste("pasted");
  EXPECT_EQ(page.locator("input").input_value(), "pasted");
  EXPECT_EQ(page.evaluate<std::string>("seen.join(' ')"), "100,50,true 10,20,false 130,40,false paste");
}

TEST_F(Library, AScriptThatFailsLateIsNotRunAgain) {
  open("");
  EXPECT_EQ(failure_of([&] { page.evaluate("log(1); eval('return 1')"); }).code(), "script");
  EXPECT_EQ(page.evaluate<int>("return seen.length"), 1);
}

}  // namespace
}  // namespace tiller
