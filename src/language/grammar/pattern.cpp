#include "language/grammar/pattern.hpp"

#include <algorithm>

namespace tiller::language {

const std::map<std::string, std::string>& word_classes() {
  static const std::map<std::string, std::string> classes{
      {"@a", "a|an|the"},
      {"@page", "page|screen"},
      {"@url", "url|address|path"},
      {"@into", "into|in|inside|to|on|as|for"},
      {"@type", "type|enter|write|input|put|insert|provide|specify"},
      {"@click", "click|tap|press|push|hit|follow"},
      {"@select", "select|choose|pick"},
      {"@visible", "visible|shown|displayed|present|showing"},
      {"@hidden", "hidden|gone|invisible|absent|closed|removed|dismissed"},
      {"@appears", "appears|appear|exists|exist|opens|loads|load"},
      {"@sorted", "sorted|ordered"},
      {"@disappears", "disappears|disappear|vanishes|vanish|closes|close"},
      {"@shows", "shows|show|contains|contain|says|say|displays|display|includes|include|reads|read"},
      {"@contains", "contains|contain|includes|include"},
      {"@has", "has|have"},
      {"@is", "is|equals|equal"},
      {"@see", "see|sees|find|finds"},
      {"@text", "text|message|words|word|string|error|warning|notification|toast|alert|banner"},
      {"@items", "items|item|rows|row|entries|entry|results|result|records|record"},
      {"@dialog", "dialog|confirmation|prompt|alert|alertbox|confirmbox|confirm"},
      {"@matches", "matches|match|matching"},
  };
  return classes;
}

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
    for (const std::string& each : text::split(word, '|')) {
      for (std::string& member : text::split(each.starts_with('@') ? word_classes().at(each) : each, '|'))
        part.words.push_back(std::move(member));
    }
  }
}

text::Strings Pattern::words() const {
  text::Strings all;
  for (const Part& part : parts_) all.insert(all.end(), part.words.begin(), part.words.end());
  return all;
}

std::ptrdiff_t Pattern::least_length() const { return std::ranges::count(parts_, false, &Part::is_optional); }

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
