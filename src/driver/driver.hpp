// What every front end drives: one user's context, which opens on first use, with its current tab, its secrets and
// the events that it has yet to tell of. What it returns in words has had secrets taken out.
#pragma once

#include "core/operation.hpp"
#include "driver/event_log.hpp"
#include "driver/tabs.hpp"
#include "io/queue.hpp"
#include "io/task_group.hpp"
#include "io/text.hpp"
#include "recording/recorder.hpp"
#include "wire/render.hpp"
#include "wire/report.hpp"

namespace tiller::driver {

/// A command of tiller's own is not held to the operations and files that callers are confined to.
enum class Origin : std::uint8_t { caller, tiller };

class Driver {
 public:
  Driver(core::Platforms& platforms, io::HttpClient& http, core::Options options, Secrets secrets);

  /// Calls on one driver run in order. Hold the result for the whole of a call.
  Task<Subscription> take_turn(const Deadline& deadline) { return turns_.enter(deadline); }
  [[nodiscard]] std::size_t calls_waiting() const { return turns_.size(); }

  /// A failure is part of the report. So is a cancellation, with whether input had gone out by then.
  Task<wire::Report> try_run(const core::Command& command, const Deadline& deadline, Origin origin = Origin::caller);
  /// As above, but a cancellation is thrown.
  Task<wire::Report> run(const core::Command& command, const Deadline& deadline, Origin origin = Origin::caller);
  /// Throws if one of them is not allowed or names a secret that is not set, so that a batch does not stop half way.
  void require_runnable(const std::vector<core::Command>& commands) const;
  /// Leaves a tab of the user's, if that is the current one.
  Task<> return_to_own_tab(const Deadline& deadline);

  /// See core::fetch(). It takes no turn, so a route's handler can call it.
  Task<io::HttpResponse> fetch(io::HttpRequest request, std::optional<std::string> paused_id, Deadline deadline);

  /// Waits for a locator's one match as a command would, but as no step of its own. Gives what matched in the end.
  Task<Matches> locate(const core::Locator& locator, const Deadline& deadline);

  /// What has changed since the last call of this, or the last snapshot.
  Task<Changes> changes(const Deadline& deadline);
  void forget_events() { events_ = EventLog(); }
  Task<Snapshot> read(Ref under, Reading reading, const Deadline& deadline);
  Task<std::string> snapshot(const wire::SnapshotRequest& request, const Deadline& deadline);
  Task<core::Picture> screenshot(const core::PictureRequest& request, const Deadline& deadline);
  /// Saves a picture in the artifacts folder after the reply has gone. The next call waits only until
  /// the picture is taken, so that it shows the page as it was; close() waits until it is on disk.
  void save_screenshot_later(const fs::path& path, bool full_page, io::Loop& loop);
  /// Also writes the trace and the videos, which recorder() then lists.
  Task<> close(const Deadline& deadline);

  /// In a trace, a sentence holds the operations that run between these two.
  Task<> begin_sentence(std::string sentence, const Deadline& deadline);
  Task<> end_sentence(std::string explanation, bool has_failed, const Deadline& deadline);
  recording::Recorder& recorder() { return recorder_; }

  /// Opens the context if need be. After a crash, only a caller that `starts_afresh` gets a new one.
  Task<core::Context*> context(const Deadline& deadline, bool starts_afresh = false);
  /// The current tab's page, opened if need be.
  Task<core::PagePtr> page(const Deadline& deadline, bool starts_afresh = false);
  /// The limits for asking that page a question outside any command.
  [[nodiscard]] core::Progress reading_progress(const Deadline& deadline) const;
  /// Keeps to this page of its context, whatever tabs open or close, until it is told of another.
  void pin(core::PagePtr page);

  /// Whether the browser's own dialog is open, or the last action raised an alert.
  [[nodiscard]] bool has_dialog() const { return open_dialog() || !environment_.alerts.empty(); }
  [[nodiscard]] bool has_several_users() const { return !waiting_users_.empty(); }
  [[nodiscard]] bool has_made_baseline() const { return environment_.has_made_baseline; }
  [[nodiscard]] bool is_open() const { return context_ != nullptr; }
  [[nodiscard]] bool has_context(const core::Context* context) const { return context_ && context_.get() == context; }
  [[nodiscard]] bool has_lost_browser() const { return context_ && context_->loss(); }
  [[nodiscard]] std::string url() const { return tabs_.current() ? tabs_.current()->url() : ""; }
  [[nodiscard]] std::optional<core::Dialog> open_dialog() const;
  /// In this machine's time zone, by the pages' clock if that is fixed: "2031-03-14".
  [[nodiscard]] std::string today() const;

  core::Options& options() { return environment_.options; }
  Secrets& secrets() { return environment_.secrets; }
  [[nodiscard]] const Secrets& secrets() const { return environment_.secrets; }
  [[nodiscard]] const std::vector<core::Exchange>& exchanges() const { return environment_.exchanges; }
  [[nodiscard]] const std::vector<event::DownloadEnded>& downloads() const { return environment_.downloads; }

  /// Told of each command, as it was given, when it has run.
  io::Observers<core::Command, wire::Report> steps;

 private:
  Task<> perform(core::Command command, Origin origin, core::Result& result, const Deadline& deadline);
  Task<> close_users(bool is_last, const Deadline& deadline);
  Task<> close_context(bool is_last, const Deadline& deadline);
  [[nodiscard]] core::PagePtr living_page() const { return has_lost_browser() ? nullptr : tabs_.current(); }
  /// The user of an attached browser has closed it.
  [[nodiscard]] bool has_lost_tab() const {
    return environment_.options.context.attaches && tabs_.current() && tabs_.current()->is_closed();
  }
  Task<> perform_on_page(core::Operation& operation, const core::Command& command);
  Task<Snapshot> read(ReadRequest request, bool as_markdown, const Deadline& deadline);
  Task<> follow_tabs(core::Progress& progress);
  Task<> save_screenshot(fs::path path, bool full_page, Subscription capturing, io::Loop& loop);
  void require_allowed(const core::Command& command) const;
  void redact(Nodes& nodes);
  void redact(Snapshot& page);
  void note(const core::Event& event);

  // driver_commands.cpp
  Task<> perform(core::Operation& operation, const command::ListTabs& command);
  Task<> perform(core::Operation& operation, const command::NewTab& command);
  Task<> perform(core::Operation& operation, const command::SwitchTab& command);
  Task<> perform(core::Operation& operation, const command::CloseTab& command);
  void switch_user(const std::string& name);
  Task<> start_browser(const command::StartBrowser& command, core::Result& result, const Deadline& deadline);

  /// What is one user's own, while the driver is another.
  struct User {
    std::unique_ptr<core::Context> context;
    Subscription listening;
    Tabs tabs;
    std::optional<Millis> clock;
  };

  core::Platforms& platforms_;
  core::Environment environment_;
  recording::Recorder recorder_{environment_};
  io::Queue turns_;
  std::unique_ptr<core::Context> context_;
  Subscription listening_;
  Tabs tabs_;
  std::string user_;
  std::map<std::string, User> waiting_users_;
  bool is_pinned_ = false;
  std::weak_ptr<core::Page> last_shown_;
  EventLog events_;
  std::vector<event::FieldCorrected> corrections_;  // For the result of the command under way.
  /// What the command under way has made of secret fields. One that fails leaves it set, since its keys may yet arrive.
  std::optional<text::Strings> passwords_;
  std::vector<core::Dialog> alerts_;  // The same.
  std::optional<Future<>> captured_;
  bool loss_was_told_ = false;
  io::TaskGroup saving_;
};

}  // namespace tiller::driver
