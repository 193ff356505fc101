// A question for a model and its answer, the same for every provider.
#pragma once

#include "io/json.hpp"

namespace tiller::llm {

struct Message {
  bool is_from_model = false;
  std::string text;
  std::string image_base64;  ///< A PNG.
};

struct Prompt {
  /// The same from call to call, and first, so that providers can cache it.
  std::string system;
  std::vector<Message> messages;
  /// Objects in it must require all their properties and allow no others: the subset that all providers take.
  Json schema;
  int max_tokens = 1000;
};

struct Usage {
  std::int64_t calls = 0;
  std::int64_t input = 0;   ///< Cached tokens included.
  std::int64_t output = 0;  ///< Reasoning included.
  std::int64_t cache_creation = 0;
  std::int64_t cache_read = 0;
  std::int64_t reasoning = 0;

  Usage& operator+=(const Usage& other) {
    calls += other.calls;
    input += other.input;
    output += other.output;
    cache_creation += other.cache_creation;
    cache_read += other.cache_read;
    reasoning += other.reasoning;
    return *this;
  }

  /// With Alumnium's names.
  [[nodiscard]] Json to_json() const {
    return {{"input_tokens", input},
            {"output_tokens", output},
            {"total_tokens", input + output},
            {"cache_creation", cache_creation},
            {"cache_read", cache_read},
            {"reasoning", reasoning},
            {"calls", calls}};
  }
};

struct Completion {
  enum class End : std::uint8_t { complete, truncated, refused };
  std::string text;
  End end = End::complete;
  Usage usage;
};

}  // namespace tiller::llm
