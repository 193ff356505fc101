#include "llm/dialects.hpp"

#include "io/text.hpp"

namespace tiller::llm {
namespace {

using End = Completion::End;
using io::member;
using io::string_member;

/// Hosted models may spend this much on reasoning, out of the same allowance as the answer.
constexpr int reasoning_allowance = 8000;
/// Ollama's default window is 4,096 tokens, and it drops what does not fit without a word.
constexpr int ollama_window = 16'384;

std::int64_t count(const Json& object, std::string_view key) {
  return static_cast<std::int64_t>(std::clamp(io::number_member(object, key), 0.0, 1e12));
}
const Json& first_of(const Json& list) { return list.is_array() && !list.empty() ? list.front() : member(list, ""); }
const char* role_of(const Message& message) { return message.is_from_model ? "assistant" : "user"; }

std::string joined_text(const Json& parts) {
  std::string text;
  for (const Json& part : parts) {
    if (!io::flag_member(part, "thought")) text += string_member(part, "text");
  }
  return text;
}

/// For providers that cannot be made to follow a schema.
std::string system_with_schema(const Prompt& prompt) {
  return prompt.system + "\nAnswer with one JSON object that fits this schema:\n" + io::to_text(prompt.schema);
}

Json encode_openai(const Endpoint& endpoint, const Prompt& prompt) {
  const bool takes_schema = endpoint.provider != "deepseek";
  Json messages =
      Json::array({{{"role", "system"}, {"content", takes_schema ? prompt.system : system_with_schema(prompt)}}});
  for (const Message& message : prompt.messages) {
    Json content = message.text;
    if (!message.image_base64.empty()) {
      content = {{{"type", "text"}, {"text", message.text}},
                 {{"type", "image_url"}, {"image_url", {{"url", "data:image/png;base64," + message.image_base64}}}}};
    }
    messages.push_back({{"role", role_of(message)}, {"content", content}});
  }
  Json body = {{"model", endpoint.model}, {"messages", messages}};
  body["response_format"] =
      takes_schema ? Json{{"type", "json_schema"},
                          {"json_schema", {{"name", "answer"}, {"strict", true}, {"schema", prompt.schema}}}}
                   : Json{{"type", "json_object"}};
  const bool is_openai =
      !endpoint.is_self_hosted && (endpoint.provider == "openai" || endpoint.provider.starts_with("azure"));
  body[is_openai ? "max_completion_tokens" : "max_tokens"] =
      prompt.max_tokens + (endpoint.is_self_hosted ? 0 : reasoning_allowance);
  // These would charge for caching each whole prompt, whose page is seldom the same twice.
  if (is_openai && endpoint.provider == "openai" && endpoint.version_of("gpt") >= 5.6)
    body["prompt_cache_options"] = {{"mode", "explicit"}};
  if (endpoint.is_self_hosted) body["temperature"] = 0;
  if (endpoint.provider == "openrouter") body["provider"] = {{"require_parameters", true}};
  return body;
}

std::optional<Completion> decode_openai(const Json& body) {
  const Json& choice = first_of(member(body, "choices"));
  const Json& message = member(choice, "message");
  if (!message.is_object() || member(choice, "finish_reason") == "error") return std::nullopt;
  const Json& usage = member(body, "usage");
  const Json& cached = member(usage, "prompt_tokens_details");
  const std::string reason = string_member(choice, "finish_reason");
  const std::string refusal = string_member(message, "refusal");
  const Json& content = member(message, "content");
  return Completion{.text = !refusal.empty()     ? refusal
                            : content.is_array() ? joined_text(content)
                                                 : string_member(message, "content"),
                    .end = !refusal.empty() || reason == "content_filter" ? End::refused
                           : reason == "length"                           ? End::truncated
                                                                          : End::complete,
                    .usage = {1, count(usage, "prompt_tokens"), count(usage, "completion_tokens"),
                              count(cached, "cache_write_tokens"), count(cached, "cached_tokens"),
                              count(member(usage, "completion_tokens_details"), "reasoning_tokens")}};
}

Json encode_ollama(const Endpoint& endpoint, const Prompt& prompt) {
  Json messages = Json::array({{{"role", "system"}, {"content", prompt.system}}});
  for (const Message& message : prompt.messages) {
    messages.push_back({{"role", role_of(message)}, {"content", message.text}});
    if (!message.image_base64.empty()) messages.back()["images"] = Json::array({message.image_base64});
  }
  return {{"model", endpoint.model},
          {"messages", messages},
          {"stream", false},
          {"format", prompt.schema},
          {"think", false},
          {"truncate", false},
          {"shift", false},
          {"options", {{"num_ctx", ollama_window}, {"num_predict", prompt.max_tokens}, {"temperature", 0}}}};
}

std::optional<Completion> decode_ollama(const Json& body) {
  if (!member(body, "message").is_object()) return std::nullopt;
  // Older releases ignore `truncate`; a prompt that fills the window has been cut.
  const bool was_cut =
      string_member(body, "done_reason") == "length" || count(body, "prompt_eval_count") >= ollama_window - 1;
  return Completion{.text = string_member(body["message"], "content"),
                    .end = was_cut ? End::truncated : End::complete,
                    .usage = {1, count(body, "prompt_eval_count"), count(body, "eval_count")}};
}

Json encode_anthropic(const Endpoint& endpoint, const Prompt& prompt) {
  Json messages = Json::array();
  for (const Message& message : prompt.messages) {
    Json content = Json::array({{{"type", "text"}, {"text", message.text}}});
    if (!message.image_base64.empty())
      content.push_back(
          {{"type", "image"},
           {"source", {{"type", "base64"}, {"media_type", "image/png"}, {"data", message.image_base64}}}});
    messages.push_back({{"role", role_of(message)}, {"content", content}});
  }
  return {{"model", endpoint.model},
          {"max_tokens", prompt.max_tokens + reasoning_allowance},
          {"system",
           Json::array({{{"type", "text"}, {"text", prompt.system}, {"cache_control", {{"type", "ephemeral"}}}}})},
          {"messages", messages},
          {"output_config", {{"format", {{"type", "json_schema"}, {"schema", prompt.schema}}}}}};
}

End end_by_stop_reason(const std::string& reason) {
  if (reason == "refusal" || reason == "content_filtered" || reason == "guardrail_intervened") return End::refused;
  // A malformed answer is sent back, like any other.
  if (reason == "schema_enforcement_failed" || reason == "malformed_model_output") return End::complete;
  return reason == "end_turn" || reason == "stop_sequence" ? End::complete : End::truncated;
}

std::optional<Completion> decode_anthropic(const Json& body) {
  if (!member(body, "content").is_array()) return std::nullopt;
  const Json& usage = member(body, "usage");
  const std::int64_t written = count(usage, "cache_creation_input_tokens");
  const std::int64_t read = count(usage, "cache_read_input_tokens");
  const Json& refusal = member(body, "stop_details");
  const std::string why =
      text::squeeze(string_member(refusal, "category") + " " + string_member(refusal, "explanation"));
  return Completion{
      .text = member(body, "stop_reason") == "refusal" && !why.empty() ? why : joined_text(body["content"]),
      .end = end_by_stop_reason(string_member(body, "stop_reason")),
      .usage = {1, count(usage, "input_tokens") + written + read, count(usage, "output_tokens"), written, read}};
}

Json encode_gemini(const Prompt& prompt) {
  Json contents = Json::array();
  for (const Message& message : prompt.messages) {
    Json parts = Json::array({{{"text", message.text}}});
    if (!message.image_base64.empty())
      parts.push_back({{"inlineData", {{"mimeType", "image/png"}, {"data", message.image_base64}}}});
    contents.push_back({{"role", message.is_from_model ? "model" : "user"}, {"parts", parts}});
  }
  return {{"systemInstruction", {{"parts", Json::array({{{"text", prompt.system}}})}}},
          {"contents", contents},
          {"generationConfig",
           {{"maxOutputTokens", prompt.max_tokens + reasoning_allowance},
            {"responseMimeType", "application/json"},
            {"responseJsonSchema", prompt.schema}}}};
}

std::optional<Completion> decode_gemini(const Json& body) {
  const Json& usage = member(body, "usageMetadata");
  const std::int64_t thoughts = count(usage, "thoughtsTokenCount");
  Completion completion{.text = string_member(member(body, "promptFeedback"), "blockReason"),
                        .end = End::refused,
                        .usage = {1, count(usage, "promptTokenCount"), count(usage, "candidatesTokenCount") + thoughts,
                                  0, count(usage, "cachedContentTokenCount"), thoughts}};
  if (!completion.text.empty()) return completion;
  const Json& candidate = first_of(member(body, "candidates"));
  if (!candidate.is_object()) return std::nullopt;
  const std::string reason = string_member(candidate, "finishReason");
  completion.end = reason == "STOP"                                     ? End::complete
                   : reason == "MAX_TOKENS" || reason == "CONTINUATION" ? End::truncated
                                                                        : End::refused;
  completion.text =
      completion.end == End::refused ? reason : joined_text(member(member(candidate, "content"), "parts"));
  return completion;
}

Json encode_bedrock(const Endpoint& endpoint, const Prompt& prompt) {
  Json messages = Json::array();
  for (const Message& message : prompt.messages) {
    Json content = Json::array({{{"text", message.text}}});
    if (!message.image_base64.empty())
      content.push_back({{"image", {{"format", "png"}, {"source", {{"bytes", message.image_base64}}}}}});
    messages.push_back({{"role", role_of(message)}, {"content", content}});
  }
  Json body = {{"system", Json::array({{{"text", system_with_schema(prompt)}}})},
               {"messages", messages},
               {"inferenceConfig",
                {{"maxTokens", prompt.max_tokens + (endpoint.wants_plain_request ? 0 : reasoning_allowance)}}}};
  const Json schema = {{"jsonSchema", {{"name", "answer"}, {"schema", io::to_text(prompt.schema)}}}};
  if (!endpoint.wants_plain_request)
    body["outputConfig"]["textFormat"] = {{"type", "json_schema"}, {"structure", schema}};
  return body;
}

std::optional<Completion> decode_bedrock(const Json& body) {
  const Json& content = member(member(member(body, "output"), "message"), "content");
  if (!content.is_array()) return std::nullopt;
  const Json& usage = member(body, "usage");
  const std::int64_t written = count(usage, "cacheWriteInputTokens");
  const std::int64_t read = count(usage, "cacheReadInputTokens");
  return Completion{
      .text = joined_text(content),
      .end = end_by_stop_reason(string_member(body, "stopReason")),
      .usage = {1, count(usage, "inputTokens") + written + read, count(usage, "outputTokens"), written, read}};
}

}  // namespace

Json encode_prompt(const Endpoint& endpoint, const Prompt& prompt) {
  switch (endpoint.dialect) {
    case Dialect::ollama: return encode_ollama(endpoint, prompt);
    case Dialect::anthropic: return encode_anthropic(endpoint, prompt);
    case Dialect::gemini: return encode_gemini(prompt);
    case Dialect::bedrock: return encode_bedrock(endpoint, prompt);
    default: return encode_openai(endpoint, prompt);
  }
}

std::optional<Completion> decode_completion(Dialect dialect, const Json& body) {
  switch (dialect) {
    case Dialect::ollama: return decode_ollama(body);
    case Dialect::anthropic: return decode_anthropic(body);
    case Dialect::gemini: return decode_gemini(body);
    case Dialect::bedrock: return decode_bedrock(body);
    default: return decode_openai(body);
  }
}

std::optional<Json> extract_object(std::string_view text) {
  constexpr std::string_view end_of_thought = "</think>";
  const std::size_t thought = text::trim(text).starts_with('{') ? std::string_view::npos : text.find(end_of_thought);
  if (thought != std::string_view::npos) text.remove_prefix(thought + end_of_thought.size());
  const std::size_t start = text.find('{');
  const std::size_t end = text.rfind('}');
  if (start == std::string_view::npos || end == std::string_view::npos || end < start) return std::nullopt;
  return io::try_parse_json(text.substr(start, end - start + 1));
}

}  // namespace tiller::llm
