// Asks a model, with retries, and never blocks the loop.
#pragma once

#include "llm/endpoint.hpp"
#include "llm/prompt.hpp"

namespace tiller::llm {

/// How long to wait before trying again, or nothing when the response is final. `attempt` counts from 0.
std::optional<Millis> retry_delay(const io::HttpResponse& response, int attempt);

class Model {
 public:
  static constexpr std::size_t max_reply_bytes = std::size_t{1} << 20U;

  /// A model that is set up wrongly is an error only when a step needs it.
  Model(const Settings& settings, io::HttpClient& http);

  /// Whether the user has asked for one, rightly or not.
  [[nodiscard]] bool is_wanted() const { return endpoint_ || setup_error_; }
  [[nodiscard]] bool is_self_hosted() const { return endpoint_ && endpoint_->is_self_hosted; }
  /// By the setting; or else if it is self-hosted and small by its name, as "qwen2.5:1.5b" is.
  [[nodiscard]] bool needs_assistance() const;
  /// Claude reasons by itself from version 5 on, and may refuse a prompt that asks it to write that down.
  [[nodiscard]] bool keeps_its_reasoning() const { return endpoint_ && endpoint_->version_of("claude") >= 5; }
  /// "provider/name", "none", or what is wrong with the set-up.
  [[nodiscard]] std::string name() const;

  /// The text of a complete answer. Throws `model`. `usage` counts whatever was spent, on failures too.
  Task<std::string> complete(const Prompt& prompt, Usage& usage, const Deadline& deadline);

 private:
  Task<io::HttpResponse> send_with_retries(const io::HttpRequest& request, const Deadline& deadline);
  Task<io::HttpResponse> send(const Prompt& prompt, const Deadline& deadline);
  /// Unavailable when no later call would fare better.
  Task<Error> diagnose(const io::HttpResponse& response, const Deadline& deadline);

  io::HttpClient& http_;
  std::optional<Endpoint> endpoint_;
  std::optional<Error> setup_error_;
  Millis timeout_;
  std::string assistance_;
};

}  // namespace tiller::llm
