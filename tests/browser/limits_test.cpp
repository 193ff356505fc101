#include "support/browser_test.hpp"
#include "wire/commands.hpp"

namespace tiller::testing {
namespace {

using Limits = BrowserTest;

TEST_F(Limits, NavigateGetsOutOfAnEndlessScript) {
  open("<button onclick='for (;;);'>Hang</button>");
  EXPECT_THAT(refused("click_element", "Hang"), AllOf(StartsWith("timeout:"), HasSubstr("use navigate to leave it")));
  EXPECT_THAT(open("Free"), AllOf(HasSubstr("sessionStorage are lost"), HasSubstr("Free")));
}

TEST_F(Limits, AStuckTabIsReplacedThoughTheCallIsCancelledMidway) {
  open("<button onclick='for (;;);'>Hang</button>");
  refused("click_element", "Hang");
  const auto cancellation = std::make_shared<Cancellation>();
  const Deadline deadline = Deadline(loop()).cancelled_by(cancellation);
  driver::Driver& driver = toolbox->session_of({*toolbox, Json::object(), deadline})->driver;
  core::Context* context = io::block_on(loop(), driver.context(deadline));
  const core::Command navigation = wire::read_command({{"type", "navigate"}, {"url", site.url()}});
  io::TaskGroup group;
  const auto report = group.start(driver.try_run(navigation, deadline));
  loop().run_until([&] { return context->pages().empty(); });
  cancellation->cancel(Error(Code::cancelled, "enough"));
  loop().run_until([&] { return report.is_ready(); });
  EXPECT_THAT(open("Free"), AllOf(HasSubstr("sessionStorage are lost"), HasSubstr("Free")));
}

TEST_F(Limits, NavigateGetsOutOfEndlessAlerts) {
  open("<button onclick='for (;;) alert(1)'>Nag</button>");
  EXPECT_THAT(click("Nag"), StartsWith("dialog: the page keeps opening alerts"));
  EXPECT_THAT(open("Free"), HasSubstr("Free"));
}

TEST_F(Limits, ACrashedPageIsAnErrorUntilTheNextNavigation) {
  if (is_firefox()) GTEST_SKIP() << "chrome://crash is Chromium's";
  open("Alive");
  EXPECT_THAT(act("{'type':'navigate','url':'chrome://crash'}") + snapshot(),
              HasSubstr("crashed: the page's process crashed"));
  EXPECT_THAT(snapshot(), StartsWith("crashed:"));
  EXPECT_THAT(open("Again"), HasSubstr("Again"));
}

TEST_F(Limits, ThirtyPopupsAndDeepNestingAreSurvived) {
  if (is_firefox()) GTEST_SKIP() << "Firefox draws nothing that deep, and takes a minute over 30 windows";
  open("<button onclick='for (let n = 0; n < 30; n++) window.open()'>Many</button>");
  EXPECT_THAT(click("Many"), HasSubstr("tab 31 is now current"));
  open(
      R"(<body><script>let at = document.body; for (let n = 0; n < 3000; n++) at = at.appendChild(document.createElement('span'));
    at.innerHTML = '<button onclick=log(1)>Deep</button>'</script>)");
  click("Deep");
  EXPECT_EQ(logged(), "1");
}

TEST_F(Limits, AllowedHostsHoldForEverythingAPageCanStart) {
  restart({{"allowed.hosts", site.url().substr(7)}});
  const Site other_port;
  site.respond("/redirect", {"", 302, {{"location", site.other_url() + "/secret"}}});
  EXPECT_THAT(open("<img src=OTHER/secret><iframe src=OTHER/secret></iframe><img src='" + other_port.url() +
                   R"(/secret'><script>
    const tries = [new Promise(end => new WebSocket('OTHER/secret'.replace('http', 'ws')).onerror = end), fetch('OTHER/secret').catch(() => {}),
      new Promise(end => new Worker(URL.createObjectURL(new Blob(['fetch("OTHER/secret").finally(() => postMessage(0))']))).onmessage = end)]</script>)"),
              HasSubstr("blocked by TILLER_ALLOWED_HOSTS"));
  EXPECT_EQ(value_of("(await Promise.all(tries)).length"), "3");
  for (const std::string& operation : {"{'type':'evaluate','script':'void open(`" + site.other_url() + "/secret`)'}",
                                       "{'type':'navigate','url':'" + site.other_url() + "/secret'}",
                                       std::string("{'type':'navigate','url':'/redirect'}"),
                                       std::string("{'type':'http_request','url':'/redirect'}")}) {
    EXPECT_THAT(act(operation), StartsWith("blocked:")) << operation;
  }
  for (const Request& request : site.requests()) EXPECT_NE(request.target, "/secret");
  EXPECT_TRUE(other_port.requests().empty());
}

TEST_F(Limits, FilesOutsideTheRootsAreOutOfReach) {
  if (is_firefox()) GTEST_SKIP() << "with roots, Firefox opens no file: address at all";
  const io::TemporaryFolder outside;
  io::write_file(outside.path() / "key.txt", "classified");
  fs::create_directory_symlink(outside.path(), folder() / "link");
  io::write_file(folder() / "page.html", "<input type=file aria-label=File><iframe src='file://" +
                                             (outside.path() / "key.txt").string() + "'></iframe>");
  EXPECT_THAT(act("{'type':'navigate','url':'file://" + (folder() / "page.html").string() + "'}"),
              AllOf(HasSubstr("\"File\""), Not(HasSubstr("classified"))));
  const std::string linked = (folder() / "link/key.txt").string();
  EXPECT_THAT(on("upload_file", "File", "'filePath':'" + linked + "'"), StartsWith("blocked:"));
  EXPECT_THAT(act("{'type':'take_screenshot','outputPath':'" + linked + "'}"), StartsWith("blocked:"));
  for (const auto* scheme : {"file://", "view-source:file://", "FILE:"})
    EXPECT_THAT(act("{'type':'navigate','url':'" + (scheme + linked) + "'}"), StartsWith("blocked:"));
}

TEST_F(Limits, ConsoleAndNetworkLogsAreBounded) {
  open("<script>for (let n = 0; n < 700; n++) console.error('noise ' + n)</script>");
  EXPECT_THAT(act("{'type':'get_console'}"), AllOf(StartsWith("500 console messages:"), HasSubstr("noise 699"),
                                                   HasSubstr("before these; go on with cursor")));
}

}  // namespace
}  // namespace tiller::testing
