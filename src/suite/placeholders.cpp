#include "suite/placeholders.hpp"

#include "io/json.hpp"
#include "language/grammar/sentences.hpp"
#include "settings/credentials.hpp"

namespace tiller::suite {
namespace {

bool is_placeholder(const std::string& value) { return value.starts_with("${") && value.find('}') == value.size() - 1; }

bool is_inside_quotes(std::string_view before) {
  bool is_inside = false;
  for (std::size_t at = 0; at < before.size(); at += before[at] == '\\' ? 2U : 1U) is_inside ^= before[at] == '"';
  return is_inside;
}

bool is_inside_json(std::string_view before) {
  const auto count = [&](char mark) { return std::ranges::count(before, mark); };
  return count('{') + count('[') > count('}') + count(']');
}

}  // namespace

std::string as_plain_value(const std::string& value) {
  std::string plain = text::replace_all(value, "${", fmt::format("{}{{", plain_dollar));
  for (const std::string_view kept : {"{secret.", "{env.", "{data.", "{unique}"})
    plain = text::replace_all(plain, fmt::format("{}{}", plain_dollar, kept), fmt::format("${}", kept));
  return plain;
}

std::string as_shown(const std::string& sentence) { return text::replace_all(sentence, plain_dollar, "$"); }

std::string written_as(const std::string& name, Placeholders kind) {
  return kind == Placeholders::gherkin ? "<" + name + ">" : "${" + name + "}";
}

bool sounds_secret(const std::string& name) {
  const std::string lowered = text::lower(name);
  return lowered.ends_with("_key") || is_credential_name(name) ||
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
    const bool is_whole_word = token.start == start && token.end == end + 1 && !is_placeholder(*value) &&
                               (!is_gherkin || value->starts_with('[') || value->starts_with('{'));
    // Only a number, or a part of some JSON, can stand bare and still be one value.
    const auto json = io::try_parse_json(*value);
    const bool is_json = json && (json->is_number() ||
                                  (!json->is_string() && is_inside_json(std::string_view(sentence).substr(0, start))));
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
    if (!sounds_secret(name)) step.given[name] = found->second;
    const bool has_placeholder = text::contains(text::replace_all(found->second, plain_dollar, ""), "${");
    if (!sounds_secret(name) || found->second.empty() || has_placeholder) return found->second;
    // A column such as "password error" is no password where it is a part of the sentence.
    if (kind == Placeholders::gherkin && text::contains(name, " ")) return found->second;
    step.secrets[name] = as_shown(found->second);
    return "${" + name + "}";
  };
  // In one pass, so that one value cannot name another.
  const auto fill_as_text = [&](std::string& words) {
    for (std::size_t at = 0; at < words.size();) {
      const auto named = std::ranges::find_if(values, [&](const auto& each) {
        return std::string_view(words).substr(at).starts_with(written_as(each.first, kind));
      });
      const std::string value = named == values.end() ? "" : value_of(named->first, false).value_or("");
      if (named != values.end()) words.replace(at, written_as(named->first, kind).size(), value);
      at += named == values.end() ? 1 : value.size();
    }
  };
  step.text = fill_placeholders(step.text, kind, value_of);
  if (step.doc_string) fill_as_text(*step.doc_string);
  for (text::Strings& row : step.table) std::ranges::for_each(row, fill_as_text);
  return step;
}

}  // namespace tiller::suite
