// Checks and gets.
#include "language/agent.hpp"
#include "language/grammar.hpp"
#include "language/page_view.hpp"

namespace tiller::language {
namespace {

/// A page that never stops changing must not cost a model call for each change.
constexpr int most_looks = 3;

}  // namespace

Task<> Agent::answer_question(const store::CacheKey& key, bool with_vision, Outcome& outcome,
                              const Deadline& deadline) {
  const bool is_check = key.kind == "check";
  // The cache knows a page only by its text.
  const auto entry = with_vision ? std::nullopt : cache_.find(key);
  Question question{.text = key.step, .is_small_model = model_.is_self_hosted(), .is_tiny_model = model_.is_tiny()};
  Answer found;
  const std::function<void(const Json&)> accept = [&](const Json& answer) {
    found = (is_check ? read_verdict : read_value)(answer, question);
  };
  if (entry || model_.is_wanted()) question.page = co_await driver_.read(0, Reading::unseen, deadline);
  for (int look = 1;; ++look) {
    if (const auto recalled = entry ? recall(*entry, question.page) : std::nullopt) {
      outcome.source = std::max(outcome.source, Source::cache);
      found = *recalled;
      break;
    }
    const std::string miss = !entry                    ? ""
                             : entry->contains("line") ? "the page no longer shows " + io::string_member(*entry, "line")
                                                       : "the page has changed";
    require_unfrozen(miss);
    if (entry && !model_.is_wanted())
      throw Error::unavailable(Code::model, fmt::format("{}, and no model is set up to look again", miss));
    if (with_vision && model_.is_wanted()) {
      core::PictureRequest request;
      request.fits_a_model = request.is_background = true;
      core::Picture picture = co_await driver_.screenshot(request, deadline);
      question.screenshot = std::move(picture.base64);
    }
    if (is_check && question.is_tiny_model && !with_vision && is_about_the_whole_page(question.text))
      throw Error(Code::model, "so small a model cannot judge order, number or absence; use a literal check");
    outcome.source = Source::model;
    if (is_check) require_model(key.step, true);
    co_await consult((is_check ? check_prompt : get_prompt)(question), accept, true, deadline);
    if (!found.value.is_null() && !(is_check && found.value == false)) {
      if (!with_vision) cache_.put(key, (is_check ? remember_verdict : remember_value)(found, question));
      break;
    }
    // What was not there may have come while the model was thinking.
    Snapshot now = co_await driver_.read(0, Reading::unseen, deadline);
    if (look < most_looks && fingerprint(now) != fingerprint(question.page)) {
      question.page = std::move(now);
      continue;
    }
    // An entry that passed once is worth more than the record of a failure.
    if (!with_vision && !entry) cache_.put(key, remember_verdict(found, question));
    break;
  }
  outcome.value = std::move(found.value);
  outcome.explanation = std::move(found.explanation);
}

Task<> Agent::judge(const std::string& statement, bool with_vision, Outcome& outcome, const Deadline& deadline) {
  if (text::trim(statement).empty()) throw Error(Code::invalid, "the statement is empty");
  const store::CacheKey key = key_for("check", statement);
  const auto operations = with_vision && model_.is_wanted() ? std::nullopt : parse_statement(statement);
  bool is_literal = operations.has_value();
  for (std::size_t index = 0; is_literal && index < operations->size(); ++index)
    is_literal = co_await applies(operations->at(index), key, deadline);
  if (!is_literal) co_return co_await answer_question(key, with_vision, outcome, deadline);

  text::Strings lines;
  for (const core::Command& operation : *operations) {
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
  if (lookup && lookup->operation) is_literal = co_await applies(*lookup->operation, key, deadline);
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
    found = text::trim(shown.written);
  }
  outcome.value = found;
  outcome.explanation = "got " + wire::quote(driver_.secrets().redact(found));
}

}  // namespace tiller::language
