// Literal steps: sentences that become operations with no model. docs/language.md lists them.
#pragma once

#include "ops/operation.hpp"

namespace tiller::language {

/// Nothing unless the whole sentence parses.
std::optional<std::vector<ops::Operation>> parse_step(std::string_view sentence);

/// What follows "Check that" and the like, or nothing.
std::optional<std::string> statement_in(std::string_view sentence);
/// What follows "Get" or "Read", or nothing.
std::optional<std::string> request_in(std::string_view sentence);

/// A statement as an `expect` operation.
std::optional<ops::Operation> parse_statement(std::string_view statement);

struct Lookup {
  enum class What : std::uint8_t { title, url, page_text, element };
  What what;
  std::optional<ops::Operation> operation;  ///< For an element.
};
std::optional<Lookup> parse_lookup(std::string_view request);

/// A literal step that does what `operation` does, whose targets must not be refs.
std::string to_sentence(const Json& operation);

}  // namespace tiller::language
