#include "language/pattern.hpp"

#include <algorithm>

namespace tiller::language {

Pattern::Pattern(std::string_view source) {
  for (std::string word : text::split_list(source, ' ')) {
    Part& part = parts_.emplace_back();
    if (word.starts_with('{')) {
      part.is_quotation = word[1] == '"';
      part.slot = word.substr(part.is_quotation ? 2 : 1);
      part.slot.pop_back();
      continue;
    }
    part.is_optional = word.ends_with('?');
    if (part.is_optional) word.pop_back();
    part.words = text::split(word, '|');
  }
}

bool Pattern::match(Tokens tokens, const std::function<bool(const Slots&)>& accept) const {
  Slots slots;
  return match_from(0, tokens, slots, accept);
}

bool Pattern::match_from(std::size_t index, Tokens tokens, Slots& slots,
                         const std::function<bool(const Slots&)>& accept) const {
  if (index == parts_.size()) return tokens.empty() && accept(slots);
  const Part& part = parts_[index];
  if (part.slot.empty()) {
    const auto is_next = [&](const std::string& word) {
      return !tokens.empty() && !tokens[0].is_quoted && text::equal_ignoring_case(tokens[0].text, word);
    };
    return (std::ranges::any_of(part.words, is_next) && match_from(index + 1, tokens.subspan(1), slots, accept)) ||
           (part.is_optional && match_from(index + 1, tokens, slots, accept));
  }
  const std::size_t longest = !part.is_quotation ? tokens.size() : !tokens.empty() && tokens[0].is_quoted ? 1 : 0;
  for (std::size_t length = 1; length <= longest; ++length) {
    slots[part.slot] = tokens.first(length);
    if (match_from(index + 1, tokens.subspan(length), slots, accept)) return true;
  }
  return false;
}

}  // namespace tiller::language
