// Plain language on one driver. Each step is tried as a literal step, then in the replay cache, and only then put to
// the model.
#pragma once

#include "driver/driver.hpp"
#include "language/goals/hints.hpp"
#include "language/goals/plan.hpp"
#include "language/grammar/literal.hpp"
#include "language/questions/reading.hpp"
#include "language/replay/recipe.hpp"
#include "llm/model.hpp"
#include "store/replay_cache.hpp"

namespace tiller::language {

enum class Source : std::uint8_t { literal, cache, model };
std::string_view name_of(Source source);

struct Outcome {
  std::vector<wire::Report> steps;
  Source source = Source::literal;  ///< The costliest that was needed.
  std::string explanation;
  std::string changes;
  Json value;                  ///< For a check, whether it holds.
  Json unmasked_value;         ///< For use in later steps, and never for output.
  std::optional<Error> error;  ///< A check that is false is no error; one that cannot be judged is.
  /// For a goal that was no literal step: whether the page's own answer confirmed it.
  std::optional<bool> is_verified;
};

struct AgentOptions {
  bool plans = true;  ///< False allows one model call for a goal.
  bool is_frozen = false;
  bool may_evaluate = false;
  std::vector<Hint> hints;
};

class Agent {
 public:
  Agent(driver::Driver& driver, llm::Model& model, store::ReplayCache cache, AgentOptions options)
      : driver_(driver), model_(model), cache_(std::move(cache)), options_(std::move(options)) {}

  // A failure is part of the outcome. Only a cancellation is thrown.
  /// A goal of any number of sentences.
  Task<Outcome> achieve(std::string goal, const Deadline& deadline);
  /// As above, but leaves the last changes for the caller to read.
  Task<Outcome> perform_all(std::string goal, const Deadline& deadline);
  Task<Outcome> check(std::string statement, bool with_vision, const Deadline& deadline);
  Task<Outcome> get(std::string request, bool with_vision, const Deadline& deadline);
  /// One sentence of a script: a goal, a "Check that…" whose falsehood is an error, or a "Get…".
  Task<Outcome> perform(std::string sentence, const Deadline& deadline);

  store::ReplayCache& cache() { return cache_; }

  [[nodiscard]] const llm::Usage& usage() const { return usage_; }
  /// The step as it may be shown or stored: without a password that it spells out.
  std::string without_passwords(const std::string& step);

  /// The texts under which the cache may have a step: as it is, with its varying values by name, and with all by name.
  [[nodiscard]] text::Strings stored_forms_of(const std::string& step) const;

  Parameters parameters;  ///< Those of the next step.
  // For the caller to take.
  text::Strings healings;        ///< Each entry that was recorded again, before and after.
  bool needs_recording = false;  ///< A step failed for want of an entry, which says nothing of the application.
  /// Told of each step as it ends.
  std::function<void(const std::string&)> on_progress;

 private:
  class GoalRun;

  Task<> perform_sentences(const std::string& goal, Outcome& outcome, const Deadline& deadline);
  Task<> perform_sentence(const std::string& sentence, Outcome& outcome, const Deadline& deadline);
  /// Returns false when the sentence, or the rest of it, is for the cache or the model.
  /// `key` is that of the goal that the sentence begins.
  Task<bool> perform_as_written(const std::string& sentence, const store::CacheKey& key, Outcome& outcome,
                                const Deadline& deadline);
  /// Whether a sentence that parses should run as it is, rather than go to the cache or the model. `place` is the
  /// operation's among the sentence's.
  Task<bool> should_run_literally(const core::Command& operation, const store::CacheKey& key, std::size_t place,
                                  const Deadline& deadline);
  /// As perform_as_written(), for one operation.
  Task<bool> perform_reading(core::Command operation, const store::CacheKey& key, std::size_t place, Outcome& outcome,
                             const Deadline& deadline);
  Task<bool> run(const core::Command& operation, Outcome& outcome, const Deadline& deadline);

  /// The outcome's steps from `first_step` on are the start of this goal, which ran as it was written.
  Task<> meet_goal(const std::string& goal, std::size_t first_step, Outcome& outcome, const Deadline& deadline);

  // readings.cpp
  /// With no waiting.
  Task<Matches> matches_now(const core::Locator& target, const Deadline& deadline, FindOptions options = {});
  /// Throws `ambiguous` when two fit different elements.
  Task<std::vector<core::Command>> fitting_now(const Literal& literal, const Deadline& deadline);
  /// The one reading of an action that the page comes to fit, or all such of a check. With none, the usual one.
  Task<std::vector<core::Command>> readings_to_run(const Literal& literal, const Deadline& deadline);
  Task<bool> is_needless(const Literal& literal, const Deadline& deadline);

  // observing.cpp
  Task<PageView> observe(const Deadline& deadline, bool with_looks = false);
  /// Gives the last view, when `holds` says so or an operation's time is up.
  Task<PageView> observe_until(const std::function<bool(const PageView&)>& holds, const Deadline& deadline);
  Task<> await_change(const Deadline& limit);
  Task<std::string> picture_for_model(bool is_background, const Deadline& deadline);

  // asking.cpp
  Task<> judge(const std::string& statement, bool with_vision, Outcome& outcome, const Deadline& deadline);
  Task<> look_up(const std::string& request, bool with_vision, Outcome& outcome, const Deadline& deadline);
  Task<> answer_question(const store::CacheKey& key, bool with_vision, Outcome& outcome, const Deadline& deadline);
  Task<Recalled> recall_answer(const Json& entry, const store::CacheKey& key, const Deadline& deadline);
  Task<Answer> ask(Question& question, const Deadline& deadline);

  /// Asks, and passes the answer to `accept`. One that it throws out is sent back with the reason, once.
  Task<> consult(llm::Prompt prompt, const std::function<void(const Json&)>& accept, bool may_ask_twice,
                 const Deadline& deadline);
  Task<Outcome> conclude(std::string words, bool is_check, Task<> work, Outcome& outcome, const Deadline& deadline);

  // remembering.cpp
  /// With the step as it is.
  [[nodiscard]] store::CacheKey key_for(const char* kind, const std::string& step);
  /// In today's form.
  [[nodiscard]] std::optional<Json> entry_of(const store::CacheKey& key) const;
  [[nodiscard]] Parameters parameters_for(const Json& entry) const;
  /// The cache is meant to be committed, so an entry that would hold a credential is not kept. `miss` is why the
  /// `earlier` one did not apply.
  void remember(const store::CacheKey& key, Json entry, const std::optional<Json>& earlier, const std::string& miss);
  /// Throws unless a model may be asked. With no `miss`, there is no entry.
  void require_recording(const store::CacheKey& key, const std::string& miss);
  [[nodiscard]] std::string how_to_record_again(const Json& entry) const;
  /// Whether somebody reads each reply, and a model may judge afresh what an entry does not confirm. A test must fail.
  [[nodiscard]] bool may_judge_afresh() const {
    return model_.is_wanted() && !options_.is_frozen && !driver_.options().is_unattended;
  }
  /// Without one, throws with the literal wording that is nearest to these words.
  void require_model(const std::string& words, bool is_statement) const;

  driver::Driver& driver_;
  llm::Model& model_;
  store::ReplayCache cache_;
  AgentOptions options_;
  llm::Usage usage_;
  std::optional<std::string> prompt_text_;  // Entered by a step, for the next to send.
};

}  // namespace tiller::language
