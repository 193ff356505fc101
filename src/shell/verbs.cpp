#include "shell/verbs.hpp"

#include <map>

#include "wire/commands.hpp"
#include "wire/targets.hpp"

namespace tiller::shell {
namespace {

using Targets = wire::OperationSpec::Targets;

bool has(const text::Strings& list, std::string_view item) { return std::ranges::find(list, item) != list.end(); }

std::string flag_for(std::string_view field) {
  std::string flag;
  for (const char letter : field) {
    if (letter == '_' || (letter >= 'A' && letter <= 'Z')) flag += '-';
    if (letter != '_') flag += letter;
  }
  return text::lower(flag);
}

std::vector<Verb> all_verbs() {
  std::vector<Verb> all{
      {"open",
       "Starts or continues the session, and prints the page. Settings such as --headed go here.",
       {"url"},
       0,
       {"username", "password"}},
      {"snapshot",
       "Prints the session's page as text with refs.",
       {},
       0,
       {"query", "ref", "cursor", "from", "max_tokens"},
       {"links", "markdown"},
       nullptr,
       true},
      {"read", "Prints the main content of the session's page as Markdown.", {}, 0, {}, {}, nullptr, true},
      {"do", "Carries out a goal or steps written in plain language.", {"goal"}, 1},
      {"check", "Checks a statement about the page, and fails when it is false.", {"statement"}, 1, {}, {"vision"}},
      {"get", "Prints a value, list or table from the page.", {"what"}, 1, {}, {"vision"}, nullptr, true},
      {"batch", "Runs the commands on standard input, one a line, or a JSON array of operations."},
      {"sessions", "Lists this project's sessions."},
      {"close", "Ends the session, or all of this project's.", {}, 0, {}, {"all"}}};
  for (const wire::OperationSpec& operation : wire::vocabulary().operations) {
    if (operation.verb == "open" || operation.verb == "close") continue;
    Verb verb{.name = operation.verb,
              .summary = operation.summary,
              .words = operation.required,
              .needed = operation.required.size(),
              .operation = &operation,
              .also_takes_address = operation.verb == "screenshot" || operation.verb == "pdf"};
    verb.words.insert(verb.words.end(), operation.words.begin(), operation.words.end());
    for (const std::string& field : operation.accepted_fields())
      (wire::vocabulary().field(field).type == "boolean" ? verb.switches : verb.options).push_back(field);
    all.push_back(std::move(verb));
  }
  return all;
}

const Verb* verb_named(std::string name) {
  if (const wire::OperationSpec* operation = wire::vocabulary().find(text::replace_all(name, "-", "_")))
    name = operation->verb;
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  return found == verbs().end() ? nullptr : &*found;
}

/// The strategy and the value of "css=#pay".
std::optional<std::pair<std::string, std::string>> as_query(const std::string& word) {
  const std::size_t equals = word.find('=');
  if (equals == std::string::npos || !has(wire::vocabulary().field("by").choices, word.substr(0, equals)))
    return std::nullopt;
  return std::pair(word.substr(0, equals), word.substr(equals + 1));
}

bool is_ref(const std::string& word) {
  try {
    return wire::parse_ref(word) != 0;
  } catch (const Error&) {
    return false;
  }
}

class WordReader {
 public:
  explicit WordReader(const text::Strings& words) : words_(words) {}

  std::optional<Spoken> read() {
    try {
      while (at_ < words_.size()) {
        if (!take(words_[at_++])) return std::nullopt;
      }
    } catch (const Error&) {
      if (spoken_.verb != nullptr && !spoken_.verb->also_takes_address) throw;
      return std::nullopt;
    }
    const Verb* verb = spoken_.verb;
    if (verb == nullptr || (verb->also_takes_address && (spoken_.wants_help || plain_.size() > verb->words.size())))
      return std::nullopt;
    if (!spoken_.wants_help) place_words(*verb);
    return spoken_;
  }

 private:
  /// False when the command turns out to be another.
  bool take(const std::string& word) {
    const bool is_flag = !has_ended_flags_ && word.size() > 1 && word[0] == '-' && !text::is_digit(word[1]) &&
                         !text::contains(word.substr(0, word.find('=')), " ");
    if (is_flag && word == "--") {
      has_ended_flags_ = true;
    } else if (is_flag) {
      take_flag(word);
    } else if (spoken_.verb == nullptr) {
      spoken_.verb = verb_named(word);
      return spoken_.verb != nullptr;
    } else {
      plain_.push_back(word);
    }
    return true;
  }

  void take_flag(const std::string& word) {
    static const std::map<std::string, std::string> others{
        {"-q", "--query"}, {"-o", "--output-path"}, {"--output", "--output-path"}, {"-h", "--help"}};
    const std::size_t equals = word.find('=');
    std::string flag = word.substr(0, equals);
    if (others.contains(flag)) flag = others.at(flag);
    const auto value = [&](bool is_switch) -> std::string {
      if (equals != std::string::npos) return word.substr(equals + 1);
      if (is_switch) return "true";
      if (at_ == words_.size()) throw Error(Code::invalid, "{} needs a value", flag);
      return words_[at_++];
    };
    spoken_.prints_json |= flag == "--json";
    spoken_.wants_help |= flag == "--help";
    if (flag == "--json" || flag == "--help" || (spoken_.verb != nullptr && take_field(*spoken_.verb, flag, value)))
      return;
    text::Strings known = spoken_.verb != nullptr ? spoken_.verb->flags() : text::Strings();
    for (const SettingInfo& setting : known_settings()) {
      const text::Strings names = text::split_list(setting.flag, ',');
      if (has(names, flag)) return void(spoken_.settings[std::string(setting.key)] = value(setting.is_switch));
      if (has(names, "!" + flag)) return void(spoken_.settings[std::string(setting.key)] = "false");
      if (!names.empty()) known.push_back(names.back().substr(names.back().find("--") + 2));
    }
    throw Error(Code::invalid, "there is no option {}; did you mean --{}? Text that starts with a dash goes after --",
                text::shorten(flag, 40), text::nearest(flag, known));
  }

  bool take_field(const Verb& verb, const std::string& flag, const std::function<std::string(bool)>& value) {
    for (const std::string& field : verb.switches) {
      const bool is_negated = flag == "--no-" + flag_for(field);
      if (!is_negated && flag != "--" + flag_for(field)) continue;
      const auto given = text::to_flag(value(true));
      if (!given) throw Error(Code::invalid, "{} must be true or false", flag);
      set(field, *given != is_negated);
      return true;
    }
    const auto field =
        std::ranges::find(verb.options, flag, [](const std::string& each) { return "--" + flag_for(each); });
    if (field != verb.options.end()) set(*field, value(false));
    return field != verb.options.end();
  }

  void set(const std::string& field, Json value) {
    const wire::OperationSpec* operation = spoken_.verb->operation;
    Json& slot = spoken_.fields[field];
    if (slot.is_null()) return void(slot = std::move(value));
    if (operation == nullptr || !has(operation->several, field))
      throw Error(Code::invalid, "{} is given twice", flag_for(field));
    if (!slot.is_array()) slot = Json::array({slot});
    slot.push_back(std::move(value));
  }

  void place_target(const wire::TargetFields& fields, const std::string& role) {
    const std::string word = plain_.front();
    plain_.erase(plain_.begin());
    if (is_ref(word)) return set(fields.ref, word);
    const auto [by, value] = as_query(word).value_or(std::pair("role", wire::role_value(role, word)));
    set(fields.by, by);
    set(fields.value, value);
  }

  void place_targets(const Verb& verb, const wire::OperationSpec& operation) {
    const bool has_target = spoken_.fields.contains("ref") || spoken_.fields.contains("by");
    if (operation.targets == Targets::none || has_target || plain_.empty()) return;
    const bool names_one = plain_.size() > verb.needed && (is_ref(plain_.front()) || as_query(plain_.front()));
    if (operation.targets != Targets::optional || names_one) place_target(wire::first_target, operation.named);
    if (operation.targets == Targets::both && !plain_.empty()) place_target(wire::second_target, operation.named);
  }

  void place_words(const Verb& verb) {
    const wire::OperationSpec* operation = verb.operation;
    if (operation != nullptr) place_targets(verb, *operation);
    const bool last_repeats = operation != nullptr && !verb.words.empty() && has(operation->several, verb.words.back());
    if (plain_.size() > verb.words.size() && !last_repeats)
      throw Error(Code::invalid, "too many words; put double quotes around a text. It is: tiller {}", verb.usage());
    for (std::size_t at = 0; at < plain_.size(); ++at) {
      const std::string& field = verb.words[std::min(at, verb.words.size() - 1)];
      set(field == "tab" && has(verb.options, "text") && !text::to_number(plain_[at]) ? "text" : field, plain_[at]);
    }
    for (std::size_t at = 0; at < verb.needed; ++at) {
      if (!spoken_.fields.contains(verb.words[at])) throw Error(Code::invalid, "it is: tiller {}", verb.usage());
    }
    if (verb.name == "check" && is_ref(io::string_member(spoken_.fields, "statement")))
      throw Error(Code::invalid, "check judges a statement; to tick a box: tiller set-checked TARGET true");
    if (operation == nullptr) return;
    spoken_.fields["type"] = operation->type;
    std::ignore = wire::read_command(spoken_.fields);
  }

  const text::Strings& words_;
  std::size_t at_ = 0;
  bool has_ended_flags_ = false;
  text::Strings plain_;
  Spoken spoken_;
};

}  // namespace

std::string Verb::usage() const {
  const Targets targets = operation != nullptr && !also_takes_address ? operation->targets : Targets::none;
  std::string line = name + (targets == Targets::none ? "" : targets == Targets::optional ? " [TARGET]" : " TARGET");
  if (targets == Targets::both) line += " [TARGET]";
  for (std::size_t at = 0; at < words.size(); ++at)
    line += at < needed ? " " + text::upper(flag_for(words[at])) : " [" + text::upper(flag_for(words[at])) + "]";
  return line;
}

text::Strings Verb::flags() const {
  text::Strings all;
  for (const auto* fields : {&options, &switches}) std::ranges::transform(*fields, std::back_inserter(all), flag_for);
  return all;
}

const std::vector<Verb>& verbs() {
  static const std::vector<Verb> all = all_verbs();
  return all;
}

std::optional<Spoken> read_words(const text::Strings& words) { return WordReader(words).read(); }

text::Strings split_words(std::string_view line) {
  text::Strings words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    // Commands that were copied from a page or a chat may have no-break spaces.
    const bool is_no_break = line.substr(at).starts_with("\u00a0");
    if (quote == 0 && (text::is_space(letter) || is_no_break)) {
      at += is_no_break ? 1 : 0;
      is_in_word = false;
      continue;
    }
    if (!std::exchange(is_in_word, true)) words.emplace_back();
    const bool escapes = letter == '\\' && at + 1 < line.size() &&
                         (quote == 0 || (quote == '"' && text::contains("\"\\$`", line.substr(at + 1, 1))));
    if (escapes) {
      words.back() += line[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw Error(Code::invalid, "a {} is not closed", quote);
  return words;
}

}  // namespace tiller::shell
