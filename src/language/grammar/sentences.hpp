// Cuts plain language into sentences, and a sentence into words and quotations.
#pragma once

#include "io/text.hpp"

namespace tiller::language {

struct Token {
  std::string text;  ///< A quotation's is without its marks and escapes.
  bool is_quoted = false;
  std::size_t start = 0;  ///< Its place in the sentence, marks included.
  std::size_t end = 0;
  bool is_markup = false;  ///< Quoted by Markdown's emphasis, a link or square brackets.
  std::string address;     ///< Of a link.

  /// Whether it is one of these plain words, given in lower case with | between.
  [[nodiscard]] bool is(std::string_view words) const;
};

/// Straight, curly, angle and back quotes all quote, and so do **emphasis**, [links](/a) and [brackets]. An apostrophe
/// does not.
std::vector<Token> tokenize(std::string_view sentence);

/// Splits at line ends, and outside quotations and JSON at ". ", "; " and "then". List markers and "#" comments are
/// dropped.
text::Strings split_sentences(std::string_view text);

/// What follows a leading "-", "*", "1." or the like; nothing when the line is no list item.
std::optional<std::string_view> after_list_marker(std::string_view line);

/// The text as a quotation that tokenize() reads back whole.
std::string to_quotation(std::string_view text);

}  // namespace tiller::language
