// What a program that comes from Playwright expects.
#include "library/fixture.hpp"

namespace tiller {
namespace {

TEST_F(Library, AHeldKeyReachesAClickWhoseResponseIsAwaited) {
  site.page("/save", "saved");
  page.add_init_script("window.flag = 1");
  open(R"html(<h1>Order 17</h1><input type=checkbox checked><input type=checkbox>
    <button onclick="fetch('/save?shift=' + event.shiftKey)">Save</button>)html");
  EXPECT_EQ(page.evaluate<int>("flag"), 1);
  expect(page.get_by_role("heading")).to_have_text(Pattern("Order \\d+"));
  expect(page.get_by_role("checkbox", {.checked = true})).to_have_count(1);
  page.keyboard().down("Shift");
  const Response saved = page.expect_response("*/save?shift=true", [&] { page.get_by_role("button", "Save").click(); });
  page.keyboard().up("Shift");
  EXPECT_EQ(saved.status, 200);
  EXPECT_THAT(saved.body, HasSubstr("saved"));
  EXPECT_THAT(page.expect_request("*/save*", [&] { page.get_by_text(Pattern("^sav", "i")).click(); }).url,
              HasSubstr("false"));
  EXPECT_EQ(failure_of([&] { page.expect_response("*/save*", [] {}, at_once); }).code(), "timeout");
}

TEST_F(Library, LocatorsCombineEnterFramesAndReachWhatIsHidden) {
  page.set_content(R"(<p class="a b" title=Tip>One</p><b hidden>Two</b><iframe srcdoc="<p>Inner</p>"></iframe>)");
  expect(page.frame_locator("iframe").locator("p")).to_have_text("Inner");
  expect(page.get_by_title("Tip").and_(page.locator("p:has-text('One')"))).to_contain_class("b");
  expect(page.locator("i").or_(page.locator("text=One"))).to_have_css("display", "block");
  expect(page.locator("b")).to_be_attached();
  EXPECT_EQ(page.locator("b").count(), 0U);
  EXPECT_EQ(page.locator("b").with_hidden().count(), 1U);
  EXPECT_FALSE(page.locator("b").bounding_box().has_value());
  EXPECT_EQ(failure_of([&] { expect(page.locator("b")).to_have_text(Pattern("Two"), at_once); }).code(), "not_found");
  EXPECT_EQ(failure_of([&] { std::ignore = page.locator("role=button"); }).code(), "invalid");
}

TEST_F(Library, TheMouseDragsAndAForcedClickIsUnverified) {
  open(R"html(<button disabled>Go</button><input aria-label=Name value=a>
    <script>seen = []; for (const type of ['mousedown', 'mousemove', 'mouseup']) addEventListener(type, e => e.x >= 300 && seen.push(`${type} ${e.x} ${e.buttons}`))</script>)html");
  page.mouse().move(300, 300);
  page.mouse().down();
  page.mouse().move(320, 300, 2);
  page.mouse().up();
  // The browser adds moves of its own after a layout.
  EXPECT_THAT(page.evaluate<std::vector<std::string>>(
                  "[...new Set(seen)].filter(each => !/^mousemove (300 1|320 0)/.test(each))"),
              ElementsAre("mousemove 300 0", "mousedown 300 1", "mousemove 310 1", "mousemove 320 1", "mouseup 320 0"));
  EXPECT_THAT(page.get_by_role("button").force_click().summary, HasSubstr("unverified, since it was forced"));
  page.get_by_label("Name").type("b");
  expect(page.get_by_label("Name")).to_have_value(Pattern("^(ab|ba)$"));
  page.get_by_label("Name").blur();
  expect(page.get_by_label("Name")).not_().to_be_focused();
}

TEST_F(Library, ARepeatedHeaderIsKeptWhole) {
  site.respond("/in", {.body = "in", .headers = {{"Set-Cookie", "a=1"}, {"set-cookie", "b=2"}}});
  open("<p>Shop");
  const auto log_in = [&] { std::ignore = page.evaluate<int>("fetch('/in').then(r => r.status)"); };
  EXPECT_EQ(page.expect_response("*/in", log_in).headers.at("set-cookie"), "a=1\nb=2");
  page.route("*/in", [](const Route& route) {
    Response real = route.fetch();
    real.headers["set-cookie"] = "c=" + std::to_string(real.headers["set-cookie"].size()) + "\nd=4";
    route.fulfill(real);
  });
  log_in();
  EXPECT_EQ(page.evaluate<std::string>("document.cookie.split('; ').sort().join()"), "a=1,b=2,c=7,d=4");
}

TEST_F(Library, ARouteThatIsFetchedAndDroppedIsNotSentAgain) {
  site.page("/order", "first");
  open("<p>Shop");
  page.route("*/order", [&](const Route& route) {
    std::ignore = route.fetch();
    site.page("/order", "second");
  });
  EXPECT_THAT(page.evaluate<std::string>("fetch('/order', {method: 'POST'}).then(r => r.text())"), HasSubstr("first"));
}

TEST_F(Library, AProgramReadsThePasswordThatItTyped) {
  open("<input type=password aria-label=Password>");
  page.get_by_label("Password").fill("Quebec77x");
  EXPECT_EQ(page.evaluate<std::string>("document.querySelector('input').value"), "Quebec77x");
}

TEST_F(Library, ARouteAltersTheRealResponseAndAnExposedFunctionAnswers) {
  site.page("/price", "10");
  open("<p>Shop");
  page.route("*/price", [](const Route& route) {
    Response real = route.fetch();
    real.body += " €";
    route.fulfill(real);
  });
  page.route("*/old", [url = site.url() + "/price"](const Route& route) { route.resume({.url = url}); });
  page.expose_function("twice", [](const Value& arguments) { return Value(2 * arguments[0].as<int>()); });
  EXPECT_THAT(page.evaluate<std::string>("fetch('/price').then(r => r.text())"), HasSubstr("10 €"));
  EXPECT_THAT(page.evaluate<std::string>("fetch('/old').then(r => r.text())"), HasSubstr("10"));
  EXPECT_EQ(page.evaluate<int>("twice(21)"), 42);
}

}  // namespace
}  // namespace tiller
