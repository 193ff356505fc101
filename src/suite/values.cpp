#include "suite/values.hpp"

#include "core/matching.hpp"
#include "language/grammar/pattern.hpp"
#include "suite/placeholders.hpp"

namespace tiller::suite {
namespace {

/// Among the values, where the data is again with each number as it was written: 12.50 is not typed as 12.5.
constexpr const char* spellings = "as written";

std::string with_numbers_quoted(std::string_view json) {
  std::string result;
  bool is_in_string = false;
  for (std::size_t at = 0, length = 1; at < json.size(); at += length) {
    const bool is_number = !is_in_string && (json[at] == '-' || text::is_digit(json[at]));
    length = is_number ? json.find_first_not_of("0123456789+-.eE", at) - at : json[at] == '\\' ? 2 : 1;
    is_in_string ^= json[at] == '"';
    result += is_number ? fmt::format("\"{}\"", json.substr(at, length)) : std::string(json.substr(at, length));
  }
  return result;
}

/// The text of each slot, when the sentence fits.
std::optional<Variables> slots_in(const language::Pattern& pattern, const std::string& sentence) {
  std::optional<Variables> found;
  pattern.match(language::tokenize(sentence), [&](const language::Slots& slots) {
    found.emplace();
    for (const auto& [name, tokens] : slots)
      (*found)[name] = tokens.size() == 1
                           ? tokens[0].text
                           : sentence.substr(tokens.front().start, tokens.back().end - tokens.front().start);
    return true;
  });
  return found;
}

}  // namespace

std::optional<std::string> data_file_in(const std::string& sentence) {
  static const language::Pattern using_data("i|we? use|load the? data from|in {file}");
  const auto slots = slots_in(using_data, sentence);
  return slots ? std::optional(slots->at("file")) : std::nullopt;
}

std::optional<Remembering> remembering_in(const std::string& sentence) {
  static const language::Pattern remembering("i|we? remember|keep {what} as {name}");
  static const language::Pattern from_response("the? response field? {\"path}");
  const auto slots = slots_in(remembering, sentence);
  if (!slots) return std::nullopt;
  const auto field = slots_in(from_response, slots->at("what"));
  return Remembering{slots->at("what"), slots->at("name"), field ? std::optional(field->at("path")) : std::nullopt};
}

Values::Values(const Variables& environment, Secrets& secrets, Json kept)
    : environment_(environment), secrets_(secrets), values_(std::move(kept)) {
  // It starts with a letter, since one that read as a number would go into a step without quotes.
  values_["unique"] = "u" + text::random_hex(10).substr(1);
}

std::string Values::value_named(const std::string& name, const Step& step) {
  std::string value;
  if (name == "$") return name;
  if (step.secrets.contains(name)) {
    value = step.secrets.at(name);
  } else if (name.starts_with("env.")) {
    if (!environment_.contains(name.substr(4)))
      throw Error(Code::invalid, "the variable {} is not set", name.substr(4));
    value = environment_.at(name.substr(4));
  } else {
    const Json* found = core::field_at(values_, name);
    if (found == nullptr)
      throw Error(
          Code::invalid,
          "${{{}}} has no value; values come from Use data from, Remember, a table of examples, and ${{env.NAME}}",
          name);
    if (found->is_null()) throw Error(Code::invalid, "${{{}}} is null; for an empty text, write \"\"", name);
    const Json* spelt = found->is_number() ? core::field_at(io::member(values_, spellings), name) : nullptr;
    value = io::to_plain_text(spelt != nullptr ? *spelt : *found);
  }
  return sounds_secret(name) ? secrets_.name_password(name, value) : value;
}

std::string Values::fill_in(const Step& step) {
  parameters_ = {};
  for (const auto& [name, value] : step.given) parameters_.add({name, value});
  parameters_.add({"unique", io::to_plain_text(values_["unique"]), true});
  return fill_placeholders(step.text, Placeholders::markdown, [&](const std::string& name, bool is_in_script) {
    const bool is_known = name == "$" || values_.contains(name.substr(0, name.find('.'))) || name.starts_with("env.") ||
                          step.secrets.contains(name);
    const bool stays = name.starts_with("secret.") || (is_in_script && !is_known);
    if (stays) return std::optional<std::string>();
    std::string value = value_named(name, step);
    if (name != "$") parameters_.add({name, value, !name.starts_with("data.") && !name.starts_with("env.")});
    return std::optional(std::move(value));
  });
}

void Values::use_data(const fs::path& file) {
  const std::string content = io::read_text_file(file);
  const Json data = io::parse_json(content, file.string());
  if (!data.is_object()) throw Error(Code::invalid, "{} must hold a JSON object", file.string());
  io::merge(values_["data"], data);
  io::merge(values_[spellings]["data"], io::parse_json(with_numbers_quoted(content), file.string()));
}

}  // namespace tiller::suite
