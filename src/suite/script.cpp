#include "suite/script.hpp"

#include <algorithm>

#include "core/matching.hpp"
#include "language/pattern.hpp"

namespace tiller::suite {
namespace {

bool sounds_secret(const std::string& name) {
  const std::string lowered = text::lower(name);
  return lowered.ends_with("_key") ||
         std::ranges::any_of(std::array{"password", "token", "secret"},
                             [&](const char* word) { return text::contains(lowered, word); });
}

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

Script::Script(session::Session& session, const session::Workspace& workspace, fs::path folder, Json values)
    : session_(session), workspace_(workspace), folder_(std::move(folder)), values_(std::move(values)) {
  values_["unique"] = text::random_hex(10);
}

std::string Script::value_named(const std::string& name) {
  std::string value;
  if (name.starts_with("env.")) {
    if (!workspace_.settings.variables.contains(name.substr(4)))
      throw Error(Code::invalid, "the variable {} is not set", name.substr(4));
    value = workspace_.settings.variable(name.substr(4));
  } else {
    const Json* found = core::field_at(values_, name);
    if (found == nullptr)
      throw Error(Code::invalid, "${{{}}} has no value; values come from Use data from, Remember, and ${{env.NAME}}",
                  name);
    if (found->is_null()) throw Error(Code::invalid, "${{{}}} is null; for an empty text, write \"\"", name);
    const Json* spelt = found->is_number() ? core::field_at(io::member(values_, spellings), name) : nullptr;
    value = io::to_plain_text(spelt != nullptr ? *spelt : *found);
  }
  return sounds_secret(name) ? session_.driver.secrets().name_password(name, value) : value;
}

std::string Script::fill_in(const std::string& sentence) {
  const auto tokens = language::tokenize(sentence);
  std::string result;
  std::size_t copied = 0;
  for (std::size_t start = 0, end = 0; (start = sentence.find("${", end)) != std::string::npos &&
                                       (end = sentence.find('}', start)) != std::string::npos;) {
    const std::string name = sentence.substr(start + 2, end - start - 2);
    const language::Token& token = *std::ranges::upper_bound(tokens, start, {}, &language::Token::end);
    const bool is_in_script =
        sentence[token.start] == '`' && !values_.contains(name.substr(0, name.find('.'))) && !name.starts_with("env.");
    if (name.starts_with("secret.") || is_in_script) continue;
    std::string value = value_named(name);
    // JSON and quotations escape the same two characters.
    const bool is_quoted =
        (token.is_quoted && !token.is_markup) ||
        std::count(sentence.begin(), sentence.begin() + static_cast<std::ptrdiff_t>(start), '"') % 2 == 1;
    const bool is_whole_word = token.start == start && token.end == end + 1;
    const bool is_json = io::try_parse_json(value).has_value() && !value.starts_with('"');
    if (is_quoted || (is_whole_word && !is_json)) value = language::to_quotation(value);
    if (is_quoted) value = value.substr(1, value.size() - 2);
    result.append(sentence, copied, start - copied).append(value);
    copied = end + 1;
  }
  return result.append(sentence, copied);
}

Task<std::string> Script::remember(std::string what, std::string name, const Deadline& deadline) {
  static const language::Pattern from_response("the? response field? {\"path}");
  if (const auto slots = slots_in(from_response, what)) {
    const auto& exchanges = session_.driver.exchanges();
    const Json* value = exchanges.empty() ? nullptr : core::field_at(exchanges.back().body, slots->at("path"));
    if (value == nullptr)
      throw Error(Code::not_found, "the last response has no field {}", wire::quote(slots->at("path")));
    values_[name] = *value;
    if (sounds_secret(name) || sounds_secret(what)) session_.driver.secrets().add_password(io::to_plain_text(*value));
    co_return "kept it as ${" + name + "}";
  }
  const language::Outcome outcome = co_await session_.agent.get(what, false, deadline);
  if (outcome.error) throw Error(*outcome.error);
  if (outcome.value.is_null()) throw Error(Code::not_found, outcome.explanation);
  values_[name] = outcome.value;
  co_return fmt::format("kept {} as ${{{}}}", sounds_secret(name) ? "it" : io::to_text(outcome.value), name);
}

Task<Script::Done> Script::perform(const std::string& sentence, const Deadline& deadline) {
  static const language::Pattern using_data("use|load the? data from|in {file}");
  static const language::Pattern remembering("remember|keep {what} as {name}");
  const std::string filled = fill_in(sentence);
  Done done;
  if (const auto slots = slots_in(using_data, filled)) {
    const fs::path file = workspace_.files.resolve(folder_ / slots->at("file"));
    const std::string content = io::read_text_file(file);
    const Json data = io::parse_json(content, file.string());
    if (!data.is_object()) throw Error(Code::invalid, "{} must hold a JSON object", file.string());
    values_["data"].update(data);
    values_[spellings]["data"].update(io::parse_json(with_numbers_quoted(content), file.string()));
    done.detail = "read " + slots->at("file");
    co_return done;
  }
  if (const auto slots = slots_in(remembering, filled)) {
    done.detail = co_await remember(slots->at("what"), slots->at("name"), deadline);
    co_return done;
  }
  const language::Outcome outcome = co_await session_.agent.perform(filled, deadline);
  if (outcome.error) throw Error(*outcome.error);
  done.only_looked = !outcome.steps.empty() && std::ranges::all_of(outcome.steps, [](const wire::Report& step) {
    return step.as<outcome::Checked>() != nullptr || step.as<outcome::Found>() != nullptr;
  });
  done.detail = outcome.source == language::Source::literal
                    ? outcome.explanation
                    : fmt::format("{} ({})", outcome.explanation, name_of(outcome.source));
  co_return done;
}

}  // namespace tiller::suite
