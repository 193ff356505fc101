// Questions about a page: what a model is asked, and how its answer is checked against the page.
#pragma once

#include "language/questions/answer.hpp"
#include "language/view/policy.hpp"

namespace tiller::language {

struct Question {
  std::string text;
  bool is_check = false;
  Policy policy;
  Parameters parameters;
  std::string earlier_formula;  ///< One that the page no longer has the names of.
  PageView view;
  Excerpt excerpt;         ///< What the model is shown of `view`.
  std::string screenshot;  ///< Base64. With one, the model may cite what no text says.
};

/// What a model must be shown before its answer can count.
enum class Need : std::uint8_t { nothing, whole_page, looks };

struct Reply {
  Answer answer;
  Need need = Need::nothing;
};

/// For a prompt: today's date, and the values in the step that another run may change.
std::string describe_parameters(const Parameters& parameters, const std::string& step);
/// For a prompt: what a formula can do with what it has read.
extern const std::string_view formula_functions;

llm::Prompt question_prompt(const Question& question);
/// For a small model, replaces the prompt's instructions, and narrows the `properties` of its schema.
void assist_question(const Question& question, llm::Prompt& prompt, Json& properties);
/// Throws `invalid`, in words meant for the model, when the answer does not follow from the page.
Reply read_reply(const Json& given, const Question& question);

}  // namespace tiller::language
