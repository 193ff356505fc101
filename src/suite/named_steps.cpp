#include "suite/named_steps.hpp"

#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "suite/gherkin_steps.hpp"
#include "suite/placeholders.hpp"
#include "suite/suite_file.hpp"

namespace tiller::suite {
namespace {

/// Named steps that each call the next twice would otherwise fill the memory.
constexpr std::size_t most_steps = 10'000;

/// Less "Given I" and the like, and any closing mark.
std::vector<language::Token> words_of(const std::string& sentence) {
  auto tokens = language::tokenize(sentence.substr(0, sentence.find_last_not_of(".: ") + 1));
  for (const char* lead : {"given|when|then|and|but", "i|we"}) {
    if (tokens.size() > 1 && tokens.front().is(lead)) tokens.erase(tokens.begin());
  }
  for (auto& token : tokens) {
    if (!token.is_quoted && token.text.ends_with(',')) token.text.pop_back();
  }
  std::erase_if(tokens, [](const auto& token) { return !token.is_quoted && token.text.empty(); });
  return tokens;
}

std::optional<std::string> parameter_in(const language::Token& word) {
  const bool is_parameter = word.text.starts_with("${") && word.text.find('}') == word.text.size() - 1;
  return is_parameter ? std::optional(word.text.substr(2, word.text.size() - 3)) : std::nullopt;
}

struct Definition {
  const Section* section;
  const fs::path* file;
  std::vector<language::Token> words;

  /// Each parameter takes one word or one quotation.
  [[nodiscard]] std::optional<Variables> arguments_in(const std::vector<language::Token>& call) const {
    if (call.size() != words.size()) return std::nullopt;
    Variables arguments;
    for (std::size_t at = 0; at < words.size(); ++at) {
      const auto parameter = parameter_in(words[at]);
      if (parameter) arguments[*parameter] = call[at].text;
      if (!parameter && !text::equal_ignoring_case(words[at].text, call[at].text)) return std::nullopt;
    }
    return arguments;
  }
  [[nodiscard]] std::string place() const { return fmt::format("{}:{}", file->string(), section->line); }
};

struct Call {
  const Definition* definition;
  Variables arguments;
};

class Expander {
 public:
  explicit Expander(const Suite& suite) : file_(suite.file) {
    for (const auto& shared : suite.shared) define_all(*shared);
    if (is_steps_file(suite.file)) define_all(suite);
  }

  std::vector<Step> expanded(const Section& section) {
    for (const Step& line : section.prose) {
      if (call_in(line))
        fail(line, "this is a named step, but would not run; begin it with \"- \", or in Gherkin with a keyword");
    }
    steps_.clear();
    for (const Step& step : section.steps) add(step);
    return std::move(steps_);
  }

 private:
  [[noreturn]] void fail(const Step& step, std::string_view why) const {
    refuse_at(step.file.empty() ? file_ : step.file, step.line, why);
  }

  void define_all(const Suite& source) {
    for (const Section& section : source.tests)
      definitions_.push_back({&section, &source.file, words_of(section.name)});
  }

  /// Of several that fit, the one with the fewest parameters.
  [[nodiscard]] std::optional<Call> call_in(const Step& step) const {
    const auto words = definitions_.empty() ? std::vector<language::Token>() : words_of(step.text);
    std::vector<Call> calls;
    for (const Definition& definition : definitions_) {
      if (auto arguments = definition.arguments_in(words)) calls.push_back({&definition, std::move(*arguments)});
    }
    std::ranges::stable_sort(calls, {}, [](const Call& call) { return call.arguments.size(); });
    if (calls.size() > 1 && calls[0].arguments.size() == calls[1].arguments.size())
      fail(step, fmt::format("two named steps match this one: at {} and at {}", calls[0].definition->place(),
                             calls[1].definition->place()));
    return calls.empty() ? std::nullopt : std::optional(calls.front());
  }

  void add(Step step) {
    if (steps_.size() > most_steps) fail(step, fmt::format("the named steps come to more than {} steps", most_steps));
    const auto check = without_softness(step.text);
    step.text = check.value_or(step.text);
    step.is_soft |= check.has_value();
    step = with_doc_string(std::move(step));
    const std::vector<Step> for_rows = steps_for_rows(step);
    for (const Step& each : for_rows) add(each);
    if (!for_rows.empty()) return;
    if (const auto call = call_in(step)) return add_call(step, *call);
    for (Step& each : as_sentences(step)) {
      const bool is_check = language::statement_in(each.text).has_value();
      if (check && !is_check) fail(step, "only a check can be soft");
      each.is_soft &= is_check;
      steps_.push_back(std::move(each));
    }
  }

  /// With a table, it runs for each row, whose cells are further arguments.
  void add_call(const Step& step, const Call& call) {
    const Section& body = *call.definition->section;
    if (std::ranges::count(callers_, &body) > 0)
      fail(step, fmt::format("the named step \"{}\" calls itself{}", body.name,
                             callers_.back() == &body ? "" : ", by way of \"" + callers_.back()->name + "\""));
    callers_.push_back(&body);
    if (step.table.size() == 1) fail(step, "a named step's table needs a header, and a row under it");
    for (std::size_t row = 1; row < std::max<std::size_t>(step.table.size(), 2); ++row) {
      Variables arguments = call.arguments;
      for (std::size_t at = 0; !step.table.empty() && at < step.table[0].size(); ++at) {
        const std::string placeholder = written_as(step.table[0][at], Placeholders::markdown);
        if (std::ranges::none_of(body.steps, [&](const Step& part) { return text::contains(part.text, placeholder); }))
          fail(step, fmt::format("the named step at {} does not use {}", call.definition->place(), placeholder));
        arguments[step.table[0][at]] = step.table[row][at];
      }
      for (Step part : body.steps) {
        part.file = *call.definition->file;
        part.called_by = step.called_by.empty() ? place_of(step, file_) : step.called_by;
        part.is_soft = step.is_soft;
        part.secrets = step.secrets;
        add(with_values(std::move(part), arguments, Placeholders::markdown));
      }
    }
    callers_.pop_back();
  }

  fs::path file_;
  std::vector<Definition> definitions_;
  std::vector<const Section*> callers_;
  std::vector<Step> steps_;
};

}  // namespace

void expand_steps(Suite& suite) {
  Expander expander(suite);
  for (Section* hook : {&suite.before_all, &suite.before_each, &suite.after_each, &suite.after_all})
    hook->steps = expander.expanded(*hook);
  for (Section& test : suite.tests) {
    std::vector<Step> steps = expander.expanded(test);
    // A named step is only tried here, for its mistakes; it is expanded where its arguments are known.
    if (!is_steps_file(suite.file)) test.steps = std::move(steps);
  }
}

std::optional<std::string> without_softness(const std::string& sentence) {
  constexpr std::string_view lead = "softly ";
  constexpr std::string_view ending = " (soft)";
  const std::string lowered = text::lower(sentence);
  if (lowered.starts_with(lead)) return sentence.substr(lead.size());
  return lowered.ends_with(ending) ? std::optional(sentence.substr(0, sentence.size() - ending.size())) : std::nullopt;
}

}  // namespace tiller::suite
