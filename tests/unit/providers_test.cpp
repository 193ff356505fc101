// Each provider's wire format and faults, against a scripted server.
#include <gmock/gmock.h>

#include <atomic>

#include "io/future.hpp"
#include "io/text.hpp"
#include "llm/model.hpp"
#include "support/site.hpp"

namespace tiller::llm {
namespace {

using ::testing::HasSubstr;
using testing::Request;
using testing::Response;
using ::testing::StartsWith;

struct Wire {
  const char* model;
  const char* path;
  const char* header;
  const char* header_start;
  const char* request_part;
  const char* reply;                ///< With END for its stop reason.
  std::array<const char*, 3> ends;  ///< Complete, truncated, refused.
};

constexpr const char* chat_reply =
    R"({"choices":[{"message":{"content":"hi"},"finish_reason":"END"}],"usage":{"prompt_tokens":7,"completion_tokens":2}})";
constexpr std::array chat_ends{"stop", "length", "content_filter"};
constexpr const char* strict = R"("strict":true)";

const std::array wires{
    Wire{"openai/m", "/v1/chat/completions", "authorization", "Bearer KEY", "max_completion_tokens", chat_reply,
         chat_ends},
    Wire{"llamacpp/m", "/v1/chat/completions", "authorization", "Bearer KEY", R"("temperature":0)", chat_reply,
         chat_ends},
    Wire{"vllm/m", "/v1/chat/completions", "authorization", "Bearer KEY", strict, chat_reply, chat_ends},
    Wire{"openrouter/a/m", "/v1/chat/completions", "authorization", "Bearer KEY", "require_parameters", chat_reply,
         chat_ends},
    Wire{"azure_openai/m", "/openai/v1/chat/completions", "api-key", "KEY", strict, chat_reply, chat_ends},
    Wire{"deepseek/m", "/v1/chat/completions", "authorization", "Bearer KEY", "json_object", chat_reply, chat_ends},
    Wire{"mistralai/m", "/v1/chat/completions", "authorization", "Bearer KEY", strict, chat_reply, chat_ends},
    Wire{"xai/m", "/v1/chat/completions", "authorization", "Bearer KEY", strict, chat_reply, chat_ends},
    Wire{"ollama/m",
         "/api/chat",
         "content-type",
         "application/json",
         R"("truncate":false)",
         R"({"message":{"content":"hi"},"done_reason":"END","prompt_eval_count":7,"eval_count":2})",
         {"stop", "length", nullptr}},
    Wire{
        "anthropic/m",
        "/v1/messages",
        "x-api-key",
        "KEY",
        "cache_control",
        R"({"content":[{"type":"thinking"},{"type":"text","text":"hi"}],"stop_reason":"END","usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":2}})",
        {"end_turn", "max_tokens", "refusal"}},
    Wire{
        "google/m",
        "/v1beta/models/m:generateContent",
        "x-goog-api-key",
        "KEY",
        "responseJsonSchema",
        R"({"candidates":[{"content":{"parts":[{"text":"hm","thought":true},{"text":"hi"}]},"finishReason":"END"}],"usageMetadata":{"promptTokenCount":7,"candidatesTokenCount":1,"thoughtsTokenCount":1}})",
        {"STOP", "MAX_TOKENS", "SAFETY"}},
    Wire{
        "aws_anthropic/m",
        "/model/m/converse",
        "authorization",
        "AWS4-HMAC-SHA256 Credential=ID/",
        "inferenceConfig",
        R"({"output":{"message":{"content":[{"text":"hi"}]}},"stopReason":"END","usage":{"inputTokens":7,"outputTokens":2}})",
        {"end_turn", "max_tokens", "content_filtered"}},
};

class Provider : public ::testing::TestWithParam<Wire> {
 protected:
  std::string ask(const char* timeout = "60000") {
    Model model(Settings::load({{"model", GetParam().model},
                                {"llm.endpoint", server.url()},
                                {"llm.apiKey", "KEY"},
                                {"llm.timeout", timeout}},
                               {{"AWS_ACCESS_KEY", "ID"}}, {}),
                http_);
    const Prompt prompt{.system = "rules", .messages = {{false, "question", "UE5H"}}, .schema = {{"type", "object"}}};
    try {
      return io::block_on(loop_, model.complete(prompt, usage, Deadline(loop_)));
    } catch (const Error& error) {
      return error.describe();
    }
  }
  static Response reply(std::size_t end) {
    return {text::replace_all(GetParam().reply, "END", GetParam().ends.at(end))};
  }

  testing::Site server;
  Usage usage;

 private:
  io::Loop loop_;
  io::HttpClient http_{loop_};
};

TEST_P(Provider, SpeaksItsDialect) {
  server.respond(GetParam().path, reply(0));
  EXPECT_EQ(ask(), "hi");
  const Request request = server.requests().at(0);
  EXPECT_THAT(request.headers.at(GetParam().header), StartsWith(GetParam().header_start));
  for (const auto* part : {GetParam().request_part, "rules", "question", "UE5H"})
    EXPECT_THAT(request.body, HasSubstr(part));
  EXPECT_EQ(std::tie(usage.calls, usage.input, usage.output), std::make_tuple(1, 7, 2));
}

TEST_P(Provider, RetriesWhatMayPassAndNothingElse) {
  std::atomic<int> count = 0;
  server.route("*", [&](const Request&) {
    return ++count > 2 ? reply(0) : Response{"busy", count == 1 ? 429 : 503, {{"retry-after", "0"}}};
  });
  EXPECT_EQ(ask(), "hi");
  server.respond("*", {"down", 500, {{"retry-after-ms", "1"}}});
  EXPECT_THAT(ask(), HasSubstr("answered 500: down"));
  EXPECT_EQ(server.requests().size(), 3U + 4U);
  server.respond("*", {R"({"error":{"message":"pay up","code":"insufficient_quota"}})", 429});
  EXPECT_THAT(ask(), HasSubstr("pay up"));
  EXPECT_EQ(server.requests().size(), 3U + 4U + 1U);
}

TEST_P(Provider, NamesEachFault) {
  std::vector<std::pair<Response, std::string>> faults{
      {reply(1), "cut short"},
      {{"<html>"}, "no completion"},
      {{std::string(2 << 20, ' ')}, "is over"},
      {{R"({"error":{"code":402,"message":"no credit"}})"}, "402: no credit"}};
  if (GetParam().ends[2] != nullptr) faults.emplace_back(reply(2), "refused");
  for (const auto& [response, words] : faults) {
    server.respond("*", response);
    EXPECT_THAT(ask(), ::testing::AllOf(StartsWith("model:"), HasSubstr(words)));
  }
  server.respond("*", {.never_comes = true});
  EXPECT_THAT(ask("30"), HasSubstr("did not answer in 30 ms"));
}

INSTANTIATE_TEST_SUITE_P(Each, Provider, ::testing::ValuesIn(wires),
                         [](const auto& each) { return text::split(each.param.model, '/')[0]; });

TEST(Endpoint, ComesFromTheLeastSetUp) {
  const auto chosen = [](const Variables& variables) {
    const auto endpoint = choose_endpoint(Settings::load({}, variables, {}));
    return endpoint ? endpoint->name() + " " + endpoint->request.url : "none";
  };
  EXPECT_EQ(chosen({}), "none");
  EXPECT_EQ(chosen({{"OPENAI_API_KEY", "k"}}), "openai/gpt-5.6-luna https://api.openai.com/v1/chat/completions");
  EXPECT_EQ(chosen({{"OPENAI_API_KEY", "k"}, {"TILLER_MODEL", "none"}}), "none");
  EXPECT_EQ(chosen({{"ALUMNIUM_MODEL", "ollama/a:7b"}, {"OLLAMA_HOST", "box"}}),
            "ollama/a:7b http://box:11434/api/chat");
  EXPECT_EQ(chosen({{"TILLER_MODEL", "openai/m"}, {"TILLER_LLM_ENDPOINT", "http://box/v1/"}}),
            "openai/m http://box/v1/chat/completions");
  EXPECT_THROW(chosen({{"TILLER_MODEL", "anthropic"}}), Error);
  EXPECT_THROW(chosen({{"TILLER_MODEL", "github"}, {"GITHUB_TOKEN", "k"}}), Error);
}

}  // namespace
}  // namespace tiller::llm
