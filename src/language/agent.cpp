#include "language/agent.hpp"

#include <algorithm>

#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"
#include "llm/dialects.hpp"

namespace tiller::language {

std::string_view name_of(Source source) {
  return source == Source::literal ? "literal" : source == Source::cache ? "cache" : "model";
}

void Agent::require_model(const std::string& words, bool is_statement) const {
  if (model_.is_wanted()) return;
  const std::string nearest = nearest_wording(words, is_statement);
  throw Error::unavailable(
      Code::model,
      fmt::format("this is not a literal step{}. For wordings of your own, no model is set up: set OPENAI_API_KEY, or "
                  "TILLER_MODEL=provider/name with that provider's key or TILLER_LLM_ENDPOINT",
                  nearest.empty() ? " (see `tiller run --help`)" : "; the nearest wording is: " + nearest));
}

std::string Agent::without_passwords(const std::string& step) {
  const auto tokens = tokenize(step);
  const auto word_at = [&](std::size_t index) {
    return index < tokens.size() ? text::join(text::words(tokens[index].text), " ") : "";
  };
  const auto names_password = [&](std::size_t index) {
    return word_at(index).ends_with("password") || word_at(index) == "passcode";
  };
  const auto is_any = [&](std::size_t index, std::string_view words) {
    return text::contains(words, " " + word_at(index) + " ");
  };
  std::string result;
  std::size_t copied = 0;
  int count = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    std::string value = token.text;
    if (!token.is_quoted && (value.ends_with('.') || value.ends_with(','))) value.pop_back();
    // password "X"; password field with "X"; "X" into the password field
    const std::size_t back = is_any(index - 1, " is with to as of ") ? (is_any(index - 2, " field box ") ? 3 : 2) : 1;
    const bool follows = index >= back && names_password(index - back);
    const bool precedes = is_any(index + 1, " into in as ") &&
                          (names_password(index + 2) || (word_at(index + 2) == "the" && names_password(index + 3)));
    const bool looks_like_one = token.is_quoted || std::ranges::any_of(value, [](char letter) {
                                  return text::is_digit(letter) || text::contains("!@#%&*_", {&letter, 1});
                                });
    const bool is_a_name =
        is_any(index + 1, " field button link box ") || (names_password(index) && !precedes && back == 1);
    if (!(follows || precedes) || !looks_like_one || is_a_name || value.empty() || text::contains(value, "${"))
      continue;
    result.append(step, copied, token.start - copied)
        .append(to_quotation(driver_.secrets().name_password(fmt::format("STEP_PASSWORD_{}", ++count), value)));
    copied = token.is_quoted ? token.end : token.start + value.size();
  }
  return result.append(step, copied);
}

Task<> Agent::consult(llm::Prompt prompt, const std::function<void(const Json&)>& accept, bool may_ask_twice,
                      const Deadline& deadline) {
  for (auto& message : prompt.messages) message.text = driver_.secrets().redact(message.text);
  for (bool is_last = !may_ask_twice;; is_last = true) {
    const std::string text = co_await model_.complete(prompt, usage_, deadline);
    try {
      const auto answer = llm::extract_object(text);
      if (!answer) throw Error(Code::invalid, "it is not a JSON object");
      accept(*answer);
      co_return;
    } catch (const Error& error) {
      if (is_last) throw Error(Code::model, "the model's answer was not used: {}", error.what());
      prompt.messages.push_back({true, text.empty() ? "(nothing)" : text::shorten(text, 4000)});
      prompt.messages.push_back({false, fmt::format("That answer was not used: {}. Answer again.", error.what())});
    }
  }
}

Task<bool> Agent::run(const core::Command& operation, Outcome& outcome, const Deadline& deadline) {
  wire::Report result = co_await driver_.run(operation, deadline);
  if (on_progress) on_progress(result.describe());
  outcome.steps.push_back(std::move(result));
  co_return outcome.steps.back().is_ok();
}

Task<bool> Agent::should_run_literally(const core::Command& operation, const store::CacheKey& key, std::size_t place,
                                       const Deadline& deadline) {
  const core::Locator* target = operation.target();
  if (target == nullptr || (!model_.is_wanted() && !entry_of(key)) || target->ref() != 0 || target->takes_first)
    co_return true;
  const auto* conditions = operation.conditions();
  const bool is_about_presence = operation.is<command::WaitFor>() || expects_absence(operation) ||
                                 (conditions != nullptr && conditions->front().is_about_all());
  // A name that should be absent, or is yet to come, is exact as it stands.
  if (is_about_presence && target->query()->matching != core::Matching::described) co_return true;
  // The part of a sentence that has needed the model before is not waited for again.
  const auto entry = entry_of(key);
  const bool was_handed_over = entry && static_cast<double>(place) >= io::number_member(*entry, "after");
  const Deadline limit =
      deadline.within(was_handed_over ? Millis(0) : operation.timeout.value_or(driver_.options().timeout));
  const FindOptions options{.includes_hidden = operation.is<command::UploadFile>()};
  core::Command own = operation;
  Matches matches;
  for (const core::Locator* each : own.targets()) {
    for (;;) {
      matches = co_await matches_now(*each, deadline, options);
      const bool is_sure = matches.doubt.empty();
      if (is_about_presence) co_return is_sure;
      if (matches.count > 0 || limit.has_passed()) break;
      co_await await_change(limit);
    }
    if (matches.count != 1) co_return false;
  }
  if (!operation.is<command::SendKeys>()) co_return true;
  const core::PagePtr page = co_await driver_.page(deadline);
  core::Progress progress = driver_.reading_progress(deadline);
  const ElementState field = co_await page->inspect(matches.first.front().node.ref, progress);
  co_return !field.is_read_only;
}

Task<bool> Agent::perform_as_written(const std::string& sentence, const store::CacheKey& key, Outcome& outcome,
                                     const Deadline& deadline) {
  if (const auto statement = statement_in(sentence)) {
    co_await judge(*statement, false, outcome, deadline);
    if (outcome.value != true) throw Error(Code::mismatch, outcome.explanation);
    outcome.value = nullptr;
    co_return true;
  }
  if (const auto request = request_in(sentence)) {
    co_await look_up(*request, false, outcome, deadline);
    co_return true;
  }

  auto operations = parse_step(sentence);
  if (!operations && !model_.is_wanted() && !entry_of(key)) {
    if (const auto click = click_named_by(sentence)) operations = Commands{*click};
  }
  if (const auto named = parse_without_repeats(sentence); named && named->back().target() != nullptr) {
    const Matches controls = co_await matches_now(*named->back().target(), deadline);
    if (controls.count > 0) operations = named;
  }
  if (!operations) co_return false;
  if (!options_.hints.empty()) {
    const core::Command aimed = co_await aim_by_hint(operations->front(), sentence, options_.hints, driver_, deadline);
    operations->front().action = aimed.action;
  }
  for (std::size_t place = 0; place < operations->size(); ++place) {
    const Literal& literal = operations->at(place);
    if (literal.is_deferred) {
      if (driver_.open_dialog().value_or(core::Dialog()).type != "prompt")
        throw Error(Code::dialog, "no prompt is open");
      prompt_text_ = literal.entered_text();
      outcome.explanation += "the prompt gets that text when it is accepted";
      continue;
    }
    const bool is_done_already = co_await is_needless(literal, deadline);
    if (is_done_already) {
      if (operations->size() == 1) outcome.explanation += "it is so already";
      continue;
    }
    const std::vector<core::Command> readings = co_await readings_to_run(literal, deadline);
    for (const core::Command& reading : readings) {
      const bool is_done = co_await perform_reading(reading, key, place, outcome, deadline);
      if (!is_done) co_return false;
    }
  }
  co_return true;
}

Task<bool> Agent::perform_reading(core::Command operation, const store::CacheKey& key, std::size_t place,
                                  Outcome& outcome, const Deadline& deadline) {
  if (auto* answer = operation.as<command::HandleDialog>()) {
    auto entered = std::exchange(prompt_text_, std::nullopt);
    if (!answer->text && answer->accept != false) answer->text = std::move(entered);
  }
  // A check that fails is no goal for a model to meet.
  bool is_literal = operation.conditions() != nullptr && place > 0;
  if (!is_literal) is_literal = co_await should_run_literally(operation, key, place, deadline);
  if (!is_literal) co_return false;
  const bool succeeded = co_await run(operation, outcome, deadline);
  const wire::Report& result = outcome.steps.back();
  const bool was_misread = !succeeded && result.delivery == core::Delivery::no &&
                           result.error->code() == Code::invalid && operation.is<command::SendKeys>();
  if (was_misread && (model_.is_wanted() || entry_of(key))) co_return false;
  if (!succeeded) throw Error(*result.error);
  outcome.value = result.value;
  outcome.explanation += (outcome.explanation.empty() ? "" : "; ") + result.line;
  co_return true;
}

Task<> Agent::perform_sentence(const std::string& sentence, Outcome& outcome, const Deadline& deadline) {
  const store::CacheKey key = key_for("do", sentence);
  const bool is_done = co_await perform_as_written(sentence, key, outcome, deadline);
  if (!is_done) co_await meet_goal(sentence, 0, outcome, deadline);
}

Task<> Agent::perform_sentences(const std::string& goal, Outcome& outcome, const Deadline& deadline) {
  const text::Strings sentences = split_sentences(goal);
  if (sentences.empty()) throw Error(Code::invalid, "the goal is empty");
  for (auto sentence = sentences.begin(); sentence != sentences.end(); ++sentence) {
    const auto is_lookup = [](const std::string& each) { return request_in(each) && parse_lookup(*request_in(each)); };
    const bool parses = statement_in(*sentence) || parse_step(*sentence) || is_lookup(*sentence) ||
                        (!model_.is_wanted() && click_named_by(*sentence));
    // Should this one go to the model, those that follow go too, since one may explain the next. Version 1 of the cache
    // has an entry for a single sentence that parses.
    const bool stands_alone = parses && entry_of(key_for("do", *sentence));
    const auto end = std::find_if(std::next(sentence), sentences.end(), [&](const std::string& each) {
      return stands_alone || statement_in(each) || (parses && request_in(each));
    });
    const std::string rest = text::join(text::Strings(sentence, end), ". ");
    const store::CacheKey key = key_for("do", rest);
    const std::size_t first_step = outcome.steps.size();
    bool is_done = false;
    if (parses) is_done = co_await perform_as_written(*sentence, key, outcome, deadline);
    if (is_done) continue;
    co_await meet_goal(rest, first_step, outcome, deadline);
    sentence = std::prev(end);
  }
}

Task<Outcome> Agent::conclude(std::string words, bool is_check, Task<> work, Outcome& outcome,
                              const Deadline& deadline) {
  co_await driver_.begin_sentence(std::move(words), deadline);
  const auto failure = co_await io::failure_of(std::move(work));
  const std::string explanation = failure ? failure->describe() : outcome.explanation;
  // A step that ran out of time is the one whose page is most wanted.
  const Deadline unhurried(deadline.loop());
  co_await driver_.end_sentence(explanation, failure || (is_check && outcome.value != true), unhurried);
  deadline.throw_if_cancelled();
  const Secrets& secrets = driver_.secrets();
  if (failure) outcome.error = failure->reworded(secrets.redact(failure->what()));
  if (outcome.is_verified) outcome.is_verified = *outcome.is_verified && !failure;
  if (outcome.is_verified == false) outcome.explanation += " (unverified: check that it had its effect)";
  outcome.explanation = outcome.error ? outcome.error->describe() : secrets.redact(outcome.explanation);
  outcome.unmasked_value = outcome.value;
  secrets.redact_all(outcome.value);
  co_return std::move(outcome);
}

Task<Outcome> Agent::perform_all(std::string goal, const Deadline& deadline) {
  Outcome outcome;
  goal = without_passwords(goal);
  co_return co_await conclude(goal, false, perform_sentences(goal, outcome, deadline), outcome, deadline);
}

Task<Outcome> Agent::achieve(std::string goal, const Deadline& deadline) {
  Outcome result = co_await perform_all(std::move(goal), deadline);
  const Changes changes = co_await driver_.changes(deadline);
  const std::string last = wire::render_changes(changes);
  // A new page's snapshot says all there is; earlier diffs would be about pages that have gone.
  result.changes =
      changes.is_new_page || result.changes.empty() ? last : std::string(text::trim(result.changes + "\n" + last));
  co_return result;
}

Task<Outcome> Agent::perform(std::string sentence, const Deadline& deadline) {
  Outcome outcome;
  sentence = without_passwords(sentence);
  co_return co_await conclude(sentence, false, perform_sentence(sentence, outcome, deadline), outcome, deadline);
}

Task<Outcome> Agent::check(std::string statement, bool with_vision, const Deadline& deadline) {
  Outcome outcome;
  statement = without_passwords(statement_in(statement).value_or(statement));
  co_return co_await conclude("Check that " + statement, true, judge(statement, with_vision, outcome, deadline),
                              outcome, deadline);
}

Task<Outcome> Agent::get(std::string request, bool with_vision, const Deadline& deadline) {
  Outcome outcome;
  co_return co_await conclude("Get " + request, false, look_up(request, with_vision, outcome, deadline), outcome,
                              deadline);
}

}  // namespace tiller::language
