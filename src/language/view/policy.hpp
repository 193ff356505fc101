// All that depends on the size of the model. The setting llm.assist chooses.
#pragma once

#include "llm/model.hpp"

namespace tiller::language {

struct Policy {
  /// It gets examples in place of the long instructions, and a schema that offers only what the page has. Formulas and
  /// the finer gestures are left out.
  bool assists = false;
  std::size_t page_tokens = 10'000;         ///< A larger page is narrowed.
  std::size_t whole_page_tokens = 100'000;  ///< When the rest is asked for.
  int answer_tokens = 4000;
  int most_calls = 40;
  /// How often the same steps may meet the same page.
  int most_repeats = 4;
  int most_polls = 20;  ///< As above, for steps that wait.
  /// Whether the lines that it cites make a goal verified. A small model cites any change, after wrong steps too.
  bool may_verify = true;
  /// Whether it is asked to reason in a field of its answer.
  bool thinks_aloud = true;
};

/// For a schema whose first property is "thinking".
inline void offer_thinking(const Policy& policy, llm::Prompt& prompt, Json& properties) {
  if (policy.thinks_aloud) prompt.system += "\nReason briefly in \"thinking\".";
  if (!policy.thinks_aloud) properties.erase("thinking");
}

inline Policy policy_for(const llm::Model& model) {
  if (model.needs_assistance()) return {true, 1500, 6000, 700, 8, 1, 1, false};
  // What fits the window that Ollama is asked for.
  return model.is_self_hosted() ? Policy{.page_tokens = 8000, .whole_page_tokens = 10'000}
                                : Policy{.thinks_aloud = !model.keeps_its_reasoning()};
}

}  // namespace tiller::language
