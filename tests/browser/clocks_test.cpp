// A page's clocks stay true and its timers fire when they are due. Only declarative animations are finished early.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Clocks : public BrowserTest {
 protected:
  /// The reply to a click that runs `script`. In it, now() reads a clock that no script can replace.
  std::string reply_to(const std::string& script, const std::string& more = "") {
    open(
        "<button id=b>Go</button><p id=out></p><script>const show = text => out.append(' ' + text);"
        "const now = () => performance.mark('real').startTime; b.onclick = async () => {" +
        script + "}</script>" + more);
    return click("Go");
  }
};

TEST_F(Clocks, ATimerIsAwaitedAndNeverFiresEarly) {
  EXPECT_THAT(reply_to("const set = now(); setTimeout(() => show(now() - set > 398 ? 'due' : 'early'), 400)"),
              HasSubstr("+ due"));
  EXPECT_EQ(value_of("performance.now() <= now() && Date.now() <= new File([], 'f').lastModified + 2"), "true");
}

TEST_F(Clocks, AnAnimationsEventOvertakesNoTimer) {
  EXPECT_THAT(reply_to("b.animate({ marginLeft: ['0', '9px'] }, 1400).onfinish = () => show('moved');"
                       "setTimeout(show, 50, 'first')"),
              HasSubstr("first moved"));
}

TEST_F(Clocks, AScriptsAnimationGetsEveryFrame) {
  EXPECT_THAT(
      reply_to("let left = 20; const step = () => left-- ? requestAnimationFrame(step) : show('Arrived'); step()"),
      HasSubstr("Arrived"));
}

TEST_F(Clocks, AToastIsToldOfAndABackgroundAnimationIsLeftAlone) {
  EXPECT_THAT(
      reply_to("t.textContent = 'Saved'; setTimeout(() => t.textContent = '', 300);"
               "b.animate({ marginLeft: ['0', '9px'] }, 900)",
               "<p id=t role=status></p><script>const spin = b.animate({ marginTop: ['0', '1px'] }, 1e6)</script>"),
      HasSubstr("shown briefly: \"Saved\""));
  EXPECT_EQ(value_of("spin.playState"), "running");
}

TEST_F(Clocks, InRealTimeAnAnimationRunsItsLength) {
  restart({{"real.time", "true"}});
  EXPECT_THAT(reply_to("const began = now(); b.animate({ marginLeft: ['0', '9px'] }, 400).onfinish = () => "
                       "show(now() - began > 300 ? 'whole' : 'cut')"),
              HasSubstr("+ whole"));
}

}  // namespace
}  // namespace tiller::testing
