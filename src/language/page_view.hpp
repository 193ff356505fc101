// A page as a model reads it, and as the replay cache remembers it.
#pragma once

#include "io/text.hpp"
#include "wire/lines.hpp"

namespace tiller::language {

/// The lines that bear most on `topic`, in the page's order and within the budget. What is left out is counted.
wire::Lines narrow(const wire::Lines& lines, std::string_view topic, std::size_t max_tokens);

/// Marked off as data, in a way that the page's own text cannot end.
std::string present(const Snapshot& page, const wire::Lines& lines);

/// Without refs, and with nothing folded.
wire::Lines plain_lines(const Snapshot& page);
/// The same for two pages that read the same.
std::string fingerprint(const Snapshot& page);

/// Whether a step depends on order, number, comparison or absence, so that any change to a page may change its answer.
bool is_about_the_whole_page(std::string_view step);
/// The words of a text, less those that say nothing about its subject.
text::Strings content_words(std::string_view text);
/// Whether `text` has the words of `part`, in a row, in any letter case.
bool mentions(std::string_view text, std::string_view part);
/// Whether `text` has the word, or its plural or another tense.
bool has_form_of(std::string_view text, const std::string& word);
/// Whether a step has a telling word of a name, or a common synonym of it.
bool refers_to(std::string_view step, std::string_view name);

}  // namespace tiller::language
