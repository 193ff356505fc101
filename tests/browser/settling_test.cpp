#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Settling : public BrowserTest {
 protected:
  /// The reply to a click that runs `script`, in which done() shows the word "Finished".
  std::string reply_to(const std::string& script, const std::string& more = "") {
    site.respond("/data", {"data"});
    open(
        "<button id=b>Go</button><p id=out></p><script>const done = () => out.textContent = 'Finished'; b.onclick = "
        "async () => {" +
        script + "}</script>" + more);
    return click("Go");
  }
};

TEST_F(Settling, FollowsEachKindOfWork) {
  site.respond("/late.js", {"setTimeout(done, 50)", 200, {{"content-type", "text/javascript"}}});
  for (const auto* script : {
           "setTimeout(() => setTimeout(done, 100), 100)",
           "await fetch('/data'); await new Promise(go => setTimeout(go, 50)); await (await fetch('/data')).text(); "
           "done()",
           "const request = new XMLHttpRequest(); request.open('GET', '/data'); request.onload = () => "
           "setTimeout(done, 50); request.send()",
           "const tick = setInterval(() => { clearInterval(tick); done() }, 150)",
           "let at = 0; const tick = setInterval(() => { b.style.marginLeft = `${at++ >> 1}px`; "
           "if (at == 20) { clearInterval(tick); done() } }, 13)",
           "let left = 10; const step = () => left-- ? requestAnimationFrame(step) : done(); step()",
           "b.animate({ marginLeft: ['0', '9px'] }, 200).onfinish = done",
           "const pipe = new MessageChannel(); pipe.port1.onmessage = () => setTimeout(done, 50); "
           "pipe.port2.postMessage(0)",
           "import('/late.js')",
           "indexedDB.open('shop').onsuccess = done",
           "new IntersectionObserver(done).observe(b)",
       }) {
    // Firefox may tell of the request only after the page has said that it is at rest.
    if (is_firefox() && text::contains(script, "import(")) continue;
    EXPECT_THAT(reply_to(script), HasSubstr("+ Finished")) << script;
  }
}

TEST_F(Settling, IgnoresWorkThatItDidNotCause) {
  const std::string busy =
      R"(<script>setTimeout(() => { setInterval(() => fetch('/never'), 200); (async () => { for (;;) await fetch('/data') })();
    (function draw() { requestAnimationFrame(draw) })() }, 1001)</script>)";
  reply_to("setTimeout(() => setTimeout(done, 600), 600)", busy);
  EXPECT_EQ(click("Go"), "clicked button \"Go\" [e1]\nno change on the page");
}

TEST_F(Settling, SaysWhatIsStillPendingWhenABoundEndsTheWait) {
  EXPECT_THAT(reply_to("fetch('/never')"), HasSubstr("still pending: \"request /never\""));
  EXPECT_THAT(reply_to("const poll = () => setTimeout(poll, 30); poll()"), HasSubstr("a timer that keeps repeating"));
}

TEST_F(Settling, FollowsANavigationToAnotherSiteAndItsOwnWork) {
  site.page("/next",
            "<p id=out></p><script>onload = () => setTimeout(() => out.textContent = 'Arrived', 100)</script>");
  EXPECT_THAT(reply_to("await fetch('/data'); location = 'OTHER/next'"),
              AllOf(HasSubstr("page \"Test\" " + site.other_url() + "/next"), HasSubstr("Arrived")));
}

TEST_F(Settling, ReturnsFromNavigationsThatLeadNowhere) {
  site.respond("/empty", {"", 204});
  EXPECT_THAT(reply_to("location = '/empty'"), HasSubstr("no change"));
  EXPECT_THAT(open("<h1>Article</h1><img src=/never>"),
              AllOf(HasSubstr("the page has not finished loading"), HasSubstr("Article")));
}

TEST_F(Settling, TellsOfToastsFailedRequestsAndConsoleErrors) {
  site.respond("/save", {"", 500});
  const std::string reply = reply_to(
      "t.textContent = 'Saving'; await fetch('/save', { method: 'POST' }); t.textContent = ''; history.pushState(0, "
      "'', '/7'); throw Error('broken')",
      "<p id=t role=status></p>");
  EXPECT_THAT(reply, AllOf(HasSubstr("shown briefly: \"Saving\""),
                           HasSubstr("request failed: 500 POST \"" + site.url() + "/save\""),
                           HasSubstr("console error: \"Uncaught Error: broken\""), HasSubstr(site.url() + "/7")));
}

TEST_F(Settling, LeavesThePagesBehaviourAlone) {
  open("<script>onunhandledrejection = event => log(event.reason.name)</script>");
  value_of(
      "setTimeout(function (a, b) { log(a + b); log(this === window) }, 0, 1, 2); clearTimeout(setTimeout(log, 0, "
      "'cleared')); fetch('http://['); 0");
  EXPECT_THAT(logged(), AllOf(HasSubstr("3,true"), HasSubstr("TypeError"), Not(HasSubstr("cleared"))));
  EXPECT_EQ(
      value_of("[setTimeout.name, fetch.length, /native code/.test(fetch), typeof tiller, WebSocket.OPEN].join()"),
      "setTimeout,1,true,undefined,1");
}

TEST_F(Settling, WorksWhenThePageBreaksItsOwnBuiltIns) {
  EXPECT_THAT(reply_to("setTimeout(done, 50)",
                       "<script>JSON.stringify = Array.prototype.map = window.Promise = window.Map = "
                       "Element.prototype.getBoundingClientRect = null</script>"),
              HasSubstr("+ Finished"));
}

TEST_F(Settling, SeesChangesThatNoMutationTellsOf) {
  const std::string page =
      "<style></style><input id=i aria-label=Name><input id=c type=checkbox aria-label=Gift><p class=x>Note</p><div "
      "id=p popover>Tip</div><div id=h></div>";
  EXPECT_THAT(reply_to("i.value = 'Ann'; c.checked = true; document.styleSheets[0].insertRule('.x { display: none }'); "
                       "p.showPopover();"
                       "h.attachShadow({ mode: 'closed' }).textContent = 'Inner'",
                       page),
              AllOf(HasSubstr("value=\"Ann\""), HasSubstr("\"Gift\" checked"), HasSubstr("- Note"), HasSubstr("+ Tip"),
                    HasSubstr("+ Inner")));
}

TEST_F(Settling, SeesChangesFarDownALongList) {
  std::string list = "<style>.x #far { display: none }</style><ul id=list>";
  for (int row = 0; row < 600; ++row) list += fmt::format("<li>Row {}", row);
  list += "<li id=far>Distant<li><input id=i aria-label=Name></ul>";
  EXPECT_THAT(reply_to("done(); i.value = 'Ann'", list), HasSubstr("value=\"Ann\""));
  EXPECT_THAT(reply_to("done(); list.className = 'x'", list), HasSubstr("- Distant"));
  open("<style>:checked ~ * #far { display: none }</style><input type=checkbox aria-label=Hide>" + list);
  EXPECT_THAT(click("Hide"), HasSubstr("- Distant"));
  EXPECT_THAT(reply_to("document.styleSheets[0].insertRule('#far { display: none }')", list), HasSubstr("- Distant"));
}

TEST_F(Settling, APartThatChangedWithoutPauseIsReadAfresh) {
  open(
      "<button onclick=\"out.textContent = 'Finished'\">Go</button><p id=out></p><div id=feed></div><p id=t "
      "role=status></p>"
      "<script>feed.innerHTML = '<i>Old</i>'.repeat(1000); let rounds = 0;"
      "const flood = () => { for (const each of feed.children) each.title = rounds; console.log('round', rounds);"
      "for (let n = 0; n < 100; n++) console.log('noise'); if (++rounds < 10) return setTimeout(flood);"
      "feed.innerHTML = 'New'; console.log('last'); t.textContent = 'Synced';"
      "setTimeout(() => { t.textContent = ''; setTimeout(() => fetch('/flooded'), 600) }) }; setTimeout(flood, "
      "1001)</script>");
  await_request("/flooded");
  EXPECT_THAT(act("{'type':'click_element','ref':'e1'}"),
              AllOf(HasSubstr("+ Finished"), HasSubstr("New"), HasSubstr("shown briefly: \"Synced\"")));
  EXPECT_THAT(act("{'type':'get_console'}"), HasSubstr("log \"last\""));
  EXPECT_THAT(act("{'type':'get_console','text':'flood'}"), HasSubstr("left out"));
}

TEST_F(Settling, AClockMadeOfTimeoutsIsNotPending) {
  EXPECT_THAT(open("<p id=p></p><script>(function tick() { p.append('.'); setTimeout(tick, 1000) })()</script>"),
              Not(HasSubstr("pending")));
}

}  // namespace
}  // namespace tiller::testing
