#include "suite/tag_expression.hpp"

#include <algorithm>

#include "io/error.hpp"

namespace tiller::suite {
namespace {

int binding_of(const std::string& word) { return word == "not" ? 3 : word == "and" ? 2 : word == "or" ? 1 : 0; }

text::Strings words_in(std::string_view written) {
  text::Strings words{""};
  for (std::size_t at = 0; at < written.size(); ++at) {
    if (written[at] == '(' || written[at] == ')') {
      words.insert(words.end(), {std::string(1, written[at]), ""});
    } else if (text::is_space(written[at])) {
      words.emplace_back();
    } else {
      words.back() += written[at] == '\\' && at + 1 < written.size() ? written[++at] : written[at];
    }
  }
  std::erase(words, "");
  for (std::string& word : words) word = word.starts_with('@') ? word : text::lower(word);
  return words;
}

}  // namespace

TagExpression::TagExpression(std::string_view written) {
  const auto require = [&](bool holds, std::string_view wanted, const std::string& found) {
    if (!holds)
      throw Error(Code::invalid, R"(the tag expression "{}" needs {} at {}; one looks like "@smoke and not @slow")",
                  written, wanted, found.empty() ? "its end" : "\"" + found + "\"");
  };
  text::Strings waiting;
  const auto take_waiting = [&](int binding) {
    for (; !waiting.empty() && binding_of(waiting.back()) >= binding; waiting.pop_back())
      postfix_.push_back(waiting.back());
  };
  const text::Strings words = words_in(written);
  bool wants_tag = !words.empty();
  for (const std::string& word : words) {
    if (wants_tag) {
      wants_tag = word == "not" || word == "(";
      require(wants_tag || (word.size() > 1 && word.rfind('@') == 0), "a tag with its @", word);
      (wants_tag ? waiting : postfix_).push_back(word);
      continue;
    }
    wants_tag = word == "and" || word == "or";
    take_waiting(wants_tag ? binding_of(word) : 1);
    require(wants_tag || (word == ")" && !waiting.empty()), R"("and" or "or")", word);
    if (wants_tag) waiting.push_back(word);
    if (!wants_tag) waiting.pop_back();
  }
  require(!wants_tag, "a tag", "");
  take_waiting(1);
  require(waiting.empty(), "a closing bracket", "");
}

bool TagExpression::holds(const std::function<bool(const std::string& tag)>& has_tag) const {
  std::vector<bool> values;
  for (const std::string& word : postfix_) {
    if (binding_of(word) == 0) {
      values.push_back(has_tag(word));
      continue;
    }
    const bool last = values.back();
    if (word != "not") values.pop_back();
    values.back() = word == "not" ? !last : word == "and" ? values.back() && last : values.back() || last;
  }
  return values.empty() || values.back();
}

text::Strings TagExpression::tags() const {
  text::Strings tags = postfix_;
  std::erase_if(tags, binding_of);
  return tags;
}

}  // namespace tiller::suite
