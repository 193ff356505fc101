#include "support/browser_test.hpp"

namespace tiller::testing {
namespace {

class Inspection : public BrowserTest {
 protected:
  io::Image picture(const Json& arguments = Json::object()) {
    return io::Image::decode(text::from_base64(call("get_screenshot", arguments).image_base64));
  }
  std::string path(const std::string& name) { return (folder() / name).string(); }
  static constexpr io::Image::Colour red{255, 0, 0};
};

TEST_F(Inspection, EvaluatesExpressionsBodiesAndFunctions) {
  open("<button>Go</button>");
  EXPECT_EQ(value_of("({ a: [1, await 2] })"), R"({"a":[1,2]})");
  EXPECT_EQ(value_of("const n = 3; return n * 2"), "6");
  EXPECT_EQ(value_of("Promise.resolve('later')"), "later");
  EXPECT_EQ(on("evaluate", "Go", "'script':'button => button.localName'"), "evaluated to \"button\"");
  EXPECT_THAT(value_of("missing()"), StartsWith("script: ReferenceError"));
}

TEST_F(Inspection, MocksRoutesAndListsTraffic) {
  open(
      "<button onclick=\"console.warn('careful', 3); fetch('/api/price?x=1', { method: 'POST', body: 'password=abc' "
      "}).then(r => r.json()).then(r => textContent = r.price)\">Ask</button>");
  act("{'type':'mock_route','url':'/api/price','body':{'price':'$9'}}");
  EXPECT_THAT(click("Ask"), HasSubstr("button \"$9\""));
  EXPECT_THAT(act("{'type':'get_console'}"), HasSubstr("warning \"careful 3\""));
  const std::string sent = is_firefox() ? "" : "\n  sent password=***";
  EXPECT_THAT(act("{'type':'get_network','url':'/api/'}"), AllOf(HasSubstr("200 POST " + site.url() + "/api/price?x=1"),
                                                                 HasSubstr(sent + "\n  got {\"price\":\"$9\"}")));
}

TEST_F(Inspection, MakesRequestsWithTheBrowsersCookies) {
  site.route("/api", [](const Request& request) {
    return Response{io::to_text({{"cookie", request.headers.at("cookie")}, {"sent", {request.body}}}),
                    201,
                    {{"content-type", "application/json"}, {"set-cookie", "b=2; Path=/"}}};
  });
  open("<script>document.cookie = 'a=1'</script>");
  EXPECT_THAT(act("{'type':'http_request','url':'/"
                  "api','body':'hi'},{'type':'expect','status':201,'field':'cookie','hasValue':'a=1'},{'type':'expect',"
                  "'field':'sent[0]','hasValue':'hi'}"),
              StartsWith("POST " + site.url() + "/api gave 201"));
  EXPECT_EQ(value_of("document.cookie"), "a=1; b=2");
  EXPECT_THAT(act("{'type':'http_request','url':'/api','headers':{'x':'a\\r\\ny: b'}}"), StartsWith("invalid:"));
}

TEST_F(Inspection, SavesAndLoadsStateAcrossSessions) {
  site.page("/other", "<script>localStorage.far = 'away'</script>");
  act("{'type':'navigate','url':'" + site.other_url() + "/other'}");
  open(
      "<script>seen = [document.cookie, localStorage.token]; document.cookie = 'id=7'; localStorage.token = "
      "`a\"b`</script>");
  act("{'type':'save_state','path':'" + path("state.json") + "'},{'type':'close_session'}");
  EXPECT_EQ(fs::status(path("state.json")).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(io::read_file(path("state.json")), HasSubstr("away"));
  act("{'type':'load_state','path':'" + path("state.json") + "'},{'type':'navigate','url':'/'}");
  EXPECT_EQ(logged(), "id=7,a\"b");
}

TEST_F(Inspection, ScrollsPagesAndBoxes) {
  open(
      "<div style='height:50px;overflow:auto'><button>In</button><p style='height:500px'></div><p "
      "style='height:3000px'></p><script>onscroll = () => document.title = 'Moved'</script>");
  EXPECT_THAT(act("{'type':'scroll','amount':300},{'type':'expect','title':'Moved','timeout':0}"),
              StartsWith("scrolled to 300 of"));
  EXPECT_THAT(on("scroll", "In", "'direction':'down','amount':40"), StartsWith("scrolled to 40 of"));
}

TEST_F(Inspection, TakesPicturesOfTheViewportAnElementAndATallPage) {
  open(
      "<body style='margin:0'><p style='margin:0;height:19950px'></p><button aria-label=End "
      "style='display:block;width:80px;height:50px;border:0;background:red'></button>");
  EXPECT_EQ(picture().size(), (io::Size{1280, 720}));
  act("{'type':'take_screenshot','fullPage':true,'outputPath':'" + path("tall.png") + "'}");
  const io::Image tall = io::Image::decode(io::read_file(path("tall.png")));
  EXPECT_EQ(tall.size(), (io::Size{1280, 20'000}));
  EXPECT_EQ(tall.at(40, 19'975), red);
  const io::Image element = picture({{"ref", "e1"}});
  EXPECT_EQ(element.size(), (io::Size{80, 50}));
  EXPECT_EQ(element.at(40, 25), red);
  EXPECT_NE(picture({{"ref", "e1"}, {"annotate", true}}).at(79, 49), red);
}

TEST_F(Inspection, ClicksAtTheCoordinatesOfAScaledPicture) {
  open(
      "<body style='margin:0;height:3136px'><p "
      "style='position:absolute;margin:0;left:600px;top:3000px;width:20px;height:20px;background:red' onclick=log(1)>");
  const io::Image scaled = picture({{"full_page", true}});
  ASSERT_EQ(scaled.at(305, 1505), red);
  act("{'type':'click_at','x':305,'y':1505}");
  EXPECT_EQ(logged(), "1");
}

TEST_F(Inspection, ComparesAPictureWithItsBaseline) {
  open("<h1 id=h>Title</h1>");
  const std::string compare = "{'type':'expect','timeout':0,'baseline':'" + path("base.png") + "'}";
  EXPECT_THAT(act(compare), HasSubstr("there was no baseline"));
  EXPECT_THAT(act(compare), StartsWith("found"));
  value_of("h.textContent = 'Other'");
  EXPECT_THAT(act(compare), HasSubstr("base-diff.png"));
}

TEST_F(Inspection, PrintsAndResizes) {
  open("<style>@media (max-width: 500px) { p { display: none } }</style><p>Wide");
  act("{'type':'save_pdf','outputPath':'" + path("page.pdf") + "'}");
  EXPECT_THAT(io::read_file(path("page.pdf")), StartsWith("%PDF"));
  EXPECT_THAT(act("{'type':'set_viewport','width':400,'height':600}"), HasSubstr("- Wide"));
}

TEST_F(Inspection, DriversTakeCapabilitiesInBothSpellingsAndStayApart) {
  site.route("/who", [](Request request) {
    return Response{request.headers["cookie"] + "," + request.headers["x-team"] + "," +
                    request.headers["user-agent"].substr(0, 3)};
  });
  const Json cookies = Json::array({{{"name", "id"}, {"value", "1"}, {"domain", "127.0.0.1"}}});
  const Json older =
      call_json("start_driver",
                {{"capabilities",
                  io::to_text({{"platformName", "Chrome"}, {"cookies", cookies}, {"headers", {{"x-team", "old"}}}})}});
  const Json newer = call_json(
      "start",
      {{"capabilities",
        {{"alumnium:options", {{"userAgent", "Bot"}, {"permissions", {"geolocation"}}, {"executablePath", "a"}}}}}});
  EXPECT_THAT(io::to_text(newer["warnings"]), HasSubstr("executablePath"));
  const auto who = [&](const Json& driver) {
    return call_json("do", {{"id", driver["id"]}, {"goal", "Go to /who"}})["changes"].get<std::string>();
  };
  EXPECT_THAT(who(older), HasSubstr("id=1,old,Moz"));
  EXPECT_THAT(who(newer), HasSubstr("\n,,Bot"));
  EXPECT_THAT(snapshot(), StartsWith("ambiguous: several drivers"));
  const fs::path artifacts = call_json("stop", {{"id", older["id"]}})["artifacts_dir"].get<std::string>();
  EXPECT_TRUE(fs::exists(artifacts / "screenshots/01-go-to-who.png"));
  EXPECT_TRUE(fs::exists(artifacts / "token-stats.json"));
}

}  // namespace
}  // namespace tiller::testing
