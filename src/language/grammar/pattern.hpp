// The patterns that the grammar is written in.
//
//   word   a|b   word?        a word in any letter case, one of several, an optional one
//   @class                    the words of a class in pattern.cpp, such as @visible
//   {slot}                    one or more tokens, as few as will do
//   {"slot}                   exactly one quotation
#pragma once

#include <functional>
#include <map>
#include <span>

#include "language/grammar/sentences.hpp"

namespace tiller::language {

using Tokens = std::span<const Token>;
using Slots = std::map<std::string, Tokens, std::less<>>;

const std::map<std::string, std::string>& word_classes();

class Pattern {
 public:
  explicit Pattern(std::string_view source);

  /// Every word that the pattern could use.
  [[nodiscard]] text::Strings words() const;
  /// How many tokens it needs.
  [[nodiscard]] std::ptrdiff_t least_length() const;

  /// Offers each way in which all of `tokens` fit, until `accept` takes one.
  bool match(Tokens tokens, const std::function<bool(const Slots&)>& accept) const;

 private:
  struct Part {
    text::Strings words;
    std::string slot;
    bool is_optional = false;
    bool is_quotation = false;
  };

  bool match_from(std::size_t index, Tokens tokens, Slots& slots,
                  const std::function<bool(const Slots&)>& accept) const;

  std::vector<Part> parts_;
};

}  // namespace tiller::language
