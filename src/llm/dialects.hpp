// Each provider's wire format. Free of I/O.
#pragma once

#include "llm/endpoint.hpp"
#include "llm/prompt.hpp"

namespace tiller::llm {

Json encode_prompt(const Endpoint& endpoint, const Prompt& prompt);
/// Nothing when the body is not an answer in that dialect.
std::optional<Completion> decode_completion(Dialect dialect, const Json& body);

/// The JSON object in a model's text, which may come fenced, or after some thinking aloud.
std::optional<Json> extract_object(std::string_view text);

}  // namespace tiller::llm
