#include "suite/runner.hpp"

#include "suite/evidence.hpp"
#include "suite/script.hpp"

namespace tiller::suite {
namespace {

constexpr Millis evidence_limit{20'000};

/// What "Before all" leaves for the tests of its file.
struct Preparation {
  io::Queue once;
  bool has_run = false;
  Json values = Json::object();
  fs::path state;
  store::TestRecord record;
};

struct Job {
  const Suite* suite;
  const Section* test;
};

/// A deadline that is cancelled when its time is up, so that the error can say which limit that was.
class TimeLimit {
 public:
  TimeLimit(const Deadline& outer, Millis limit) : deadline(outer.cancelled_by(expiry_)) {
    timer_ = outer.loop().at(Clock::now() + limit, [expiry = expiry_, limit] {
      expiry->cancel(Error(Code::timeout, "the test took longer than {} ms", limit.count()));
    });
  }

 private:
  std::shared_ptr<Cancellation> expiry_ = std::make_shared<Cancellation>();
  Subscription timer_;

 public:
  Deadline deadline;
};

/// One try at one test, in a session of its own.
class Attempt {
 public:
  Attempt(session::Workspace& workspace, const RunOptions& options, fs::path run_folder, std::string folder,
          const Suite& suite, const Json& values)
      : options_(options),
        run_folder_(std::move(run_folder)),
        folder_(std::move(folder)),
        suite_(suite),
        session(workspace, in_folder(workspace.defaults(), run_folder_ / folder_)),
        script(session, workspace, suite.file.parent_path(), values) {}

  /// Stops at the first failure. Only the first failure of an attempt gives its error and its evidence.
  Task<> perform(const Section& section, store::TestRecord& record, const Deadline& limit, const Deadline& deadline) {
    for (const Step& step : section.steps) {
      const Clock::time_point began = Clock::now();
      store::StepRecord done;
      bool has_only_looked = false;
      try {
        const Script::Done performed = co_await script.perform(step.text, limit);
        done.detail = performed.detail;
        has_only_looked = performed.only_looked;
      } catch (const std::exception&) {
        const Error error = current_error();
        deadline.throw_if_cancelled();
        note_cause(error);
        done.detail = error.describe();
        done.is_ok = false;
      }
      done.ms = elapsed_since(began).count();
      done.text = session.driver.secrets().redact(mask_credentials(session.agent.without_passwords(step.text)));
      done.detail = text::shorten(mask_credentials(session.driver.secrets().redact(done.detail)), 2000);
      const TimeLimit looking(deadline, evidence_limit);
      if (!done.is_ok && !has_failed) {
        has_failed = true;
        record.error =
            fmt::format("{}:{}: {}{}\n{}", suite_.file.string(), step.line,
                        section.name == record.name ? "" : "in " + section.name + ": ", done.text, done.detail);
        co_await collect_evidence(&session.driver, run_folder_, folder_, record, looking.deadline);
        done.screenshot = record.screenshot;
      } else if (options_.takes_step_screenshots && done.is_ok) {
        // A check changes nothing, so the picture before it serves.
        const bool only_looked =
            has_only_looked && !record.steps.empty() && !record.steps.back().screenshot.empty() && done.ms < 50;
        if (only_looked) done.screenshot = record.steps.back().screenshot;
        if (!only_looked)
          done.screenshot =
              co_await save_screenshot(session.driver, run_folder_,
                                       fmt::format("{}/{:02}.jpg", folder_, record.steps.size() + 1), looking.deadline);
      }
      record.steps.push_back(done);
      if (!done.is_ok) co_return;
    }
  }

  Task<> use_state(command::Any action, const Deadline& deadline) {
    const core::Command operation{std::move(action)};
    const wire::Report result = co_await session.driver.run(operation, deadline, driver::Origin::tiller);
    if (result.error) throw Error(*result.error);
  }

  /// Runs `work`, and closes the session however that ends.
  Task<> finish(Task<> work, store::TestRecord& record, const Deadline& deadline) {
    const auto failure = co_await io::failure_of(std::move(work));
    if (failure) note_cause(*failure);
    co_await session.driver.close(deadline);
    deadline.throw_if_cancelled();
    if (failure && failure->code() == Code::storage) throw Error(*failure);

    if (failure && !std::exchange(has_failed, true)) record.error = failure->describe();
    if (!has_failed) session.agent.cache().save();
  }

 private:
  /// Only the first failure decides whether the test gets an extra try.
  void note_cause(const Error& error) {
    if (has_failed) return;
    if (error.is_unavailable()) unavailable = error;
    // A page that crashes its own process leaves the browser alive.
    lost_browser = error.code() == Code::crashed && session.driver.has_lost_browser();
  }

  static session::Capabilities in_folder(session::Capabilities capabilities, const fs::path& folder) {
    capabilities.driver.artifacts = folder;
    return capabilities;
  }

  const RunOptions& options_;
  fs::path run_folder_;
  std::string folder_;
  const Suite& suite_;

 public:
  session::Session session;
  Script script;
  bool has_failed = false;
  bool lost_browser = false;
  std::optional<Error> unavailable;
};

class Runner {
 public:
  Runner(session::Workspace& workspace, store::Results& results, RunOptions options)
      : workspace_(workspace), results_(results), options_(std::move(options)), suites_(load_suites(options_.paths)) {
    std::size_t found = 0;
    for (const Suite& suite : suites_) {
      if (options_.on_warning) std::ranges::for_each(suite.warnings, options_.on_warning);
      for (const Section& test : suite.tests) {
        if (!text::contains(text::lower(suite.file.string() + " " + test.name), text::lower(options_.filter))) continue;
        if (found++ % options_.shards == options_.shard - 1) jobs_.push_back({&suite, &test});
      }
    }
    if (suites_.empty()) throw Error(Code::not_found, "no tests were found: there is no *.test.md file there");
    if (jobs_.empty())
      throw Error(Code::not_found,
                  found == 0 ? "no test fits the filter" : "this shard has no tests; use fewer shards");
  }

  Task<store::RunRecord> run(const Deadline& deadline) {
    const Clock::time_point began = Clock::now();
    id_ = results_.begin_run("tiller", jobs_.size());
    if (options_.on_start) options_.on_start(id_);
    const Deadline running = deadline.cancelled_by(abort_);
    io::TaskGroup workers;
    for (std::size_t count = std::min(options_.jobs, jobs_.size()); count > 0; --count) workers.start(work(running));
    const Deadline unbounded(deadline.loop());
    co_await workers.join(unbounded);
    results_.finish_run(id_, elapsed_since(began).count(), fault_ ? fault_->describe() : "", fault_.has_value());
    if (fault_ && fault_->code() != Code::cancelled) throw Error(*fault_);
    co_return results_.run(id_).value_or(store::RunRecord());
  }

 private:
  Task<> work(const Deadline& deadline) {
    while (next_ < jobs_.size() && !fault_) {
      const auto fault = co_await io::failure_of(run_test(jobs_[next_++], deadline));
      if (fault && !fault_) abort_->cancel(fault_.emplace(*fault));
    }
  }

  Task<> prepare_steps(Attempt& attempt, const Suite& suite, Preparation& preparation, const Deadline& deadline) {
    const TimeLimit limit(deadline, options_.test_timeout);
    co_await attempt.perform(suite.before_all, preparation.record, limit.deadline, deadline);
    preparation.values = attempt.script.values();
    if (attempt.has_failed || !attempt.session.driver.is_open()) co_return;
    preparation.state = scratch_.path() / (folder_for(suite.file.string(), "state") + ".json");
    const command::SaveState saving{preparation.state.string()};
    co_await attempt.use_state(saving, limit.deadline);
  }

  Task<> prepare(const Suite& suite, Preparation& preparation, const Deadline& deadline) {
    const Subscription turn = co_await preparation.once.enter(deadline);
    if (suite.before_all.steps.empty() || std::exchange(preparation.has_run, true)) co_return;
    int extra_tries = 0;
    for (int tries = 0; tries == 0 || (tries <= options_.retries + extra_tries && !preparation.record.error.empty());
         ++tries) {
      preparation.record = {.file = suite.file.string(), .name = "The set-up"};
      Attempt attempt(workspace_, options_, results_.folder_of(id_), folder_for(suite.file.string(), "before all"),
                      suite, Json::object());
      co_await attempt.finish(prepare_steps(attempt, suite, preparation, deadline), preparation.record, deadline);
      if (!grant_extra_try(attempt, extra_tries)) require_means(attempt);
    }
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

  Task<> test_steps(Attempt& attempt, Job job, const Preparation& preparation, store::TestRecord& record,
                    const Deadline& deadline) {
    const TimeLimit limit(deadline, options_.test_timeout);
    if (!preparation.state.empty()) {
      const command::LoadState loading{preparation.state.string()};
      co_await attempt.use_state(loading, limit.deadline);
    }
    co_await attempt.perform(job.suite->before_each, record, limit.deadline, deadline);
    if (!attempt.has_failed) co_await attempt.perform(*job.test, record, limit.deadline, deadline);
    // Tidying up gets its own time, even after a test that ran out of it.
    const TimeLimit tidying(deadline, options_.test_timeout);
    co_await attempt.perform(job.suite->after_each, record, tidying.deadline, deadline);
  }

  Task<> run_test(Job job, const Deadline& deadline) {
    Preparation& preparation = preparations_[job.suite];
    co_await prepare(*job.suite, preparation, deadline);
    const Clock::time_point began = Clock::now();
    store::TestRecord record = preparation.record.error.empty() ? store::TestRecord() : preparation.record;
    record.file = job.suite->file.string();
    record.name = job.test->name;
    record.status = "error";
    int extra_tries = 0;
    for (int tries = 1;
         preparation.record.error.empty() && record.has_failed() && tries <= options_.retries + extra_tries + 1;
         ++tries) {
      record.steps.clear();
      record.attempts = tries;
      Attempt attempt(workspace_, options_, results_.folder_of(id_),
                      fmt::format("{}/{}", folder_for(record.file, record.name), tries), *job.suite,
                      preparation.values);
      co_await attempt.finish(test_steps(attempt, job, preparation, record, deadline), record, deadline);
      if (grant_extra_try(attempt, extra_tries)) continue;
      require_means(attempt);
      record.status = attempt.has_failed ? "failed" : tries > extra_tries + 1 ? "flaky" : "passed";
    }
    if (record.status == "passed") record.error = record.evidence = record.screenshot = "";
    record.ms = elapsed_since(began).count();
    results_.add_test(id_, record);
    if (options_.on_test) options_.on_test(record, ++done_, jobs_.size());
  }

  session::Workspace& workspace_;
  store::Results& results_;
  RunOptions options_;
  std::vector<Suite> suites_;
  std::vector<Job> jobs_;
  std::map<const Suite*, Preparation> preparations_;
  io::TemporaryFolder scratch_;
  std::shared_ptr<Cancellation> abort_ = std::make_shared<Cancellation>();
  std::optional<Error> fault_;
  std::int64_t id_ = 0;
  std::size_t next_ = 0;
  std::size_t done_ = 0;
};

}  // namespace

Task<store::RunRecord> run_suites(session::Workspace& workspace, store::Results& results, RunOptions options,
                                  const Deadline& deadline) {
  Runner runner(workspace, results, std::move(options));
  co_return co_await runner.run(deadline);
}

}  // namespace tiller::suite
