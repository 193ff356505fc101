#include "suite/placeholders.hpp"

#include "io/json.hpp"
#include "language/sentences.hpp"

namespace tiller::suite {
namespace {

bool is_placeholder(const std::string& value) { return value.starts_with("${") && value.find('}') == value.size() - 1; }

bool is_inside_quotes(std::string_view before) {
  bool is_inside = false;
  for (std::size_t at = 0; at < before.size(); at += before[at] == '\\' ? 2U : 1U) is_inside ^= before[at] == '"';
  return is_inside;
}

}  // namespace

std::string written_as(const std::string& name, Placeholders kind) {
  return kind == Placeholders::gherkin ? "<" + name + ">" : "${" + name + "}";
}

bool sounds_secret(const std::string& name) {
  const std::string lowered = text::lower(name);
  return lowered.ends_with("_key") ||
         std::ranges::any_of(std::array{"password", "token", "secret"},
                             [&](const char* word) { return text::contains(lowered, word); });
}

std::string fill_placeholders(const std::string& sentence, Placeholders kind, const Lookup& lookup) {
  const bool is_gherkin = kind == Placeholders::gherkin;
  const std::string_view opening = is_gherkin ? "<" : "${";
  const auto tokens = language::tokenize(sentence);
  std::string result;
  std::size_t copied = 0;
  for (std::size_t start = 0; (start = sentence.find(opening, std::max(start, copied))) != std::string::npos; ++start) {
    const std::size_t end = sentence.find(is_gherkin ? '>' : '}', start);
    if (end == std::string::npos) break;
    const language::Token& token = *std::ranges::upper_bound(tokens, start, {}, &language::Token::end);
    const bool is_in_script = sentence[token.start] == '`';
    auto value = lookup(sentence.substr(start + opening.size(), end - start - opening.size()), is_in_script);
    if (!value) continue;
    // JSON and quotations escape the same two characters.
    const bool is_quoted =
        (token.is_quoted && !token.is_markup) || is_inside_quotes(std::string_view(sentence).substr(0, start));
    const bool is_whole_word = token.start == start && token.end == end + 1 && !is_gherkin && !is_placeholder(*value);
    const bool is_json = io::try_parse_json(*value).has_value() && !value->starts_with('"');
    if (is_quoted || (is_whole_word && !is_json)) value = language::to_quotation(*value);
    if (is_quoted) value = value->substr(1, value->size() - 2);
    if (sentence[token.start] == '\'') value = text::replace_all(*value, "'", "\\'");
    result.append(sentence, copied, start - copied).append(*value);
    copied = end + 1;
  }
  return result.append(sentence, copied);
}

Step with_values(Step step, const Variables& values, Placeholders kind) {
  const auto value_of = [&](const std::string& name, bool /*is_in_script*/) -> std::optional<std::string> {
    const auto found = values.find(name);
    if (found == values.end()) return std::nullopt;
    if (!sounds_secret(name) || found->second.empty() || text::contains(found->second, "${")) return found->second;
    // A column such as "password error" is no password where it is a part of the sentence.
    if (kind == Placeholders::gherkin && text::contains(name, " ")) return found->second;
    step.secrets[name] = found->second;
    return "${" + name + "}";
  };
  const auto fill_as_text = [&](std::string& words) {
    for (const auto& [name, value] : values) {
      if (text::contains(words, written_as(name, kind)))
        words = text::replace_all(words, written_as(name, kind), value_of(name, false).value_or(""));
    }
  };
  step.text = fill_placeholders(step.text, kind, value_of);
  if (step.doc_string) fill_as_text(*step.doc_string);
  for (text::Strings& row : step.table) std::ranges::for_each(row, fill_as_text);
  return step;
}

}  // namespace tiller::suite
