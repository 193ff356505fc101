// One try at one test or hook, in a session of its own.
#pragma once

#include "store/results.hpp"
#include "suite/script.hpp"

namespace tiller::suite {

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

class Attempt {
 public:
  struct Setting {
    session::Workspace& workspace;
    Secrets& secrets_met;  ///< By any attempt of the run.
    std::string base_url;
    fs::path run_folder;
    bool takes_step_screenshots = true;
    bool keeps_failure_open = false;
  };

  /// `folder` is under the run's. The record gets its steps, and the error and evidence of its first failure.
  Attempt(const Setting& setting, const std::string& browser, std::string folder, const Json& values,
          store::TestRecord& record);

  /// Stops at the first failure that is not soft.
  Task<> perform(const Section& section, const fs::path& file, const Deadline& limit, const Deadline& deadline);
  Task<> use_state(command::Any action, const Deadline& deadline);
  /// Runs `work`, and closes the session however that ends, unless it is_kept_open().
  Task<> finish(Task<> work, const Deadline& deadline);

  [[nodiscard]] bool is_kept_open() const {
    return setting_.keeps_failure_open && has_failed && session.driver.is_open() && !session.driver.has_lost_browser();
  }

  session::Session session;
  Script script;
  bool has_failed = false;
  bool needs_recording = false;  ///< Its only failure is that of a replay that does not apply.
  bool has_stopped = false;
  bool lost_browser = false;
  std::optional<Error> unavailable;

 private:
  void note_cause(const Error& error);
  Task<> note_failure(std::string message, store::StepRecord& step, const Deadline& deadline);

  const Setting& setting_;
  std::string folder_;
  store::TestRecord& record_;
  Subscription listening_;
};

}  // namespace tiller::suite
