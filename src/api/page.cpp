#include "api/handles.hpp"
#include "suite/evidence.hpp"
#include "wire/commands.hpp"
#include "wire/events.hpp"
#include "wire/targets.hpp"

namespace tiller {
namespace {

using api::Access;
using api::Target;
using api::Turn;

/// Steps in plain language take the driver's timeout, so a call's own stands in for that until the result is dropped.
Subscription use_timeout(Turn& turn, const CallOptions& options) {
  Millis& timeout = turn.driver.options().timeout;
  const Millis usual = std::exchange(timeout, api::timeout_of(options.timeout).value_or(timeout));
  return {&timeout, [usual](Millis* changed) { *changed = usual; }};
}

Task<ActionResult> meet_goal(Turn& turn, std::string goal, const CallOptions& options) {
  const Subscription timed = use_timeout(turn, options);
  const int newest_tab = co_await api::begin_action(turn, false);
  language::Outcome outcome = co_await turn.open.session.agent.perform_all(goal, turn.deadline);
  api::throw_if_failed(outcome);
  Changes changes;
  try {
    if (turn.driver.is_open()) co_await turn.open.answer_dialogs(turn.page, turn.deadline);
    changes = co_await turn.driver.changes(turn.deadline);
  } catch (const Error& error) {
    outcome.error = error;
    api::throw_if_failed(outcome);
  }
  ActionResult result = api::to_result(turn, outcome.explanation, changes, newest_tab);
  // What a model was shown on the way has been read already.
  if (!changes.is_new_page) result.changes = text::trim(outcome.changes + "\n" + result.changes);
  co_return result;
}

using Question = Task<language::Outcome> (language::Agent::*)(std::string, bool, const Deadline&);

Task<Value> ask(Turn& turn, Question question, std::string words, const CallOptions& options) {
  const Subscription timed = use_timeout(turn, options);
  const language::Outcome outcome = co_await (turn.open.session.agent.*question)(words, false, turn.deadline);
  api::throw_if_failed(outcome);
  co_return api::to_value(outcome.value);
}

Task<std::string> title_of(Turn& turn) {
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  const std::string title = co_await turn.page->in_browser("a page title").title(progress);
  co_return turn.driver.secrets().redact(title, Audience::program);
}

Task<Value> send_cdp(Turn& turn, std::string method, const Value& params, const CallOptions& options) {
  core::Timeouts timeouts;
  timeouts.target = api::timeout_of(options.timeout).value_or(timeouts.navigation);
  core::Progress progress(turn.deadline, timeouts);
  const Json given = params.is_null() ? Json::object() : Access::to_json(params);
  if (!given.is_object()) throw Error(Code::invalid, "a command's parameters are an object");
  Json result = co_await turn.page->in_browser("CDP").send_cdp(method, given, progress);
  turn.driver.secrets().redact_all(result, Audience::program);
  co_return api::to_value(result);
}

Task<> save_page_evidence(Turn& turn, fs::path folder, store::TestRecord test) {
  co_await suite::collect_evidence(&turn.driver, folder, ".", test, turn.deadline);
}

// Waiting for an arrival takes no turn, so that another thread's action can cause it.
Deadline arrival_limit(api::OpenContext& open, const CallOptions& options, const Deadline& deadline) {
  return open.guarded(deadline).within(
      api::timeout_of(options.timeout).value_or(open.session.driver.options().timeout));
}

Task<Page> await_popup(const Target& target, const CallOptions& options, const Deadline& deadline) {
  const auto open = api::context_of(target);
  const Deadline limit = arrival_limit(*open, options, deadline);
  const core::PagePtr popup = co_await open->next_popup(api::page_of(target), limit);
  co_return api::to_page(target, popup);
}

Task<Download> await_download(const Target& target, const CallOptions& options, const Deadline& deadline) {
  const auto open = api::context_of(target);
  const Deadline limit = arrival_limit(*open, options, deadline);
  const event::DownloadEnded ended = co_await open->next_download(limit);
  if (ended.how != event::DownloadEnded::How::saved)
    throw Error(Code::storage, open->session.driver.secrets().redact(wire::describe(core::Event{ended})));
  const Download download{ended.name, ended.path, ended.bytes};
  co_return download;
}

/// With `needs_end`, its `response_body` is whole.
Task<NetworkEntry> await_request(const Target& target, std::string pattern, Clock::time_point began, bool needs_end,
                                 const CallOptions& options, const Deadline& deadline) {
  const auto open = api::context_of(target);
  const Deadline limit = arrival_limit(*open, options, deadline);
  const int tab = api::page_of(target)->number();
  // A response that the page does not read never ends, though the browser has all of it.
  for (;;) {
    NetworkEntry entry = co_await open->next_request(tab, core::whole_route_pattern(pattern), began, needs_end, limit);
    if (!needs_end || entry.is_redirect() || entry.status == 204) co_return entry;
    if (!entry.failure.empty()) throw Error(Code::navigation, "the request failed: {}", entry.failure);
    core::Progress progress = open->session.driver.reading_progress(deadline);
    const auto body = co_await open->context().response_body(entry.id, progress);
    if (body) entry.response_body = body->bytes;
    if (body) co_return entry;
    if (entry.has_ended || limit.has_passed())
      throw Error(Code::not_found, "the browser does not have the body of the response, whose status was {}",
                  entry.status);
    const Deadline pause = limit.within(Millis(20));
    co_await pause.passing();
  }
}

NetworkEntry request_after(const Target& target, const std::string& pattern, const std::function<void()>& action,
                           bool needs_end, const CallOptions& options) {
  const Clock::time_point began = Clock::now();
  action();
  return target.shared->engine.call<NetworkEntry>(
      [&](const Deadline& deadline) { return await_request(target, pattern, began, needs_end, options, deadline); },
      Access::cancel_of(options));
}

Task<> close_tab(Turn& turn) {
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  const core::PagePtr page = turn.target.page.lock();
  if (page && !page->is_closed()) co_await page->in_browser("closing a tab").close(progress);
}

Task<> close_page(const Target& target, const Deadline& deadline) {
  const auto open = target.context.lock();
  const core::PagePtr page = target.page.lock();
  if (!open || !page || !open->session.driver.is_open()) co_return;
  if (open->owner.lock() == page) co_return co_await api::close_context(*target.shared, open);
  const api::Work<void> closing = close_tab;
  co_await api::in_turn<void>(target, api::Needs::context, closing, deadline);
}

}  // namespace

ActionResult Page::navigate(const std::string& url, const CallOptions& options) const {
  return api::act(*target_, command::Navigate{url}, options);
}
ActionResult Page::reload(const CallOptions& options) const { return api::act(*target_, command::Reload(), options); }
ActionResult Page::go_back(const CallOptions& options) const { return api::act(*target_, command::GoBack(), options); }
ActionResult Page::go_forward(const CallOptions& options) const {
  return api::act(*target_, command::GoForward(), options);
}
ActionResult Page::set_viewport(int width, int height, const CallOptions& options) const {
  if (std::min(width, height) < 50 || std::max(width, height) > 8000)
    throw Failure("invalid", "a viewport's sides are from 50 to 8000");
  return api::act(*target_, command::SetViewport{width, height}, options);
}
ActionResult Page::press(const std::string& key, const CallOptions& options) const {
  return api::act(*target_, command::PressKey{.key = key}, options);
}
ActionResult Page::type(const std::string& text, const CallOptions& options) const {
  return api::act(*target_, command::TypeText{text}, options);
}
ActionResult Page::answer_dialog(const DialogAnswer& answer, const CallOptions& options) const {
  return api::act(*target_, command::HandleDialog{answer.accepts, answer.text}, options);
}

ActionResult Page::set_content(const std::string& html, const CallOptions& options) const {
  return api::act(*target_, command::SetContent{html}, options);
}
void Page::add_init_script(const std::string& script) const { api::run(*target_, command::AddInitScript{script}, {}); }

void Page::expose_function(const std::string& name, std::function<Value(const Value&)> function) const {
  api::call<void>(*target_, {}, [&](Turn& turn) {
    turn.open.exposed[{turn.page->number(), name}] = std::move(function);
    return api::ready();
  });
  api::run(*target_, command::ExposeFunction{name}, {});
}

Request Page::expect_request(const std::string& pattern, const std::function<void()>& action,
                             const CallOptions& options) const {
  const NetworkEntry entry = request_after(*target_, pattern, action, false, options);
  if (entry.lacks_request_body) throw Failure("limit", "the request's body is a file, or too long to keep");
  return {entry.method, entry.url, api::by_name(entry.request_headers), entry.request_body};
}
Response Page::expect_response(const std::string& pattern, const std::function<void()>& action,
                               const CallOptions& options) const {
  const NetworkEntry entry = request_after(*target_, pattern, action, true, options);
  return {entry.status, entry.response_body, api::by_name(entry.response_headers)};
}

ActionResult Page::perform(const std::string& goal, const CallOptions& options) const {
  return api::call<ActionResult>(*target_, options, [&](Turn& turn) { return meet_goal(turn, goal, options); });
}
bool Page::check(const std::string& statement, const CallOptions& options) const {
  return api::call<Value>(*target_, options,
                          [&](Turn& turn) { return ask(turn, &language::Agent::check, statement, options); })
      .as<bool>();
}
Value Page::get(const std::string& data, const CallOptions& options) const {
  return api::call<Value>(*target_, options,
                          [&](Turn& turn) { return ask(turn, &language::Agent::get, data, options); });
}

std::string Page::url() const {
  return api::call<std::string>(*target_, {}, [](Turn& turn) {
    return api::ready(turn.driver.secrets().redact(turn.page->url(), Audience::program));
  });
}
std::string Page::title(const CallOptions& options) const {
  return api::call<std::string>(*target_, options, title_of);
}

std::string Page::snapshot(const std::string& query, const CallOptions& options) const {
  const wire::SnapshotRequest request{.query = query, .max_tokens = std::numeric_limits<std::size_t>::max()};
  return api::call<std::string>(*target_, options,
                                [&](Turn& turn) { return turn.driver.snapshot(request, turn.deadline); });
}

Locator Page::get_by_ref(const std::string& ref) const {
  try {
    return Access::make<Locator>(
        {target_->shared, target_->context, target_->page, core::Locator::of(wire::parse_ref(ref))});
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
}

std::string Page::screenshot(bool full_page, const CallOptions& options) const {
  const core::PictureRequest request{.capture = {.full_page = full_page}};
  return text::from_base64(api::call<core::Picture>(*target_, options, [&](Turn& turn) {
                             return turn.driver.screenshot(request, turn.deadline);
                           }).base64);
}

void Page::save_evidence(const std::filesystem::path& folder, const std::string& test,
                         const std::string& reason) const {
  api::call<void>(*target_, {}, [&](Turn& turn) {
    return save_page_evidence(turn, folder, {.file = turn.page->url(), .name = test, .error = reason});
  });
}

Value Page::run_script(const std::string& script, const Value& argument, const CallOptions& options) const {
  return api::call<Value>(*target_, options,
                          [&](Turn& turn) { return api::evaluate(turn, script, argument, options); });
}

Value Page::run(const std::string& operation, const Value::Object& fields, const CallOptions& options) const {
  Json given = Access::to_json(fields);
  given["type"] = operation;
  try {
    const core::Command read = wire::read_command(given);
    CallOptions timed = options;
    if (read.timeout) timed.timeout = read.timeout;
    return api::to_value(api::run(*target_, read.action, timed).value_for_program());
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
}

Value Page::cdp(const std::string& method, const Value& params, const CallOptions& options) const {
  return api::call<Value>(*target_, options, [&](Turn& turn) { return send_cdp(turn, method, params, options); });
}

void Page::route(const std::string& pattern, RouteHandler handler) const {
  api::call<void>(*target_, {}, [&](Turn& turn) { return api::add_route(turn, pattern, std::move(handler)); });
}
void Page::unroute(const std::string& pattern) const {
  api::call<void>(*target_, {}, [&](Turn& turn) { return api::remove_route(turn, pattern); });
}

void Page::on_dialog(DialogHandler handler) const {
  api::call<bool>(*target_, {}, [&](Turn& turn) {
    turn.open.set_dialog_handler(turn.page, std::move(handler));
    return turn.open.answer_dialogs(turn.page, turn.deadline);
  });
}

Page Page::wait_for_popup(const CallOptions& options) const {
  return target_->shared->engine.call<Page>(
      [&](const Deadline& deadline) { return await_popup(*target_, options, deadline); }, Access::cancel_of(options));
}
Download Page::wait_for_download(const CallOptions& options) const {
  return target_->shared->engine.call<Download>(
      [&](const Deadline& deadline) { return await_download(*target_, options, deadline); },
      Access::cancel_of(options));
}

Context Page::context() const { return Access::make<Context>({target_->shared, target_->context}); }

bool Page::is_closed() const {
  try {
    return target_->shared->engine.call<bool>(
        [&](const Deadline&) { return api::ready(api::page_of(*target_)->is_closed()); });
  } catch (const Failure& failure) {
    if (failure.code() != name_of(Code::stale) && failure.code() != name_of(Code::crashed)) throw;
    return true;
  }
}

void Page::close() const {
  if (target_->shared->engine.is_running())
    target_->shared->engine.call<void>([&](const Deadline& deadline) { return close_page(*target_, deadline); });
}

}  // namespace tiller
