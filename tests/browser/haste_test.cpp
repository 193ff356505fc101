// Skipping the time of an action's own animations and timers. The page measures it with a clock that cannot be led.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Haste : public BrowserTest {
 protected:
  /// The reply to a click that runs `script`. In it, lead() says how far the page's clock has run ahead.
  std::string reply_to(const std::string& script, const std::string& more = "") {
    site.respond("/data", {"data"});
    open(
        "<button id=b>Go</button><p id=out></p><script>const show = text => out.append(' ' + text);"
        "const lead = () => performance.now() - performance.mark('real').startTime; b.onclick = async () => {" +
        script + "}</script>" + more);
    return click("Go");
  }
  /// The true clock is read second, so a pause between the two readings would show as a lag.
  int lead() { return std::stoi(value_of("Math.max(0, Math.round(lead()))")); }
};

TEST_F(Haste, TimersAndAnimationsEndInOrderWithTheirEvents) {
  EXPECT_THAT(reply_to("setTimeout(show, 1500, 'long'); setTimeout(() => { show('first'); setTimeout(show, 900, "
                       "'last') }, 800); b.animate({ marginLeft: ['0', '9px'] }, 400).onfinish = () => show('moved');"
                       "const tick = setInterval(() => { clearInterval(tick); show('tick') }, 600)"),
              HasSubstr("moved tick first long last"));
  EXPECT_GT(lead(), 0);
}

TEST_F(Haste, ATimerThatWasBroughtForwardFiresOnceAndCanStillBeCleared) {
  reply_to(
      "window.later = setTimeout(log, 1400, 'cleared'); setTimeout(log, 1300, 'once'); setTimeout(log, 100, 'soon');"
      "setTimeout(() => clearTimeout(later), 200)");
  value_of("new Promise(done => setTimeout(done, 1500))");
  EXPECT_EQ(logged(), "soon,once");
}

TEST_F(Haste, EveryClockShowsTheSkippedTime) {
  EXPECT_THAT(
      reply_to("const [date, time] = [Date.now(), performance.now()]; setTimeout(() => requestAnimationFrame("
               "frame => show([new Date() - date, Date.now() - date, performance.now() - time, frame - time, "
               "new Event('x').timeStamp - time, document.timeline.currentTime - time].every(ms => ms > 800))), 900)"),
      HasSubstr("+ true"));
  EXPECT_EQ(value_of("[new Date() instanceof Date, new Date(5).getTime(), Date.name, typeof Date(), new (class extends "
                     "Date { a = 1 })().a].join()"),
            "true,5,Date,string,1");
}

TEST_F(Haste, AScriptsAnimationGetsEveryFrame) {
  EXPECT_THAT(
      reply_to("let left = 20; const step = () => left-- ? requestAnimationFrame(step) : show('Arrived'); step()"),
      HasSubstr("Arrived"));
  EXPECT_EQ(lead(), 0);
}

TEST_F(Haste, ATimerDoesNotOvertakeOtherWork) {
  EXPECT_THAT(
      reply_to("const guard = setTimeout(show, 1000, 'Late'); queue.push(() => { clearTimeout(guard); show('Done') })",
               "<script>const queue = []; setInterval(() => queue.pop()?.(), 300)</script>"),
      Not(HasSubstr("Late")));
  reply_to(
      "if (out.title) return setTimeout(() => setTimeout(log, 600, 'publish'), 600); out.title = 'saved'; "
      "setTimeout(log, 1100, 'save')");
  click("Go");
  EXPECT_EQ(logged(), "save,publish");
}

TEST_F(Haste, ATimerThatMayBeWaitingForSomeoneElseKeepsRealTime) {
  site.page("/frame", "<script>onmessage = () => fetch('/data').then(() => parent.postMessage('', '*'))</script>");
  for (const auto* script : {
           "await fetch('/data'); setTimeout(() => fetch('/data').then(() => show('Done')), 300)",
           "const guard = setTimeout(show, 1000, 'Late'); await fetch('/data'); clearTimeout(guard); show('Done')",
           "const guard = setTimeout(show, 1000, 'Late'); onmessage = () => { clearTimeout(guard); show('Done') };"
           "frames[0].postMessage('', '*')",
           "let ticks = 0; const tick = setInterval(() => ticks++, 5);"
           "setTimeout(() => { clearInterval(tick); show('Done') }, 200)",
       }) {
    EXPECT_THAT(reply_to(script, "<iframe src=OTHER/frame></iframe>"), AllOf(HasSubstr("Done"), Not(HasSubstr("Late"))))
        << script;
    EXPECT_EQ(lead(), 0) << script;
  }
}

TEST_F(Haste, AnAnimationAfterARequestIsSkippedWithTheTimerThatBacksIt) {
  EXPECT_THAT(
      reply_to("await fetch('/data'); b.animate({ marginLeft: ['0', '9px'] }, 900); setTimeout(show, 905, 'Done')"),
      HasSubstr("Done"));
  EXPECT_GT(lead(), 0);
}

TEST_F(Haste, AToastIsStillToldOfAndTheBackgroundIsLeftAlone) {
  reply_to("t.textContent = 'Saved'; setTimeout(() => t.textContent = '', 900)",
           "<p id=t role=status></p><script>const spin = b.animate({ marginTop: ['0', '1px'] }, 1e6)</script>");
  value_of("window.drift = () => spin.currentTime - performance.mark('real').startTime; window.before = drift()");
  EXPECT_THAT(click("Go"), HasSubstr("shown briefly: \"Saved\""));
  EXPECT_EQ(value_of("Math.round(spin.startTime - lead()) < 1e4 && drift() - before < 800"), "true");
}

TEST_F(Haste, OneSettingRestoresRealTime) {
  restart({{"real.time", "true"}});
  EXPECT_THAT(reply_to("setTimeout(show, 300, 'Done')"), HasSubstr("Done"));
  EXPECT_EQ(lead(), 0);
}

}  // namespace
}  // namespace tiller::testing
