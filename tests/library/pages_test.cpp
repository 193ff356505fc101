#include <csignal>
#include <fstream>
#include <future>
#include <thread>

#include "library/fixture.hpp"

namespace tiller {
namespace {

TEST_F(Library, PagesOfAContextShareCookiesAndOthersDoNot) {
  context.add_cookies({{.name = "who", .value = "ann", .url = site.url()}});
  open("<h1>First</h1>");
  const Page second = context.new_page();
  second.navigate(site.url());
  const Page stranger = shared_browser().new_page({.base_url = site.url()});
  stranger.navigate("/");
  EXPECT_EQ(second.evaluate<std::string>("document.cookie"), "who=ann");
  EXPECT_EQ(stranger.evaluate<std::string>("document.cookie"), "");
  stranger.close();
  second.close();
  EXPECT_EQ(failure_of([&] { second.reload(); }).code(), "stale");
  expect(page.get_by_role("heading")).to_have_text("First");
  EXPECT_EQ(context.pages().size(), 1U);
}

TEST_F(Library, APopupIsAPageOfItsOwnAndItsOpenerStaysPut) {
  site.page("/help", "<h1>Help</h1><button onclick=window.close()>Done</button>");
  open("<h1>Shop</h1><a href=/help target=_blank rel=opener>Help</a>");
  EXPECT_EQ(page.get_by_role("link").click().popups.size(), 1U);
  const Page popup = page.wait_for_popup();
  expect(popup.get_by_role("heading")).to_have_text("Help");
  expect(page.get_by_role("heading")).to_have_text("Shop");
  EXPECT_EQ(failure_of([&] { static_cast<void>(page.wait_for_popup(at_once)); }).code(), "timeout");
}

TEST_F(Library, ADialogIsAnsweredByAHandlerOrStaysOpen) {
  open("<button onclick=\"textContent = prompt('Name?')\">Ask</button>");
  EXPECT_EQ(page.locator("button").click().open_dialog.value_or(Dialog()).message, "Name?");
  page.answer_dialog(DialogAnswer::accept("Ann"));
  expect(page.locator("button")).to_have_text("Ann");
  page.on_dialog([](const Dialog& dialog) { return DialogAnswer::accept(dialog.type); });
  EXPECT_FALSE(page.locator("button").click().open_dialog);
  expect(page.locator("button")).to_have_text("prompt");
}

TEST_F(Library, ADownloadIsAFile) {
  site.respond("/a", {"1,2", 200, {{"Content-Disposition", "attachment; filename=a.csv"}}});
  open("<a href=/a>Export</a>");
  page.get_by_text("Export").click();
  const Download download = page.wait_for_download();
  std::string content;
  std::ifstream(download.path) >> content;
  EXPECT_EQ(download.name + " " + content, "a.csv 1,2");
}

TEST_F(Library, RoutesAnswerAbortOrPassOn) {
  site.respond("/api/real", {"real"});
  open("");
  page.route("*/api/*", [](const Route& route) {
    if (route.request().url.ends_with("echo")) route.fulfill({201, route.request().method + route.request().body});
    if (route.request().url.ends_with("down")) route.abort();
    if (route.request().url.ends_with("bug")) throw std::logic_error("a bug in the handler");
  });
  const auto fetched = [&](const char* path) {
    return page.evaluate<std::string>(
        "path => fetch(path, {method: 'POST', body: '!'}).then(async r => r.status + await r.text(), () => 'failed')",
        path);
  };
  EXPECT_EQ(fetched("/api/echo"), "201POST!");
  EXPECT_EQ(fetched("/api/down"), "failed");
  EXPECT_EQ(fetched("/api/real"), "200real");
  EXPECT_THROW(fetched("/api/bug"), std::logic_error);
  page.unroute("*/api/*");
  EXPECT_THAT(fetched("/api/echo"), ::testing::StartsWith("404"));
}

TEST_F(Library, RoutesKeepAnsweringBetweenCalls) {
  std::promise<Route> held;
  page.route("*/held", [&](const Route& route) { held.set_value(route); });
  page.route("*/next", [](const Route& route) { route.fulfill({200, "last"}); });
  open("<script>go = async () => { await fetch('/held'); fetch('/' + await (await fetch('/next')).text()) }</script>");
  page.evaluate("void setTimeout(go, 1500)");
  held.get_future().get().fulfill({});
  site.await_request("/last");
  EXPECT_EQ(site.requests().back().target, "/last");
}

TEST_F(Library, ACallIsCancelledFromAnotherThreadAndSaysThatItsInputWentOut) {
  open("<form method=post action=/never><button>Pay</button></form>");
  const CancelToken token;
  const std::jthread canceller([&] {
    site.await_request("/never");
    token.cancel();
  });
  const Failure failure = failure_of([&] { page.get_by_text("Pay").click({.cancel = token}); });
  EXPECT_EQ(failure.code(), "cancelled");
  EXPECT_NE(failure.delivery(), Delivery::no);
  EXPECT_EQ(failure_of([&] { page.navigate(site.url(), {.cancel = token}); }).delivery(), Delivery::no);
}

TEST_F(Library, ACancelledDragLetsGoWithoutDropping) {
  open(
      R"html(<p id=a onpointerdown="seen.push('down'); const hold = new XMLHttpRequest(); hold.open('GET', '/pressed', false); hold.send()">A
    <p id=b onpointerup="seen.push('drop')">B
    <script>onpointerup = () => document.title = 'released'; onclick = () => seen.push('click')</script>)html");
  const CancelToken token;
  site.route("/pressed", [&](const testing::Request&) {
    token.cancel();
    return testing::Response();
  });
  EXPECT_EQ(failure_of([&] { page.locator("#a").drag_to(page.locator("#b"), {.cancel = token}); }).code(), "cancelled");
  expect(page).to_have_title("released");
  EXPECT_THAT(page.evaluate<std::vector<std::string>>("seen"), ElementsAre("down"));
}

TEST_F(Library, PlainLanguageAndRawCommandsWorkOnAPage) {
  open("<input aria-label=Note><button onclick=\"this.after(previousSibling.value + '!')\">Add</button>");
  EXPECT_THAT(page.perform(R"(Type "tea" into Note. Click Add)").changes, HasSubstr("tea!"));
  EXPECT_TRUE(page.check(R"(the page shows "tea!")"));
  EXPECT_FALSE(page.check(R"(the page shows "coffee")", at_once));
  EXPECT_EQ(page.get("the page title").as<std::string>(), "Test");
  EXPECT_EQ(page.cdp("Runtime.evaluate", Value::Object{{"expression", "6 * 7"}})["result"]["value"].as<int>(), 42);
}

TEST_F(Library, TheFirstReleasesCallsStillWorkAndSignalsAreLeftAlone) {
  site.page("/", "<button onclick=\"textContent = 'Added'\">Add</button>");
  Browser browser({{"timeout", "1000"}});
  browser.navigate(site.url());
  EXPECT_THAT(browser.act(R"({"type":"click_element","by":"text","value":"Add"})"), HasSubstr(R"("ok":true)"));
  EXPECT_THAT(browser.snapshot(), HasSubstr("Added"));
  EXPECT_EQ(browser.get("the page title"), "Test");
  for (const int number : {SIGPIPE, SIGCHLD, SIGTERM}) {
    struct sigaction action{};
    sigaction(number, nullptr, &action);
    EXPECT_EQ(action.sa_handler, SIG_DFL) << number;
  }
}

TEST_F(Library, AHandleThatOutlivesItsBrowserIsStale) {
  const Page orphan = Browser().new_page();
  EXPECT_EQ(failure_of([&] { orphan.get_by_text("a").click(); }).code(), "stale");
}

TEST_F(Library, AChangeThatADismissedDialogUndidIsAMismatch) {
  open(R"html(<input type=checkbox onclick="return confirm('Sure?')">
    <select onchange="if (!confirm('Sure?')) selectedIndex = 0"><option>A<option>B</select>)html");
  page.on_dialog([](const Dialog&) { return DialogAnswer::dismiss(); });
  EXPECT_EQ(failure_of([&] { page.locator("input").check(); }).code(), "mismatch");
  EXPECT_EQ(failure_of([&] { page.locator("select").select_option("B"); }).code(), "mismatch");
  page.on_dialog([](const Dialog&) { return DialogAnswer::accept(); });
  page.locator("input").check();
  page.locator("select").select_option("B");
}

TEST_F(Library, ARouteKeepsEveryByteOfABody) {
  open("");
  page.route("*/echo", [](const Route& route) { route.fulfill({200, route.request().body}); });
  EXPECT_THAT(page.evaluate<std::vector<int>>(
                  "[...await (await fetch('/echo', {method: 'POST', body: new Uint8Array([65, 255, 0])})).bytes()]"),
              ElementsAre(65, 255, 0));
}

TEST_F(Library, WhatReachedAServerOrAnEarlierStepCountsAsDelivered) {
  site.page("/", "<button>Pay</button>");
  Browser browser({{"base.url", site.url()}});
  browser.navigate("/");
  EXPECT_EQ(
      failure_of([&] { browser.act(R"({"type":"http_request","url":"/never","body":"x","timeout":200})"); }).delivery(),
      Delivery::unknown);
  EXPECT_EQ(
      failure_of([&] {
        browser.act(
            R"([{"type":"click_element","by":"text","value":"Pay"},{"type":"expect","text":"Paid","timeout":0}])");
      }).delivery(),
      Delivery::yes);
}

TEST_F(Library, ANestedLocatorWorksWhileATraceIsKept) {
  site.page("/", "<ul><li>Ann <button>Remove</button><li>Bo <button onclick=parentNode.remove()>Remove</button></ul>");
  const Page traced = shared_browser().new_page({.capabilities = {{"traces", "on-failure"}}});
  traced.navigate(site.url());
  traced.get_by_role("listitem").filter({.has_text = "Bo"}).get_by_role("button", "Remove").click();
  EXPECT_EQ(traced.get_by_role("listitem").count(), 1U);
  traced.close();
}

}  // namespace
}  // namespace tiller
