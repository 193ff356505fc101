// Takes off a sentence what may be said around any wording, so that the grammar's table needs each wording only once.
#pragma once

#include "core/condition.hpp"
#include "io/deadline.hpp"
#include "language/grammar/pattern.hpp"

namespace tiller::language {

using Phrase = std::vector<Token>;

/// The sentence's tokens, with a comma as one of its own, and without its last full stop. With `as_words`, what
/// Markdown emphasises is plain words rather than a quotation.
Phrase to_phrase(std::string_view sentence, bool as_words);

/// Without "Given", "When", "And", "please" and their like.
Tokens after_lead(Tokens tokens);
/// Without "I", "we" or "the user".
Tokens after_subject(Tokens tokens);

/// Takes off a closing "within 10 seconds".
std::optional<Millis> take_timeout(Tokens& tokens);
/// Takes off a closing "twice" or "3 times". Gives 1 without one.
int take_repeats(Tokens& tokens);

/// Digits, or a small number in words.
std::optional<double> number_in(const Token& token);
/// A number and its unit.
std::optional<Millis> period_in(Tokens tokens);
/// A period that is short enough to wait for.
std::optional<Millis> duration_in(Tokens tokens);

/// "clicks" as "click": the ways to read an action's first word.
std::vector<Phrase> with_plain_verb(Tokens tokens);

struct Claim {
  Phrase words;  ///< In the present tense and the affirmative: "X shouldn't be visible anymore" is "X is visible".
  bool is_negated = false;
};
/// Nothing for a double negative.
std::optional<Claim> to_claim(Tokens tokens);

/// Leaves only the number of "at least 2" or "more than 1", and says how it is meant.
std::optional<condition::Bound> take_bound(Phrase& words);

}  // namespace tiller::language
