#include "language/grammar/table.hpp"

#include <algorithm>

#include "language/grammar/conditions.hpp"
#include "language/grammar/phrasing.hpp"
#include "language/grammar/targets.hpp"
#include "wire/commands.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::language {
namespace {

using Filled = std::optional<Json>;

Filled only_if(bool holds, const Json& value) { return holds ? Filled(std::in_place, value) : std::nullopt; }

bool looks_like_an_address(const std::string& word) {
  const std::size_t dot = word.find('.');
  return word.starts_with('/') || word.starts_with("localhost") || word.starts_with("${") ||
         (dot != std::string::npos && dot + 1 < word.size()) || (text::contains(word, ":") && !word.ends_with(':'));
}

/// Only bold is sure to be Markdown: *ads*, __init__ and [1] are also patterns and values.
std::string literal_text(const Token& token, std::string_view sentence) {
  const std::string_view raw = written(sentence, {&token, 1});
  return token.is_markup && !raw.starts_with("**") ? std::string(raw) : token.text;
}

/// A word that says what kind of thing to type, and is not itself to be typed.
bool describes_a_value(const Token& word, const Slots& slots, std::string_view sentence) {
  if (word.is("today|tomorrow|yesterday|now")) return true;
  if (word.is_quoted || word.text != text::lower(word.text)) return false;
  const auto target = slots.find("target");
  const bool names_the_field = target != slots.end() && std::ranges::any_of(target->second, [&](const Token& each) {
                                 return std::ranges::count(text::words(each.text), word.text) > 0;
                               });
  // "Enter email in the email field" asks for an address, but what follows "type" is the letters themselves.
  const text::Strings before = text::words(sentence.substr(0, word.start));
  const bool is_spelled = !before.empty() && Token{before.back()}.is("type|types");
  return (names_the_field && !is_spelled) || (number_in(word) && !text::to_number(word.text)) ||
         word.is(
             "nothing|empty|blank|none|null|something|anything|it|them|text|data|value|spaces|whitespace|gibberish|"
             "credentials|details|default|random|valid|invalid|maximum|minimum|max|min|"
             "this|that|these|below|above|shown|displayed|given|provided|again");
}

Filled single_word(const std::string& kind, const Token& token, std::string_view sentence, const Slots& slots) {
  const auto is_choice = [&](const char* field) {
    return !token.is_quoted && std::ranges::count(wire::vocabulary().field(field).choices, text::lower(token.text)) > 0;
  };
  if (kind == "word") return literal_text(token, sentence);
  if (kind == "adjective") return only_if(!token.is_quoted && !token.is("no|a|an|the"), token.text);
  if (kind == "value") return only_if(!describes_a_value(token, slots, sentence), literal_text(token, sentence));
  if (kind == "number") return only_if(number_in(token).has_value(), number_in(token).value_or(0));
  if (kind == "method") return only_if(Token{token.text}.is("get|post|put|patch|delete|head|options"), token.text);
  if (kind == "key")
    return only_if(!token.is_quoted && (token.text.size() == 1 || is_key_name(token.text)), token.text);
  if (kind == "state" || kind == "direction" || kind == "colorScheme")
    return only_if(is_choice(kind.c_str()), token.text);
  // Not "Delete" or "Home", which a page should have had as a button.
  if (kind == "plainKey")
    return only_if(
        Token{token.text}.is("enter|tab|escape|esc|arrowup|arrowdown|arrowleft|arrowright") || is_chord(token.text),
        token.text);
  if (kind == "flag") {
    const auto flag =
        Token{token.text}.is("checked|unchecked") ? Token{token.text}.is("checked") : text::to_flag(token.text);
    return only_if(flag.has_value(), flag.value_or(false));
  }
  if (kind == "regex") {
    const bool is_slashed = token.text.size() > 2 && token.text.starts_with('/') && token.text.ends_with('/');
    const bool has_marks =
        token.text.find_first_of("^$[]\\()|+{") != std::string::npos || text::contains(token.text, ".*");
    return only_if(has_marks || (is_slashed && !token.is_quoted), literal_text(token, sentence));
  }
  if (kind == "tone")
    return only_if(Token{token.text}.is("error|success|warning|flash|toast|notification|status"),
                   text::lower(token.text));
  if (kind == "noun") return only_if(is_noun_for_rows(token), token.text);
  if (kind == "textFile") return only_if(token.text.ends_with(".txt"), token.text);
  if (kind == "degrees") {
    const auto degrees =
        text::to_number(token.text.ends_with(',') ? token.text.substr(0, token.text.size() - 1) : token.text);
    return only_if(degrees.has_value(), degrees.value_or(0));
  }
  if (kind != "url") return std::nullopt;
  std::string url = token.address.empty() ? token.text : token.address;
  if (url.starts_with('<') && url.ends_with('>')) url = url.substr(1, url.size() - 2);
  // "user/login" is a path, since no host is called so.
  if (token.is_quoted && text::contains(url, "/") && url.find_first_of(" .:$") > url.find('/') && url.front() != '/')
    url.insert(0, "/");
  return only_if(looks_like_an_address(url), url);
}

/// The value of a slot by its kind, which is its name less any digits, or is given as in "flag=value". Nothing when
/// the tokens are not of that kind.
Filled value_of(const std::string& slot, const Slots& slots, std::string_view sentence) {
  const std::string kind = slot.substr(0, slot.find_first_of("0123456789="));
  const Tokens tokens = slots.at(slot.substr(slot.find('=') + 1));
  const bool is_single = tokens.size() == 1;
  if (kind == "json") {
    if (is_single && tokens[0].is_quoted && !tokens[0].is_markup) return tokens[0].text;
    const std::string_view json = written(sentence, tokens);
    return only_if(io::try_parse_json(json).value_or(Json()).is_structured(), json);
  }
  if (kind == "list")
    return only_if(quotations_in(tokens).has_value(), quotations_in(tokens).value_or(text::Strings()));
  if (kind == "duration" || kind == "period") {
    const auto duration = kind == "period" ? period_in(tokens) : duration_in(tokens);
    return only_if(duration.has_value(), duration.value_or(Millis()).count());
  }
  if (kind == "moment") {
    const std::string moment = is_single ? tokens[0].text : std::string(written(sentence, tokens));
    return only_if(tokens.size() <= 2 && moment.find_first_not_of("0123456789") == 4, moment);
  }
  if (kind == "way") {
    static const Pattern rising("in? ascending|asc|increasing|alphabetical|alphabetically order?");
    static const Pattern falling("in? descending|desc|decreasing order?");
    const auto fits = [&](const Pattern& way) { return way.match(tokens, [](const Slots&) { return true; }); };
    return only_if(fits(rising) || fits(falling), fits(rising) ? "rising" : "falling");
  }
  if (kind == "storage") {
    const std::string name = text::join(text::words(written(sentence, tokens)), "");
    const std::string area = name == "localstorage" ? "local" : name == "sessionstorage" ? "session" : "cookie";
    return only_if(area != "cookie" || name == "cookie", area);
  }
  if (kind == "query" && is_single) return literal_text(tokens[0], sentence);
  if (kind == "option") {
    // Between "select" and "from", "and" is part of the name.
    Phrase words(tokens.begin(), tokens.end());
    for (Token& word : words) word.text = word.is("and") ? "And" : word.text;
    if (!is_single && parse_name(words)) return written(sentence, tokens);
  }
  if (kind == "name" || kind == "query" || kind == "option")
    return only_if(parse_name(tokens).has_value(), parse_name(tokens).value_or(""));
  return is_single ? single_word(kind, tokens[0], sentence, slots) : std::nullopt;
}

/// {targets} is a plural, {element} has a noun such as "button", {collection} is a list or a table, and {popup} is a
/// dialog or an alert. {dropdown} and {cells} have those nouns too. With no slot, it is whatever has the role.
std::optional<core::Locator> first_target_in(const Slots& slots, std::string_view role) {
  if (slots.contains("target")) return parse_target(slots.at("target"), role);
  if (slots.contains("targets")) {
    Phrase words(slots.at("targets").begin(), slots.at("targets").end());
    const auto plural = std::ranges::find_if(words, [](const Token& each) {
      return each.is("rows|items|cards|buttons|links|fields|checkboxes|images|tabs|options|headings|elements|columns");
    });
    if (plural != words.end() && plural->is("columns")) {
      plural->text = "header";
      words.insert(plural, Token{"column"});
    } else if (plural != words.end()) {
      plural->text.resize(plural->text.size() - (plural->is("checkboxes") ? 2 : 1));
    }
    return parse_target(words, role);
  }
  if (slots.contains("dropdown") || slots.contains("cells")) {
    auto target = parse_target(slots.at(slots.contains("cells") ? "cells" : "dropdown"), "any");
    const bool fits = target && target->query() != nullptr &&
                      target->query()->value == (slots.contains("cells") ? "datacell" : "dropdown");
    return fits ? target : std::nullopt;
  }
  if (!slots.contains("collection") && !slots.contains("popup") && !slots.contains("element"))
    return core::Locator::of({.value = std::string(role)});
  const bool is_collection = slots.contains("collection");
  const bool is_popup = slots.contains("popup");
  auto target = parse_target(slots.at(is_collection ? "collection" : is_popup ? "popup" : "element"), "any");
  const std::string noun = target && target->query() != nullptr ? target->query()->value : "any";
  if (is_popup) return noun == "modal" || noun == "notice" ? target : std::nullopt;
  return (is_collection ? noun == "collection" || noun == "tabular" : noun != "any") ? target : std::nullopt;
}

Filled fill_in(const Json& form, const Slots& slots, std::string_view sentence) {
  if (form.is_array()) {
    Json items = Json::array();
    for (const Json& each : form) {
      const Filled item = fill_in(each, slots, sentence);
      if (!item) return std::nullopt;
      items.push_back(*item);
    }
    return Filled(std::in_place, items);
  }
  const std::string text = form.is_string() ? form.get<std::string>() : "";
  const std::size_t mark = text.find('$');
  if (mark == std::string::npos || mark + 1 == text.size()) return Filled(std::in_place, form);
  const Filled value = value_of(text.substr(mark + 1), slots, sentence);
  return mark == 0 || !value ? value : Filled(text.substr(0, mark) + value->get<std::string>());
}

/// Applies a form's "R", "H", "N", "M" and "P" to its target, and takes them out. Returns whether they can be applied.
bool narrow(core::Locator& target, Json& operation) {
  if (operation.contains("R")) {
    const core::Locator::HasText words{operation["R"].get<std::string>()};
    target = target.then(core::Query{.value = "entry"}).then(words);
  }
  if (const Token noun{io::string_member(operation, "N")};
      !noun.text.empty() && !noun.is(word_classes().at("@items"))) {
    auto* list = std::get_if<core::Query>(&target.steps.back());
    if (list == nullptr || !text::lower(list->name.value_or(noun.text)).starts_with(noun.text)) return false;
    if (!list->name) *list = {.value = "listing", .name = noun.text, .matching = core::Matching::described};
  }
  if (operation.contains("M"))
    target = core::Locator::of(
        {.value = "message", .name = operation["M"].get<std::string>(), .matching = core::Matching::described});
  if (operation.contains("P"))
    target = target.then(*wire::locator_for("role", operation["P"].get<std::string>()).query());
  if (operation.contains("H")) target = target.then(core::Locator::HasText{operation["H"].get<std::string>()});
  for (const char* key : {"R", "H", "N", "M", "P"}) operation.erase(key);
  return true;
}

/// The commands for one operation's template.
std::optional<Commands> instantiate(const Json& form, const Slots& slots, std::string_view sentence) {
  Json operation = {{"type", "expect"}};
  std::vector<core::Locator> targets;
  for (const auto& [key, value] : form.items()) {
    if (key == "or" || key == "unless" || key == "defers") continue;
    if (key == "T" || key == "T2") {
      const std::string role = value.get<std::string>();
      const auto target = key == "T" ? first_target_in(slots, role) : parse_target(slots.at("target2"), role);
      if (!target) return std::nullopt;
      // A phrase can say more than an operation's fields can, so a ref holds its place.
      targets.push_back(*target);
      operation[key == "T" ? "ref" : "targetRef"] = fmt::format("e{}", targets.size());
      continue;
    }
    const Filled filled = fill_in(value, slots, sentence);
    if (!filled) return std::nullopt;
    operation[key] = *filled;
  }
  if (!targets.empty() && !narrow(targets.front(), operation)) return std::nullopt;
  if (operation.contains("operation")) {
    const std::vector<core::Command> given = wire::read_commands(operation["operation"]);
    return Commands(given.begin(), given.end());
  }
  if (operation.contains("C")) {
    const auto condition = condition_from(operation, targets.empty() ? std::nullopt : std::optional(targets.front()));
    return condition ? std::optional(Commands{core::Command{command::Expect{{*condition}}}}) : std::nullopt;
  }
  Literal literal(wire::read_command(operation));
  for (core::Locator* target : literal.targets()) {
    if (target->ref() != 0) *target = targets.at(target->ref() - 1);
  }
  for (const Json& other : io::member(form, "or")) {
    const auto reading = instantiate(other, slots, sentence);
    const core::Query* query = reading && other.contains("T") ? reading->front().target()->query() : nullptr;
    // A noun that names another kind of thing rules the reading out.
    const bool is_ruled_out =
        query != nullptr && query->value != io::string_member(other, "T") && query->value != "radio";
    if (reading && !is_ruled_out) literal.others.push_back(reading->front());
  }
  if (const auto check = form.contains("unless") ? instantiate(form["unless"], slots, sentence) : std::nullopt)
    literal.unless = check->front();
  literal.is_deferred = form.contains("defers");
  return Commands{literal};
}

}  // namespace

std::string_view written(std::string_view sentence, Tokens tokens) {
  return sentence.substr(tokens.front().start, tokens.back().end - tokens.front().start);
}

std::optional<text::Strings> quotations_in(Tokens tokens) {
  text::Strings quotations;
  for (const Token& token : tokens) {
    if (!token.is_quoted && !token.is(",|and")) return std::nullopt;
    if (token.is_quoted) quotations.push_back(token.text);
  }
  return tokens.front().is_quoted && tokens.back().is_quoted ? std::optional(quotations) : std::nullopt;
}

Table::Table(std::span<const Rule> rules) {
  for (const Rule& rule : rules) {
    if (!rule.pattern.empty())
      rows_.push_back({rule.example, Pattern(rule.pattern), Json::parse(fmt::format("[{}]", rule.operations))});
  }
}

std::optional<Commands> Table::read(Tokens tokens, std::string_view sentence) const {
  Commands commands;
  for (const Row& row : rows_) {
    const bool matched = row.pattern.match(tokens, [&](const Slots& slots) {
      commands.clear();
      return std::ranges::all_of(row.operations, [&](const Json& form) {
        const auto made = instantiate(form, slots, sentence);
        if (made) commands.insert(commands.end(), made->begin(), made->end());
        return made.has_value();
      });
    });
    if (matched) return commands;
  }
  return std::nullopt;
}

std::pair<double, std::string_view> Table::nearest(Tokens tokens) const {
  std::pair<double, std::string_view> best{0, ""};
  for (const Row& row : rows_) {
    const text::Strings known = row.pattern.words();
    double score = 0;
    for (const Token& token : tokens) {
      const std::string word = text::lower(token.text);
      if (token.is_quoted || word.empty() || token.is("the|a|an")) continue;
      // A word with a letter missing, added or swapped counts for half.
      const auto is_close = [&](std::string each) {
        std::string typed = word;
        std::ranges::sort(each);
        std::ranges::sort(typed);
        const bool is_within = std::ranges::includes(each, typed) || std::ranges::includes(typed, each);
        return each.size() > 3 && is_within &&
               std::max(each.size(), typed.size()) - std::min(each.size(), typed.size()) <= 1;
      };
      const double weight = &token == tokens.data() ? 2 : 1;
      score += weight * (std::ranges::count(known, word) > 0 ? 1 : std::ranges::any_of(known, is_close) ? 0.5 : 0);
    }
    // Of two that share as much, the one that asks for less.
    score -= static_cast<double>(row.pattern.least_length()) / 100;
    if (score > best.first) best = {score, row.example};
  }
  return best;
}

}  // namespace tiller::language
