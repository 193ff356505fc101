// tiller's own time for an operation, the browser aside: each stage, and then the whole path.
#include <benchmark/benchmark.h>

#include "chromium/browser.hpp"
#include "mcp/server.hpp"
#include "web/web_context.hpp"
#include "wire/commands.hpp"

namespace tiller {
namespace {

constexpr const char* click_request =
    R"({"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"act","arguments":{"ops":[{"type":"click_element","ref":"e1"}]}}})";

/// Answers as Chromium does for a page with one button, with no delay.
class InstantBrowser final : public io::Channel {
 public:
  explicit InstantBrowser(io::Loop& loop) : loop_(loop) {}
  void listen(Listener listener) override { listener_ = std::move(listener); }

  void send(std::string message) override {
    const auto has = [&](const char* part) { return text::contains(std::string_view(message).substr(0, 250), part); };
    std::string_view result = "{}";
    if (has("Input.")) {
      result = "{}";
    } else if (has("\"aimAt\"")) {
      result =
          R"({"result":{"type":"string","value":"{\"lastId\":1,\"value\":{\"x\":48,\"y\":23,\"scrolled\":false,\"node\":[\"button\",0,\"Add\",1,\"\",null,\"\",\"\"]}}"}})";
    } else if (has("\"settle\"")) {
      result =
          R"({"result":{"type":"string","value":"{\"lastId\":1,\"value\":{\"verdict\":\"hit\",\"waited\":false,\"downloads\":0,\"pending\":[]}}"}})";
    } else if (has("callFunctionOn")) {
      result =
          R"({"result":{"type":"string","value":"{\"lastId\":1,\"value\":{\"title\":\"Shop\",\"deltas\":[{\"context\":null,\"before\":[\"1 item\"],\"after\":[\"2 items\"]}],\"flashes\":[]}}"}})";
    } else if (has("createBrowserContext")) {
      result = R"({"browserContextId":"C"})";
    } else if (has("createTarget")) {
      deliver(
          R"({"method":"Target.attachedToTarget","params":{"sessionId":"S","targetInfo":{"targetId":"T","type":"page","browserContextId":"C"}}})");
      result = R"({"targetId":"T"})";
    } else if (has("createIsolatedWorld")) {
      deliver(fmt::format(
          R"({{"method":"Runtime.executionContextCreated","sessionId":"S","params":{{"context":{{"uniqueId":"W","name":{},"auxData":{{"frameId":"T"}}}}}}}})",
          io::to_text(Json::parse(message)["params"]["worldName"])));
    }
    deliver(fmt::format(R"({},"result":{}}})", message.substr(0, message.find(',')), result));
  }

 private:
  void deliver(std::string message) {
    loop_.post([this, message = std::move(message)] { listener_.on_message(message); });
  }

  io::Loop& loop_;
  Listener listener_;
};

class InstantPlatforms final : public core::Platforms {
 public:
  Task<std::unique_ptr<core::Context>> open(const ContextOptions& options, const Deadline& deadline) override {
    const auto browser =
        co_await chromium::Browser::start(nullptr, std::make_unique<InstantBrowser>(deadline.loop()), deadline);
    auto port = co_await browser->open_context(options, deadline);
    co_return co_await web::open_context(std::move(port), options, deadline);
  }
};

void mcp_decode(benchmark::State& state) {
  for (auto _ : state) benchmark::DoNotOptimize(io::parse_json(click_request, ""));
}

void validation(benchmark::State& state) {
  const Json operations = Json::parse(click_request)["params"]["arguments"]["ops"];
  for (auto _ : state) benchmark::DoNotOptimize(wire::read_commands(operations));
}

void cdp_encode(benchmark::State& state) {
  for (auto _ : state) {
    std::string text;
    cdp::encode(text, cdp::input::DispatchMouseEvent{"mousePressed", 48.5, 23, "left", 1, 1});
    benchmark::DoNotOptimize(text);
  }
}

void cdp_decode(benchmark::State& state) {
  for (auto _ : state) {
    Json json = io::parse_json(
        R"({"result":{"type":"string","value":"{\"lastId\":1,\"value\":{\"verdict\":\"hit\",\"pending\":[]}}"}})", "");
    cdp::runtime::CallFunctionOn::Result result;
    cdp::decode(json, result);
    benchmark::DoNotOptimize(result);
  }
}

void diff(benchmark::State& state) {
  const auto row = [](const char* quantity) {
    return Node{.role = "row",
                .children = {{.role = "text", .name = quantity}, {.role = "button", .name = "Remove", .ref = 8}}};
  };
  const Changes changes{.deltas = {{.before = {row("1")}, .after = {row("2")}}}};
  for (auto _ : state) benchmark::DoNotOptimize(wire::render_changes(changes));
}

void reply(benchmark::State& state) {
  for (auto _ : state) {
    benchmark::DoNotOptimize(
        io::to_text({{"jsonrpc", "2.0"},
                     {"id", 7},
                     {"result", {{"content", {{{"type", "text"}, {"text", "clicked\n- 1 item\n+ 2 items"}}}}}}}));
  }
}

/// From the text of the request to the text of the reply, through every layer.
void whole_click(benchmark::State& state) {
  io::Loop loop;
  session::Workspace workspace(loop, Settings(), std::make_unique<InstantPlatforms>());
  tools::Toolbox toolbox(workspace);
  std::string answer;
  mcp::Server server(toolbox, [&](const Json& message) { answer = io::to_text(message); });
  const auto ask = [&](const char* request) {
    answer.clear();
    server.receive(request);
    loop.run_until([&] { return !answer.empty(); });
  };
  ask(R"({"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"snapshot"}})");
  for (auto _ : state) ask(click_request);
  if (!text::contains(answer, "+ 2 items")) state.SkipWithError(answer.c_str());
  io::block_on(loop, toolbox.close());
}

BENCHMARK(mcp_decode);
BENCHMARK(validation);
BENCHMARK(cdp_encode);
BENCHMARK(cdp_decode);
BENCHMARK(diff);
BENCHMARK(reply);
BENCHMARK(whole_click);

}  // namespace
}  // namespace tiller
