// The promises of docs/limits.md, under stress, and the options that other programs' users bring.
#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Guarantees : public BrowserTest {
 protected:
  std::string start(const Json& options) {
    return call("start_driver", {{"capabilities", {{"alumnium:options", options}}}}).text;
  }
};

TEST_F(Guarantees, ABaseUrlAmongAlumniumsOptionsIsOpened) {
  site.page("/start", "<h1>Welcome</h1>");
  start({{"baseUrl", site.url() + "/start"},
         {"device", {{"viewport", {{"width", 500}, {"height", 400}}}}},
         {"permissions", is_firefox()
                             ? Json::array()
                             : Json{"accelerometer", "screen-wake-lock", "payment-handler", "local-network-access"}}});
  EXPECT_THAT(snapshot(), HasSubstr("Welcome"));
  EXPECT_EQ(value_of("innerWidth"), "500");
}

TEST_F(Guarantees, ANavigationPolicyHoldsForEveryWayToAPage) {
  site.page("/inner", "<h1>Hidden</h1>");
  site.respond("/away", {"", 302, {{"location", site.url() + "/inner"}}});
  start({{"navigationPolicy", {{"deniedDomains", {"/INNER$"}}}}});
  EXPECT_THAT(act("{'type':'navigate','url':'/inner'}"), StartsWith("blocked: the navigationPolicy"));
  EXPECT_THAT(act("{'type':'http_request','url':'/away'}"), StartsWith("blocked"));
  EXPECT_THAT(act("{'type':'navigate','url':'/away'}"), HasSubstr("cannot open"));
  for (const auto* link : {"<a href=/inner>Go</a>", "<a href=/inner target=_blank>Go</a>",
                           "<button>Go</button><iframe src=/inner></iframe>"}) {
    open(link);
    EXPECT_THAT(click("Go"), Not(HasSubstr("Hidden"))) << link;
  }
  EXPECT_THAT(act("{'type':'navigate','url':'/%69nner'}"), StartsWith("blocked"));
  EXPECT_EQ(std::ranges::count(site.requests(), "/inner", &Request::target), 0);
  if (is_firefox()) return;
  open(R"(<script type=speculationrules>{"prefetch":[{"urls":["/inner"]}]}</script><a href=/inner>Go</a>)");
  await_request("/inner");
  EXPECT_THAT(click("Go"), Not(HasSubstr("Hidden")));
  EXPECT_THAT(snapshot(), Not(HasSubstr("Hidden")));
}

TEST_F(Guarantees, ALongValueIsCutForAnAgentWhoCanReadOn) {
  open("<script>document.write('é'.repeat(40000) + 'End')</script>");
  const Json first = call_json("get", {{"data", "the page text"}});
  EXPECT_THAT(io::string_member(first, "cut"), HasSubstr("bytes are left"));
  const Json rest = call_json("get", {{"data", "the page text"}, {"cursor", first["cursor"]}});
  EXPECT_FALSE(rest.contains("cut"));
  EXPECT_FALSE(call_json("get", {{"data", "the page text"}, {"max_tokens", 1'000'000}}).contains("cut"));
  toolbox->serves_program = true;
  EXPECT_EQ(call_json("get", {{"data", "the page text"}})["value"],
            io::string_member(first, "value") + io::string_member(rest, "value"));
  toolbox->serves_program = false;
  value_of("document.body.prepend('New')");
  EXPECT_THAT(call("get", {{"data", "the page text"}, {"cursor", first["cursor"]}}).text, StartsWith("stale"));
}

TEST_F(Guarantees, OnlyTillersOwnOldScreenshotsArePruned) {
  const fs::path artifacts = folder() / "home/artifacts";
  for (int driver = 0; driver < 22; ++driver) {
    const fs::path old = artifacts / fmt::format("old-{}", driver);
    for (const auto* name : {".taken/01-step.png", "screenshots/01-step.png", "screenshots/02-mine.png",
                             "downloads/01-file.png", "screenshot.png"})
      io::write_file(old / name, "x");
    fs::last_write_time(old / ".taken", fs::file_time_type::clock::now() - std::chrono::hours(100 - driver));
  }
  open("<p>Tea");
  call("get", {{"data", "the page title"}});
  EXPECT_FALSE(fs::exists(artifacts / "old-2/screenshots/01-step.png"));
  EXPECT_TRUE(fs::exists(artifacts / "old-3/screenshots/01-step.png"));
  EXPECT_TRUE(fs::exists(artifacts / "old-0/downloads/01-file.png") && fs::exists(artifacts / "old-0/screenshot.png"));
  EXPECT_TRUE(fs::exists(artifacts / "old-0/screenshots/02-mine.png"));
  const std::string id = io::string_member(call_json("stop_driver", Json::object()), "driver_id");
  for (const auto* place : {".taken", "screenshots"})
    EXPECT_TRUE(fs::exists(artifacts / id / place / "01-get-the-page-title.png")) << place;
}

TEST_F(Guarantees, APageThatIsBusyGetsTheTimeThatWasGiven) {
  site.page("/busy", "<h1>Ready</h1><script>for (const end = Date.now() + 9000; Date.now() < end;);</script>");
  EXPECT_THAT(act("{'type':'navigate','url':'/busy','timeout':60000}"),
              AllOf(StartsWith("navigated"), HasSubstr("Ready")));
}

TEST_F(Guarantees, AScopeThatManyRowsShareIsAmbiguous) {
  open("<script>document.write('<div><span>Open</span><button>Edit</button></div>'.repeat(3000))</script>");
  EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Edit','within':'Open'}"),
              HasSubstr("3000 elements match"));
}

TEST_F(Guarantees, ADriverWhoseStartFailedIsNotLeftOpen) {
  const auto cancellation = std::make_shared<Cancellation>();
  site.route("/slow", [cancellation](const Request&) {
    loop().post([cancellation] { cancellation->cancel(Error(Code::cancelled, "enough")); });
    return Response{.never_comes = true};
  });
  const Json arguments = {{"capabilities", {{"alumnium:options", {{"baseUrl", site.url() + "/slow"}}}}}};
  const Deadline deadline = Deadline(loop()).cancelled_by(cancellation);
  EXPECT_THROW(io::block_on(loop(), toolbox->call(*tools::Toolbox::find("start_driver"), arguments, deadline, nullptr)),
               Error);
  EXPECT_FALSE(toolbox->has_drivers());
}

TEST_F(Guarantees, ALongListHidesNoMatchOfAScope) {
  open(
      "<script>const rows = '<div class=r><b>Tea</b><button>Edit</button></div>'.repeat(150);"
      "document.write(rows + '<div class=r><b>Shelf</b></div><button>Edit</button>' + rows + rows)</script>");
  EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Edit','within':'Shelf'}"), StartsWith("clicked"));
}

TEST_F(Guarantees, ObjectsAndFramesThatComeAndGoBreakNoReply) {
  site.page("/part", "<p>Part");
  site.respond("/picture", {"<svg xmlns='http://www.w3.org/2000/svg'/>", 200, {{"content-type", "image/svg+xml"}}});
  EXPECT_THAT(open("<object data=/part></object><object data=/picture></object><object></object><embed src=/part>"
                   "<button onclick=\"out.textContent = 'Count ' + ++count\">Add</button><p id=out></p><div "
                   "id=ad></div><script>let count = 0;"
                   "onload = () => setTimeout(() => setInterval(() => ad.innerHTML = '<iframe src=/part></iframe>', "
                   "250), 1001)</script>"),
              AllOf(StartsWith("navigated"), HasSubstr("Add")));
  value_of("new Promise(begun => new MutationObserver(() => begun()).observe(ad, { childList: true }))");
  for (int count = 1; count <= 3; ++count)
    EXPECT_THAT(act("{'type':'click_element','by':'text','value':'Add'}"),
                AllOf(StartsWith("clicked"), HasSubstr(fmt::format("Count {}", count))));
}

}  // namespace
}  // namespace tiller::testing
