// Each provider's wire format and faults, against a scripted server.
#include <gmock/gmock.h>

#include <atomic>

#include "io/task_group.hpp"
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
      {{"<html>"}, "not a completion"},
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

TEST(Endpoint, KeepsABaseAsItIsGiven) {
  const auto url_for = [](const char* model, const std::string& base) {
    return choose_endpoint(Settings::load({{"model", model}, {"llm.endpoint", "http://box" + base}}, {}, {}))
        .value_or(Endpoint())
        .request.url;
  };
  EXPECT_EQ(url_for("openai/m", "/api/paas/v4"), "http://box/api/paas/v4/chat/completions");
  EXPECT_EQ(url_for("openai/m", "/v4/chat/completions"), "http://box/v4/chat/completions");
  EXPECT_EQ(url_for("openai/m", "/v1?api-version=x"), "http://box/v1/chat/completions?api-version=x");
  EXPECT_EQ(url_for("azure/m", "/openai/responses?api-version=x"), "http://box/openai/v1/chat/completions");
  EXPECT_EQ(url_for("azure/m", "/openai/v1/responses"), "http://box/openai/v1/chat/completions");
  EXPECT_EQ(url_for("google/models/m", ""), "http://box/v1beta/models/m:generateContent");
}

TEST(Endpoint, FollowsTheRegionAndKnowsAGateway) {
  const auto chosen = [](const Variables& variables) {
    return choose_endpoint(Settings::load({}, variables, {})).value_or(Endpoint());
  };
  EXPECT_THAT(chosen({{"TILLER_MODEL", "bedrock"}, {"AWS_SECRET_KEY", "k"}, {"AWS_REGION", "eu-west-1"}}).model,
              StartsWith("eu.anthropic."));
  EXPECT_TRUE(chosen({{"TILLER_LLM_ENDPOINT", "http://box"}}).is_self_hosted);
  EXPECT_FALSE(
      chosen({{"TILLER_LLM_ENDPOINT", "http://box"}, {"OPENAI_DEFAULT_HEADERS", R"({"api-key":"k"})"}}).is_self_hosted);
}

class Faults : public ::testing::Test {
 protected:
  /// The answer, or the error, marked "unavailable" if it is.
  std::string ask(const char* name, const std::string& base = "") {
    Model model(Settings::load({{"model", name}, {"llm.endpoint", server.url() + base}, {"llm.apiKey", "KEY"}}, {}, {}),
                http_);
    Usage usage;
    try {
      return io::block_on(loop_, model.complete({.messages = {{false, "question"}}}, usage, Deadline(loop_)));
    } catch (const Error& error) {
      return (error.is_unavailable() ? "unavailable " : "") + error.describe();
    }
  }

  testing::Site server;

 private:
  io::Loop loop_;
  io::HttpClient http_{loop_};
};

TEST_F(Faults, AModelThatIsGoneIsToldFromABadRequest) {
  server.respond("/v1/models", {R"({"data":[{"id":"new-1"},{"id":"new-2"}]})"});
  server.respond("*", {R"({"error":{"message":"you passed old-1 or new-1"}})", 400});
  EXPECT_THAT(ask("deepseek/old-1"), ::testing::AllOf(StartsWith("unavailable"), HasSubstr("serves: new-1, new-2")));
  EXPECT_THAT(ask("deepseek/new-1"), StartsWith("model:"));
  EXPECT_THAT(ask("google/any"), StartsWith("unavailable"));
  server.respond("*", {R"({"error":{"code":"insufficient_quota"}})", 429});
  EXPECT_THAT(ask("openai/new-1"), StartsWith("unavailable"));
}

TEST_F(Faults, ABaseThatLacksItsVersionStillWorks) {
  server.respond("/api/v1/chat/completions", {text::replace_all(chat_reply, "END", "stop")});
  EXPECT_EQ(ask("openai/m", "/api"), "hi");
}

TEST_F(Faults, AnErrorInsideAChoiceIsNamed) {
  server.respond("*",
                 {R"({"choices":[{"message":{},"finish_reason":"error","error":{"code":403,"message":"upstream"}}]})"});
  EXPECT_THAT(ask("openrouter/a/m"), HasSubstr("403: upstream"));
}

TEST_F(Faults, ARefusalGivesItsReason) {
  server.respond("*", {R"({"content":[],"stop_reason":"refusal","stop_details":{"category":"reasoning_extraction"}})"});
  EXPECT_THAT(ask("anthropic/claude-opus-5"), HasSubstr("refused: reasoning_extraction"));
}

TEST(Endpoint, KnowsAModelsVersionOnlyInItsOwnFamily) {
  EXPECT_EQ(Endpoint{.model = "gpt-5.6-luna"}.version_of("gpt"), 5.6);
  EXPECT_EQ(Endpoint{.model = "us.anthropic.claude-haiku-4-5"}.version_of("claude"), 4);
  EXPECT_EQ(Endpoint{.model = "qwen2.5:7b"}.version_of("claude"), 0);
}

TEST_F(Faults, BedrockIsAskedAgainWithoutASchema) {
  server.route("*", [](const Request& request) {
    if (text::contains(request.body, "outputConfig")) return Response{"{}", 400};
    return Response{text::replace_all(wires.back().reply, "END", "end_turn")};
  });
  EXPECT_EQ(ask("aws_meta/arn:aws:bedrock:a/b"), "hi");
  EXPECT_THAT(server.requests().back().target, HasSubstr("a%2Fb/converse"));
}

}  // namespace
}  // namespace tiller::llm
