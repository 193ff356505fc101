#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

using Windows = BrowserTest;

TEST_F(Windows, ConfirmAndPromptWaitForAnAnswer) {
  open("<button onclick=\"log(confirm('Sure?')); log(prompt('Name?'))\">Erase</button>");
  EXPECT_THAT(click("Erase"), HasSubstr("a confirm is open; answer it with handle_dialog \"Sure?\""));
  EXPECT_THAT(snapshot(), StartsWith("dialog:"));
  EXPECT_THAT(act("{'type':'handle_dialog','accept':false}"), HasSubstr("Name?"));
  act("{'type':'handle_dialog','text':'Zed'}");
  EXPECT_EQ(logged(), "false,Zed");
  EXPECT_THAT(act("{'type':'handle_dialog'}"), StartsWith("dialog: no dialog"));
}

TEST_F(Windows, AlertsAndBeforeunloadAreAcceptedAndReported) {
  site.page("/next", "Next");
  EXPECT_THAT(
      open("<script>alert('Hello'); onbeforeunload = event => event.preventDefault()</script><a href=/next>Leave</a>"),
      HasSubstr("accepted an alert \"Hello\""));
  EXPECT_THAT(click("Leave"), AllOf(HasSubstr("accepted a beforeunload"), HasSubstr("Next")));
}

TEST_F(Windows, APopupBecomesCurrentAndItsClosingLeadsBack) {
  site.page("/login", "<button onclick='opener.postMessage(1, `*`); window.close()'>Allow</button>");
  open(
      "<button onclick=\"window.open('OTHER/login')\">Sign in</button><script>onmessage = () => "
      "document.body.append('Signed in')</script>");
  EXPECT_THAT(click("Sign in"), AllOf(HasSubstr("tab 2 is now current"), HasSubstr("button \"Allow\"")));
  EXPECT_THAT(click("e1"), HasSubstr("it is in tab 1"));
  EXPECT_THAT(click("Allow"), AllOf(HasSubstr("tab 1 is now current"), HasSubstr("Signed in")));
}

TEST_F(Windows, TabsAreListedSwitchedAndClosed) {
  site.page("/two", "<script>document.title = 'Second'</script>");
  open("<a href=/two target=_blank>Two</a>");
  click("Two");
  EXPECT_THAT(act("{'type':'new_tab'},{'type':'list_tabs'}"),
              HasSubstr("3 tabs:\n 1 \"Test\" " + site.url() + "/\n 2 \"Second\""));
  EXPECT_THAT(act("{'type':'switch_tab','text':'second'},{'type':'close_tab'}"), HasSubstr("tab 1 is now current"));
  EXPECT_THAT(act("{'type':'switch_tab','tab':2}"), HasSubstr("the tabs are 1, 3"));
}

TEST_F(Windows, DownloadsAreSavedUnderSafeNames) {
  site.respond("/export", {"a,b", 200, {{"content-disposition", "attachment; filename=\"../../orders.csv\""}}});
  open(R"html(<a href=/export>Export</a><a href=/export target=_blank>Aside</a>
    <button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['x'])), download: 'made.txt' }).click()">Make</button>)html");
  for (const std::string& reply :
       {click("Export"), click("Make"), act("{'type':'navigate','url':'/export'}"), click("Aside")}) {
    ASSERT_THAT(reply, HasSubstr("download: saved"));
    const std::size_t start = reply.find('"', reply.find("download: ")) + 1;
    const fs::path path = reply.substr(start, reply.find('"', start) - start);
    EXPECT_EQ(path.parent_path().filename(), "downloads");
    EXPECT_THAT(io::read_file(path), ::testing::AnyOf("a,b", "x"));
  }
  EXPECT_THAT(snapshot(), HasSubstr("Export"));
}

TEST_F(Windows, HistoryIsWalkedWithinAndBetweenDocuments) {
  site.page("/two",
            "<button onclick=\"history.pushState(0, '', '#x')\">Push</button><script>onpopstate = () => "
            "document.body.append('Popped')</script>");
  open("One");
  EXPECT_THAT(act("{'type':'go_back'}"), StartsWith("navigation:"));
  act("{'type':'navigate','url':'/two'}");
  click("Push");
  EXPECT_THAT(act("{'type':'go_back'}"), HasSubstr("+ Popped"));
  EXPECT_THAT(act("{'type':'go_back'}"), HasSubstr("One"));
  EXPECT_THAT(act("{'type':'go_forward'},{'type':'reload'}"), AllOf(HasSubstr("Push"), Not(HasSubstr("Popped"))));
}

TEST_F(Windows, HttpAuthenticationIsAnswered) {
  site.route("/private", [](const Request& request) {
    const bool is_known =
        request.headers.contains("authorization") && request.headers.at("authorization") == "Basic YW5uOnB3";
    return is_known ? Response{"Members only"} : Response{"Who?", 401, {{"www-authenticate", "Basic realm=x"}}};
  });
  EXPECT_THAT(act("{'type':'navigate','url':'/private'}"),
              ::testing::AnyOf(HasSubstr("HTTP authentication"), HasSubstr("HTTP 401")));
  EXPECT_THAT(act("{'type':'navigate','url':'/private','username':'ann','password':'no'}"),
              Not(HasSubstr("Members only")));
  EXPECT_THAT(act("{'type':'navigate','url':'/private','username':'ann','password':'pw'}"), HasSubstr("Members only"));
}

TEST_F(Windows, BadAddressesAreClearErrorsAndErrorPagesAreRead) {
  const std::string closed = Site().url();
  EXPECT_THAT(act("{'type':'navigate','url':'" + closed + "'}"),
              AllOf(StartsWith("navigation:"), HasSubstr("nothing listens there")));
  EXPECT_THAT(act("{'type':'navigate','url':'/never','timeout':100}"), StartsWith("timeout:"));
  EXPECT_THAT(act("{'type':'navigate','url':'/missing'}"),
              AllOf(StartsWith("navigated"), HasSubstr("(HTTP 404)"), HasSubstr("Not found")));
  open("<a href='" + closed + "'>Broken</a>");
  EXPECT_THAT(click("Broken"), StartsWith("navigation:"));
}

TEST_F(Windows, WorkersOfEveryKindStart) {
  const auto script = [&](const char* path, const char* source) {
    site.respond(path, {source, 200, {{"content-type", "text/javascript"}}});
  };
  script("/service.js", "onactivate = event => event.waitUntil(clients.claim())");
  script("/shared.js", "onconnect = event => event.ports[0].postMessage('shared')");
  script("/own.js", "postMessage('own')");
  open(R"(<script>const started = Promise.all([
    navigator.serviceWorker.register('/service.js').then(() => navigator.serviceWorker.ready).then(() => 'service'),
    new Promise(end => new SharedWorker('/shared.js').port.onmessage = event => end(event.data)),
    new Promise(end => new Worker('/own.js').onmessage = event => end(event.data))])</script>)");
  EXPECT_THAT(act("{'type':'evaluate','script':'(await started).join()','timeout':30000}"),
              StartsWith("evaluated to \"service,shared,own\""));
}

}  // namespace
}  // namespace tiller::testing
