#include "suite/gherkin.hpp"

#include "suite/examples.hpp"
#include "suite/suite_file.hpp"

namespace tiller::suite {
namespace {

enum class Keyword : std::uint8_t { feature, rule, background, scenario, examples, given, when, then, more };

/// In the order of Keyword, with | between the spellings of each.
struct Dialect {
  std::string_view language;
  std::array<std::string_view, 9> keywords;
};

// clang-format off
constexpr auto dialects = std::to_array<Dialect>({
  {"en", {"Feature|Business Need|Ability", "Rule", "Background", "Scenario Outline|Scenario Template|Scenario|Example", "Examples|Scenarios", "Given", "When", "Then", "And|But|*"}},
  {"de", {"Funktionalität|Funktion", "Rule|Regel", "Grundlage|Hintergrund|Voraussetzungen|Vorbedingungen", "Szenariogrundriss|Szenarien|Szenario|Beispiel", "Beispiele", "Angenommen|Gegeben seien|Gegeben sei", "Wenn", "Dann", "Und|Aber|*"}},
  {"es", {"Característica|Necesidad del negocio|Requisito", "Regla de negocio|Regla", "Antecedentes", "Esquema del escenario|Escenario|Ejemplo", "Ejemplos", "Dados|Dadas|Dado|Dada", "Cuando", "Entonces", "Y|E|Pero|*"}},
  {"fr", {"Fonctionnalité", "Règle", "Contexte", "Plan du scénario|Plan du Scénario|Scénario|Exemple", "Exemples", "Soit|Sachant que|Sachant qu'|Sachant|Etant donné que|Etant donné qu'|Etant donné|Etant donnée|Etant donnés|Etant données|Étant donné que|Étant donné qu'|Étant donné|Étant donnée|Étant donnés|Étant données", "Quand|Lorsque|Lorsqu'", "Alors|Donc", "Et que|Et qu'|Et|Mais que|Mais qu'|Mais|*"}},
  {"it", {"Funzionalità|Esigenza di Business|Abilità", "Regola", "Contesto", "Schema dello scenario|Scenario|Esempio", "Esempi", "Dato|Data|Dati|Date", "Quando", "Allora", "E|Ed|Ma|*"}},
  {"nl", {"Functionaliteit", "Regel|Rule", "Achtergrond", "Abstract Scenario|Scenario|Voorbeeld", "Voorbeelden", "Gegeven|Stel", "Als|Wanneer", "Dan", "En|Maar|*"}},
  {"pt", {"Funcionalidade|Característica|Caracteristica", "Regra", "Contexto|Cenário de Fundo|Cenario de Fundo|Fundo", "Esquema do Cenário|Esquema do Cenario|Delineação do Cenário|Delineacao do Cenario|Cenário|Cenario|Exemplo", "Exemplos|Cenários|Cenarios", "Dado|Dada|Dados|Dadas", "Quando", "Então|Entao", "E|Mas|*"}},
});
// clang-format on

/// Of the spaces and no-break spaces that it begins with, in bytes.
std::size_t indentation_of(std::string_view line) {
  std::size_t at = 0;
  while (at < line.size() && (text::is_space(line[at]) || line.substr(at).starts_with("\u00A0")))
    at += text::is_space(line[at]) ? 1U : 2U;
  return at;
}

std::string trimmed(std::string_view line) {
  line.remove_prefix(indentation_of(line));
  for (line = text::trim(line); line.ends_with("\u00A0");) line = text::trim(line.substr(0, line.size() - 2));
  return std::string(line);
}

text::Strings cells_in(const std::string& line) {
  text::Strings written{""};
  for (std::size_t at = 1; at < line.size(); ++at) {
    if (line[at] == '|') written.emplace_back();
    if (line[at] != '|') written.back() += line[at];
    if (line[at] == '\\' && at + 1 < line.size()) written.back() += line[++at];
  }
  if (trimmed(written.back()).empty() || trimmed(written.back()).starts_with('#')) written.pop_back();
  text::Strings cells;
  for (const std::string& each : written) {
    const std::string escaped = trimmed(each);
    std::string& cell = cells.emplace_back();
    for (std::size_t at = 0; at < escaped.size(); ++at) {
      const bool is_escape =
          escaped[at] == '\\' && at + 1 < escaped.size() && text::contains("n|\\", escaped.substr(at + 1, 1));
      cell += !is_escape ? escaped[at] : escaped[++at] == 'n' ? '\n' : escaped[at];
    }
  }
  return cells;
}

class FeatureParser {
 public:
  FeatureParser(std::string_view text, const fs::path& file) : lines_(text::split(text, '\n')) { suite_.file = file; }

  Suite parse() && {
    while (static_cast<std::size_t>(number_) < lines_.size()) read(trimmed(next_line()));
    end_block();
    if (!tags_.empty()) fail("these tags are above nothing");
    if (suite_.tests.empty()) suite_.warnings.push_back(suite_.file.string() + " has no scenario to run");
    tell_names_apart(suite_.tests);
    return std::move(suite_);
  }

 private:
  [[noreturn]] void fail(std::string_view why) const { refuse_at(suite_.file, number_, why); }
  void warn(int line, std::string_view why) {
    suite_.warnings.push_back(fmt::format("{}:{}: {}", suite_.file.string(), line, why));
  }
  const std::string& next_line() { return lines_.at(static_cast<std::size_t>(number_++)); }

  /// The keyword that the line begins with, and the rest.
  [[nodiscard]] std::optional<std::pair<Keyword, std::string>> keyword_in(const std::string& line) const {
    for (std::size_t at = 0; at < dialect_->keywords.size(); ++at) {
      const auto keyword = static_cast<Keyword>(at);
      for (const std::string& word : text::split(dialect_->keywords.at(at), '|')) {
        if (!line.starts_with(word)) continue;
        const std::string rest = line.substr(word.size());
        if (keyword < Keyword::given && trimmed(rest).starts_with(':'))
          return std::pair(keyword, trimmed(trimmed(rest).substr(1)));
        if (keyword >= Keyword::given && (word.ends_with('\'') || indentation_of(rest) > 0))
          return std::pair(keyword, trimmed(rest));
      }
    }
    return std::nullopt;
  }

  void read(const std::string& line) {
    if (line.empty()) return;
    if (line.starts_with('#')) return read_comment(line);
    if (line.starts_with('@')) return read_tags(line);
    const auto keyword = keyword_in(line);
    if (keyword && keyword->first < Keyword::given) return begin(keyword->first, keyword->second);
    if (!block_) fail("a feature file begins with \"Feature:\"");
    if (!tags_.empty()) fail("tags go above a feature, a rule, a scenario or its examples");
    section_.last_line = number_;
    const bool takes_steps = block_ == Keyword::scenario || block_ == Keyword::background;
    if (keyword && takes_steps) return add_step(keyword->first, keyword->second);
    if (line.starts_with('|') && (block_ == Keyword::examples || has_step())) return add_row(line);
    if ((line.starts_with("\"\"\"") || line.starts_with("```")) && has_step())
      return read_doc_string(line.substr(0, 3));
    read_description(line, takes_steps, keyword ? keyword->second : line);
  }

  [[nodiscard]] bool has_step() const { return block_ != Keyword::examples && !section_.steps.empty(); }

  /// Cucumber takes any line under a heading for its description, and so passes over a step that is misspelt or astray.
  void read_description(const std::string& line, bool takes_steps, const std::string& words) {
    if (has_step() || (block_ == Keyword::examples && examples_.back().header.line != 0))
      fail("this is not a step, table row or heading; a step begins with a keyword such as \"When\"");
    const std::string rest = line.substr(std::min(line.find(' '), line.size()));
    if (takes_steps && (is_surely_a_step(line) || is_surely_a_step(rest)))
      fail("this reads as a step, but has no keyword such as \"When\", and would not run");
    if (words != line && is_surely_a_step(words)) fail("this step is in no scenario, and would not run");
    if (!takes_steps) return;
    section_.prose.insert(section_.prose.end(), {{line, number_}, {rest, number_}});
    if (keyword_in(text::upper(line.substr(0, 1)) + text::lower(line.substr(1))))
      warn(number_, "this is taken for a description, and does not run; a keyword is written like \"Given\"");
  }

  void read_comment(const std::string& line) {
    const std::string tight = text::replace_all(text::squeeze(line), " ", "");
    constexpr std::string_view marker = "#language:";
    if (block_ || !tight.starts_with(marker)) return;
    const std::string language = tight.substr(marker.size());
    const auto* const found = std::ranges::find(dialects, language, &Dialect::language);
    text::Strings known;
    for (const Dialect& each : dialects) known.emplace_back(each.language);
    if (found == dialects.end())
      fail(fmt::format("the keywords of \"{}\" are not known; those of {} are", language, text::join(known, ", ")));
    dialect_ = found;
  }

  void read_tags(const std::string& line) {
    const std::string plain = text::squeeze(line);
    for (const std::string& tag : text::split_list(plain.substr(0, plain.find(" #")), '@')) {
      if (text::contains(tag, " ")) fail("a tag has no spaces");
      tags_.push_back("@" + tag);
    }
  }

  void begin(Keyword keyword, const std::string& name) {
    if (block_.has_value() == (keyword == Keyword::feature))
      fail(block_ ? "a file has one feature" : "a feature file begins with \"Feature:\"");
    const text::Strings tags = std::exchange(tags_, {});
    if (keyword == Keyword::examples) {
      if (block_ != Keyword::scenario && block_ != Keyword::examples) fail("examples go under a scenario");
      examples_.push_back({.tags = tags});
      block_ = keyword;
      return;
    }
    if (keyword == Keyword::background && ((block_ != Keyword::feature && block_ != Keyword::rule) || !tags.empty()))
      fail("a background has no tags, and goes before the scenarios of its feature or rule");
    end_block();
    block_ = keyword;
    section_ = {.name = name.empty() ? "Scenario" : name, .line = number_, .tags = feature_tags_, .last_line = number_};
    if (keyword == Keyword::feature) feature_tags_ = tags;
    if (keyword == Keyword::rule) rule_ = Section{.tags = tags};
    if (rule_) section_.tags.insert(section_.tags.end(), rule_->tags.begin(), rule_->tags.end());
    section_.tags.insert(section_.tags.end(), tags.begin(), tags.end());
  }

  void add_step(Keyword keyword, const std::string& words) {
    Step& step = section_.steps.emplace_back(Step{words, number_});
    const std::size_t count = section_.steps.size();
    step.role = keyword == Keyword::given  ? Step::Role::context
                : keyword == Keyword::when ? Step::Role::action
                : keyword == Keyword::then ? Step::Role::outcome
                : count > 1                ? section_.steps[count - 2].role
                                           : Step::Role::context;
  }

  void add_row(const std::string& line) {
    Row row{cells_in(line), number_};
    if (block_ == Keyword::examples) {
      Examples& examples = examples_.back();
      (examples.header.line == 0 ? examples.header : examples.rows.emplace_back()) = std::move(row);
      return;
    }
    Table& table = section_.steps.back().table;
    if (!table.empty() && table.front().size() != row.cells.size())
      fail(fmt::format("this row has {}, and its table's first {}", text::counted(row.cells.size(), "cell"),
                       table.front().size()));
    table.push_back(std::move(row.cells));
  }

  void read_doc_string(const std::string& fence) {
    const int opening = number_;
    const std::size_t indentation = indentation_of(lines_.at(static_cast<std::size_t>(opening) - 1));
    const std::string escaped_fence = fmt::format("\\{0}\\{0}\\{0}", fence.front());
    Step& step = section_.steps.back();
    if (step.doc_string) fail("this step has a doc string already");
    text::Strings content;
    while (static_cast<std::size_t>(number_) < lines_.size()) {
      const std::string& line = next_line();
      if (trimmed(line).starts_with(fence)) {
        step.doc_string = text::join(content, "\n");
        section_.last_line = number_;
        return;
      }
      content.push_back(
          text::replace_all(line.substr(std::min(indentation, indentation_of(line))), escaped_fence, fence));
    }
    refuse_at(suite_.file, opening, "this doc string is never closed");
  }

  /// A misspelt one stays as it is written, and `I should not see "<greting>"` then always holds.
  void warn_of_stray_placeholders(const Examples& examples) {
    for (const Step& step : section_.steps) {
      fill_placeholders(step.text, Placeholders::gherkin, [&](const std::string& name, bool /*is_in_script*/) {
        if (step.table.empty() && std::ranges::count(examples.header.cells, name) == 0)
          warn(step.line, fmt::format("<{}> is not a column of the examples, and stays as it is written", name));
        return std::nullopt;
      });
    }
  }

  void end_block() {
    if (block_ == Keyword::background) {
      section_.name = "Background";
      (rule_ ? rule_->steps : suite_.before_each.steps) = section_.steps;
      suite_.before_each.name = section_.name;
      std::ranges::copy(section_.prose, std::back_inserter(suite_.before_each.prose));
    }
    if (block_ != Keyword::scenario && block_ != Keyword::examples) return;
    std::vector<Section> tests(examples_.empty() ? 1 : 0, section_);
    for (const Examples& examples : std::exchange(examples_, {})) {
      warn_of_stray_placeholders(examples);
      std::ranges::move(tests_for(section_, examples, Placeholders::gherkin, suite_.file), std::back_inserter(tests));
    }
    if (section_.steps.empty() || tests.empty())
      warn(section_.line,
           fmt::format("\"{}\" has no {}, and does not run", section_.name, tests.empty() ? "examples" : "steps"));
    for (Section& test : tests) {
      if (test.steps.empty()) test.tags.emplace_back("@skip");
      if (rule_) test.steps.insert(test.steps.begin(), rule_->steps.begin(), rule_->steps.end());
      suite_.tests.push_back(std::move(test));
    }
  }

  text::Strings lines_;
  int number_ = 0;  // Of the line that was read last.
  const Dialect* dialect_ = dialects.data();
  Suite suite_;
  std::optional<Keyword> block_;
  Section section_;
  std::vector<Examples> examples_;
  std::optional<Section> rule_;  // Its tags, and its background's steps.
  text::Strings feature_tags_;
  text::Strings tags_;  // For the next heading.
};

}  // namespace

Suite parse_feature(std::string_view text, const fs::path& file) { return FeatureParser(text, file).parse(); }

}  // namespace tiller::suite
