// Which model to ask, and where, from the settings and the providers' own variables.
#pragma once

#include <optional>

#include "io/http_client.hpp"
#include "settings/settings.hpp"

namespace tiller::llm {

enum class Dialect : std::uint8_t { openai, ollama, anthropic, gemini, bedrock };

struct Endpoint {
  std::string provider;
  std::string model;
  Dialect dialect = Dialect::openai;
  /// The address, authentication and extra headers; a dialect adds the body.
  io::HttpRequest request;
  std::string second_url;  ///< Tried after a 404, for a base that was given without its /v1.
  std::string models_url;  ///< Where the provider lists its models, if it does.
  /// Served by llama.cpp, Ollama or the like, which can follow any schema while sampling.
  bool is_self_hosted = false;
  /// Bedrock refuses a schema, and a long allowance, for some of its models.
  bool wants_plain_request = false;

  [[nodiscard]] std::string name() const { return provider + "/" + model; }
  /// The first number after the `family` in the model's name: 5.6 for "gpt" in "gpt-5.6-luna". 0 for another family.
  [[nodiscard]] double version_of(std::string_view family) const;
};

/// Nothing when no model is set up. Throws an unavailable `model` error when one is set up wrongly.
std::optional<Endpoint> choose_endpoint(const Settings& settings);

}  // namespace tiller::llm
