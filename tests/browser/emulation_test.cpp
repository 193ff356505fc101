// The world around the page.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

constexpr const char* world =
    "[navigator.language, Intl.DateTimeFormat().resolvedOptions().timeZone, (1.5).toLocaleString()].join(' ')";

class Emulating : public BrowserTest {
 protected:
  std::string step(const std::string& sentence) { return call("do", {{"goal", sentence}}).text; }
};

TEST_F(Emulating, CapabilitiesReachFramesAndPopups) {
  call("start_driver", {{"capabilities", {{"locale", "de_DE"}, {"timezoneId", "Asia/Tokyo"}}}});
  site.page("/world",
            fmt::format("<p id=out></p><script>out.textContent = location.search + ' ' + {}</script>", world));
  open("<iframe src='OTHER/world?frame'></iframe><a href='/world?popup' target=_blank>Open</a>");
  EXPECT_THAT(snapshot(), HasSubstr("?frame de-DE Asia/Tokyo 1,5"));
  EXPECT_THAT(click("Open"), HasSubstr("?popup de-DE Asia/Tokyo 1,5"));
  EXPECT_THAT(site.requests().back().headers["accept-language"], StartsWith("de-DE"));
}

TEST_F(Emulating, StepsChangeTheOpenPageAndLaterOnes) {
  if (is_firefox()) GTEST_SKIP() << "Firefox has no position and no colour scheme";
  site.page("/dark",
            "<style>p {display: none} @media (prefers-color-scheme: dark) {p {display: block}}</style><p>Night");
  open("<iframe src='OTHER/dark'></iframe>");
  EXPECT_THAT(step("Emulate the dark colour scheme"), HasSubstr("Night"));
  step("Emulate the locale fr-FR. Emulate the time zone America/Lima. Emulate the position -12.04, -77.03");
  step("Emulate the time zone Europe/Oslo");
  EXPECT_THAT(step("Emulate the time zone Mars/Base"), HasSubstr("invalid:"));
  EXPECT_THAT(step("Open " + site.url() + "/dark in a new tab"), HasSubstr("Night"));
  EXPECT_EQ(value_of(world), "fr-FR Europe/Oslo 1,5");
  EXPECT_EQ(
      value_of("new Promise((go, no) => navigator.geolocation.getCurrentPosition(at => go(at.coords.latitude), no))"),
      "-12.04");
}

TEST_F(Emulating, OfflineStopsRequestsUntilItEnds) {
  site.respond("/data", {"fresh"});
  open("<p>Shop");
  const std::string fetching = "fetch('/data').then(r => r.text(), () => 'none').then(t => t + ' ' + navigator.onLine)";
  step("Go offline");
  EXPECT_EQ(value_of(fetching), "none false");
  step("Go back online");
  EXPECT_EQ(value_of(fetching), "fresh true");
}

TEST_F(Emulating, TheClockStandsStillAndRunsTimersInOrderWhenMoved) {
  call("start_driver", {{"capabilities", {{"timezoneId", "Asia/Tokyo"}}}});
  EXPECT_THAT(step("Move the clock on by 1 hour"), HasSubstr("must be fixed first"));
  EXPECT_THAT(step("Fix the clock at 2031-02-30"), HasSubstr("invalid:"));
  step("Fix the clock at 2031-03-14 09:30");
  site.page("/date",
            "<p id=out></p><script>setInterval(() => out.textContent = new Date().toJSON(), 3600000)</script>");
  open(R"(<iframe src='OTHER/date'></iframe><p id=out></p><script>
    const stamp = name => log(name + new Date().getMinutes());
    const sleep = ms => new Promise(resolve => setTimeout(resolve, ms));
    (async () => { await sleep(630000); stamp('a'); await sleep(600000); stamp('b'); out.textContent = 'Expired'; })();
    clearTimeout(setTimeout(() => log('cleared'), 60000));
    setTimeout(() => stamp('late'), 7200000);
  </script>)");
  EXPECT_EQ(value_of("new Date().toJSON()"), "2031-03-14T00:30:00.000Z");
  EXPECT_THAT(step("Move the clock on by 1 hour"), AllOf(HasSubstr("Expired"), HasSubstr("+ 2031-03-14T01:")));
  EXPECT_EQ(logged(), "a40,b50");
  step("Move the clock on by 2 days. Reload");
  EXPECT_EQ(value_of("new Date().toJSON() + (new Date() instanceof Date) + new Date(0).getTime()"),
            "2031-03-16T01:30:00.000Ztrue0");
}

TEST_F(Emulating, AMockCanBeRemoved) {
  site.respond("/a", {"real"});
  site.respond("/b", {"real"});
  open("<p>Shop");
  const std::string both = "Promise.all(['/a', '/b'].map(url => fetch(url).then(r => r.status))).then(String)";
  step(R"(Mock "/a" with status 500. Mock "/b" with status 503. Remove the mock of "/a")");
  EXPECT_EQ(value_of(both), "200,503");
  EXPECT_THAT(step(R"(Stop mocking "/a")"), HasSubstr("not_found:"));
  step("Remove all mocks");
  EXPECT_EQ(value_of(both), "200,200");
}

TEST_F(Emulating, TheSnapshotCanBeABaseline) {
  const fs::path file = folder() / "list.txt";
  const auto verdict = [&](const std::string& last) {
    open("<h1>Shop</h1><ul><li>Tea<li>" + last + "</ul>");
    return call("check", {{"statement", fmt::format(R"(the list reads like "{}")", file.string())}}).text;
  };
  restart({{"timeout", "100"}});
  EXPECT_THAT(verdict("Jam"), HasSubstr("there was no baseline"));
  io::write_file(file, "\xEF\xBB\xBF" + text::replace_all(io::read_file(file), "\n", " \r\n"));
  EXPECT_THAT(verdict("Jam"), HasSubstr("success"));
  EXPECT_THAT(verdict("Ham"), AllOf(HasSubstr("failure"), HasSubstr("Jam`, the page has")));
  restart({{"update.baselines", "true"}});
  EXPECT_THAT(verdict("Ham"), HasSubstr("success"));
  EXPECT_THAT(io::read_file(file), AllOf(HasSubstr("Ham"), Not(HasSubstr("Shop"))));
}

}  // namespace
}  // namespace tiller::testing
