// Operations on a surface that is only a script: no browser.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "ops/handlers.hpp"
#include "ops/vocabulary.hpp"

namespace tiller::ops {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

struct Screen {
  Nodes nodes{{.role = "button", .name = "Pay", .ref = 1}};
  std::vector<Obstacle> obstacles;
  std::optional<Error> loss;
  int clicks = 0;
  int opened = 0;
  std::string typed;
};

class FakeSurface final : public Surface {
 public:
  explicit FakeSurface(Screen& screen) : screen_(screen) {}
  [[nodiscard]] std::string platform() const override { return "a fake"; }
  [[nodiscard]] std::optional<Error> loss() const override { return screen_.loss; }
  [[nodiscard]] Ref next_ref() const override { return 9; }
  Task<> close(const Deadline&) override { co_return; }
  Task<Page> read(Ref, Reading, const Deadline&) override { co_return Page{.nodes = screen_.nodes}; }
  Task<Changes> changes(const Deadline&) override { co_return Changes(); }
  Task<std::vector<Match>> nearest(const Locator&, const Deadline&) override { co_return std::vector<Match>(); }
  Task<ElementState> inspect(Ref, const Deadline&) override { co_return ElementState(); }
  Task<ShownText> text(const Deadline&) override { co_return ShownText(); }
  Task<> await_change(const Deadline&) override { co_return; }
  Task<> navigate(const std::string&, const Deadline&) override { co_return; }

  Task<Matches> find(const Locator&, const Deadline&) override {
    Matches matches{.count = screen_.nodes.size()};
    for (const Node& node : screen_.nodes) matches.first.emplace_back().node = node;
    co_return matches;
  }

  Task<Node> point_at(Handle, Gesture, const Deadline&) override {
    if (!screen_.obstacles.empty()) {
      const Obstacle met = screen_.obstacles.back();
      screen_.obstacles.pop_back();
      throw Obstacle(met);
    }
    ++screen_.clicks;
    co_return screen_.nodes.front();
  }

  Task<Entered> fill(Handle, const std::string& text, bool, const Deadline&) override {
    screen_.typed = text;
    Entered entered;
    entered.node = screen_.nodes.front();
    entered.value = "<" + text + ">";
    co_return entered;
  }

 private:
  Screen& screen_;
};

class Operations : public ::testing::Test, public Platforms {
 protected:
  Task<std::unique_ptr<Surface>> open(const SurfaceOptions&, const Deadline&) override {
    ++screen.opened;
    screen.loss.reset();
    co_return std::make_unique<FakeSurface>(screen);
  }

  std::string run(const char* json) {
    return io::block_on(loop, driver.run(Operation(Json::parse(json)), Deadline(loop))).describe();
  }

  Screen screen;
  io::Loop loop;
  io::HttpClient http{loop};
  Driver driver{*this, http, {}, Secrets(Variables{{"TILLER_SECRET_PIN", "4821"}})};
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

TEST_F(Operations, GiveSecretsToTheSurfaceAlone) {
  EXPECT_THAT(run(R"({"type":"send_keys","ref":"e1","text":"${secret.PIN}"})"), HasSubstr("\"<${secret.PIN}>\""));
  EXPECT_EQ(screen.typed, "4821");
}

TEST_F(Operations, SayWhatAPlatformLacks) {
  EXPECT_EQ(run(R"({"type":"list_tabs"})"), "unsupported: a list of tabs is not available on a fake");
}

TEST_F(Operations, TellOfALossBeforeStartingAfresh) {
  run(R"({"type":"navigate","url":"about:blank"})");
  screen.loss = Error(Code::crashed, "it died");
  EXPECT_EQ(run(R"({"type":"navigate","url":"about:blank"})"), "crashed: it died");
  EXPECT_EQ(run(R"({"type":"hover","ref":"e1"})"), "crashed: it died");
  EXPECT_EQ(run(R"({"type":"navigate","url":"about:blank"})"), "navigated to about:blank");
  EXPECT_EQ(screen.opened, 2);
}

TEST(Vocabulary, EveryOperationHasAHandlerAndItsLineInTheDocs) {
  for (const auto& spec : vocabulary().operations) EXPECT_NO_THROW(handler_for(spec.type)) << spec.type;
  EXPECT_THAT(io::read_file("docs/operations.md"), HasSubstr(vocabulary().reference_table()));
}

TEST(Vocabulary, ConvertsStringsAndSuggestsNames) {
  EXPECT_EQ(
      Operation(
          Json::parse(R"({"type":"start_browser","headless":"true","timeout":"10000","browser":"Chrome","url":null})"))
          .json(),
      Json::parse(R"({"type":"start_browser","headless":true,"timeout":10000,"browser":"chrome"})"));
  const std::map<std::string, std::string> mistakes{
      {R"({"type":"navigat"})", "did you mean navigate?"},
      {R"({"type":"navigate","ulr":"x"})", "did you mean \"url\"?"},
      {R"({"type":"hover"})", "needs a target"},
      {R"({"type":"hover","ref":"12"})", "is no ref"},
      {R"({"type":"hover","by":"link","value":"x"})", "must be one of id, css"},
      {R"({"type":"reload","timeout":-1})", "whole number from 0"},
      {R"({"type":"expect"})", "needs one of"},
      {"[]", "give an array"}};
  for (const auto& mistake : mistakes)
    EXPECT_THAT([&] { parse_operations(Json::parse(mistake.first)); }, ThrowsMessage<Error>(HasSubstr(mistake.second)));
  EXPECT_THAT([] { parse_operations(Json(501, Json{{"type", "reload"}})); },
              ThrowsMessage<Error>(HasSubstr("more than the 500")));
}

RC_GTEST_PROP(Rendering, PageTextNeverPassesForARefOrALine, ()) {
  const text::Strings parts{"[e7]", "[e", "7", "]", "\"", "\\", "\n", " | ", "x"};
  const std::string words = text::join(*rc::gen::container<text::Strings>(rc::gen::elementOf(parts)), "");
  const std::string line = to_text(to_lines({{.role = "row",
                                              .children = {{.role = "text", .name = words.substr(0, 99)},
                                                           {.role = "link", .name = words.substr(0, 99), .ref = 1}}}},
                                            {.unfolds = true}));
  RC_ASSERT(!text::contains(line, "[e7]"));
  RC_ASSERT(!text::contains(line, "\n"));
  RC_ASSERT(line.find(" | ") == line.rfind(" | "));
}

RC_GTEST_PROP(Rendering, CursorsReachEveryLineOnce, ()) {
  Page page;
  const auto count = *rc::gen::inRange<std::size_t>(1, 60);
  for (std::size_t index = 0; index < count; ++index)
    page.nodes.push_back({.role = "link", .ref = static_cast<Ref>(index + 1)});
  SnapshotRequest request{.max_tokens = *rc::gen::inRange<std::size_t>(1, 200)};
  std::size_t links = 0;
  for (bool goes_on = true; goes_on;) {
    const std::string text = render_snapshot(page, request);
    links += static_cast<std::size_t>(std::ranges::count(text, '['));
    goes_on = text::contains(text, "cursor=");
    if (goes_on) request.cursor = std::stoul(text.substr(text.find("cursor=") + 8));
  }
  RC_ASSERT(links == count);
}

}  // namespace
}  // namespace tiller::ops
