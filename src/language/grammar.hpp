// Literal steps: sentences that become operations with no model. docs/language.md lists them.
#pragma once

#include "io/text.hpp"
#include "wire/commands.hpp"

namespace tiller::language {

/// Nothing unless the whole sentence parses.
std::optional<std::vector<core::Command>> parse_step(std::string_view sentence);

/// What follows "Check that" and the like, or nothing.
std::optional<std::string> statement_in(std::string_view sentence);
/// What follows "Get" or "Read", or nothing.
std::optional<std::string> request_in(std::string_view sentence);

/// A statement as an `expect` operation.
std::optional<core::Command> parse_statement(std::string_view statement);

/// Whether it is a check that some element is hidden.
bool expects_absence(const core::Command& operation);

struct Lookup {
  enum class What : std::uint8_t { title, url, page_text, element };
  What what;
  std::optional<core::Command> operation;  ///< For an element.
};
std::optional<Lookup> parse_lookup(std::string_view request);

/// A literal step that does what `operation` does, whose targets must not be refs.
std::string to_sentence(const core::Command& operation);

}  // namespace tiller::language
