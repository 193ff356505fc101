#include "language/grammar.hpp"

#include <algorithm>

#include "language/rules.hpp"
#include "language/targets.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t most_tokens = 60;

struct CompiledRule {
  Pattern pattern;
  Json operations;
};

std::vector<CompiledRule> compile(std::span<const Rule> rules) {
  std::vector<CompiledRule> compiled;
  for (const Rule& rule : rules)
    compiled.push_back({Pattern(rule.pattern), Json::parse(fmt::format("[{}]", rule.operations))});
  return compiled;
}

std::string_view written(std::string_view sentence, Tokens tokens) {
  return sentence.substr(tokens.front().start, tokens.back().end - tokens.front().start);
}

bool looks_like_an_address(const std::string& word) {
  const std::size_t dot = word.find('.');
  return word.starts_with('/') || word.starts_with("localhost") || word.starts_with("${") ||
         (dot != std::string::npos && dot + 1 < word.size()) || (text::contains(word, ":") && !word.ends_with(':'));
}

/// The value of a slot by its kind, which is its name less any digits. Nothing when the tokens are not of that kind.
std::optional<Json> value_of(std::string_view sentence, const std::string& slot, Tokens tokens) {
  const std::string kind = slot.substr(0, slot.find_first_of("0123456789"));
  const bool is_single = tokens.size() == 1;
  const std::string& first = tokens[0].text;
  const auto only_if = [](bool holds, const Json& value) {
    return holds ? std::optional<Json>(std::in_place, value) : std::nullopt;
  };
  if (kind == "word") return only_if(is_single, first);
  if (kind == "url") return only_if(is_single && looks_like_an_address(first), first);
  if (kind == "number") return only_if(is_single && text::to_number(first), first);
  if (kind == "method")
    return only_if(
        is_single && text::contains(" get post put patch delete head options ", " " + text::lower(first) + " "), first);
  if (kind == "key")
    return only_if(is_single && !tokens[0].is_quoted && (first.size() == 1 || is_key_name(first)), first);
  if (kind == "json")
    return is_single && tokens[0].is_quoted
               ? only_if(true, first)
               : only_if(io::try_parse_json(written(sentence, tokens)).value_or(Json()).is_structured(),
                         written(sentence, tokens));
  if (kind == "state")
    return only_if(is_single && std::ranges::count(wire::vocabulary().field("state").choices, text::lower(first)) > 0,
                   first);
  const auto name = parse_name(tokens);
  return only_if(name.has_value(), name.value_or(""));
}

/// Fills in one operation's template. "T" and "T2" name a slot and a role, and stand for a target's fields.
std::optional<Json> instantiate(const Json& form, std::string_view sentence, const Slots& slots) {
  Json operation = Json::object();
  for (const auto& [key, value] : form.items()) {
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    if (key == "T" || key == "T2") {
      const auto target = parse_target(slots.at(key == "T" ? "target" : "target2"), text);
      if (!target) return std::nullopt;
      wire::write_target(*target, key == "T" ? wire::first_target : wire::second_target, operation);
    } else if (text.starts_with('$') && text.size() > 1) {
      const auto filled = value_of(sentence, text.substr(1), slots.at(text.substr(1)));
      if (!filled) return std::nullopt;
      operation[key] = *filled;
    } else {
      operation[key] = value;
    }
  }
  return operation;
}

std::optional<std::vector<core::Command>> apply(const std::vector<CompiledRule>& rules, std::string_view sentence) {
  std::vector<Token> tokens = tokenize(sentence);
  if (!tokens.empty() && !tokens.back().is_quoted && (tokens.back().text == "." || tokens.back().text == "!"))
    tokens.pop_back();
  if (!tokens.empty() && !tokens[0].is_quoted && text::equal_ignoring_case(tokens[0].text, "please"))
    tokens.erase(tokens.begin());
  if (tokens.empty()) return std::nullopt;
  // A body in JSON may be long, but only prose makes matching slow.
  if (std::ranges::find_if(
          tokens, [](const Token& token) { return token.text.starts_with('{') || token.text.starts_with('['); }) -
          tokens.begin() >
      static_cast<std::ptrdiff_t>(most_tokens))
    return std::nullopt;
  if (tokens.size() > 5 * most_tokens) return std::nullopt;
  std::vector<core::Command> operations;
  for (const CompiledRule& rule : rules) {
    const bool matched = rule.pattern.match(tokens, [&](const Slots& slots) {
      operations.clear();
      for (const Json& form : rule.operations) {
        const auto json = instantiate(form, sentence, slots);
        if (!json) return false;
        if (json->contains("operation")) {
          operations = wire::read_commands((*json)["operation"]);
        } else {
          operations.push_back(wire::read_command(*json));
        }
      }
      return true;
    });
    if (matched) return operations;
  }
  return std::nullopt;
}

std::optional<std::string> rest_after(const std::vector<Pattern>& openings, std::string_view sentence) {
  const auto tokens = tokenize(sentence);
  std::optional<std::string> rest;
  for (const Pattern& opening : openings) {
    const auto take = [&](const Slots& slots) { return (rest = written(sentence, slots.at("rest"))).has_value(); };
    if (opening.match(tokens, take)) break;
  }
  return rest;
}

std::string_view without_full_stop(std::string_view sentence) {
  sentence = text::trim(sentence);
  return sentence.ends_with('.') || sentence.ends_with('?') ? sentence.substr(0, sentence.size() - 1) : sentence;
}

}  // namespace

std::optional<std::string> statement_in(std::string_view sentence) {
  static const std::vector<Pattern> openings{
      Pattern("check|verify|assert|expect|ensure|confirm that|whether|if {rest}"), Pattern("make sure that? {rest}"),
      Pattern("verify|assert|expect {rest}")};
  if (auto statement = rest_after(openings, sentence)) return statement;
  // "Check the page shows…" is a statement, where "Check the box" is a click.
  static const std::vector<Pattern> bare{Pattern("check|ensure {rest}")};
  auto statement = rest_after(bare, sentence);
  return statement && parse_statement(*statement) ? statement : std::nullopt;
}

std::optional<std::string> request_in(std::string_view sentence) {
  static const std::vector<Pattern> openings{Pattern("get|read|print|extract {rest}")};
  auto request = rest_after(openings, sentence);
  return request && !parse_step(sentence) ? request : std::nullopt;
}

std::optional<core::Command> parse_statement(std::string_view statement) {
  static const auto rules = compile(statement_rules());
  const auto operations = apply(rules, without_full_stop(statement));
  return operations ? std::optional(operations->front()) : std::nullopt;
}

bool expects_absence(const core::Command& operation) {
  const auto* conditions = operation.conditions();
  return conditions != nullptr && std::ranges::any_of(*conditions, [](const core::Condition& each) {
           const auto* presence = each.as<condition::Presence>();
           return presence != nullptr && !presence->is_visible;
         });
}

std::optional<std::vector<core::Command>> parse_step(std::string_view sentence) {
  static const auto rules = compile(step_rules());
  static const std::vector<Pattern> waiting{Pattern("wait until|till {rest}")};
  if (const auto awaited = rest_after(waiting, sentence)) {
    const auto expectation = parse_statement(*awaited);
    const auto can_change = [](const core::Condition& each) {
      return !each.is_about_response() && each.as<condition::LooksLike>() == nullptr;
    };
    if (!expectation || !std::ranges::all_of(*expectation->conditions(), can_change)) return std::nullopt;
    return std::vector{core::Command{command::WaitFor{*expectation->conditions()}}};
  }
  if (const auto statement = statement_in(sentence)) {
    const auto expectation = parse_statement(*statement);
    return expectation ? std::optional(std::vector{*expectation}) : std::nullopt;
  }
  return apply(rules, sentence);
}

std::optional<Lookup> parse_lookup(std::string_view request) {
  static const std::vector<std::pair<Pattern, Lookup::What>> of_the_page{
      {Pattern("the? page|page's? title"), Lookup::What::title},
      {Pattern("the? title of the|this page"), Lookup::What::title},
      {Pattern("the? current? page|page's? url"), Lookup::What::url},
      {Pattern("the? page|page's text"), Lookup::What::page_text},
      {Pattern("the? text of the|this page"), Lookup::What::page_text}};
  request = without_full_stop(request);
  const auto tokens = tokenize(request);
  for (const auto& [pattern, what] : of_the_page) {
    if (pattern.match(tokens, [](const Slots&) { return true; })) return Lookup{what, std::nullopt};
  }
  static const auto rules = compile(lookup_rules());
  const auto operations = apply(rules, request);
  return operations ? std::optional(Lookup{Lookup::What::element, operations->front()}) : std::nullopt;
}

}  // namespace tiller::language
