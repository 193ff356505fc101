// What a small model is shown in place of the long instructions.
#pragma once

#include <span>

#include "llm/model.hpp"

namespace tiller::language {

/// A question and its answer.
using Example = std::pair<std::string_view, std::string_view>;

constexpr std::size_t longest_choice = 200;

inline void instruct(llm::Prompt& prompt, Json& properties, std::string_view instructions,
                     std::span<const Example> examples) {
  prompt.system = instructions;
  for (const auto& [question, answer] : examples)
    prompt.messages.insert(prompt.messages.end(), {{false, std::string(question)}, {true, std::string(answer)}});
  properties["thinking"]["maxLength"] = longest_choice;
}

/// A beginning of the line, which is still a quotation of it.
inline std::string as_choice(const std::string& line) {
  return line.size() <= longest_choice ? line : line.substr(0, line.rfind(' ', longest_choice));
}

}  // namespace tiller::language
