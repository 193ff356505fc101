// The commands that only programs give: raw input, scripts with arguments, and properties.
#include "core/operation.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Where a script finds the elements that it is to be given.
constexpr std::string_view stash = "globalThis[Symbol.for('tiller-elements')]";

/// Marks an element in a script's argument. "$ref" would not do, since JSON schemas have it.
constexpr std::string_view element_key = "$tillerRef";

/// Runs the `given` script. Its `elements` are those of `refs`, of which the first ones are `listed` by the target.
constexpr std::string_view calling = R"(element => ((given, elements, refs) => {{
  delete {stash};
  if (elements.length !== refs.length) throw new Error('the elements are in different frames');
  const all = elements.slice(0, {listed});
  const revive = (_, each) => (each?.{key} ? elements[refs.indexOf(Number(each.{key}.slice(1)))] : each);
  return typeof given === 'function' ? given({subject}...JSON.parse({arguments}, revive)) : given;
}})(({script}
), {stash} ?? [], {refs}))";

/// Installs a function whose calls go to the driver, which settles them through the table that it leaves.
constexpr std::string_view exposing = R"((name => {
  const calls = globalThis[Symbol.for('tiller-calls')] ?? new Map();
  globalThis[Symbol.for('tiller-calls')] = calls;
  globalThis[name] = (...args) => new Promise((resolve, reject) => {
    const call = String(Math.random());
    calls.set(call, { resolve, reject });
    dispatchEvent(new CustomEvent('tiller-call', { detail: JSON.stringify({ name, call, args }) }));
  });
}))";

void give(Operation& operation, Json value) {
  operation.result.outcome.emplace<outcome::Evaluated>().value = std::move(value);
}

/// A command that runs a script is allowed where `evaluate` is.
void require_scripts(const Operation& operation) {
  const text::Strings& allowed = operation.environment.options.operations;
  if (!allowed.empty() && std::ranges::count(allowed, command::Evaluate::type) == 0)
    throw Error(Code::blocked, "the operations setting does not allow evaluate");
}

/// A script that only looks is no input, and may run again.
Task<Json> look_with(Operation& operation, std::string script, Ref ref) {
  require_scripts(operation);
  Progress looking(operation.progress.limit(), operation.progress.timeouts());
  const Handle handle{ref, true};
  const auto answer = co_await operation.page.in_browser("running a script").evaluate(script, handle, looking);
  if (!answer) throw Obstacle(Code::stale, "the page left, or opened a dialog, before the script returned", true);
  co_return *answer;
}

/// A hidden element has no role, unless the locator asks for that.
Locator with_hidden_but_for_roles(Locator locator) {
  for (Locator::Step& step : locator.steps) {
    if (auto* query = std::get_if<Query>(&step)) query->with_hidden |= query->by != Strategy::role;
    if (auto* pair = std::get_if<Locator::Combined>(&step)) pair->other = with_hidden_but_for_roles(pair->other);
    if (auto* filter = std::get_if<Locator::Has>(&step)) filter->inner = with_hidden_but_for_roles(filter->inner);
  }
  return locator;
}

void collect_refs(const Json& argument, std::vector<Ref>& refs) {
  if (const auto number = text::to_number(io::string_member(argument, element_key).erase(0, 1));
      number && *number > 0 && *number < 1e9)
    return refs.push_back(static_cast<Ref>(*number));
  if (!argument.is_structured()) return;
  for (const Json& part : argument) collect_refs(part, refs);
}

}  // namespace

Task<Json> read_property(Operation& operation, Ref ref, std::string property, std::string name) {
  if (property == "script") co_return co_await look_with(operation, name, ref);
  if (property != "js")
    co_return co_await operation.page.in_browser("a property").property(ref, property, name, operation.progress);
  // JSON would make a missing property null.
  const std::string script = fmt::format(
      "element => ((found = {{ undefined: true }}) => found)({}.split('.').reduce((value, key) => value?.[key], "
      "element))",
      io::to_text(name));
  co_return co_await look_with(operation, script, ref);
}

Task<> attempt(Operation& operation, const command::SetFocus& command) {
  const bool has_focus = command.clear != true;
  const Handle target = co_await operation.locate(command.target);
  const Acted acted = co_await operation.page.in_browser("the focus").set_focus(target, has_focus, operation.progress);
  operation.result.outcome = outcome::Sent{operation.accept(acted), has_focus ? "the focus" : "a blur"};
}

Task<> attempt(Operation& operation, const command::HoldKey& command) {
  const bool is_down = command.clear != true;
  const Acted acted =
      co_await operation.page.in_browser("holding a key").hold_key(command.key, is_down, operation.progress);
  operation.result.outcome = outcome::Sent{operation.accept(acted), is_down ? "a key's press" : "a key's release"};
}

Task<> attempt(Operation& operation, const command::InsertText& command) {
  const Acted acted =
      co_await operation.page.in_browser("inserting text").insert_text(command.text, operation.progress);
  operation.result.outcome = outcome::Sent{operation.accept(acted), "the text"};
}

Task<> attempt(Operation& operation, const command::UseMouse& command) {
  if (command.x.has_value() != command.y.has_value()) throw Error(Code::invalid, "a point needs both x and y");
  Mousing how{.motion = command.motion,
              .turn = {command.dx.value_or(0), command.dy.value_or(0)},
              .button = command.button.value_or(Button::left),
              .clicks = std::min(command.count.value_or(1), 100),
              .steps = command.steps.value_or(1),
              .modifiers = command.modifiers.value_or(text::Strings())};
  if (command.x && command.y) how.at = Point{*command.x, *command.y};
  how.target = co_await operation.locate_if_given(command.target);
  const Acted acted = co_await operation.page.in_browser("the mouse").use_mouse(how, operation.progress);
  operation.result.outcome =
      outcome::Sent{operation.accept(acted), fmt::format("the mouse's {}", name_of(command.motion))};
}

Task<> attempt(Operation& operation, const command::ChooseOptions& command) {
  const Handle target = co_await operation.locate(command.target);
  const Acted acted =
      co_await operation.page.in_browser("options").choose_options(target, command.body, operation.progress);
  operation.result.outcome =
      outcome::Sent{operation.accept(acted), "the choice", io::parse_json(acted.value.value_or("[]"), "the choice")};
}

Task<> attempt(Operation& operation, const command::ReadProperty& command) {
  const Handle target = co_await operation.locate_attached(command.target);
  Json value = fmt::format("e{}", target.ref);
  if (command.property != "ref")
    value = co_await read_property(operation, target.ref, command.property, command.name.value_or(""));
  give(operation, std::move(value));
}

Task<> attempt(Operation& operation, const command::ListElements& command) {
  const Matches matches = co_await operation.list(command.target);
  Json values = Json::array();
  for (const Match& match : matches.first) {
    Json value = fmt::format("e{}", match.node.ref);
    if (command.property) value = co_await read_property(operation, match.node.ref, *command.property, "");
    values.push_back(std::move(value));
  }
  give(operation, std::move(values));
}

Task<> attempt(Operation& operation, const command::CallFunction& command) {
  require_scripts(operation);
  BrowserPage& page = operation.page.in_browser("running a script");
  std::vector<Ref> refs;
  std::optional<Handle> subject;
  if (command.target && command.all == true) {
    const Locator any = with_hidden_but_for_roles(*command.target);
    const Matches matches = co_await operation.list(any);
    for (const Match& match : matches.first) refs.push_back(match.node.ref);
  } else if (command.target) {
    subject = co_await operation.locate_attached(*command.target);
  }
  const std::size_t listed = refs.size();
  const bool gets_subject = subject && command.all != false;
  collect_refs(command.body.value_or(Json()), refs);
  const std::string stashing = fmt::format("element => void ({0} = {0} ?? []).push(element)", stash);
  for (const Ref ref : refs) co_await look_with(operation, stashing, ref);
  if (!subject && !refs.empty()) subject = Handle{refs.front(), true};

  // An expression or statements are run as they are, where there is nothing to give them.
  std::string script = command.script;
  const bool is_declared =
      text::trim(script).starts_with("function ") || text::trim(script).starts_with("async function ");
  if (subject || command.body || command.target || is_declared) {
    while (!script.empty() && (script.back() == ';' || text::is_space(script.back()))) script.pop_back();
    using fmt::arg;
    const std::string_view first = command.all == true ? "all, " : gets_subject ? "element, " : "";
    script = fmt::format(calling, arg("stash", stash), arg("key", element_key), arg("script", script),
                         arg("refs", io::to_text(Json(refs))), arg("listed", listed), arg("subject", first),
                         arg("arguments", io::to_text(io::to_text(command.body.value_or(Json::array())))));
  }
  auto value = co_await page.evaluate(script, subject, operation.progress);
  if (!value && page.dialog())
    throw Error(Code::dialog, "the script opened a dialog, and so its value is lost; open it from a timer or a click");
  if (!value) throw Error(Code::stale, "the page left before the script returned");
  give(operation, std::move(*value));
}

Task<> attempt(Operation& operation, const command::SetContent& command) {
  require_scripts(operation);
  const Acted acted =
      co_await operation.page.in_browser("setting content").set_content(command.text, operation.progress);
  operation.result.outcome = outcome::Sent{operation.accept(acted), "the content"};
}

Task<> attempt(Operation& operation, const command::AddInitScript& command) {
  require_scripts(operation);
  co_await operation.context.in_browser("an init script")
      .add_script(command.script, command.all == true ? 0 : operation.page.number(), false, operation.progress);
  give(operation, nullptr);
}

Task<> attempt(Operation& operation, const command::ExposeFunction& command) {
  require_scripts(operation);
  const std::string script = fmt::format("{}({})", exposing, io::to_text(command.name));
  co_await operation.context.in_browser("an exposed function")
      .add_script(script, command.all == true ? 0 : operation.page.number(), true, operation.progress);
  give(operation, nullptr);
}

std::string answer_to_call(const event::FunctionCalled& call, const Json& value, bool has_failed) {
  return fmt::format(
      "((calls, call) => {{ calls?.get(call)?.{}(JSON.parse({}))); calls?.delete(call); }})"
      "(globalThis[Symbol.for('tiller-calls')], {})",
      has_failed ? "reject(new Error" : "resolve(", io::to_text(io::to_text(value)), io::to_text(call.id));
}

}  // namespace tiller::core
