// Questions about a page: what a model is asked, how its answer is checked against the page, and what is remembered.
#pragma once

#include "core/node.hpp"
#include "llm/prompt.hpp"

namespace tiller::language {

struct Question {
  std::string text;
  Snapshot page;
  std::string screenshot;  ///< Base64. With one, the model may cite what no text says.
  bool is_small_model = false;
  bool is_tiny_model = false;  ///< It agrees with most things, so its answer counts only where the page has the words.
};

struct Answer {
  Json value;  ///< For a check, whether it holds. Null when the data is absent.
  std::string explanation;
  std::string evidence;
};

llm::Prompt check_prompt(const Question& question);
llm::Prompt get_prompt(const Question& question);

/// These throw `invalid`, in words meant for the model, when the answer rests on text that the page does not have.
Answer read_verdict(const Json& answer, const Question& question);
Answer read_value(const Json& answer, const Question& question);

/// A number when nothing would be lost, such as leading zeros; else the text.
Json typed_value(const std::string& text);

/// A cache entry: where to look when that can be said, and otherwise the answer with the page's fingerprint.
Json remember_verdict(const Answer& found, const Question& question);
Json remember_value(const Answer& found, const Question& question);
/// Nothing when the entry does not apply to the page as it now is.
std::optional<Answer> recall(const Json& entry, const Snapshot& page);

}  // namespace tiller::language
