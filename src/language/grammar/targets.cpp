#include "language/grammar/targets.hpp"

#include <algorithm>

#include "language/grammar/phrasing.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

using core::Locator;

constexpr std::size_t longest_bare_name = 6;

struct Noun {
  std::string_view words;
  std::string_view role;
  bool stands_alone = true;  ///< "The checkbox" is some checkbox, but "the menu" is a control of that name.
};

/// Longer nouns first.
constexpr auto nouns = std::to_array<Noun>({
    {"radio button", "radio"},
    {"check box", "checkbox"},
    {"text|input box|field|area", "field"},
    {"menu item", "menuitem"},
    {"list item", "entry"},
    {"table row", "datarow"},
    {"column header|heading", "columnheader"},
    {"drop down", "dropdown"},
    {"dialog box|window", "modal"},
    {"modal dialog|window", "modal"},
    {"loading spinner|indicator", "spinner"},
    {"progress bar", "spinner"},
    {"button", "button"},
    {"link", "link"},
    {"field|input|textbox|textarea", "field"},
    {"box|bar", "field", false},
    {"checkbox", "toggle"},
    {"switch|toggle", "toggle", false},
    {"radio", "radio"},
    {"dropdown|drop-down|combobox", "dropdown"},
    {"select", "dropdown", false},
    {"list", "collection"},
    {"table", "tabular"},
    {"row", "datarow"},
    {"item|entry|card", "entry"},
    {"tab", "tab"},
    {"option", "option"},
    {"slider", "slider"},
    {"heading", "heading"},
    {"dialog|modal|popup", "modal"},
    {"spinner|loader", "spinner"},
    {"alert", "notice"},
    {"footer", "contentinfo"},
    {"image", "img"},
    {"icon|menu", "control", false},
    {"element|text|message|label", "any", false},
});

struct NounPatterns {
  Noun noun;
  std::vector<Pattern> named;
  Pattern alone;
};

const std::vector<NounPatterns>& noun_patterns() {
  static const auto patterns = [] {
    std::vector<NounPatterns> all;
    for (const Noun& noun : nouns) {
      const std::string words(noun.words);
      all.push_back({noun,
                     {Pattern(words + " with the? name|text|label|title {\"name}"),
                      Pattern(words + " named|called|labelled|labeled|titled {name}"), Pattern(words + " {\"name}"),
                      Pattern("{name} " + words)},
                     Pattern(words)});
    }
    return all;
  }();
  return patterns;
}

bool is_lower_case(const Token& token) { return !token.is_quoted && token.text == text::lower(token.text); }

/// As Locator::Nth counts.
std::optional<int> place_in(const Token& token) {
  static const text::Strings names =
      text::split("first second third fourth fifth sixth seventh eighth ninth tenth", ' ');
  if (!is_lower_case(token)) return std::nullopt;
  if (token.text == "last") return -1;
  if (const auto named = std::ranges::find(names, token.text); named != names.end())
    return static_cast<int>(named - names.begin());
  const std::size_t end = token.text.find_first_not_of("0123456789");
  const bool is_ordinal =
      end > 0 && end < 7 && Token{token.text.substr(end)}.is("st|nd|rd|th") && std::stoi(token.text) > 0;
  return is_ordinal ? std::optional(std::stoi(token.text) - 1) : std::nullopt;
}

/// The role to look for, where the step wants one kind of thing and its noun says another, more loosely.
std::string role_for(std::string_view noun, std::string_view wanted) {
  // "Select June from the Month field" is still about a dropdown, and "Check the Terms box" about a checkbox.
  const bool yields = (noun == "field" && (wanted == "toggle" || wanted == "dropdown" || wanted == "upload")) ||
                      (noun == "collection" && wanted == "dropdown") || (noun == "option" && wanted == "toggle");
  const std::string_view role = yields || noun.empty() ? wanted : noun;
  return std::string(role == "upload" ? "control" : role);
}

std::optional<Locator> by_name(Tokens words, std::string_view noun, std::string_view wanted) {
  const auto name = parse_name(words);
  if (!name || name->empty()) return std::nullopt;
  // "The Save button" has a name. "The error message" and "the submit button" may only be descriptions.
  const bool is_control = noun == "button" || noun == "link" || noun == "field" || noun == "toggle" || noun == "tab";
  const bool is_name = words[0].is_quoted || (is_control && !is_lower_case(words[0]));
  return Locator::of({.value = role_for(noun, wanted),
                      .name = name,
                      .matching = is_name ? core::Matching::lenient : core::Matching::described});
}

std::optional<Locator> by_selector(Tokens phrase) {
  static const Pattern pattern("element|elements? with? the? {by} {\"value}");
  std::optional<Locator> target;
  pattern.match(phrase, [&](const Slots& slots) {
    const Token& by = slots.at("by")[0];
    if (slots.at("by").size() == 1 && by.is("css|xpath|id|name|tag|class|testid|placeholder|role"))
      target = wire::locator_for(text::lower(by.text), slots.at("value")[0].text);
    return target.has_value();
  });
  if (target) return target;
  static const Pattern focused("focused field|input|element");
  if (focused.match(phrase, [](const Slots&) { return true; })) return wire::locator_for("css", ":focus");
  const std::string& word = phrase[0].text;
  const bool is_ref = phrase.size() == 1 && (!phrase[0].is_quoted || phrase[0].is_markup) && word.size() > 1 &&
                      word[0] == 'e' && std::ranges::all_of(word.substr(1), text::is_digit);
  return is_ref ? std::optional(Locator::of(wire::parse_ref(word))) : std::nullopt;
}

/// With no article, ordinal or scope.
std::optional<Locator> parse_element(Tokens phrase, std::string_view role) {
  std::optional<Locator> target = by_selector(phrase);
  if (target) return target;
  for (const NounPatterns& each : noun_patterns()) {
    if (each.noun.stands_alone && is_lower_case(phrase.back()) &&
        each.alone.match(phrase, [](const Slots&) { return true; }))
      return Locator::of({.value = role_for(each.noun.role, role), .matching = core::Matching::described});
  }
  for (const NounPatterns& each : noun_patterns()) {
    // "Add item" and "Price list" are more often a control's name than a kind of thing.
    const bool needs_quotation =
        role != "any" && role != "collection" && role != "dropdown" &&
        text::contains(" entry collection tabular spinner notice contentinfo ", fmt::format(" {} ", each.noun.role));
    const auto take = [&](const Slots& slots) {
      if (needs_quotation && !slots.at("name")[0].is_quoted) return false;
      return (target = by_name(slots.at("name"), each.noun.role, role)).has_value();
    };
    if (std::ranges::any_of(each.named, [&](const Pattern& pattern) { return pattern.match(phrase, take); }))
      return target;
  }
  return by_name(phrase, "", role);
}

std::optional<Locator> parse_counted(Tokens phrase, std::string_view role) {
  if (phrase.size() > 1 && (phrase[0].is("the") ||
                            (phrase[0].is("a|an") && phrase.size() > 2 && (role == "any" || phrase.back().is_quoted))))
    phrase = phrase.subspan(1);
  if (const auto place = phrase.size() > 1 ? place_in(phrase[0]) : std::nullopt) {
    const auto rest = parse_element(phrase.subspan(1), role);
    const core::Query* query = rest ? rest->query() : nullptr;
    // "The last name field" is no place among name fields.
    const bool is_place = query != nullptr && (!query->name || !is_lower_case(phrase[1]) || query->value == "button" ||
                                               query->value == "link");
    if (is_place) return rest->then(Locator::Nth{*place});
  }
  return parse_element(phrase, role);
}

std::optional<Locator> within_text(Tokens element, Tokens scope, std::string_view role) {
  const auto text = parse_name(scope);
  auto target = text && !text->empty() ? parse_counted(element, role) : std::nullopt;
  if (auto* query = target ? std::get_if<core::Query>(&target->steps.front()) : nullptr) {
    query->within = *text;
    if (!query->name) query->matching = core::Matching::lenient;
  }
  return target;
}

std::optional<Locator> within_element(Tokens element, Tokens scope, std::string_view role) {
  auto outer = scope[0].is("the") ? parse_target(scope, "any") : std::nullopt;
  // Only a kind of thing: "Sign in to the shop" is one name.
  if (!outer || outer->query() == nullptr ||
      (outer->query()->value == "any" && outer->query()->by == core::Strategy::role))
    return std::nullopt;
  const auto inner = parse_counted(element, role);
  if (!inner || inner->ref() != 0) return std::nullopt;
  outer->steps.insert(outer->steps.end(), inner->steps.begin(), inner->steps.end());
  outer->takes_first = false;
  return outer;
}

}  // namespace

std::optional<std::string> parse_name(Tokens phrase) {
  if (phrase.size() == 1 && phrase[0].is_quoted) return phrase[0].text;
  text::Strings words;
  for (const Token& token : phrase) {
    const bool is_description =
        words.empty() && token.is("the|a|an|any|some|every|each|all|it|my|that|this|whatever|whichever|no");
    const bool goes_on =
        !words.empty() && token.is("and|then|or|if|which|that|until|unless|containing|is|are|should|without|except");
    if (token.is_quoted || token.is(",") || ((is_description || goes_on) && is_lower_case(token))) return std::nullopt;
    words.push_back(token.text);
  }
  if (words.empty() || words.size() > longest_bare_name) return std::nullopt;
  return text::join(words, " ");
}

std::optional<Locator> parse_target(Tokens phrase, std::string_view role) {
  const std::string places = "row|card|item|section|dialog|form|panel|group|line|entry|modal";
  static const std::vector<Pattern> by_text{
      Pattern("{element} in|within|inside|on|of|for the " + places +
              " that? containing|contains|with|for|of|named|called|titled? {scope}"),
      Pattern("{element} in|within|inside|on|of the {scope} " + places),
      Pattern("{element} in|within|inside|for|under|beside|of {\"scope}"),
      Pattern("{element} next to {scope}"),
      Pattern("{element} beside {scope}"),
      Pattern("{element} containing {scope}"),
      Pattern("{element} that contains {scope}"),
  };
  static const Pattern row_with("{element} with|for {scope}");
  static const Pattern by_element("{element} in|within|inside|of|on {scope}");
  std::optional<Locator> target;
  const auto in_text = [&](const Slots& slots) {
    const Tokens scope = slots.at("scope");
    if (scope.size() == 1 && place_in(scope[0])) return false;
    return (target = within_text(slots.at("element"), scope, role)).has_value();
  };
  const auto in_row = [&](const Slots& slots) {
    return slots.at("element").back().is("row|item|entry|card") && in_text(slots);
  };
  const auto in_element = [&](const Slots& slots) {
    return (target = within_element(slots.at("element"), slots.at("scope"), role)).has_value();
  };
  const bool is_scoped =
      std::ranges::any_of(by_text, [&](const Pattern& each) { return each.match(phrase, in_text); }) ||
      by_element.match(phrase, in_element) || row_with.match(phrase, in_row);
  return is_scoped ? target : parse_counted(phrase, role);
}

}  // namespace tiller::language
