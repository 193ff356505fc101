#include "suite/attempt.hpp"

#include "suite/evidence.hpp"
#include "suite/placeholders.hpp"

namespace tiller::suite {
namespace {

constexpr Millis evidence_limit{20'000};

session::Capabilities capabilities_for(const Attempt::Setting& setting, const std::string& browser,
                                       const std::string& folder) {
  session::Capabilities capabilities = setting.workspace.defaults();
  capabilities.driver.artifacts = setting.run_folder / folder;
  if (!browser.empty()) capabilities.driver.context.platform = browser;
  capabilities.driver.base_url = setting.base_url;
  capabilities.driver.trace_takes_screenshots = false;
  capabilities.driver.is_unattended = true;
  return capabilities;
}

}  // namespace

Attempt::Attempt(const Setting& setting, const std::string& browser, std::string folder, const Json& values,
                 store::TestRecord& record)
    : session(setting.workspace, capabilities_for(setting, browser, folder)),
      script(session, setting.workspace, values),
      setting_(setting),
      folder_(std::move(folder)),
      record_(record) {
  session.driver.recorder().set_title(fmt::format("{}: {}", record.file, record.name));
  listening_ = session.driver.steps.subscribe([this](const core::Command& /*command*/, const wire::Report& result) {
    record_.notes.insert(record_.notes.end(), result.alert_lines.begin(), result.alert_lines.end());
    if (result.needs_attention()) record_.notes.push_back(result.line);
  });
}

Task<> Attempt::note_failure(std::string message, store::StepRecord& step, const Deadline& deadline) {
  if (std::exchange(has_failed, true)) {
    record_.error += "\n" + message;
    co_return;
  }
  record_.error = std::move(message);
  co_await collect_evidence(&session.driver, setting_.run_folder, folder_, record_, deadline);
  step.screenshot = record_.screenshot;
}

Task<> Attempt::perform(const Section& section, const fs::path& file, const Deadline& limit, const Deadline& deadline) {
  for (const Step& step : section.steps) {
    const Clock::time_point began = Clock::now();
    store::StepRecord done;
    bool has_only_looked = false;
    bool stops = false;
    try {
      const Script::Done performed = co_await script.perform(step, file, limit);
      done.detail = performed.detail;
      has_only_looked = performed.only_looked;
    } catch (const std::exception&) {
      const Error error = current_error();
      deadline.throw_if_cancelled();
      note_cause(error);
      needs_recording = std::exchange(session.agent.needs_recording, false) && (needs_recording || !has_failed);
      done.detail = error.describe();
      done.is_ok = false;
      stops = !step.is_soft || error.code() == Code::timeout || error.code() == Code::crashed;
    }
    for (std::string& healing : std::exchange(session.agent.healings, {})) record_.notes.push_back(std::move(healing));
    done.ms = elapsed_since(began).count();
    done.text = session.driver.secrets().mask(session.agent.without_passwords(as_shown(step.text)));
    done.detail = text::shorten(session.driver.secrets().mask(done.detail), 2000);
    const TimeLimit looking(deadline, evidence_limit);
    if (!done.is_ok) {
      const std::string context = (record_.name.starts_with(section.name) ? "" : "in " + section.name + ": ") +
                                  (step.called_by.empty() ? "" : "called at " + step.called_by + ": ");
      const std::string message = fmt::format("{}: {}{}\n{}", place_of(step, file), context, done.text, done.detail);
      co_await note_failure(message, done, looking.deadline);
    } else if (setting_.takes_step_screenshots) {
      // A check changes nothing, so the picture before it serves.
      if (has_only_looked && !record_.steps.empty() && done.ms < 50) done.screenshot = record_.steps.back().screenshot;
      const std::string name = fmt::format("{}/{:02}.jpg", folder_, record_.steps.size() + 1);
      if (done.screenshot.empty())
        done.screenshot = co_await save_screenshot(session.driver, setting_.run_folder, name, looking.deadline);
    }
    record_.steps.push_back(done);
    has_stopped |= stops;
    if (stops) co_return;
  }
}

Task<> Attempt::use_state(command::Any action, const Deadline& deadline) {
  const core::Command operation{std::move(action)};
  const wire::Report result = co_await session.driver.run(operation, deadline, driver::Origin::tiller);
  if (result.error) throw Error(*result.error);
  // With a part of a login missing, tests would run logged out, and many a check of what is absent would pass.
  if (const auto* state = result.as<outcome::StateMoved>();
      state != nullptr && state->saved_to && !state->left_out.empty())
    throw Error(Code::unsupported, "{} cannot be handed on to the tests; do these steps in \"Before each\"",
                state->left_out.front());
}

Task<> Attempt::finish(Task<> work, const Deadline& deadline) {
  const auto failure = co_await io::failure_of(std::move(work));
  if (failure) note_cause(*failure);
  setting_.secrets_met.learn_from(session.driver.secrets());
  session.driver.recorder().set_verdict(has_failed || failure);
  if (!is_kept_open()) co_await session.driver.close(deadline);
  deadline.throw_if_cancelled();
  if (failure && failure->code() == Code::storage) throw Error(*failure);

  if (failure && !std::exchange(has_failed, true)) record_.error = failure->describe();
  // A credential may have become known only after a step that showed it.
  const Secrets& secrets = session.driver.secrets();
  record_.error = secrets.mask(record_.error);
  for (std::string& note : record_.notes) note = secrets.mask(note);
  for (store::StepRecord& step : record_.steps) {
    step.text = secrets.mask(step.text);
    step.detail = secrets.mask(step.detail);
  }
  // Of a flaky test, those of the try that failed are worth more.
  if (has_failed || record_.error.empty()) note_recordings(session.driver, setting_.run_folder, record_);
  if (!has_failed) session.agent.cache().save();
}

/// Only the first failure decides whether the test gets an extra try.
void Attempt::note_cause(const Error& error) {
  if (has_failed) return;
  if (error.is_unavailable()) unavailable = error;
  // A page that crashes its own process leaves the browser alive.
  lost_browser = error.code() == Code::crashed && session.driver.has_lost_browser();
}

}  // namespace tiller::suite
