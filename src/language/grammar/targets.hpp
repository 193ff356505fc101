// Reads a phrase such as `the "Remove" button in the row containing "Green tea"` as a target.
#pragma once

#include "core/locator.hpp"
#include "language/grammar/pattern.hpp"

namespace tiller::language {

/// `role` is what to look for when the phrase has no noun such as "button".
std::optional<core::Locator> parse_target(Tokens phrase, std::string_view role);

/// A quotation, or a few plain words that are surely a name, not a description or a further step.
std::optional<std::string> parse_name(Tokens phrase);

/// A target inside the scope that a phrase such as `in the "news" region` gives.
std::optional<core::Locator> in_scope(const core::Locator& target, Tokens phrase);
/// Whether a word could say what a list's rows are, as "orders" does, and "links" does not.
bool is_noun_for_rows(const Token& word);

}  // namespace tiller::language
