#include "suite/runner.hpp"

#include <thread>

#include "suite/application.hpp"
#include "suite/attempt.hpp"
#include "suite/evidence.hpp"

namespace tiller::suite {
namespace {

/// What a "Before all", with those around it, leaves for the tests of its scope.
struct Inheritance {
  Json values = Json::object();
  Secrets secrets{Variables()};  ///< Those that its steps met.
  fs::path state;
  store::TestRecord record;

  [[nodiscard]] bool has_failed() const { return !record.error.empty(); }
};

struct Scope {
  io::Queue once;
  bool was_entered = false;
  Inheritance inheritance;
  std::size_t tests_left = 0;
};

/// A test's record and its first try, which may have its page open before the test begins.
struct Start {
  store::TestRecord record;
  std::unique_ptr<Attempt> attempt;
  io::TaskGroup opening;
};

class Runner {
 public:
  Runner(session::Workspace& workspace, store::Results& results, RunOptions options)
      : workspace_(workspace), results_(results), options_(std::move(options)), selection_(options_.choice, results) {
    if (options_.on_warning) std::ranges::for_each(selection_.warnings, options_.on_warning);
    for (const Job& job : selection_.jobs) {
      for (const Hooks* hooks : job.suite->scopes())
        scopes_[{hooks, job.browser}].tests_left += job.is_skipped() ? 0U : 1U;
    }
  }

  Task<store::RunRecord> run(const Deadline& deadline) {
    const Clock::time_point began = Clock::now();
    id_ = results_.begin_run("tiller", selection_.jobs.size(), options_.choice.shard, options_.choice.shards);
    setting_.run_folder = results_.folder_of(id_);
    if (options_.on_start) options_.on_start(id_);
    fault_ = co_await io::failure_of(application_.start(deadline));
    setting_.base_url = application_.base_url();
    const bool has_started = !fault_;
    if (has_started && !workspace_.settings.serve.empty() && options_.on_serving)
      options_.on_serving(setting_.base_url);
    const Deadline running = deadline.cancelled_by(abort_);
    io::TaskGroup workers;
    for (std::size_t count = 0; count < options_.jobs; ++count) workers.start(work(running));
    const Deadline unbounded(deadline.loop());
    co_await workers.join(unbounded);
    if (kept_open_) {
      results_.finish_run(id_, elapsed_since(began).count(), "It stopped at the first failure.", false);
      const store::RunRecord stopped = results_.run(id_).value_or(store::RunRecord());
      const auto failure = co_await io::failure_of(options_.debug(stopped, kept_open_->session));
      co_await kept_open_->session.driver.close(unbounded);
      co_await application_.stop();
      if (failure) throw Error(*failure);
      co_return stopped;
    }
    starts_.clear();
    const std::string collapse = co_await application_.stop();
    const std::string note = fault_ ? fault_->describe() : has_started ? collapse : "";
    results_.finish_run(id_, elapsed_since(began).count(), note, fault_.has_value());
    if (const std::string output = application_.output(); !output.empty())
      io::write_file(setting_.run_folder / "application.log", output);
    if (fault_ && fault_->code() != Code::cancelled) throw Error(*fault_);
    co_return results_.run(id_).value_or(store::RunRecord());
  }

 private:
  Task<> work(const Deadline& deadline) {
    while (next_ < selection_.jobs.size() && !fault_ && !has_stopped_) {
      const auto fault = co_await io::failure_of(run_job(next_++, deadline));
      if (fault && !fault_) abort_->cancel(fault_.emplace(*fault));
    }
  }

  static Task<> inherit(Attempt& attempt, const Inheritance& inheritance, bool with_state, const Deadline& deadline) {
    attempt.session.driver.secrets().learn_from(inheritance.secrets);
    const command::LoadState loading{inheritance.state.string()};
    if (with_state && !inheritance.state.empty()) co_await attempt.use_state(loading, deadline);
  }

  /// With `left`, what the hook leaves is kept there.
  Task<> hook_steps(Attempt& attempt, const Hooks& hooks, const Inheritance& given, Inheritance* left,
                    const Deadline& deadline) {
    const TimeLimit limit(deadline, options_.test_timeout);
    co_await inherit(attempt, given, true, limit.deadline);
    const Section& hook = left != nullptr ? hooks.before_all : hooks.after_all;
    co_await attempt.perform(hook, hooks.file, limit.deadline, deadline);
    if (left == nullptr) co_return;
    left->values = attempt.script.values();
    left->secrets = attempt.session.driver.secrets();
    if (attempt.has_failed || !attempt.session.driver.is_open()) co_return;
    if (attempt.session.driver.has_several_users())
      throw Error(Code::unsupported,
                  R"(only one user's login can be handed on to the tests; switch users in "Before each")");
    left->state = scratch_.path() / (folder_for(hooks.file.string(), left->record.name) + ".json");
    const command::SaveState saving{left->state.string()};
    co_await attempt.use_state(saving, limit.deadline);
  }

  /// The first job to come runs the hook, and the others wait for it.
  Task<> enter(const Job& job, const Hooks& hooks, const Inheritance& outer, const Deadline& deadline) {
    Scope& scope = scope_of(job, hooks);
    const Subscription turn = co_await scope.once.enter(deadline);
    if (std::exchange(scope.was_entered, true)) co_return;
    Inheritance& own = scope.inheritance = outer;
    if (hooks.before_all.steps.empty() || outer.has_failed()) co_return;
    int extra_tries = 0;
    for (int tries = 0; tries == 0 || (tries <= options_.retries + extra_tries && own.has_failed()); ++tries) {
      own.record = {.file = hooks.file.string(), .name = job.recorded_as("The set-up")};
      auto held = std::make_unique<Attempt>(setting_, job.browser,
                                            folder_for(hooks.file.string(), job.recorded_as("before all")),
                                            outer.values, own.record);
      Attempt& attempt = *held;
      co_await attempt.finish(hook_steps(attempt, hooks, outer, &own, deadline), deadline);
      if (!grant_extra_try(attempt, extra_tries)) require_means(attempt);
      if (attempt.is_kept_open()) kept_open_ = std::move(held);
      if (kept_open_ || attempt.session.driver.has_made_baseline()) break;
    }
  }

  Scope& scope_of(const Job& job, const Hooks& hooks) { return scopes_.at({&hooks, job.browser}); }

  Task<> leave(const Job& job, const Hooks& hooks, const Deadline& deadline) {
    Scope& scope = scope_of(job, hooks);
    if (--scope.tests_left > 0 || hooks.after_all.steps.empty()) co_return;
    const Clock::time_point began = Clock::now();
    store::TestRecord record{.file = hooks.file.string(),
                             .name = job.recorded_as(after_all_name),
                             .status = "error",
                             .line = hooks.after_all.line};
    Attempt::Setting closing = setting_;
    closing.keeps_failure_open = false;
    Attempt attempt(closing, job.browser, folder_for(record.file, record.name), scope.inheritance.values, record);
    co_await attempt.finish(hook_steps(attempt, hooks, scope.inheritance, nullptr, deadline), deadline);
    require_means(attempt);
    if (attempt.has_failed) report(record, began);
  }

  /// A browser or a model that cannot be had is no fault of the application's. With no model set up, a step that needs
  /// one is a fault of its test.
  void require_means(const Attempt& attempt) const {
    if (attempt.unavailable && (attempt.unavailable->code() != Code::model || workspace_.model.is_wanted()))
      throw Error(*attempt.unavailable);
  }

  /// A grid's node may go at any time, through no fault of the test, which then gets another try on another node.
  bool grant_extra_try(const Attempt& attempt, int& extra_tries) const {
    const bool has_no_browser = attempt.unavailable && attempt.unavailable->code() == Code::browser;
    const bool is_granted =
        !workspace_.settings.browser_url.empty() && (attempt.lost_browser || has_no_browser) && extra_tries < 2;
    extra_tries += is_granted ? 1 : 0;
    return is_granted;
  }

  Task<> test_steps(Attempt& attempt, Job job, const Inheritance& inheritance, const Deadline& deadline) {
    const TimeLimit limit(deadline, options_.test_timeout);
    co_await inherit(attempt, inheritance, !job.test->has_tag("@fresh"), limit.deadline);
    std::vector<const Hooks*> scopes = job.suite->scopes();
    for (const Hooks* hooks : scopes) {
      if (!attempt.has_stopped) co_await attempt.perform(hooks->before_each, hooks->file, limit.deadline, deadline);
    }
    if (!attempt.has_stopped) co_await attempt.perform(*job.test, job.suite->file, limit.deadline, deadline);
    tests_use_pages_ |= attempt.session.driver.is_open();
    if (attempt.is_kept_open()) co_return;
    // Tidying up gets its own time, even after a test that ran out of it.
    const TimeLimit tidying(deadline, options_.test_timeout);
    std::ranges::reverse(scopes);
    for (const Hooks* hooks : scopes)
      co_await attempt.perform(hooks->after_each, hooks->file, tidying.deadline, deadline);
  }

  std::unique_ptr<Attempt> attempt_at(const Job& job, store::TestRecord& record, int tries,
                                      const Inheritance& inheritance) {
    const std::string folder = fmt::format("{}/{}", folder_for(record.file, record.name), tries);
    return std::make_unique<Attempt>(setting_, job.browser, folder, inheritance.values, record);
  }

  /// A new context takes as long as a short test, so the next test's is opened while this one runs. Not where that
  /// would only compete for the processor.
  void prepare_next(const Job& running, const Inheritance& inheritance, const Deadline& deadline) {
    if (options_.jobs >= std::thread::hardware_concurrency() || options_.debug) return;
    if (!tests_use_pages_ || next_ == selection_.jobs.size() || starts_.contains(next_)) return;
    const Job& job = selection_.jobs[next_];
    if (job.suite != running.suite || job.browser != running.browser || job.is_skipped()) return;
    if (!workspace_.can_open_early(workspace_.defaults().driver)) return;
    Start& start = starts_[next_];
    start.record = {.file = job.suite->file.string(), .name = job.name()};
    start.attempt = attempt_at(job, start.record, 1, inheritance);
    start.opening.start(start.attempt->session.driver.page(deadline));
  }

  Task<> run_test(Job job, const Inheritance& inheritance, Start& start, const Deadline& deadline) {
    store::TestRecord& record = start.record;
    co_await start.opening.join(deadline);
    // A skipped test has inherited nothing to hand on.
    if (!job.is_skipped()) prepare_next(job, inheritance, deadline);
    int extra_tries = 0;
    for (int tries = 1; record.has_failed() && tries <= options_.retries + extra_tries + 1; ++tries) {
      record.steps.clear();
      record.notes = inheritance.record.notes;
      record.attempts = tries;
      auto held = start.attempt ? std::move(start.attempt) : attempt_at(job, record, tries, inheritance);
      Attempt& attempt = *held;
      co_await attempt.finish(test_steps(attempt, job, inheritance, deadline), deadline);
      if (grant_extra_try(attempt, extra_tries)) continue;
      require_means(attempt);
      record.status = attempt.needs_recording   ? "stale"
                      : attempt.has_failed      ? "failed"
                      : tries > extra_tries + 1 ? "flaky"
                                                : "passed";
      if (attempt.is_kept_open()) kept_open_ = std::move(held);
      // Another try would pass against the baseline that this one wrote.
      if (attempt.session.driver.has_made_baseline()) break;
    }
    if (record.status == "passed") record.error = record.evidence = record.screenshot = "";
  }

  Task<> run_job(std::size_t index, const Deadline& deadline) {
    const Job job = selection_.jobs[index];
    std::vector<const Hooks*> scopes = job.is_skipped() ? std::vector<const Hooks*>() : job.suite->scopes();
    const Inheritance nothing;
    const Inheritance* inheritance = &nothing;
    for (const Hooks* hooks : scopes) {
      co_await enter(job, *hooks, *inheritance, deadline);
      inheritance = &scope_of(job, *hooks).inheritance;
    }
    const Clock::time_point began = Clock::now();
    Start& start = starts_[index];
    store::TestRecord& record = start.record = inheritance->has_failed() ? inheritance->record : store::TestRecord();
    record.file = job.suite->file.string();
    record.name = job.name();
    record.line = job.line();
    record.status = job.is_skipped() ? "skipped" : "error";
    if (!inheritance->has_failed()) co_await run_test(job, *inheritance, start, deadline);
    ++done_;
    report(record, began);
    has_stopped_ = options_.debug && record.has_failed();
    if (kept_open_) co_return;
    starts_.erase(index);
    std::ranges::reverse(scopes);
    for (const Hooks* hooks : scopes) co_await leave(job, *hooks, deadline);
  }

  void report(store::TestRecord& record, Clock::time_point began) {
    record.ms = elapsed_since(began).count();
    results_.add_test(id_, record);
    if (options_.on_test) options_.on_test(record, done_, selection_.jobs.size());
  }

  session::Workspace& workspace_;
  store::Results& results_;
  RunOptions options_;
  Selection selection_;
  Application application_{workspace_};
  Attempt::Setting setting_{.workspace = workspace_,
                            .secrets_met = application_.secrets,
                            .takes_step_screenshots = options_.takes_step_screenshots,
                            .keeps_failure_open = options_.debug != nullptr};
  std::map<std::pair<const Hooks*, std::string>, Scope> scopes_;  // And by browser.
  io::TemporaryFolder scratch_;
  std::shared_ptr<Cancellation> abort_ = std::make_shared<Cancellation>();
  std::optional<Error> fault_;
  std::int64_t id_ = 0;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
  bool tests_use_pages_ = false;
  std::map<std::size_t, Start> starts_;  // By job.
  bool has_stopped_ = false;
  std::unique_ptr<Attempt> kept_open_;
};

}  // namespace

Task<store::RunRecord> run_suites(session::Workspace& workspace, store::Results& results, RunOptions options,
                                  const Deadline& deadline) {
  Runner runner(workspace, results, std::move(options));
  co_return co_await runner.run(deadline);
}

}  // namespace tiller::suite
