// Literal steps: sentences that become operations with no model. docs/steps.md lists them.
#pragma once

#include "io/text.hpp"
#include "language/grammar/literal.hpp"
#include "wire/commands.hpp"

namespace tiller::language {

/// Nothing unless the whole sentence parses.
std::optional<Commands> parse_step(std::string_view sentence);

/// The other reading of a step that ends in a count of repeats: "Click Allow once" may name a button "Allow once".
std::optional<Commands> parse_without_repeats(std::string_view sentence);
/// What follows "Check that" and the like, or all of a sentence that only states something. Else nothing.
std::optional<std::string> statement_in(std::string_view sentence);
/// What follows "Get" or "Read", or nothing.
std::optional<std::string> request_in(std::string_view sentence);

/// A statement as `expect` operations, which must all pass.
std::optional<Commands> parse_statement(std::string_view statement);

/// Whether it is a check that some element is hidden.
bool expects_absence(const core::Command& operation);

/// Whether the text begins as a step does.
bool opens_sentence(std::string_view text);
/// Whether it has plain words that only a page can show to be a name, and no description.
bool depends_on_page(Commands commands);
/// A click on the control that a sentence such as "Get started" or "Check out" is the name of.
std::optional<core::Command> click_named_by(std::string_view sentence);
/// The literal wording that is most like a sentence or a statement, or "".
std::string nearest_wording(std::string_view words, bool is_statement);
/// The tables of docs/steps.md.
std::string reference_tables();

struct Lookup {
  enum class What : std::uint8_t { title, url, page_text, element };
  What what;
  std::optional<core::Command> operation;  ///< For an element.
};
std::optional<Lookup> parse_lookup(std::string_view request);

/// A literal step that does what `operation` does, whose targets must not be refs.
std::string to_sentence(const core::Command& operation);

}  // namespace tiller::language
