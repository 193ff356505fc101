#include "llm/endpoint.hpp"

#include <algorithm>
#include <array>

#include "io/json.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::llm {
namespace {

struct Provider {
  std::string_view name;
  Dialect dialect;
  std::string_view base_url;
  std::string_view url_variables;
  std::string_view key_variables;  // Empty when it needs no key.
  std::string_view default_model;
};

constexpr auto providers = std::to_array<Provider>({
    {"openai", Dialect::openai, "https://api.openai.com/v1", "OPENAI_CUSTOM_URL OPENAI_BASE_URL", "OPENAI_API_KEY",
     "gpt-5.6-luna"},
    {"anthropic", Dialect::anthropic, "https://api.anthropic.com/v1", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY",
     "claude-haiku-4-5-20251001"},
    {"google", Dialect::gemini, "https://generativelanguage.googleapis.com/v1beta", "", "GOOGLE_API_KEY GEMINI_API_KEY",
     "gemini-3.1-flash-lite"},
    {"ollama", Dialect::ollama, "http://localhost:11434", "OLLAMA_HOST ALUMNIUM_OLLAMA_URL", "", "qwen3.6"},
    {"llamacpp", Dialect::openai, "http://localhost:8080/v1", "", "", "default"},
    {"vllm", Dialect::openai, "http://localhost:8000/v1", "", "", ""},
    {"openrouter", Dialect::openai, "https://openrouter.ai/api/v1", "", "OPENROUTER_API_KEY", "openai/gpt-5.6-luna"},
    {"azure_openai", Dialect::openai, "", "AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY", "gpt-5.6-luna"},
    {"azure_foundry", Dialect::openai, "", "AZURE_FOUNDRY_TARGET_URI", "AZURE_FOUNDRY_API_KEY", "gpt-5.6-luna"},
    {"deepseek", Dialect::openai, "https://api.deepseek.com/v1", "", "DEEPSEEK_API_KEY", "deepseek-flash"},
    {"mistralai", Dialect::openai, "https://api.mistral.ai/v1", "", "MISTRAL_API_KEY", "mistral-large-latest"},
    {"xai", Dialect::openai, "https://api.x.ai/v1", "", "XAI_API_KEY", "grok-4.3"},
    {"aws_anthropic", Dialect::bedrock, "", "", "AWS_SECRET_KEY AWS_SECRET_ACCESS_KEY",
     "us.anthropic.claude-haiku-4-5-20251001-v1:0"},
    {"aws_meta", Dialect::bedrock, "", "", "AWS_SECRET_KEY AWS_SECRET_ACCESS_KEY",
     "us.meta.llama4-maverick-17b-instruct-v1:0"},
});

[[noreturn]] void refuse(const std::string& why) { throw Error::unavailable(Code::model, why); }

std::string first_set(const Settings& settings, std::string_view names, std::string_view otherwise = "") {
  for (const auto& name : text::split_list(names, ' ')) {
    if (!text::trim(settings.variable(name)).empty()) return std::string(text::trim(settings.variable(name)));
  }
  return std::string(otherwise);
}

const Provider& provider_named(std::string name) {
  static const Variables other_names{{"gemini", "google"},
                                     {"azure", "azure_openai"},
                                     {"mistral", "mistralai"},
                                     {"bedrock", "aws_anthropic"},
                                     {"llama.cpp", "llamacpp"}};
  if (name == "github") refuse("GitHub Models was retired on 2026-07-30; set TILLER_MODEL to another provider");
  if (other_names.contains(name)) name = other_names.at(name);
  const auto* found = std::ranges::find(providers, name, &Provider::name);
  if (found != providers.end()) return *found;
  text::Strings names;
  for (const auto& provider : providers) names.emplace_back(provider.name);
  refuse(fmt::format("\"{}\" is not a model provider; write TILLER_MODEL as provider/name, with one of {}", name,
                     text::join(names, ", ")));
}

/// "provider/name", "provider", or "" for no model.
std::string chosen_model(const Settings& settings) {
  const std::string named = settings.model.empty() ? settings.variable("ALUMNIUM_MODEL") : settings.model;
  if (!named.empty()) return text::lower(named) == "none" ? "" : named;
  if (!settings.llm_endpoint.empty()) return text::contains(settings.llm_endpoint, ":11434") ? "ollama" : "openai";
  return settings.variable("OPENAI_API_KEY").empty() ? "" : "openai";
}

std::string without_suffix(std::string url, std::initializer_list<std::string_view> suffixes) {
  for (const auto suffix : suffixes) {
    if (url.ends_with(suffix)) url.erase(url.size() - suffix.size());
  }
  return url;
}

/// The portal's "Target URI" names another API of the same resource.
void address_azure(Endpoint& endpoint, const Settings& settings, const std::string& base, const std::string& query,
                   const std::string& key) {
  const std::string version = first_set(
      settings, endpoint.provider == "azure_foundry" ? "AZURE_FOUNDRY_API_VERSION" : "AZURE_OPENAI_API_VERSION");
  const std::string root = without_suffix(base, {"/responses", "/v1", "/openai"});
  endpoint.request.url = base.ends_with("/chat/completions") ? base + query
                         : version.empty()
                             ? root + "/openai/v1/chat/completions"
                             : fmt::format("{}/openai/deployments/{}/chat/completions?api-version={}", root,
                                           io::percent_encode(endpoint.model), io::percent_encode(version));
  endpoint.request.headers.emplace_back("api-key", key);
}

/// As OpenAI's own clients do, the path goes after the base as it is given. A bare host gets /v1.
void address_compatible(Endpoint& endpoint, const std::string& base, const std::string& query) {
  std::string root = without_suffix(base, {"/chat/completions"});
  const std::string path = io::parse_url(root).value_or(io::Url()).path;
  const bool is_whole = root != base || text::contains(path, "/v1");
  if (!is_whole && path.size() <= 1) root += "/v1";
  if (!is_whole && path.size() > 1) endpoint.second_url = root + "/v1/chat/completions" + query;
  endpoint.request.url = root + "/chat/completions" + query;
  endpoint.models_url = root + "/models" + query;
}

void address_bedrock(Endpoint& endpoint, const Settings& settings, const std::string& base, const std::string& key) {
  const std::string region = first_set(settings, "AWS_REGION_NAME AWS_REGION AWS_DEFAULT_REGION", "us-east-1");
  // A "us." profile exists only in North America.
  if (endpoint.model == provider_named("aws_anthropic").default_model && !region.starts_with("us-") &&
      !region.starts_with("ca-"))
    endpoint.model.replace(0, 2, region.starts_with("eu-") ? "eu" : "global");
  const std::string root = base.empty() ? fmt::format("https://bedrock-runtime.{}.amazonaws.com", region) : base;
  endpoint.request.url = fmt::format("{}/model/{}/converse", root, io::percent_encode(endpoint.model));

  if (const std::string token = settings.variable("AWS_BEARER_TOKEN_BEDROCK"); !token.empty()) {
    endpoint.request.headers.emplace_back("authorization", "Bearer " + token);
    return;
  }
  endpoint.request.aws_signature = fmt::format("aws:amz:{}:bedrock", region);
  endpoint.request.credentials = first_set(settings, "AWS_ACCESS_KEY AWS_ACCESS_KEY_ID") + ":" + key;
  if (const std::string token = settings.variable("AWS_SESSION_TOKEN"); !token.empty())
    endpoint.request.headers.emplace_back("x-amz-security-token", token);
}

void address(Endpoint& endpoint, const Settings& settings, const std::string& given, const std::string& key) {
  io::HttpRequest& request = endpoint.request;
  const std::size_t mark = std::min(given.find('?'), given.size());
  const std::string base = without_suffix(given.substr(0, mark), {"/"});
  const std::string query = given.substr(mark);
  if (endpoint.provider.starts_with("azure")) return address_azure(endpoint, settings, base, query, key);
  switch (endpoint.dialect) {
    case Dialect::bedrock: return address_bedrock(endpoint, settings, base, key);
    case Dialect::gemini:
      if (endpoint.model.starts_with("models/")) endpoint.model.erase(0, std::string_view("models/").size());
      endpoint.models_url = without_suffix(base, {"/v1beta", "/v1"}) + "/v1beta/models";
      request.url =
          fmt::format("{}/{}:generateContent{}", endpoint.models_url, io::percent_encode(endpoint.model), query);
      endpoint.models_url += "?pageSize=1000";
      request.headers.emplace_back("x-goog-api-key", key);
      return;
    case Dialect::anthropic:
      request.url = without_suffix(base, {"/v1"}) + "/v1/messages" + query;
      endpoint.models_url = without_suffix(base, {"/v1"}) + "/v1/models?limit=1000";
      request.headers = {{"x-api-key", key}, {"anthropic-version", "2023-06-01"}};
      return;
    case Dialect::ollama:
      request.url = without_suffix(base, {"/api", "/v1"}) + "/api/chat" + query;
      endpoint.models_url = without_suffix(base, {"/api", "/v1"}) + "/api/tags";
      break;
    case Dialect::openai: address_compatible(endpoint, base, query);
  }
  if (!key.empty()) request.headers.emplace_back("authorization", "Bearer " + key);
}

}  // namespace

double Endpoint::version_of(std::string_view family) const {
  const std::size_t start = model.find_first_of("0123456789", model.find(family));
  if (start == std::string::npos) return 0;
  return text::to_number(model.substr(start, model.find_first_not_of("0123456789.", start) - start)).value_or(0);
}

std::optional<Endpoint> choose_endpoint(const Settings& settings) {
  const std::string chosen = chosen_model(settings);
  if (chosen.empty()) return std::nullopt;
  const std::size_t slash = chosen.find('/');
  const Provider& provider = provider_named(text::lower(chosen.substr(0, slash)));
  Endpoint endpoint{.provider = std::string(provider.name), .dialect = provider.dialect};
  endpoint.model = slash != std::string::npos   ? chosen.substr(slash + 1)
                   : settings.llm_model.empty() ? std::string(provider.default_model)
                                                : settings.llm_model;
  if (endpoint.model.empty()) refuse(fmt::format("name the model too: TILLER_MODEL={}/NAME", provider.name));

  const std::string custom =
      settings.llm_endpoint.empty() ? first_set(settings, provider.url_variables) : settings.llm_endpoint;
  std::string base = without_suffix(custom.empty() ? std::string(provider.base_url) : custom, {"/"});
  if (base.empty() && provider.dialect != Dialect::bedrock)
    refuse(fmt::format("{} needs {} or TILLER_LLM_ENDPOINT", provider.name, provider.url_variables));
  if (!base.empty() && !text::contains(base, "://"))
    base = "http://" + base + (provider.dialect == Dialect::ollama && !text::contains(base, ":") ? ":11434" : "");

  const std::string key =
      settings.llm_api_key.empty() ? first_set(settings, provider.key_variables) : settings.llm_api_key;
  const bool has_token = provider.dialect == Dialect::bedrock && !settings.variable("AWS_BEARER_TOKEN_BEDROCK").empty();
  if (key.empty() && custom.empty() && !provider.key_variables.empty() && !has_token) {
    refuse(fmt::format("{} needs a key in {}", provider.name, text::replace_all(provider.key_variables, " ", " or ")));
  }
  address(endpoint, settings, base, key);
  endpoint.request.method = "POST";
  endpoint.request.headers.emplace_back("content-type", "application/json");
  const std::string extra = provider.name == "openai"         ? settings.variable("OPENAI_DEFAULT_HEADERS")
                            : provider.name == "azure_openai" ? settings.variable("AZURE_OPENAI_DEFAULT_HEADERS")
                                                              : "";
  // A gateway to a hosted model takes its key in a header of its own.
  endpoint.is_self_hosted =
      provider.key_variables.empty() || (provider.name == "openai" && !custom.empty() && key.empty() && extra.empty());
  const Json headers = extra.empty() ? Json::object() : io::parse_json(extra, "the variable of default headers");
  for (const auto& [name, value] : headers.items())
    endpoint.request.headers.emplace_back(name, io::to_plain_text(value));
  return endpoint;
}

}  // namespace tiller::llm
