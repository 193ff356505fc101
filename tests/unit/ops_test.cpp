// Operations on a page that is only a script: no browser.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "driver/driver.hpp"
#include "wire/commands.hpp"

namespace tiller::core {
namespace {

using ::testing::HasSubstr;

struct Screen {
  Nodes nodes{{.role = "button", .name = "Pay", .ref = 1}};
  std::vector<Obstacle> obstacles;         ///< Met before the input, the last first.
  std::optional<Obstacle> obstacle_after;  ///< Met once it has gone out.
  bool confirms_input = true;
  std::optional<Error> loss;
  int clicks = 0;
  int opened = 0;
  std::string typed;
};

class FakePage final : public Page {
 public:
  explicit FakePage(Screen& screen) : screen_(screen) {}
  [[nodiscard]] int number() const override { return 1; }
  [[nodiscard]] std::string url() const override { return "about:blank"; }
  [[nodiscard]] bool is_closed() const override { return false; }
  [[nodiscard]] std::optional<Dialog> dialog() const override { return std::nullopt; }
  BrowserPage& in_browser(std::string_view feature) override { throw unsupported(feature, Platform::android); }

  Task<Snapshot> read(ReadRequest, Progress&) override { co_return Snapshot{.nodes = screen_.nodes}; }
  Task<Changes> changes(bool, Progress&) override { return nothing<Changes>(); }
  Task<std::vector<Match>> nearest(const Query&, Progress&) override { return nothing<std::vector<Match>>(); }
  Task<ElementState> inspect(Ref, Progress&) override { return nothing<ElementState>(); }
  Task<Scopes> scopes_of(Ref, Progress&) override { return nothing<Scopes>(); }
  Task<ShownText> text(Progress&) override { return nothing<ShownText>(); }
  Task<Capture> capture(const CaptureRequest&, Progress&) override { return nothing<Capture>(); }
  Task<> await_change(Progress&) override { co_return; }
  Task<std::optional<ElementState>> read_back(Ref, Progress&) override { co_return std::nullopt; }
  Task<Acted> click_at(Point, bool, std::vector<std::string>, Progress&) override { return unseen<Acted>(); }
  Task<Acted> drag(Dragging, Progress&) override { return unseen<Acted>(); }
  Task<Scrolling> scroll(std::optional<Handle>, std::optional<Direction>, double, Progress&) override {
    return unseen<Scrolling>();
  }
  Task<Acted> choose(Handle, const std::vector<std::string>&, Progress&) override { return unseen<Acted>(); }
  Task<Acted> type(const std::string&, bool, Progress&) override { return unseen<Acted>(); }
  Task<Acted> press(const std::string&, std::optional<Handle>, Progress&) override { return unseen<Acted>(); }
  Task<Dialog> answer_dialog(bool, const std::optional<std::string>&, Progress&) override { return nothing<Dialog>(); }
  Task<Arrival> navigate(const std::string&, Progress&) override { return unseen<Arrival>(); }
  Task<Acted> traverse(int, Progress&) override { return unseen<Acted>(); }

  Task<Matches> find(const Locator&, FindOptions, Progress&) override {
    Matches matches{.count = screen_.nodes.size()};
    for (const Node& node : screen_.nodes) matches.first.emplace_back().node = node;
    co_return matches;
  }

  Task<Acted> point_at(Handle, Pointing, Progress& progress) override {
    if (!screen_.obstacles.empty()) {
      const Obstacle met = screen_.obstacles.back();
      screen_.obstacles.pop_back();
      throw Obstacle(met);
    }
    progress.begin_input();
    ++screen_.clicks;
    if (screen_.confirms_input) progress.confirm_input();
    if (screen_.obstacle_after) throw Obstacle(*screen_.obstacle_after);
    co_return Acted{Evidence::confirmed(Evidence::Observation::event_landed), {screen_.nodes.front()}};
  }

  Task<Acted> fill(Handle, const std::string& text, bool, Progress&) override {
    screen_.typed = text;
    co_return Acted{Evidence::confirmed(Evidence::Observation::read_back), {screen_.nodes.front()}, "<" + text + ">"};
  }

 private:
  template <class T>
  static Task<T> unseen() {
    co_return T{Evidence::unverified("this page shows nothing")};
  }
  template <class T>
  static Task<T> nothing() {
    co_return T();
  }

  Screen& screen_;
};

class FakeContext final : public Context {
 public:
  explicit FakeContext(Screen& screen) : screen_(screen), page_(std::make_shared<FakePage>(screen)) {}
  [[nodiscard]] Platform platform() const override { return Platform::android; }
  [[nodiscard]] std::optional<Error> loss() const override { return screen_.loss; }
  [[nodiscard]] Ref next_ref() const override { return 9; }
  std::vector<PagePtr> pages() override { return {page_}; }
  io::Observers<Event>& events() override { return events_; }
  BrowserContext& in_browser(std::string_view feature) override { throw unsupported(feature, platform()); }
  Task<> close(const Deadline&) override { co_return; }

 private:
  Screen& screen_;
  PagePtr page_;
  io::Observers<Event> events_;
};

class Operations : public ::testing::Test, public Platforms {
 protected:
  Task<std::unique_ptr<Context>> open(const ContextOptions&, const Deadline&) override {
    ++screen.opened;
    screen.loss.reset();
    co_return std::make_unique<FakeContext>(screen);
  }

  wire::Report report(const char* json) {
    return io::block_on(loop, driver.run(wire::read_command(Json::parse(json)), Deadline(loop)));
  }
  std::string run(const char* json) { return report(json).describe(); }

  Screen screen;
  io::Loop loop;
  io::HttpClient http{loop};
  driver::Driver driver{*this, http, {}, Secrets(Variables{{"TILLER_SECRET_PIN", "4821"}})};
};

TEST_F(Operations, TryAgainOnlyAfterAPassingObstacle) {
  screen.obstacles = {{Code::disabled, "it is disabled", true}, {Code::covered, "it is covered", true}};
  EXPECT_EQ(run(R"({"type":"click_element","ref":"e1"})"), "clicked button \"Pay\" [e1]");
  screen.obstacles = {{Code::stale, "it has left the page", false}};
  EXPECT_EQ(run(R"({"type":"click_element","ref":"e1"})"), "stale: cannot click e1: it has left the page");
  EXPECT_EQ(screen.clicks, 1);
}

TEST_F(Operations, FindAReplacedElementAgainByItsLocator) {
  screen.obstacles = {{Code::stale, "it has left the page", false}};
  EXPECT_EQ(run(R"({"type":"click_element","by":"text","value":"Pay"})"), "clicked button \"Pay\" [e1]");
}

TEST_F(Operations, GiveSecretsToThePageAlone) {
  EXPECT_THAT(run(R"({"type":"send_keys","ref":"e1","text":"${secret.PIN}"})"), HasSubstr("\"<${secret.PIN}>\""));
  EXPECT_EQ(screen.typed, "4821");
}

TEST_F(Operations, SayWhatAPlatformLacks) {
  EXPECT_EQ(run(R"({"type":"list_tabs"})"), "unsupported: a list of tabs is not available on Android");
}

TEST_F(Operations, TellOfALossBeforeStartingAfresh) {
  run(R"({"type":"navigate","url":"about:blank"})");
  screen.loss = Error(Code::crashed, "it died");
  EXPECT_EQ(run(R"({"type":"navigate","url":"about:blank"})"), "crashed: it died");
  EXPECT_EQ(run(R"({"type":"hover","ref":"e1"})"), "crashed: it died");
  EXPECT_EQ(run(R"({"type":"navigate","url":"about:blank"})"),
            "sent a request for about:blank; unverified, since this page shows nothing");
  EXPECT_EQ(screen.opened, 2);
}

RC_GTEST_FIXTURE_PROP(Operations, SendInputAtMostOnceAndSayWhetherTheyDid, ()) {
  const auto obstacle = rc::gen::map(
      rc::gen::pair(rc::gen::element(Code::covered, Code::disabled, Code::stale), rc::gen::arbitrary<bool>()),
      [](const auto& kind) { return Obstacle(kind.first, "why", kind.second); });
  for (int count = *rc::gen::inRange(0, 4); count > 0; --count) screen.obstacles.push_back(*obstacle);
  if (*rc::gen::arbitrary<bool>()) screen.obstacle_after = *obstacle;
  screen.confirms_input = *rc::gen::arbitrary<bool>();

  const wire::Report result = report(*rc::gen::element<const char*>(
      R"({"type":"click_element","ref":"e1"})", R"({"type":"click_element","by":"text","value":"Pay"})"));
  RC_ASSERT(screen.clicks <= 1);
  RC_ASSERT(result.is_ok() == (screen.clicks == 1 && !screen.obstacle_after));
  const std::string delivered = screen.clicks == 0 ? "no" : screen.confirms_input ? "yes" : "unknown";
  RC_ASSERT(result.to_json()["delivered"] == delivered);
  RC_ASSERT(text::contains(result.describe(), "look before you repeat it") == (!result.is_ok() && screen.clicks == 1));
}

}  // namespace
}  // namespace tiller::core
