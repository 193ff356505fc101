#include "language/grammar/grammar.hpp"

#include <algorithm>

#include "language/grammar/phrasing.hpp"
#include "language/grammar/table.hpp"
#include "language/grammar/targets.hpp"

namespace tiller::language {
namespace {

/// Matching takes time that grows fast with prose, but not with a body in JSON.
constexpr std::ptrdiff_t most_words = 60;
constexpr std::size_t most_tokens = 600;
/// After these, "Get" and "Check" are parts of another verb: "Get rid of", "Check out".
constexpr std::string_view particles = "rid|started|going|ready|back|out|in|into|on|off|up|to|through|more|help";

const Table& steps() {
  static const Table table(step_rules());
  return table;
}

const Table& statements() {
  static const Table table(statement_rules());
  return table;
}

bool any_match(const Slots& /*slots*/) { return true; }

std::optional<Commands> joined(std::optional<Commands> left, const std::optional<Commands>& right) {
  if (!left || !right) return std::nullopt;
  left->insert(left->end(), right->begin(), right->end());
  return left;
}

std::optional<Commands> with_timeout(std::optional<Commands> commands, std::optional<Millis> timeout) {
  if (!commands || !timeout) return commands;
  for (Literal& literal : *commands) literal.for_each_reading([&](core::Command& each) { each.timeout = timeout; });
  return commands;
}

std::vector<core::Condition>& conditions_of(core::Command& check) { return check.as<command::Expect>()->conditions; }

/// Nothing unless each check counts something.
std::optional<Commands> with_bound(std::optional<Commands> commands, condition::Bound bound) {
  if (!commands) return commands;
  for (Literal& check : *commands) {
    condition::Any& test = conditions_of(check).front().test;
    auto* matches = std::get_if<condition::Count>(&test);
    auto* items = std::get_if<condition::ItemCount>(&test);
    if (matches == nullptr && items == nullptr) return std::nullopt;
    (matches != nullptr ? matches->bound : items->bound) = bound;
  }
  return commands;
}

/// What is said of "the alert" or "the dialog" may be about the browser's own.
void add_dialog_reading(Literal& check) {
  const core::Locator* target = check.target();
  const core::Query* query = target != nullptr && target->steps.size() == 1 ? target->query() : nullptr;
  if (query == nullptr || !query->within.empty()) return;
  const bool is_kind = query->value == "modal" || query->value == "notice";
  const bool is_called_so = query->name && query->matching == core::Matching::described &&
                            Token{*query->name}.is(word_classes().at("@dialog"));
  if (query->name ? !is_called_so : !is_kind) return;
  const core::Condition& own = check.conditions()->front();
  const auto* said = own.as<condition::ElementText>();
  const auto* presence = own.as<condition::Presence>();
  if (said == nullptr && presence == nullptr) return;
  const core::Condition other{condition::DialogShown{said != nullptr ? std::optional(said->wanted) : std::nullopt},
                              presence != nullptr ? !presence->is_visible : own.negated};
  check.others.push_back({command::Expect{{other}}});
}

/// A scope at the end of a sentence is that of each of its targets.
std::optional<Commands> with_scope(std::optional<Commands> commands, Tokens scope) {
  bool is_applied = commands.has_value();
  const auto apply = [&](core::Command& command) {
    is_applied &= command.target() != nullptr;
    for (core::Locator* target : command.targets()) {
      const auto scoped = in_scope(*target, scope);
      is_applied &= scoped.has_value();
      *target = scoped.value_or(*target);
    }
  };
  for (std::size_t at = 0; is_applied && at < commands->size(); ++at) commands->at(at).for_each_reading(apply);
  return is_applied ? commands : std::nullopt;
}

/// As `read` has the phrase, or else the phrase less a scope at its end.
std::optional<Commands> with_any_scope(Tokens phrase, const std::function<std::optional<Commands>(Tokens)>& read) {
  auto commands = read(phrase);
  for (std::size_t at = phrase.size(); !commands && at-- > 2;) {
    if (phrase[at].is("in|within|inside")) commands = with_scope(read(phrase.first(at)), phrase.subspan(at));
  }
  return commands;
}

/// The {rest} of the first opening that fits, however its first word ends.
std::optional<Tokens> rest_after(const std::vector<Pattern>& openings, Tokens tokens) {
  std::optional<Tokens> rest;
  const auto take = [&](const Slots& slots) { return (rest = tokens.last(slots.at("rest").size())).has_value(); };
  for (const Phrase& reading : with_plain_verb(tokens)) {
    if (std::ranges::any_of(openings, [&](const Pattern& each) { return each.match(reading, take); })) break;
  }
  return rest;
}

/// Reads one sentence, or any part of it.
class Reader {
 public:
  explicit Reader(std::string_view sentence, bool counts_repeats = true)
      : sentence_(sentence), counts_repeats_(counts_repeats) {}

  [[nodiscard]] std::optional<Commands> statement(Tokens tokens) const {
    tokens = after_lead(tokens);
    const auto timeout = take_timeout(tokens);
    auto commands = one_statement(tokens);
    for (std::size_t at = 1; !commands && at + 1 < tokens.size(); ++at) {
      if (!tokens[at].is("and|but")) continue;
      const auto left = one_statement(tokens.first(tokens[at - 1].is(",") ? at - 1 : at));
      if (left) commands = joined(left, statement(tokens.subspan(at + 1)));
    }
    return with_timeout(commands, timeout);
  }

  [[nodiscard]] std::optional<Commands> step(Tokens tokens) const {
    const bool is_given = !tokens.empty() && tokens[0].is("given");
    tokens = after_lead(tokens);
    static const Pattern being_at("am|is|are on|at {rest}");
    if (is_given && being_at.match(after_subject(tokens), any_match)) {
      Phrase going{{"go"}, {"to"}};
      going.insert(going.end(), after_subject(tokens).begin() + 2, after_subject(tokens).end());
      if (auto commands = steps().read(going, sentence_)) return commands;
    }
    auto commands = one_step(tokens);
    for (std::size_t at = 1; !commands && at + 1 < tokens.size(); ++at) {
      const auto left = tokens[at].is("and|then|,") ? one_step(tokens.first(at)) : std::nullopt;
      if (!left) continue;
      const Tokens right = after_lead(tokens.subspan(at + 1));
      commands = joined(left, step(right));
      if (!commands) commands = joined(left, with_same_verb(tokens, left->front(), right));
    }
    return commands;
  }

  /// What a step claims, if it is a check.
  [[nodiscard]] std::optional<Tokens> claimed_by(Tokens tokens) const {
    static const std::vector<Pattern> openings{
        Pattern("check|verify|assert|expect|ensure|confirm|validate|see|observe that|whether|if {rest}"),
        Pattern("make sure that? {rest}"), Pattern("verify|assert|expect|validate {rest}")};
    // "Check the page shows…" is a statement, where "Check the box" is a click.
    static const std::vector<Pattern> bare{Pattern("check|ensure|confirm {rest}")};
    tokens = after_subject(after_lead(tokens));
    if (const auto rest = rest_after(openings, tokens)) return rest;
    const auto rest = rest_after(bare, tokens);
    return rest && statement(*rest) ? rest : std::nullopt;
  }

 private:
  [[nodiscard]] std::optional<Commands> read_claim(const Phrase& words, bool is_negated) const {
    const auto read = [&](Tokens tokens) { return statements().read(tokens, sentence_); };
    Phrase counted = words;
    const auto bound = take_bound(counted);
    auto commands = bound ? with_bound(with_any_scope(counted, read), *bound) : with_any_scope(words, read);
    if (!commands) return commands;
    for (core::Condition& each : conditions_of(commands->front())) {
      auto* presence = std::get_if<condition::Presence>(&each.test);
      if (presence != nullptr) presence->is_visible = presence->is_visible != is_negated;
      if (presence == nullptr) each.negated = each.negated != is_negated;
    }
    add_dialog_reading(commands->front());
    return commands;
  }

  /// `"A" and "B" are visible` says it of each, and so does `the page does not show "A" or "B"`.
  [[nodiscard]] std::optional<Commands> of_each(const Claim& claim) const {
    const Phrase& words = claim.words;
    const auto is_joint = [&](const Token& token) { return token.is(claim.is_negated ? ",|and|or|nor" : ",|and"); };
    const auto first = std::ranges::adjacent_find(
        words, [&](const Token& one, const Token& next) { return one.is_quoted && is_joint(next); });
    auto end =
        std::find_if(first, words.end(), [&](const Token& token) { return !token.is_quoted && !is_joint(token); });
    if (end - first < 3 || !std::prev(end)->is_quoted) return std::nullopt;
    std::optional<Commands> all{std::in_place};
    for (auto each = first; each != end; ++each) {
      if (!each->is_quoted) continue;
      Phrase single(words.begin(), first);
      single.push_back(*each);
      single.insert(single.end(), end, words.end());
      all = joined(all, read_claim(single, claim.is_negated));
    }
    return all;
  }

  [[nodiscard]] std::optional<Commands> one_statement(Tokens tokens) const {
    // "The user sees" is "I see", but "the user is visible" is about a user.
    for (const Tokens predicate : {after_subject(tokens), tokens}) {
      Phrase words(predicate.size() < tokens.size() ? 1 : 0, Token{"i"});
      words.insert(words.end(), predicate.begin(), predicate.end());
      auto claim = to_claim(words);
      if (!claim || claim->words.empty()) continue;
      if (claim->words[0].is("see")) claim->words.insert(claim->words.begin(), Token{"i"});
      auto commands = read_claim(claim->words, claim->is_negated);
      if (!commands) commands = of_each(*claim);
      const core::Query* query =
          commands && commands->front().target() != nullptr ? commands->front().target()->query() : nullptr;
      if (commands && (query == nullptr || query->name != "i")) return commands;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Commands> waiting(Tokens tokens) const {
    static const std::vector<Pattern> openings{Pattern("wait until|till|for|on {rest}")};
    static const std::vector<Pattern> limited{Pattern("wait for? up? to? {time} until|till|for {rest}"),
                                              Pattern("wait on|for {subject} for {time} {rest}")};
    Phrase awaited;
    std::optional<Tokens> rest;
    std::optional<Millis> timeout;
    const auto take = [&](const Slots& slots) {
      awaited.clear();
      for (const char* slot : {"subject", "rest"}) {
        if (slots.contains(slot)) awaited.insert(awaited.end(), slots.at(slot).begin(), slots.at(slot).end());
      }
      return (timeout = duration_in(slots.at("time"))).has_value();
    };
    if (std::ranges::any_of(limited, [&](const Pattern& each) { return each.match(tokens, take); })) rest = awaited;
    if (!timeout) rest = rest_after(openings, tokens);
    auto commands = rest ? statement(*rest) : std::nullopt;
    if (!commands && timeout) {
      Phrase plain{{"wait"}, {"for"}};
      plain.insert(plain.end(), rest->begin(), rest->end());
      return with_timeout(steps().read(plain, sentence_), timeout);
    }
    const auto can_change = [](const core::Condition& each) {
      return !each.is_about_response() && each.as<condition::LooksLike>() == nullptr;
    };
    if (!commands) return std::nullopt;
    for (Literal& check : *commands) {
      if (!std::ranges::all_of(*check.conditions(), can_change)) return std::nullopt;
      check.for_each_reading([](core::Command& each) { each.action = command::WaitFor{conditions_of(each)}; });
    }
    return with_timeout(commands, timeout);
  }

  [[nodiscard]] std::optional<Commands> action(Tokens tokens) const {
    const auto timeout = take_timeout(tokens);
    const int repeats = counts_repeats_ ? take_repeats(tokens) : 1;
    // A step does only what it says, so such an ending asks for nothing more.
    static const Pattern with_nothing_else(
        "{step} without filling|entering|typing|changing|selecting in? anything in? first?");
    with_nothing_else.match(tokens, [&](const Slots& slots) { return !(tokens = slots.at("step")).empty(); });
    if (tokens.size() > 1 && tokens[0].is("check|checks") && tokens[1].is(particles) &&
        tokens[1].text == text::lower(tokens[1].text))
      return std::nullopt;
    for (const Phrase& reading : with_plain_verb(tokens)) {
      const auto once = with_any_scope(reading, [&](Tokens words) { return steps().read(words, sentence_); });
      auto commands = once;
      for (int count = 1; count < repeats; ++count) commands = joined(commands, once);
      if (commands) return with_timeout(commands, timeout);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Commands> one_step(Tokens tokens) const {
    if (const auto claimed = claimed_by(tokens)) return statement(*claimed);
    const Tokens predicate = after_subject(tokens);
    if (auto commands = waiting(predicate)) return commands;
    if (auto commands = action(predicate)) return commands;
    // With no "Check that", a step in words that the grammar lacks must not pass for a statement about a long name.
    const auto is_stating = [](const Token& token) { return token.is("should|must|shouldn't|shouldn’t"); };
    const bool states = predicate.size() < tokens.size() || tokens[0].is_quoted || tokens[0].is("the|there|a|an|no") ||
                        tokens.back().is("present") || std::ranges::any_of(tokens, is_stating);
    return states ? statement(tokens) : std::nullopt;
  }

  /// `Type "a" into A and "b" into B`. But "Click Save and close" may be one button.
  [[nodiscard]] std::optional<Commands> with_same_verb(Tokens whole, const core::Command& first, Tokens right) const {
    if (!first.is<command::SendKeys>() && std::ranges::none_of(right, &Token::is_quoted)) return std::nullopt;
    Phrase repeated{after_subject(whole).front()};
    if (repeated[0].is("search|searches")) return std::nullopt;
    repeated.insert(repeated.end(), right.begin(), right.end());
    return step(repeated);
  }

  std::string_view sentence_;
  bool counts_repeats_;
};

/// Emphasis is first taken to mark a name, and then to be only emphasis.
template <class Read>
auto read_either_way(std::string_view sentence, Read read) -> decltype(read(Reader(sentence), Tokens())) {
  for (const bool as_words : {false, true}) {
    const Phrase phrase = to_phrase(sentence, as_words);
    const auto opens_json = [](const Token& token) {
      return token.text.starts_with('{') || token.text.starts_with('[');
    };
    if (phrase.empty() || phrase.size() > most_tokens ||
        std::ranges::find_if(phrase, opens_json) - phrase.begin() > most_words)
      break;
    if (auto result = read(Reader(sentence), phrase)) return result;
    if (std::ranges::none_of(phrase, &Token::is_markup)) break;
  }
  return std::nullopt;
}

std::string_view without_full_stop(std::string_view sentence) {
  sentence = text::trim(sentence);
  return sentence.ends_with('.') || sentence.ends_with('?') ? sentence.substr(0, sentence.size() - 1) : sentence;
}

}  // namespace

std::optional<Commands> parse_step(std::string_view sentence) {
  return read_either_way(sentence, [](const Reader& reader, Tokens tokens) { return reader.step(tokens); });
}

std::optional<Commands> parse_without_repeats(std::string_view sentence) {
  return read_either_way(sentence, [&](const Reader& /*usual*/, Tokens tokens) -> std::optional<Commands> {
    Tokens rest = tokens;
    take_timeout(rest);
    const std::size_t before = rest.size();
    take_repeats(rest);
    return rest.size() == before ? std::nullopt : Reader(sentence, false).step(tokens);
  });
}

std::optional<Commands> parse_statement(std::string_view statement) {
  return read_either_way(without_full_stop(statement),
                         [](const Reader& reader, Tokens tokens) { return reader.statement(tokens); });
}

std::optional<std::string> statement_in(std::string_view sentence) {
  const auto commands = parse_step(sentence);
  if (commands && !std::ranges::all_of(*commands, &Literal::is<command::Expect>)) return std::nullopt;
  const Phrase phrase = to_phrase(sentence, true);
  if (phrase.empty()) return std::nullopt;
  const auto claimed = phrase.size() <= most_tokens ? Reader(sentence).claimed_by(phrase) : std::nullopt;
  const std::string statement(text::trim(sentence.substr((claimed ? *claimed : after_lead(phrase)).front().start)));
  if (commands) return parse_statement(statement) ? std::optional(statement) : std::nullopt;
  const auto is_stating = [](const Token& token) { return token.is("should"); };
  return claimed || std::ranges::any_of(phrase, is_stating) ? std::optional(statement) : std::nullopt;
}

std::optional<std::string> request_in(std::string_view sentence) {
  static const std::vector<Pattern> openings{Pattern("get|read|print|extract {rest}")};
  const Phrase phrase = to_phrase(sentence, false);
  const auto request = rest_after(openings, after_subject(after_lead(phrase)));
  if (!request || request->front().is(particles) || parse_step(sentence)) return std::nullopt;
  return std::string(text::trim(sentence.substr(request->front().start)));
}

bool expects_absence(const core::Command& operation) {
  const auto* conditions = operation.conditions();
  return conditions != nullptr && std::ranges::any_of(*conditions, [](const core::Condition& each) {
           const auto* presence = each.as<condition::Presence>();
           return presence != nullptr && !presence->is_visible;
         });
}

bool opens_sentence(std::string_view text) {
  static const std::string verbs = [] {
    std::string all = "given|when|then|and|i|check|verify|assert|expect|ensure|make|get|wait";
    for (const Rule& rule : step_rules()) {
      const std::string_view first = rule.pattern.substr(0, rule.pattern.find_first_of(" ?"));
      if (!first.empty() && !first.starts_with("in|")) all += "|" + text::join(Pattern(first).words(), "|");
    }
    return all;
  }();
  const std::string_view rest = text::trim(text);
  const std::string word(rest.substr(0, rest.find_first_of(" .")));
  return word != text::lower(word) && Token{word}.is(verbs);
}

bool depends_on_page(Commands commands) {
  const auto is_described = [](const core::Locator* target) {
    return std::ranges::any_of(target->steps, [](const core::Locator::Step& step) {
      const auto* query = std::get_if<core::Query>(&step);
      return query != nullptr && query->name && query->matching == core::Matching::described;
    });
  };
  return std::ranges::any_of(commands,
                             [&](Literal& each) { return std::ranges::any_of(each.targets(), is_described); });
}

std::optional<core::Command> click_named_by(std::string_view sentence) {
  const Phrase phrase = to_phrase(sentence, true);
  const Tokens words = after_subject(after_lead(phrase));
  if (words.size() != 2 || !words[0].is("get|check|read") || !words[1].is(particles)) return std::nullopt;
  return core::Command{
      command::ClickElement{core::Locator::of({.value = "button", .name = words[0].text + " " + words[1].text})}};
}

std::string nearest_wording(std::string_view words, bool is_statement) {
  Phrase phrase = to_phrase(words, false);
  phrase.resize(std::min<std::size_t>(phrase.size(), most_words));
  const Tokens tokens = after_lead(phrase);
  const Phrase claim = to_claim(tokens).value_or(Claim()).words;
  const auto [score, example] = is_statement ? statements().nearest(claim) : steps().nearest(after_subject(tokens));
  return score < 0.5 ? "" : fmt::format("{}{}", is_statement ? "Check that " : "", example);
}

std::string reference_tables() {
  const auto code = [](std::string_view text) {
    const std::string escaped = text::replace_all(text, "|", "/");
    return text::contains(text, "`") ? fmt::format("`` {} ``", escaped) : fmt::format("`{}`", escaped);
  };
  std::string tables;
  for (const auto& [title, rules] : {std::pair{"Actions", step_rules()}, {"Statements", statement_rules()}}) {
    tables += fmt::format("\n## {}\n", title);
    for (const Rule& rule : rules) {
      tables += rule.pattern.empty() ? fmt::format("\n### {}\n\n| Example | Wording |\n|---|---|\n", rule.example)
                                     : fmt::format("| {} | {} |\n", code(rule.example), code(rule.pattern));
    }
  }
  tables += "\n## Word classes\n\n| Class | Words |\n|---|---|\n";
  for (const auto& [name, words] : word_classes())
    tables += fmt::format("| `{}` | {} |\n", name, text::replace_all(words, "|", ", "));
  return tables;
}

std::optional<Lookup> parse_lookup(std::string_view request) {
  static const std::vector<std::pair<Pattern, Lookup::What>> of_the_page{
      {Pattern("the? page|page's? title"), Lookup::What::title},
      {Pattern("the? title of the|this page"), Lookup::What::title},
      {Pattern("the? current? page|page's? url"), Lookup::What::url},
      {Pattern("the? page|page's text"), Lookup::What::page_text},
      {Pattern("the? text of the|this page"), Lookup::What::page_text}};
  request = without_full_stop(request);
  return read_either_way(request, [&](const Reader& /*reader*/, Tokens tokens) -> std::optional<Lookup> {
    for (const auto& [pattern, what] : of_the_page) {
      if (pattern.match(tokens, any_match)) return Lookup{what, std::nullopt};
    }
    static const Table lookups(lookup_rules());
    const auto operations = lookups.read(tokens, request);
    return operations ? std::optional(Lookup{Lookup::What::element, operations->front()}) : std::nullopt;
  });
}

}  // namespace tiller::language
