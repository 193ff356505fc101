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
    {"select|dropdown|drop-down|combo box|list|menu|field", "dropdown"},
    {"dialog box|window", "modal"},
    {"modal dialog|window", "modal"},
    {"loading spinner|indicator", "spinner"},
    {"progress bar", "spinner"},
    {"button", "button"},
    {"link", "link"},
    {"field|input|textbox|textarea|textfield|inputfield", "field"},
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
    {"column|cell", "datacell"},
    {"section|region|area|form|fieldset|panel|block", "section", false},
    {"dialog|dialogue|modal|popup|confirmbox", "modal"},
    {"spinner|loader", "spinner"},
    {"alert|alertbox", "notice"},
    {"footer", "contentinfo"},
    {"image", "img"},
    {"icon|menu", "control", false},
    {"element", "", false},
    {"text|message|label", "any", false},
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
                      (wanted == "picklist" && (noun == "field" || noun == "dropdown")) ||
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
  // `The "error" message` is about words, and no id.
  const bool may_be_markup = words[0].is_quoted && noun != "any";
  return Locator::of({.value = role_for(noun, wanted),
                      .name = name,
                      .matching = may_be_markup ? core::Matching::quoted
                                  : is_name     ? core::Matching::lenient
                                                : core::Matching::described});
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
        role != "any" && role != "collection" && role != "dropdown" && role != "picklist" &&
        Token{std::string(each.noun.role)}.is(
            role == "labelled" ? "entry|collection|tabular|spinner|notice|contentinfo|section"
                               : "entry|collection|tabular|spinner|notice|contentinfo|section|datacell");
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
  if (phrase.size() > 1 &&
      (phrase[0].is("the") || (phrase[0].is("a|an") && (role == "any" ? phrase.size() > 2 || is_lower_case(phrase[1])
                                                                      : phrase.size() > 2 && phrase.back().is_quoted))))
    phrase = phrase.subspan(1);
  if (const auto place = phrase.size() > 1 ? place_in(phrase[0]) : std::nullopt) {
    const auto rest = parse_element(phrase.subspan(1), role);
    const core::Query* query = rest ? rest->query() : nullptr;
    // "The last name field" is no place among name fields.
    const bool is_place = query != nullptr && (!query->name || !is_lower_case(phrase[1]) || query->value == "button" ||
                                               query->value == "link");
    if (is_place) return rest->then(Locator::Nth{*place});
  }
  const double number = phrase.size() == 2 && !phrase[1].is_quoted ? text::to_number(phrase[1].text).value_or(0) : 0;
  if (number >= 1 && number < 1e6 && is_lower_case(phrase[0]) && phrase[0].is("row|column") &&
      !text::contains(phrase[1].text, "."))
    return parse_element(phrase.first(1), role).value().then(Locator::Nth{static_cast<int>(number) - 1});
  return parse_element(phrase, role);
}

std::optional<Locator> inside(Locator outer, const Locator& inner) {
  if (inner.ref() != 0) return std::nullopt;
  outer.steps.insert(outer.steps.end(), inner.steps.begin(), inner.steps.end());
  outer.takes_first = false;
  return outer;
}

std::optional<Locator> within_text(Locator target, Tokens scope) {
  const auto text = parse_name(scope);
  auto* query = std::get_if<core::Query>(&target.steps.front());
  if (!text || text->empty() || query == nullptr || !query->within.empty()) return std::nullopt;
  // A cell is counted, and found by its column, in the whole of its row.
  if (query->value == "datacell") return inside(Locator::of({.value = "datarow", .within = *text}), target);
  query->within = *text;
  if (!query->name) query->matching = core::Matching::lenient;
  return target;
}

std::optional<Locator> within_element(const Locator& target, Tokens scope) {
  const auto outer = scope[0].is("the|element|row") ? parse_target(scope, "any") : std::nullopt;
  const core::Query* query = outer ? outer->query() : nullptr;
  // Only a kind of thing: "Sign in to the shop" is one name.
  if (query == nullptr ||
      (query->value == "any" && query->by == core::Strategy::role && query->matching != core::Matching::quoted))
    return std::nullopt;
  return inside(*outer, target);
}

/// A phrase that ends in a scope. `element_in` reads what comes before that.
std::optional<Locator> parse_scoped(Tokens phrase, const std::function<std::optional<Locator>(Tokens)>& element_in) {
  const std::string places = "row|card|item|section|dialog|form|panel|group|line|entry|modal";
  static const std::vector<Pattern> by_text{
      Pattern("{element} in|within|inside|on|of|for the " + places +
              " that? containing|contains|with|for|of|named|called|titled? {scope}"),
      Pattern("{element} in|within|inside|on|of the {scope} " + places),
      Pattern("{element} in|within|inside|for|under|beside|of {\"scope}"),
      Pattern("{element} in|within|inside the {\"scope}"),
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
    const auto element = scope.size() == 1 && place_in(scope[0]) ? std::nullopt : element_in(slots.at("element"));
    return element && (target = within_text(*element, scope));
  };
  const auto in_row = [&](const Slots& slots) {
    return slots.at("element").back().is("row|item|entry|card") && in_text(slots);
  };
  const auto in_element = [&](const Slots& slots) {
    const auto element = element_in(slots.at("element"));
    return element && (target = within_element(*element, slots.at("scope")));
  };
  const bool is_scoped =
      std::ranges::any_of(by_text, [&](const Pattern& each) { return each.match(phrase, in_text); }) ||
      by_element.match(phrase, in_element) || row_with.match(phrase, in_row);
  return is_scoped ? target : std::nullopt;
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
  static const Pattern crossing("the? cell in|at|of {row} ,? and? column {column}");
  std::optional<Locator> cell;
  crossing.match(phrase, [&](const Slots& slots) {
    Phrase column{{"column"}};
    column.insert(column.end(), slots.at("column").begin(), slots.at("column").end());
    const auto row = parse_target(slots.at("row"), "any");
    const auto place = parse_counted(column, "any");
    const bool is_row = row && row->query() != nullptr && row->query()->value == "datarow";
    return is_row && place && place->query()->value == "datacell" && (cell = inside(*row, *place));
  });
  if (cell) return cell;
  const auto scoped = parse_scoped(phrase, [&](Tokens element) { return parse_counted(element, role); });
  return scoped ? scoped : parse_counted(phrase, role);
}

std::optional<Locator> in_scope(const Locator& target, Tokens phrase) {
  Phrase whole{{"it"}};
  whole.insert(whole.end(), phrase.begin(), phrase.end());
  return parse_scoped(whole,
                      [&](Tokens element) { return element.size() == 1 ? std::optional(target) : std::nullopt; });
}

bool is_noun_for_rows(const Token& word) {
  if (word.is(word_classes().at("@items"))) return true;
  if (!is_lower_case(word) || text::words(word.text) != text::Strings{word.text} || number_in(word)) return false;
  const auto is_a_kind = [&](std::size_t ending) {
    const Token singular{word.text.substr(0, word.text.size() - std::min(ending, word.text.size()))};
    return std::ranges::any_of(nouns, [&](const Noun& noun) { return singular.is(noun.words); });
  };
  return !is_a_kind(0) && !is_a_kind(1) && !is_a_kind(2);
}

}  // namespace tiller::language
