// Checks and gets.
#include "language/agent.hpp"
#include "language/grammar/grammar.hpp"
#include "language/replay/recipe.hpp"

namespace tiller::language {
namespace {

/// A page that never stops changing must not cost a model call for each change.
constexpr int most_looks = 3;

}  // namespace

/// Like any check, it waits for the page to come round.
Task<Recalled> Agent::recall_answer(const Json& entry, const store::CacheKey& key, const Deadline& deadline) {
  Recalled found;
  const Parameters given = parameters_for(entry);
  const std::function<bool(const PageView&)> is_answered = [&](const PageView& view) {
    found = recall(entry, PageReader(view, given, key.step));
    return found.standing == Recalled::Standing::answered &&
           (found.answer.value != false || !entry.contains("formula") || key.kind != "check");
  };
  co_await observe_until(is_answered, deadline);
  co_return found;
}

/// Asks until the model has been shown all that its answer needs.
Task<Answer> Agent::ask(Question& question, const Deadline& deadline) {
  Reply reply;
  const std::function<void(const Json&)> accept = [&](const Json& given) { reply = read_reply(given, question); };
  const Policy& policy = question.policy;
  std::set<Need> met;
  for (;;) {
    question.excerpt = excerpt_of(question.view.lines(), question.text,
                                  met.empty() ? policy.page_tokens : policy.whole_page_tokens, true);
    if (met.contains(Need::whole_page) && question.excerpt.is_narrowed)
      throw Error(Code::limit,
                  "the answer depends on all {} lines of the page, which are more than the model can be shown; use a "
                  "literal check",
                  question.view.lines().size());
    co_await consult(question_prompt(question), accept, true, deadline);
    if (reply.need == Need::nothing) break;
    if (!met.insert(reply.need).second)
      throw Error(Code::model, "the model could not answer from all that the page shows");
    if (reply.need == Need::looks) question.view = co_await observe(deadline, true);
  }
  // The cache knows a page only by its text.
  if (reply.answer.grounds && !met.contains(Need::looks) && question.screenshot.empty())
    reply.answer.entry = entry_for(reply.answer.value, *reply.answer.grounds,
                                   PageReader(question.view, question.parameters, question.text), question.is_check);
  co_return reply.answer;
}

Task<> Agent::answer_question(const store::CacheKey& key, bool with_vision, Outcome& outcome,
                              const Deadline& deadline) {
  const bool is_check = key.kind == "check";
  const auto entry = with_vision ? std::nullopt : entry_of(key);
  if (driver_.open_dialog()) co_await driver_.read(0, Reading::unseen, deadline);  // Fails, naming the dialog.
  std::string miss;
  std::string earlier_formula;
  std::optional<Answer> found;
  if (entry) {
    using Standing = Recalled::Standing;
    const auto [standing, answer] = co_await recall_answer(*entry, key, deadline);
    const bool may_ask = model_.is_wanted() && !options_.is_frozen;
    const bool has_failed =
        standing != Standing::answered || (answer.value == false && io::flag_member(*entry, "is_judgement"));
    // In a test, a model may find a check's names anew, and do no more.
    const bool is_healed = is_check && (standing == Standing::renamed || (standing == Standing::lacks_name && may_ask));
    const bool is_asked = standing == Standing::outdated || standing == Standing::renamed || is_healed ||
                          (has_failed && (may_judge_afresh() || (may_ask && !is_check)));
    if (!is_asked && has_failed && !is_check)
      throw Error(Code::mismatch, "{}; {}", answer.explanation, how_to_record_again(*entry));
    if (!is_asked) found = answer;
    if (!is_asked && has_failed) found->explanation += "; " + how_to_record_again(*entry);
    if (is_healed && !may_judge_afresh()) earlier_formula = io::string_member(*entry, "formula");
    miss = answer.explanation;
  }
  outcome.source = std::max(outcome.source, found ? Source::cache : Source::model);
  if (!found) require_recording(key, miss);
  for (int look = 1; !found; ++look) {
    Question question{key.step, is_check, policy_for(model_), parameters, earlier_formula};
    question.view = co_await observe(deadline);
    const std::string before = question.view.fingerprint();
    if (with_vision) question.screenshot = co_await picture_for_model(true, deadline);
    Answer answer = co_await ask(question, deadline);
    const bool is_negative = answer.value.is_null() || (is_check && answer.value == false);
    // What was not there may have come while the model was thinking.
    if (is_negative && look < most_looks) {
      const PageView now = co_await observe(deadline);
      if (now.fingerprint() != before) continue;
    }
    if (!is_negative && !earlier_formula.empty() &&
        shape_of(io::string_member(answer.entry, "formula")) != shape_of(earlier_formula)) {
      needs_recording = true;
      throw Error(Code::stale, "it needs recording again: {}, and the model would check something else; {}", miss,
                  how_to_record_again(*entry));
    }
    // An entry that passed once is worth more than the record of a failure.
    if (!answer.entry.is_null() && !(is_negative && entry)) remember(key, answer.entry, entry, miss);
    if (entry && !is_negative) answer.explanation += fmt::format(" (the cached step was healed: {})", miss);
    found = std::move(answer);
  }
  outcome.value = std::move(found->value);
  outcome.explanation = std::move(found->explanation);
}

Task<> Agent::judge(const std::string& statement, bool with_vision, Outcome& outcome, const Deadline& deadline) {
  if (text::trim(statement).empty()) throw Error(Code::invalid, "the statement is empty");
  const store::CacheKey key = key_for("check", statement);
  const Commands parsed =
      with_vision && model_.is_wanted() ? Commands() : parse_statement(statement).value_or(Commands());
  std::vector<core::Command> operations;
  for (const Literal& each : parsed) {
    const std::vector<core::Command> readings = co_await readings_to_run(each, deadline);
    operations.insert(operations.end(), readings.begin(), readings.end());
  }
  bool is_literal = !operations.empty();
  for (std::size_t index = 0; is_literal && index < operations.size(); ++index)
    is_literal = co_await should_run_literally(operations[index], key, 0, deadline);
  if (!is_literal) co_return co_await answer_question(key, with_vision, outcome, deadline);

  text::Strings lines;
  for (const core::Command& operation : operations) {
    const bool holds = co_await run(operation, outcome, deadline);
    const wire::Report& result = outcome.steps.back();
    if (result.error && result.error->code() != Code::mismatch && result.error->code() != Code::not_found)
      throw Error(*result.error);
    lines.push_back(result.line);
    outcome.value = holds;
    outcome.explanation = holds ? text::join(lines, "; ") : result.error->what();
    if (!holds) break;
  }
}

Task<> Agent::look_up(const std::string& request, bool with_vision, Outcome& outcome, const Deadline& deadline) {
  if (text::trim(request).empty()) throw Error(Code::invalid, "say what to get");
  const store::CacheKey key = key_for("get", request);
  const auto lookup = parse_lookup(request);
  bool is_literal = lookup.has_value();
  if (lookup && lookup->operation) is_literal = co_await should_run_literally(*lookup->operation, key, 0, deadline);
  if (!is_literal) co_return co_await answer_question(key, with_vision, outcome, deadline);

  if (lookup->operation) {
    co_await run(*lookup->operation, outcome, deadline);
    const wire::Report& result = outcome.steps.back();
    if (result.error && result.error->code() != Code::not_found) throw Error(*result.error);
    outcome.value = result.value;
    outcome.explanation = result.describe();
    co_return;
  }
  const core::PagePtr page = co_await driver_.page(deadline);
  core::Progress progress = driver_.reading_progress(deadline);
  std::string found = page->url();
  if (lookup->what == Lookup::What::title) found = co_await page->in_browser("a page title").title(progress);
  if (lookup->what == Lookup::What::page_text) {
    const ShownText shown = co_await page->text(progress);
    if (shown.lacks_frame) throw Error(Code::timeout, "a frame could not be read, so the page's text is not whole");
    found = text::trim(shown.written);
  }
  outcome.value = found;
  outcome.explanation = "got " + wire::quote(driver_.secrets().redact(found));
}

}  // namespace tiller::language
