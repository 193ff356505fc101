// The inside of the library's handles, and how a call on one reaches the core.
#pragma once

#include "api/open_context.hpp"

namespace tiller {

namespace api {

/// All that one Browser has. Handles keep it, so that they can fail cleanly once the Browser has gone.
struct Shared {
  Engine engine;
  // These are the loop's.
  std::optional<session::Workspace> workspace;
  std::vector<std::shared_ptr<OpenContext>> contexts;
};

}  // namespace api

/// A context, a page in it, or elements of that page. The weak pointers are locked only on the loop.
struct detail::Target {
  std::shared_ptr<api::Shared> shared;
  std::weak_ptr<api::OpenContext> context;
  std::weak_ptr<core::Page> page;
  core::Locator locator;
};

struct detail::Access {
  template <class Handle>
  static Handle make(Target target) {
    return Handle(std::make_shared<const Target>(std::move(target)));
  }
  static Route make_route(std::shared_ptr<PausedRoute> paused) { return Route(std::move(paused)); }
  static const Target& target_of(const Scope& scope) { return *scope.target_; }
  static CancelState* cancel_of(const CallOptions& options) {
    return options.cancel ? options.cancel->state_.get() : nullptr;
  }
  static Json to_json(const Value& value);
  static void check(const LocatorAssertions& assertions, condition::Any test, const CallOptions& options);
};

namespace api {

using detail::Access;
using detail::Target;

/// A call whose turn it is in its context.
struct Turn {
  const Target& target;
  OpenContext& open;
  driver::Driver& driver;
  core::PagePtr page;  ///< Null in a call on a context.
  const Deadline& deadline;
};

template <class T>
using Work = std::function<Task<T>(Turn&)>;

enum class Needs : std::uint8_t { context, page };

/// Throws `stale` for what has closed.
std::shared_ptr<OpenContext> context_of(const Target& target);
core::PagePtr page_of(const Target& target);

template <class T>
Task<T> in_turn(const Target& target, Needs needs, const Work<T>& work, const Deadline& caller) {
  const auto open = context_of(target);
  const Deadline deadline = open->guarded(caller);
  const Subscription held = co_await open->session.driver.take_turn(deadline);
  deadline.throw_if_cancelled();
  Turn turn{target, *open, open->session.driver, needs == Needs::page ? page_of(target) : nullptr, deadline};
  if (turn.page) {
    co_await open->answer_dialogs(turn.page, deadline);
    turn.driver.pin(turn.page);
  }
  co_return co_await work(turn);
}

/// Runs `work` on the loop, in the turn of the target's context, and blocks for its result. `work` must make its task,
/// not be a coroutine itself.
template <class T>
T call(const Target& target, const CallOptions& options, const Work<T>& work, Needs needs = Needs::page) {
  return target.shared->engine.call<T>(
      [&](const Deadline& deadline) { return in_turn<T>(target, needs, work, deadline); }, Access::cancel_of(options));
}

/// A value that is ready, for work that awaits nothing.
template <class T>
Task<T> ready(T value) {
  co_return value;
}
inline Task<> ready() { co_return; }

/// Throws the command's failure.
Task<wire::Report> run_command(Turn& turn, core::Command command, SourceLocation where = {});
wire::Report run(const Target& target, command::Any action, const CallOptions& options, SourceLocation where = {});
/// As run(), with the changes that the command made.
ActionResult act(const Target& target, command::Any action, const CallOptions& options);
/// `newest_tab` is the number of the last tab that was open before the action.
ActionResult to_result(Turn& turn, std::string summary, const Changes& changes, int newest_tab);
/// Forgets what changed before the action. Gives that `newest_tab`.
Task<int> begin_action(Turn& turn, bool leaves_page);

/// Throws "invalid" for one that is negative.
std::optional<Millis> timeout_of(const std::optional<std::chrono::milliseconds>& given);
/// A script that calls `function` with `argument`, after the element if there is one.
Task<Value> evaluate(Turn& turn, std::string function, const Value& argument, const CallOptions& options);
Task<> add_route(Turn& turn, std::string pattern, RouteHandler handler);
Task<> remove_route(Turn& turn, std::string pattern);
Task<> close_context(Shared& shared, std::weak_ptr<OpenContext> context);

Page to_page(const Target& neighbour, const core::PagePtr& page);
Failure to_failure(const Error& error, core::Delivery delivery, SourceLocation where = {});
Dialog to_dialog(const core::Dialog& dialog, const Secrets& secrets);
Value to_value(const Json& json);
/// As Response::headers has them, and back.
std::map<std::string, std::string> by_name(const io::Headers& headers);
io::Headers to_lines(const std::map<std::string, std::string>& headers);
/// The failure of a step in plain language, if it has one.
void throw_if_failed(const language::Outcome& outcome);

}  // namespace api
}  // namespace tiller
