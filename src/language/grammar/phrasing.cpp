#include "language/grammar/phrasing.hpp"

#include <algorithm>
#include <cmath>

namespace tiller::language {
namespace {

constexpr int most_repeats = 100;

Token word(std::string text, const Token& place) {
  return {.text = std::move(text), .start = place.start, .end = place.end};
}

/// "isn't" as "is" and "not".
Phrase without_contractions(Tokens tokens) {
  Phrase words;
  for (const Token& token : tokens) {
    const std::string straight = text::replace_all(token.text, "’", "'");
    const Token contracted = word(straight, token);
    // With a capital, "Don't" and "Can't" begin a name.
    const bool is_verb =
        !token.is_quoted && (contracted.is("isn't|aren't|wasn't|weren't|doesn't|shouldn't|mustn't|hasn't") ||
                             (contracted.is("don't|can't|cannot") && straight == text::lower(straight)));
    if (!is_verb) {
      words.push_back(token);
      continue;
    }
    words.push_back(word(contracted.is("can't|cannot") ? "can" : straight.substr(0, straight.size() - 3), token));
    words.push_back(word("not", token));
  }
  return words;
}

/// Moodle's steps give a target's kind as a second quotation: "Save" "button". Nothing when it is no kind.
std::optional<std::string> noun_in(const Token& quotation) {
  const Token kind{quotation.text};
  if (kind.is("css_element|xpath_element")) return "element";
  if (kind.is("table_row")) return "row";
  if (kind.is("list_item")) return "item";
  const bool is_noun =
      kind.is("button|link|field|checkbox|radio|select|option|text|table|dialogue|fieldset|region|section|block|icon");
  return is_noun && kind.text == text::lower(kind.text) ? std::optional(kind.text) : std::nullopt;
}

bool is_verb_after_modal(const Token& token) {
  const auto& classes = word_classes();
  return token.is("be|become|match|end|start|look|come|go|get|stay|remain|only|all|list|offer") ||
         std::ranges::any_of(std::array{"@appears", "@disappears", "@shows", "@has", "@is", "@see"},
                             [&](const char* name) { return token.is(classes.at(name)); });
}

}  // namespace

Phrase to_phrase(std::string_view sentence, bool as_words) {
  Phrase phrase;
  for (Token& token : tokenize(sentence)) {
    if (as_words && token.is_markup && token.address.empty()) {
      for (Token& inner : tokenize(token.text)) {
        inner.start = token.start;
        inner.end = token.end;
        phrase.push_back(std::move(inner));
      }
      continue;
    }
    if (const auto noun = token.is_quoted && !phrase.empty() && phrase.back().is_quoted ? noun_in(token) : std::nullopt)
      token = word(*noun, token);
    const bool has_comma = !token.is_quoted && token.text.size() > 1 && token.text.ends_with(',');
    if (has_comma) {
      token.text.pop_back();
      --token.end;
    }
    phrase.push_back(token);
    if (has_comma) phrase.push_back({.text = ",", .start = token.end, .end = token.end + 1});
  }
  if (!phrase.empty() && phrase.back().is(".|!|?")) phrase.pop_back();
  return phrase;
}

Tokens after_lead(Tokens tokens) {
  while (tokens.size() > 1) {
    const bool is_aside = tokens[0].is("first|next|finally|now|lastly") && tokens[1].is(",");
    if (!is_aside && !tokens[0].is("given|when|then|and|but|please|also|now|finally|that|,")) break;
    tokens = tokens.subspan(1);
  }
  return tokens;
}

Tokens after_subject(Tokens tokens) {
  if (tokens.size() > 2 && tokens[0].is("the|a") && tokens[1].is("user|customer|visitor|tester|admin"))
    return tokens.subspan(2);
  return tokens.size() > 1 && tokens[0].is("i|we|you|he|she|they|user") ? tokens.subspan(1) : tokens;
}

std::optional<double> number_in(const Token& token) {
  static const text::Strings names =
      text::split("zero one two three four five six seven eight nine ten eleven twelve", ' ');
  const auto named = std::ranges::find(names, text::lower(token.text));
  return named != names.end() && !token.is_quoted ? std::optional(static_cast<double>(named - names.begin()))
                                                  : text::to_number(token.text);
}

std::optional<Millis> period_in(Tokens tokens) {
  if (tokens.empty() || tokens.size() > 2) return std::nullopt;
  Token amount = tokens.front();
  Token unit = tokens.back();
  if (tokens.size() == 1) {
    const std::size_t end = std::min(amount.text.find_first_not_of("0123456789."), amount.text.size());
    unit.text.erase(0, end);
    amount.text.erase(end);
  }
  const double scale = unit.is("ms|millisecond|milliseconds") ? 1
                       : unit.is("s|sec|secs|second|seconds") ? 1000
                       : unit.is("min|minute|minutes")        ? 60'000
                       : unit.is("h|hour|hours")              ? 3'600'000
                       : unit.is("day|days")                  ? 86'400'000
                       : unit.is("week|weeks")                ? 604'800'000
                                                              : 0;
  const auto number = amount.is("a|an") ? 1 : number_in(amount);
  if (scale == 0 || !number || *number < 0 || *number * scale > 1e12) return std::nullopt;
  return Millis(std::llround(*number * scale));
}

std::optional<Millis> duration_in(Tokens tokens) {
  const auto period = period_in(tokens);
  return period && *period <= std::chrono::hours(1) ? period : std::nullopt;
}

std::optional<Millis> take_timeout(Tokens& tokens) {
  static const std::vector<Pattern> endings{
      Pattern("{step} ,? waiting? for? up to {time}"), Pattern("{step} ,? for at most {time}"),
      Pattern("{step} ,? with a? timeout of? {time}"), Pattern("{step} ,? within|timeout {time}")};
  std::optional<Millis> timeout;
  const auto take = [&](const Slots& slots) {
    timeout = duration_in(slots.at("time"));
    if (timeout) tokens = slots.at("step");
    return timeout.has_value();
  };
  const Tokens whole = tokens;
  for (const Pattern& ending : endings) {
    if (ending.match(whole, take)) break;
  }
  return timeout;
}

int take_repeats(Tokens& tokens) {
  if (tokens.size() > 2 && tokens.back().is("once|twice")) {
    const int count = tokens.back().is("twice") ? 2 : 1;
    tokens = tokens.first(tokens.size() - 1);
    return count;
  }
  const auto count =
      tokens.size() > 3 && tokens.back().is("times") ? number_in(tokens[tokens.size() - 2]) : std::nullopt;
  if (!count || *count < 1 || *count > most_repeats || *count != std::floor(*count)) return 1;
  tokens = tokens.first(tokens.size() - 2);
  return static_cast<int>(*count);
}

std::optional<condition::Bound> take_bound(Phrase& words) {
  using condition::Bound;
  struct Wording {
    Pattern pattern;
    Bound bound;
    int offset = 0;
  };
  static const std::vector<Wording> wordings{{Pattern("{before} at least {number} {after}"), Bound::at_least},
                                             {Pattern("{before} at most {number} {after}"), Bound::at_most},
                                             {Pattern("{before} no more than {number} {after}"), Bound::at_most},
                                             {Pattern("{before} more than {number} {after}"), Bound::at_least, 1},
                                             {Pattern("{before} fewer|less than {number} {after}"), Bound::at_most, -1},
                                             {Pattern("{before} {number} or more {after}"), Bound::at_least}};
  for (const Wording& wording : wordings) {
    Phrase rest;
    const auto take = [&](const Slots& slots) {
      const Tokens written = slots.at("number");
      const double number = written.size() == 1 ? number_in(written[0]).value_or(-2) + wording.offset : -1;
      if (number < 0) return false;
      rest.assign(slots.at("before").begin(), slots.at("before").end());
      rest.push_back(word(fmt::format("{}", number), written[0]));
      rest.insert(rest.end(), slots.at("after").begin(), slots.at("after").end());
      return true;
    };
    if (!wording.pattern.match(words, take)) continue;
    words = rest;
    return wording.bound;
  }
  return std::nullopt;
}

std::vector<Phrase> with_plain_verb(Tokens tokens) {
  std::vector<Phrase> readings{Phrase(tokens.begin(), tokens.end())};
  const std::size_t at = tokens.size() > 1 && tokens[0].is("double|right") ? 1 : 0;
  if (tokens.empty() || tokens[at].is_quoted) return readings;
  const std::string verb = text::lower(tokens[at].text);
  for (const auto& [ending, plain] : {std::pair{"s", ""}, {"es", ""}, {"ies", "y"}}) {
    if (!verb.ends_with(ending)) continue;
    readings.push_back(readings.front());
    readings.back()[at].text = verb.substr(0, verb.size() - std::string_view(ending).size()) + plain;
  }
  return readings;
}

std::optional<Claim> to_claim(Tokens tokens) {
  const Phrase given = without_contractions(tokens);
  Claim claim;
  int negations = 0;
  for (std::size_t at = 0; at < given.size(); ++at) {
    const Token& token = given[at];
    // The verb, and what follows once its "not" and its adverbs are passed over.
    std::size_t next = at + 1;
    int nots = 0;
    const auto is_at = [&](std::size_t index, std::string_view words) {
      return index < given.size() && given[index].is(words);
    };
    for (;
         is_at(next, "not|never|still|now|also|already|currently") || (is_at(next, "no") && is_at(next + 1, "longer"));
         ++next) {
      nots += is_at(next, "not|never|no") ? 1 : 0;
      next += is_at(next, "no") ? 1U : 0U;
    }
    const bool has_verb_next = next < given.size() && is_verb_after_modal(given[next]);
    const bool is_modal =
        token.is("should|must|does") || (token.is("do|can|will|to") && token.text == text::lower(token.text));
    if (is_modal && has_verb_next) {
      negations += nots;
      at = next - 1;
    } else if (token.is("is|are|was|were|am|be|become|becomes|stay|stays|remain|remains") ||
               (token.is("has|have") && is_at(next, "been"))) {
      negations += nots;
      claim.words.push_back(word("is", token));
      at = is_at(next, "been") ? next : next - 1;
    } else if (token.is("no") && is_at(at + 1, "longer")) {
      ++negations;
      ++at;
    } else if (token.is("not") && token.text == "not" &&
               (is_at(at + 1, "to|contains|matches|exists") || (at > 0 && given[at - 1].is("contains|matches")))) {
      ++negations;
    } else if (!(token.is("still") && at > 0)) {
      claim.words.push_back(token);
    }
  }
  static const Pattern padded("{claim} anymore|again|now|yet");
  static const Pattern placed("{claim} on|in the|this @page");
  for (const Pattern* pattern : {&padded, &placed, &padded}) {
    std::size_t kept = claim.words.size();
    pattern->match(claim.words, [&](const Slots& slots) { return (kept = slots.at("claim").size()) > 0; });
    claim.words.resize(kept);
  }
  claim.is_negated = negations == 1;
  return negations > 1 ? std::nullopt : std::optional(claim);
}

}  // namespace tiller::language
