// Reading long pages, and what a reply says of the page's own doings.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Reading = BrowserTest;

TEST_F(Reading, StartsAtTheViewportOrAtAMatch) {
  open("<div id=d></div><script>for (let at = 0; at < 300; at++) d.innerHTML += `<p id=p${at}>Line ${at}.`</script>");
  value_of("p200.scrollIntoView()");
  EXPECT_THAT(call("snapshot", {{"from", "viewport"}}).text,
              HasSubstr("200 lines above; cursor=\"0\" starts at the top\nLine 200."));
  EXPECT_THAT(call("snapshot", {{"from", "match"}, {"query", "Line 70."}}).text,
              AllOf(HasSubstr("Line 70.\nLine 71."), Not(HasSubstr("Line 69."))));
  EXPECT_THAT(call("snapshot", {{"from", "match"}}).text, StartsWith("invalid:"));
}

TEST_F(Reading, GivesLinksTheirAddresses) {
  open("<a href='/help?a=1'>Help</a>");
  EXPECT_THAT(call("snapshot", {{"links", true}}).text, HasSubstr("/help?a=1"));
  EXPECT_THAT(snapshot(), Not(HasSubstr("/help")));
}

TEST_F(Reading, GivesTheMainContentAsMarkdown) {
  open(R"html(<nav>Menu</nav><main><h1>Tea</h1><p>Use <b>hot</b> water, *not* <a href="https://tea.example/a">milk</a>.
    <p hidden>Unseen<ol><li>Boil<ul><li>Wait</ul><li>Pour</ol><pre class=language-py>if a:
  b()</pre><table><tr><th>Kind<th>Time<tr><td>a|b<td>3</table></main><footer>Legal</footer>)html");
  EXPECT_THAT(call("snapshot", {{"markdown", true}}).text,
              ::testing::EndsWith("\n# Tea\n\nUse **hot** water, \\*not\\* [milk](https://tea.example/a).\n\n"
                                  "1. Boil\n   - Wait\n2. Pour\n\n```py\nif a:\n  b()\n```\n\n"
                                  "| Kind | Time |\n| --- | --- |\n| a\\|b | 3 |"));
}

TEST_F(Reading, ABackgroundChangeComesAfterWhatTheActionCaused) {
  site.respond("/news", {});
  open(R"html(<p id=news>Calm</p><button onclick="out.textContent = 'Saved'">Save</button><p id=out></p>
    <script>setInterval(() => { if (window.isDue && news.textContent == 'Calm') { news.textContent = 'Storm'; fetch('/news') } }, 20)</script>)html");
  const std::string button = ref("Save");
  const auto session = toolbox->session_of({*toolbox, Json::object(), Deadline(loop())});
  io::block_on(loop(), session->driver.run({command::Evaluate{.script = "window.isDue = true"}}, Deadline(loop())));
  await_request("/news");
  EXPECT_THAT(click(button), ::testing::EndsWith("+ Saved\nmeanwhile:\n- Calm\n+ Storm"));
}

TEST_F(Reading, SignsFromAttributesAndPlainXmlAreRead) {
  EXPECT_THAT(open("<style>i::before { content: attr(title) 'attr(id)' }</style><p><i title='+$&' id=a></i> added"),
              HasSubstr("+$&attr(id) added"));
  site.respond("/feed", {"<feed><entry>Harvest</entry></feed>", 200, {{"content-type", "application/xml"}}});
  EXPECT_THAT(act("{'type':'navigate','url':'/feed'}"), HasSubstr("Harvest"));
}

TEST_F(Reading, NamesAnErrorStatus) {
  site.respond("/gone", {"<h1>Sorry</h1>", 404, {{"content-type", "text/html"}}});
  EXPECT_THAT(act("{'type':'navigate','url':'/gone'}"), HasSubstr("which came with HTTP 404"));
}

}  // namespace
}  // namespace tiller::testing
