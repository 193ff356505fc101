#include "language/targets.hpp"

#include <algorithm>

#include "wire/targets.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t longest_bare_name = 6;

/// Longer nouns first.
const std::vector<std::pair<std::string, std::string>> nouns{{"radio button", "radio"},
                                                             {"check box", "checkbox"},
                                                             {"text|input box|field|area", "field"},
                                                             {"menu item", "menuitem"},
                                                             {"drop down", "dropdown"},
                                                             {"button", "button"},
                                                             {"link", "link"},
                                                             {"field|input|textbox|textarea|box|bar", "field"},
                                                             {"checkbox|switch|toggle", "toggle"},
                                                             {"radio", "radio"},
                                                             {"dropdown|drop-down|select|list|combobox", "dropdown"},
                                                             {"tab", "tab"},
                                                             {"option", "option"},
                                                             {"slider", "slider"},
                                                             {"heading", "heading"},
                                                             {"dialog", "dialog"},
                                                             {"image", "img"},
                                                             {"icon|menu", "control"},
                                                             {"element|text|message|label", "any"}};

struct NounPattern {
  Pattern pattern;
  std::string role;
};

const std::vector<NounPattern>& noun_patterns() {
  static const auto patterns = [] {
    std::vector<NounPattern> all;
    for (const auto& [noun, role] : nouns) {
      all.push_back({Pattern("the? {name} " + noun), role});
      all.push_back({Pattern("the? " + noun + " named|called|labelled|labeled? {\"name}"), role});
    }
    return all;
  }();
  return patterns;
}

std::optional<core::Locator> parse_element(Tokens phrase, std::string_view role) {
  std::optional<core::Locator> target;
  const auto by_role = [&](std::string_view wanted, Tokens words) {
    if (const auto name = parse_name(words); name && !name->empty())
      target = core::Locator::of({.value = std::string(wanted), .name = name});
    return target.has_value();
  };
  static const Pattern by_strategy("the? element|elements? with? {by} {\"value}");
  by_strategy.match(phrase, [&](const Slots& slots) {
    static const text::Strings strategies{"css",   "xpath",  "id",          "name", "tag",
                                          "class", "testid", "placeholder", "role"};
    const std::string by = text::lower(slots.at("by")[0].text);
    if (slots.at("by").size() == 1 && std::ranges::find(strategies, by) != strategies.end())
      target = wire::locator_for(by, slots.at("value")[0].text);
    return target.has_value();
  });
  if (target) return target;
  const std::string& word = phrase[0].text;
  if (phrase.size() == 1 && !phrase[0].is_quoted && word.size() > 1 && word[0] == 'e' &&
      std::ranges::all_of(word.substr(1), text::is_digit))
    return core::Locator::of(wire::parse_ref(word));
  for (const NounPattern& noun : noun_patterns()) {
    // "Select June from the Month field" is still about a dropdown, and "Check the Terms box" about a checkbox.
    const std::string_view wanted =
        noun.role == "field" && (role == "toggle" || role == "dropdown" || role == "upload") ? role : noun.role;
    if (noun.pattern.match(phrase, [&](const Slots& slots) {
          return by_role(wanted == "upload" ? "control" : wanted, slots.at("name"));
        }))
      return target;
  }
  static const Pattern plain("the? {name}");
  plain.match(phrase,
              [&](const Slots& slots) { return by_role(role == "upload" ? "control" : role, slots.at("name")); });
  return target;
}

}  // namespace

std::optional<std::string> parse_name(Tokens phrase) {
  if (phrase.size() == 1 && phrase[0].is_quoted) return phrase[0].text;
  static const text::Strings openers{"the", "a",  "an", "any",  "some", "every",    "each",
                                     "all", "it", "my", "that", "this", "whatever", "whichever"};
  static const text::Strings joiners{"and", "then", "or", "if", "which", "that", "until", "unless", "containing"};
  text::Strings words;
  for (const Token& token : phrase) {
    const auto& banned = words.empty() ? openers : joiners;
    if (token.is_quoted || token.text.ends_with(',') || std::ranges::find(banned, token.text) != banned.end())
      return std::nullopt;
    words.push_back(token.text);
  }
  if (words.empty() || words.size() > longest_bare_name) return std::nullopt;
  return text::join(words, " ");
}

std::optional<core::Locator> parse_target(Tokens phrase, std::string_view role) {
  const std::string places = "row|card|item|section|dialog|form|panel|group|line|entry|modal";
  static const std::vector<Pattern> scoped{
      Pattern("{element} in|within|inside|on|of|for the " + places +
              " that? containing|contains|with|for|of|named|called|titled? {scope}"),
      Pattern("{element} in|within|inside|on|of the {scope} " + places),
      Pattern("{element} in|within|inside|for|under|beside {\"scope}"),
      Pattern("{element} next to {\"scope}"),
  };
  std::optional<core::Locator> target;
  for (const Pattern& pattern : scoped) {
    const bool matched = pattern.match(phrase, [&](const Slots& slots) {
      const auto scope = parse_name(slots.at("scope"));
      target = scope && !scope->empty() ? parse_element(slots.at("element"), role) : std::nullopt;
      if (auto* query = target ? std::get_if<core::Query>(&target->steps.front()) : nullptr) query->within = *scope;
      return target.has_value();
    });
    if (matched) return target;
  }
  return parse_element(phrase, role);
}

}  // namespace tiller::language
