#include "driver/driver.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "io/log.hpp"
#include "io/system.hpp"
#include "io/url.hpp"
#include "settings/credentials.hpp"
#include "wire/events.hpp"
#include "wire/failures.hpp"

namespace tiller::driver {
namespace {

/// A page of 100,000 elements takes seconds to read.
constexpr Millis reading_timeout{15'000};
/// Each beginning of a typed password is looked for in all that is stored, so their number has a limit.
constexpr std::size_t longest_beginning = 64;

/// Returns whether there were any.
bool expand_secrets(core::Command& command, const Secrets& secrets) {
  bool has_any = false;
  command.for_each_text([&](std::string& text) {
    if (!text::contains(text, "${secret.")) return;
    text = secrets.expand(text);
    has_any = true;
  });
  return has_any;
}

/// What a user has put into a base URL, a header, a cookie or a proxy's login is a credential by its origin.
void learn_from_options(const core::Options& options, Secrets& secrets) {
  for (const std::string& address : {options.base_url, options.context.proxy, options.context.server_url}) {
    for (const CredentialSpan& span : find_credentials(address))
      secrets.add_password(address.substr(span.start, span.end - span.start));
  }
  const auto learn = [&](const io::Headers& headers) {
    for (const auto& header : headers)
      secrets.learn_from("", {{text::lower(header.first).starts_with("accept") ? "" : "token", header.second}});
  };
  learn(options.context.headers);
  for (const HostHeaders& each : options.context.host_headers) learn(each.headers);
  for (const core::Cookie& cookie : options.context.cookies) secrets.learn_from("", {{"cookie", cookie.value}});
  if (options.context.proxy_credentials) secrets.add_password(options.context.proxy_credentials->password);
}

/// Whether a navigation has ended at the very address that it set out for.
bool is_where_told(const core::Command& command, const core::Result& result, const std::string& url) {
  if (command.is<command::GoBack, command::GoForward, command::SwitchTab, command::CloseTab>()) return true;
  const auto* opened = std::get_if<outcome::Navigated>(&result.outcome);
  const std::string asked = opened != nullptr ? io::percent_decode(opened->asked) : "";
  return command.is<command::Navigate>() &&
         (io::percent_decode(url) == asked || io::percent_decode(url) == asked + "/");
}

void log_result(const core::Command& command, const core::Result& result, Clock::time_point began) {
  const log::Level level = result.error ? log::Level::warning : log::Level::info;
  if (!log::is_enabled(level)) return;
  const std::string waits = wire::describe_waits(result.waits, Millis(1));
  log::at(level, "{}: {} in {} ms; delivered: {}{}{}", command.type(),
          result.error ? name_of(result.error->code()) : "ok", elapsed_since(began).count(),
          wire::name_of(result.delivery), waits.empty() ? "" : "; waited ", waits);
}

}  // namespace

Driver::Driver(core::Platforms& platforms, io::HttpClient& http, core::Options options, Secrets secrets)
    : platforms_(platforms), environment_{std::move(options), std::move(secrets), http} {
  environment_.options.context.downloads = environment_.options.artifacts / "downloads";
  learn_from_options(environment_.options, environment_.secrets);
  environment_.to_baseline = [this](Nodes nodes) {
    wire::redact(nodes, environment_.secrets);
    return environment_.secrets.mask(wire::to_text(wire::to_lines(nodes, {.unfolds = true, .shows_refs = false})));
  };
}

Task<core::Context*> Driver::context(const Deadline& deadline, bool starts_afresh) {
  if (const auto captured = std::exchange(captured_, std::nullopt)) co_await captured->wait(deadline);
  if (const auto loss = context_ ? context_->loss() : std::nullopt) {
    // Never a silent blank page: the loss is an error at least once, and until the caller starts afresh.
    if (!std::exchange(loss_was_told_, true) || !starts_afresh || is_pinned_) throw Error(*loss);
    co_await close_context(false, deadline);
    // The error may have gone to a call whose caller had cancelled it, and read no reply.
    events_.add({event::StartedAfresh()});
  }
  if (!context_) {
    context_ = co_await platforms_.open(options().context, deadline);
    loss_was_told_ = false;
    listening_ = context_->events().subscribe([this](const core::Event& event) { note(event); });
  }
  co_return context_.get();
}

void Driver::note(const core::Event& event) {
  if (const auto* correction = event.as<event::FieldCorrected>()) return corrections_.push_back(*correction);
  if (const auto* typed = event.as<event::PasswordTyped>()) {
    if (!passwords_) return;
    passwords_->push_back(typed->value);
    // The page may send or show what it has so far.
    if (typed->value.size() <= longest_beginning) secrets().add_password(typed->value, Audience::storage);
    return;
  }
  if (const auto* answered = event.as<event::DialogAnswered>();
      answered != nullptr && answered->dialog.type == "alert" && alerts_.size() < most_logged) {
    alerts_.push_back(answered->dialog);
    environment_.alerts.push_back(answered->dialog);
  }
  events_.add(event);
  recorder_.note(event);
  const auto* download = event.as<event::DownloadEnded>();
  if (download == nullptr || download->how != event::DownloadEnded::How::saved) return;
  auto& kept = environment_.downloads;
  if (kept.size() == most_logged) kept.erase(kept.begin());
  kept.push_back(*download);
}

Task<core::PagePtr> Driver::page(const Deadline& deadline, bool starts_afresh) {
  co_await context(deadline, starts_afresh);
  if (!starts_afresh && has_lost_tab())
    throw Error(Code::stale, "its tab was closed in the browser; use navigate to open a new one");
  core::Progress progress = reading_progress(deadline);
  co_await follow_tabs(progress);
  if (tabs_.current()->is_closed()) throw Error(Code::stale, "the page has closed");
  co_return tabs_.current();
}

Task<> Driver::follow_tabs(core::Progress& progress) {
  if (is_pinned_) co_return;
  const bool has_moved = co_await tabs_.follow(*context_, options().context.follows_new_tabs, progress);
  if (!has_moved) co_return;
  const event::TabChanged change{event::TabChanged::What::made_current, tabs_.current()->number()};
  events_.add({change, change.tab});
}

core::Progress Driver::reading_progress(const Deadline& deadline) const {
  core::Timeouts timeouts = context_ ? core::usual_timeouts(context_->platform()) : core::Timeouts();
  timeouts.target = reading_timeout;
  return {deadline, timeouts};
}

void Driver::pin(core::PagePtr page) {
  is_pinned_ = true;
  last_shown_ = page;
  tabs_.make_current(std::move(page));
}

std::optional<core::Dialog> Driver::open_dialog() const {
  return tabs_.current() ? tabs_.current()->dialog() : std::nullopt;
}

std::string Driver::today() const {
  const auto& fixed = environment_.clock;
  return fmt::format("{:%Y-%m-%d}",
                     io::local_time(fixed ? static_cast<std::time_t>(fixed->count() / 1000) : std::time(nullptr)));
}

Task<> Driver::begin_sentence(std::string sentence, const Deadline& deadline) {
  return recorder_.begin_sentence(std::move(sentence), living_page(), deadline);
}

Task<> Driver::end_sentence(std::string explanation, bool has_failed, const Deadline& deadline) {
  return recorder_.end_sentence(std::move(explanation), has_failed, living_page(), deadline);
}

Task<> Driver::close(const Deadline& deadline) {
  co_await close_users(true, deadline);
  const Deadline limit(deadline.loop(), Millis(60'000));
  co_await recorder_.finish(limit);
}

Task<> Driver::close_users(bool is_last, const Deadline& deadline) {
  co_await close_context(is_last, deadline);
  while (!waiting_users_.empty()) {
    switch_user(std::string(waiting_users_.begin()->first));
    co_await close_context(is_last, deadline);
  }
  user_.clear();
}

Task<> Driver::close_context(bool is_last, const Deadline& deadline) {
  // Closing must finish even for a caller that was cancelled, so it takes only the loop from the deadline.
  const Deadline limit(deadline.loop(), Millis(60'000));
  co_await saving_.join(limit);
  if (!context_) co_return;
  if (const core::PagePtr last = living_page(); last && !last->is_closed()) {
    core::Progress progress = reading_progress(limit);
    co_await last->await_tails(false, progress);
  }
  const std::unique_ptr<core::Context> closing = std::move(context_);
  options().context.first_ref = std::max(options().context.first_ref, closing->next_ref());
  environment_.last_picture.reset();
  environment_.clock.reset();
  environment_.last_action.reset();
  listening_.reset();
  forget_events();
  tabs_ = Tabs();
  is_pinned_ = false;
  co_await recorder_.take_from(*closing, is_last, limit);
  const Deadline soon(deadline.loop(), Millis(5000));
  co_await io::failure_of(closing->close(soon));
}

Task<> Driver::perform_on_page(core::Operation& operation, const core::Command& command) {
  return std::visit(
      [&](const auto& action) {
        if constexpr (requires { perform(operation, action); }) {
          return perform(operation, action);
        } else {
          return operation.execute(command);
        }
      },
      command.action);
}

void Driver::require_allowed(const core::Command& command) const {
  const text::Strings& allowed = environment_.options.operations;
  if (!allowed.empty() && std::ranges::count(allowed, command.type()) == 0)
    throw Error(Code::blocked, "the operations setting does not allow {}", command.type());
}

void Driver::require_runnable(const std::vector<core::Command>& commands) const {
  try {
    for (core::Command command : commands) {
      require_allowed(command);
      expand_secrets(command, secrets());
    }
  } catch (const Error& error) {
    throw error.reworded(fmt::format("{} (nothing was run)", error.what()));
  }
}

Task<> Driver::return_to_own_tab(const Deadline& deadline) {
  if (!living_page() || !options().context.attaches) co_return;
  core::Progress progress = reading_progress(deadline);
  co_await tabs_.return_to_own(*context_, progress);
}

Task<> Driver::perform(core::Command command, Origin origin, core::Result& result, const Deadline& deadline) {
  if (origin == Origin::caller) require_allowed(command);
  const bool holds_secret = expand_secrets(command, secrets());
  if (const auto* start = command.as<command::StartBrowser>())
    co_return co_await start_browser(*start, result, deadline);
  if (command.is<command::CloseSession>()) {
    co_await close_users(false, deadline);
    result.outcome = outcome::SessionClosed();
    co_return;
  }
  using namespace command;
  if (command.conditions() == nullptr && !command.is<HandleDialog, Pause, TakeScreenshot>())
    environment_.alerts.clear();
  if (const auto* wanted = command.as<SwitchUser>()) {
    const ContextOptions& chosen = options().context;
    if (text::trim(wanted->username).empty()) throw Error(Code::invalid, "a user needs a name");
    if (is_pinned_ || chosen.attaches || !chosen.profile.empty() || chosen.platform == "android" ||
        chosen.platform == "ios")
      throw Error(Code::unsupported, "a profile, an attached browser or an app has only one user");
    switch_user(wanted->username);
    result.outcome = outcome::UserSwitched{wanted->username};
    co_return;
  }

  const core::PagePtr current = co_await page(
      deadline, command.is<command::Navigate>() ||
                    (has_lost_tab() && command.is<command::ListTabs, command::SwitchTab, command::NewTab>()));
  core::Progress progress(deadline, core::timeouts_for(command, options(), context_->platform()));
  const FileAccess files = origin == Origin::caller ? options().context.files : FileAccess();
  core::Operation operation{*context_, *current, environment_, files,
                            progress,  result,   holds_secret, command.timeout.has_value()};
  const std::string url_before = current->url();
  std::exception_ptr failure;
  passwords_.emplace();
  try {
    co_await perform_on_page(operation, command);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  operation.hide_passwords(command, passwords_.value_or(text::Strings()));
  if (!failure) passwords_.reset();
  environment_.has_moved_on = !command.is<HttpRequest>() &&
                              (environment_.has_moved_on || command.is<Navigate>() || current->url() != url_before);
  const std::string url = current->url();
  environment_.stay = {
      url, !is_where_told(command, result, url) && (command.is<Navigate>() || environment_.stay.has_led_to(url))};
  result.delivery = progress.delivery();
  result.waits = progress.waits();
  result.corrections = std::exchange(corrections_, {});
  result.alerts = std::exchange(alerts_, {});
  if (!is_app(context_->platform())) context_->in_browser("the network log").share_credentials(secrets());
  if (!context_->loss()) co_await io::failure_of(follow_tabs(progress));
  if (failure) std::rethrow_exception(failure);
  if (options().is_unattended && !result.corrections.empty())
    throw Error(Code::mismatch, "the page did not keep a value that an earlier step filled in");
}

Task<wire::Report> Driver::try_run(const core::Command& command, const Deadline& deadline, Origin origin) {
  const Clock::time_point began = Clock::now();
  const int tab = tabs_.current() ? tabs_.current()->number() : 0;
  core::Result result;
  if (origin == Origin::caller) co_await recorder_.begin_operation(command, living_page(), deadline);
  try {
    deadline.throw_if_cancelled();
    co_await perform(command, origin, result, deadline);
  } catch (const Obstacle& obstacle) {
    result.error = result.failure.obstacle.emplace(obstacle);
  } catch (const std::exception&) {
    result.error = current_error();
    result.failure = core::FailureContext();
  }
  // A browser that is dying fails a step in any way: a page crashes, a request breaks off, or nothing answers.
  if (context_ && result.error) co_await io::failure_of(context_->confirm_alive(deadline));
  if (result.error && has_lost_browser()) {
    result.error = context_->loss();
    result.failure = core::FailureContext();
    loss_was_told_ = true;
  }
  log_result(command, result, began);
  wire::Report report = wire::make_report(command, std::move(result), secrets());
  using namespace command;
  const bool is_navigation = command.is<Navigate, Reload, GoBack, GoForward>();
  if (is_navigation || (report.delivery != core::Delivery::no && !command.is<HttpRequest, Emulate>())) {
    // What follows an answer to a dialog is still the work of the action that opened it.
    const auto& before = environment_.last_action;
    environment_.last_action =
        before && command.is<HandleDialog>()
            ? core::LastAction{before->line + "; " + report.describe(), before->began, before->tab, before->is_input}
            : core::LastAction{report.describe(), began, tab,
                               !is_navigation && !command.is<Evaluate, SetViewport, SetClock>()};
  }
  if (origin == Origin::caller) co_await recorder_.end_operation(report, living_page(), deadline);
  co_return report;
}

Task<wire::Report> Driver::run(const core::Command& command, const Deadline& deadline, Origin origin) {
  wire::Report report = co_await try_run(command, deadline, origin);
  deadline.throw_if_cancelled();
  steps.publish(command, report);
  co_return report;
}

Task<io::HttpResponse> Driver::fetch(io::HttpRequest request, std::optional<std::string> paused_id, Deadline deadline) {
  if (!context_) throw Error(Code::stale, "the context has been closed");
  require_allowed({command::HttpRequest()});
  if (!options().base_url.empty())
    request.url = io::complete_url(request.url, io::complete_url(options().base_url, ""));
  core::Progress progress = reading_progress(deadline);
  co_return co_await core::fetch(context_->in_browser("a request"), environment_, std::move(request),
                                 std::move(paused_id), progress, progress.limit());
}

Task<Matches> Driver::locate(const core::Locator& locator, const Deadline& deadline) {
  const core::Command finding{command::FindElement{locator}};
  const wire::Report report = co_await try_run(finding, deadline, Origin::tiller);
  deadline.throw_if_cancelled();
  if (report.is_ok()) co_return Matches{{{report.targets.front()}}, 1};
  if (!report.failure.obstacle) throw Error(*report.error);
  co_return report.failure.ambiguous;
}

}  // namespace tiller::driver
