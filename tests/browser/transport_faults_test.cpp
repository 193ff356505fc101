// Drops, delays or fails each command of a flow in turn, on its way to a real browser.
#include <set>

#include "chromium/browser.hpp"
#include "platform/launcher.hpp"
#include "support/browser_test.hpp"
#include "web/web_context.hpp"
#include "wire/commands.hpp"

namespace tiller::testing {
namespace {

enum class Fault : std::uint8_t { drop, delay, fail };

struct Sabotage {
  Fault fault = Fault::drop;
  std::string method;  ///< Its next command meets the fault.
  std::set<std::string> seen;
  Subscription refusal;
};

class FaultyChannel final : public io::Channel {
 public:
  FaultyChannel(std::unique_ptr<io::Channel> real, Sabotage& sabotage, io::Loop& loop)
      : real_(std::move(real)), sabotage_(sabotage), loop_(loop) {}

  void listen(Listener listener) override {
    listener_ = listener;
    real_->listen(std::move(listener));
  }

  void send(std::string message) override {
    const Json command = Json::parse(message);
    sabotage_.seen.insert(command["method"].get<std::string>());
    if (!held_.empty()) return held_.push_back(std::move(message));
    if (command["method"] != sabotage_.method) return real_->send(std::move(message));
    sabotage_.method.clear();
    const Json refusal = {{"id", command["id"]}, {"error", {{"message", "injected"}}}};
    if (sabotage_.fault == Fault::fail)
      sabotage_.refusal = loop_.at(Clock::now(), [this, refusal] { listener_.on_message(refusal.dump()); });
    if (sabotage_.fault != Fault::delay) return;
    held_.push_back(std::move(message));
    release_ = loop_.at(Clock::now() + Millis(150), [this] {
      for (std::string& each : std::exchange(held_, {})) real_->send(std::move(each));
    });
  }

 private:
  std::unique_ptr<io::Channel> real_;
  Sabotage& sabotage_;
  io::Loop& loop_;
  Listener listener_;
  std::vector<std::string> held_;  ///< A pipe keeps its order, so what follows a late command is late too.
  Subscription release_;
};

class FaultyPlatforms final : public core::Platforms {
 public:
  explicit FaultyPlatforms(Sabotage& sabotage) : sabotage_(sabotage) {}

  Task<std::unique_ptr<core::Context>> open(const ContextOptions& options, const Deadline& deadline) override {
    if (!browser) {
      const Settings settings = Settings::load({}, browser_variables(), {});
      const chromium::LaunchOptions launch{.executable = platform::choose_browser(settings, options).executable,
                                           .sandbox = settings.sandbox};
      auto process = std::make_unique<chromium::BrowserProcess>(deadline.loop(), launch);
      auto real = co_await process->connect(deadline);
      auto channel = std::make_unique<FaultyChannel>(std::move(real), sabotage_, deadline.loop());
      browser = co_await chromium::Browser::start(std::move(process), std::move(channel), deadline);
    }
    auto port = co_await browser->open_context(options, deadline);
    co_return co_await web::open_context(std::move(port), options, deadline);
  }

  std::shared_ptr<chromium::Browser> browser;

 private:
  Sabotage& sabotage_;
};

class TransportFaults : public ::testing::TestWithParam<Fault> {
 protected:
  TransportFaults() {
    site_.page(
        "/",
        "<input id=name><button id=save onclick=\"this.textContent = 'Saved ' + previousSibling.value\">Save</button>");
  }

  /// Gives the error of the operation that failed, if any. Each has a `budget`, and tiller must keep to it by itself.
  std::optional<Error> run_flow(Millis budget) {
    driver::Driver driver(platforms_, http_, {.base_url = site_.url(), .artifacts = folder_.path()}, Secrets({}));
    const auto watchdog = std::make_shared<Cancellation>();
    const auto timer =
        loop_.at(Clock::now() + ample + ample, [&] { watchdog->cancel(Error(Code::cancelled, "it hung")); });
    std::optional<Error> failure;
    for (const auto& operation : wire::read_commands(Json::parse(R"([{"type":"navigate","url":"/"},
        {"type":"send_keys","by":"id","value":"name","text":"Ann"}, {"type":"click_element","by":"id","value":"save"},
        {"type":"take_screenshot"}, {"type":"evaluate","script":"document.body.innerText"}])"))) {
      const Deadline deadline = Deadline(loop_, budget).cancelled_by(watchdog);
      const wire::Report result = io::block_on(loop_, driver.try_run(operation, deadline));
      failure = result.error;
      if (failure) break;
      if (operation.type() == "evaluate") {
        EXPECT_EQ(result.value, "Saved Ann");
      }
    }
    io::block_on(loop_, driver.close(Deadline(loop_, budget)));
    EXPECT_FALSE(watchdog->is_cancelled());
    return failure;
  }

  static constexpr Millis ample{60'000};

  io::Loop loop_;
  io::HttpClient http_{loop_};
  Sabotage sabotage_;
  FaultyPlatforms platforms_{sabotage_};
  Site site_;
  io::TemporaryFolder folder_;
};

TEST_P(TransportFaults, NoCallHangsOrClaimsWhatDidNotHappen) {
  ASSERT_FALSE(run_flow(ample));
  sabotage_.seen.clear();
  ASSERT_FALSE(run_flow(ample));
  ASSERT_GT(sabotage_.seen.size(), 15U);
  for (const std::string& method : std::exchange(sabotage_.seen, {})) {
    SCOPED_TRACE(method);
    sabotage_.fault = GetParam();
    sabotage_.method = method;
    const auto failure = run_flow(GetParam() == Fault::drop ? Millis(1500) : ample);
    // A command that is only late changes nothing, one that is lost runs out of time, and a refusal is passed on.
    if (failure) {
      EXPECT_NE(GetParam(), Fault::delay) << failure->describe();
      EXPECT_TRUE(GetParam() == Fault::drop ? failure->code() == Code::timeout
                                            : text::contains(failure->what(), "injected"))
          << failure->describe();
    }
    sabotage_.method.clear();
    sabotage_.refusal.reset();
  }
  EXPECT_FALSE(run_flow(ample));
}

TEST_F(TransportFaults, ASetUpCommandThatFailsIsReported) {
  sabotage_ = {.fault = Fault::fail, .method = "Page.addScriptToEvaluateOnNewDocument"};
  driver::Driver driver(platforms_, http_, {}, Secrets({}));
  const core::Command opening{command::Navigate{.url = site_.url()}};
  EXPECT_THAT(io::block_on(loop_, driver.run(opening, Deadline(loop_))).describe(), HasSubstr("injected"));
  io::block_on(loop_, driver.close(Deadline(loop_)));
}

INSTANTIATE_TEST_SUITE_P(Each, TransportFaults, ::testing::Values(Fault::drop, Fault::delay, Fault::fail));

}  // namespace
}  // namespace tiller::testing
