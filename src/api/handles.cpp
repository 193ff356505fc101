#include "api/handles.hpp"

#include <algorithm>
#include <set>

namespace tiller {

CancelToken::CancelToken() : state_(std::make_shared<detail::CancelState>()) {}

void CancelToken::cancel() const {
  const std::lock_guard lock(state_->mutex);
  if (std::exchange(state_->is_cancelled, true)) return;
  for (const auto& listener : state_->listeners) listener();
}

bool CancelToken::is_cancelled() const {
  const std::lock_guard lock(state_->mutex);
  return state_->is_cancelled;
}

namespace api {
namespace {

/// Longer than any wait that is meant, and short enough to add to a clock.
constexpr Millis longest_timeout = std::chrono::hours(24 * 365);

using Line = std::tuple<std::string, std::string, std::optional<std::string>, std::string, Ref>;

/// Rows and cells say nothing of their own, so only what they hold is listed.
void list_lines(const Nodes& nodes, std::vector<Line>& lines) {
  for_each_node(nodes, [&](const Node& node) {
    if (node.ref != 0 || !node.label().empty() || !node.states.empty() || node.value)
      lines.emplace_back(node.role, node.label(), node.value, node.states, node.ref);
  });
}

void add_unless_in(const std::vector<Line>& lines, const std::vector<Line>& others, std::vector<Element>& elements) {
  std::multiset<Line> unmatched(others.begin(), others.end());
  for (const Line& line : lines) {
    if (!unmatched.extract(line).empty()) continue;
    const auto& [role, name, value, states, ref] = line;
    elements.push_back({role, name, value, states, ref == 0 ? "" : fmt::format("e{}", ref)});
  }
}

void add_event(const core::Event& happened, const Secrets& secrets, ActionResult& result) {
  if (const auto* opened = happened.as<event::DialogOpened>()) result.open_dialog = to_dialog(opened->dialog, secrets);
  if (const auto* message = happened.as<event::ConsoleMessage>()) result.console_errors.push_back(message->text);
  if (const auto* work = happened.as<event::StillPending>()) result.pending.push_back(work->detail);
  if (const auto* request = happened.as<event::RequestFailed>())
    result.failed_requests.push_back({request->method, request->url, request->status});
  if (const auto* download = happened.as<event::DownloadEnded>();
      download != nullptr && download->how == event::DownloadEnded::How::saved)
    result.downloads.push_back({download->name, download->path, download->bytes});
}

Task<ActionResult> run_action(Turn& turn, core::Command command) {
  using namespace command;
  const int newest_tab = co_await begin_action(turn, command.is<Navigate, Reload>());
  const wire::Report report = co_await run_command(turn, command);
  try {
    const Changes changes = co_await turn.driver.changes(turn.deadline);
    co_return to_result(turn, report.line, changes, newest_tab);
  } catch (const Error& error) {
    throw to_failure(error, report.delivery);
  }
}

/// A control that asked before changing could not be read then, and the answer may have kept it as it was.
Task<> read_back(Turn& turn, wire::Report& report) {
  const auto* toggled = report.as<outcome::Toggled>();
  const auto* selected = report.as<outcome::Selected>();
  if (toggled == nullptr && selected == nullptr) co_return;
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  try {
    const ElementState now = co_await turn.page->inspect(report.targets.front().ref, progress);
    if (toggled != nullptr ? now.is_checked != toggled->is_checked : now.value && now.value != selected->value)
      report.error = Error(Code::mismatch, "{}, but once the dialog was answered it was not so", report.line);
  } catch (const Error& error) {
    if (error.code() != Code::stale) report.error = error;
  }
}

}  // namespace

std::shared_ptr<OpenContext> context_of(const Target& target) {
  auto open = target.context.lock();
  if (!open) throw Error(Code::stale, "the context has been closed");
  return open;
}

core::PagePtr page_of(const Target& target) {
  context_of(target)->context();
  core::PagePtr page = target.page.lock();
  if (!page || page->is_closed()) throw Error(Code::stale, "the page has closed");
  return page;
}

Task<> close_context(Shared& shared, std::weak_ptr<OpenContext> context) {
  const auto open = context.lock();
  if (!open) co_return;
  co_await open->close();
  std::erase(shared.contexts, open);
}

std::optional<Millis> timeout_of(const std::optional<std::chrono::milliseconds>& given) {
  if (given && *given < Millis(0)) throw Failure("invalid", "a timeout cannot be negative");
  return given ? std::optional(std::min(*given, longest_timeout)) : std::nullopt;
}

Task<wire::Report> run_command(Turn& turn, core::Command command, SourceLocation where) {
  for (;;) {
    wire::Report report = co_await turn.driver.try_run(command, turn.deadline);
    bool has_answered = false;
    try {
      if (report.is_ok() || report.error->code() == Code::dialog)
        has_answered = co_await turn.open.answer_dialogs(turn.page, turn.deadline);
    } catch (const Error& error) {
      report.error = error;
    }
    if (report.is_ok() && has_answered) co_await read_back(turn, report);
    if (report.is_ok()) co_return report;
    // A dialog that came up by itself got in the way, and its handler has dealt with it.
    if (!has_answered || report.delivery != core::Delivery::no) throw to_failure(*report.error, report.delivery, where);
  }
}

wire::Report run(const Target& target, command::Any action, const CallOptions& options, SourceLocation where) {
  const core::Command command{std::move(action), timeout_of(options.timeout)};
  return call<wire::Report>(target, options, [&](Turn& turn) { return run_command(turn, command, where); });
}

ActionResult act(const Target& target, command::Any action, const CallOptions& options) {
  const core::Command command{std::move(action), timeout_of(options.timeout)};
  return call<ActionResult>(target, options, [&](Turn& turn) { return run_action(turn, command); });
}

Task<int> begin_action(Turn& turn, bool leaves_page) {
  // A page that is about to be left may be stuck, so it is not read.
  if (leaves_page) turn.driver.forget_events();
  if (!leaves_page) co_await turn.driver.changes(turn.deadline);
  const std::vector<core::PagePtr> pages = turn.open.context().pages();
  co_return pages.empty() ? 0 : pages.back()->number();
}

ActionResult to_result(Turn& turn, std::string summary, const Changes& changes, int newest_tab) {
  const Secrets& secrets = turn.driver.secrets();
  ActionResult result{.summary = std::move(summary),
                      .changes = wire::render_changes(changes),
                      .url = secrets.redact(turn.driver.url(), Audience::program),
                      .is_new_page = changes.is_new_page};
  std::vector<Line> before;
  std::vector<Line> after;
  list_lines(changes.page.nodes, after);
  for (const Delta& delta : changes.deltas) {
    list_lines(delta.before, before);
    list_lines(delta.after, after);
  }
  add_unless_in(after, before, result.added);
  add_unless_in(before, after, result.removed);
  for (const core::Event& happened : changes.events) add_event(happened, secrets, result);
  if (!turn.driver.is_open()) return result;
  for (const core::PagePtr& page : turn.open.context().pages()) {
    if (page != turn.page && page->number() > newest_tab) result.popups.push_back(to_page(turn.target, page));
  }
  return result;
}

Task<Value> evaluate(Turn& turn, std::string function, const Value& argument, const CallOptions& options) {
  command::Evaluate evaluation{.script = function};
  if (!turn.target.locator.steps.empty()) evaluation.target = turn.target.locator;
  if (!argument.is_null()) {
    // Secrets go in before the argument is quoted, so that they stay text.
    Json given = Access::to_json(argument);
    core::for_each_text(given, [&](std::string& text) { text = turn.driver.secrets().expand(text); });
    const std::string json = io::to_text(given);
    while (!function.empty() && (function.back() == ';' || text::is_space(function.back()))) function.pop_back();
    evaluation.script = fmt::format("(...given) => ({}\n)(...given.slice(0, {}), JSON.parse({}))", function,
                                    evaluation.target ? 1 : 0, text::replace_all(io::to_text(json), "${", "\\u0024{"));
  }
  const core::Command command{evaluation, timeout_of(options.timeout)};
  const wire::Report report = co_await run_command(turn, command);
  co_return to_value(report.value_for_program());
}

Page to_page(const Target& neighbour, const core::PagePtr& page) {
  return Access::make<Page>({neighbour.shared, neighbour.context, page});
}

Failure to_failure(const Error& error, core::Delivery delivery, SourceLocation where) {
  const std::string message =
      where.line == 0 ? error.what() : fmt::format("{}\nat {}:{}", error.what(), where.file, where.line);
  return {std::string(name_of(error.code())), message,
          delivery == core::Delivery::no    ? Delivery::no
          : delivery == core::Delivery::yes ? Delivery::yes
                                            : Delivery::unknown,
          where};
}

Dialog to_dialog(const core::Dialog& dialog, const Secrets& secrets) {
  return {dialog.type, secrets.redact(dialog.message, Audience::program),
          secrets.redact(dialog.default_text, Audience::program)};
}

void throw_if_failed(const language::Outcome& outcome) {
  if (!outcome.error) return;
  core::Delivery delivery = core::Delivery::no;
  for (const wire::Report& step : outcome.steps) delivery = std::max(delivery, step.delivery);
  throw to_failure(*outcome.error, delivery);
}

}  // namespace api
}  // namespace tiller
