// Commands that say why a page is as it is.
#include <algorithm>

#include "core/operation.hpp"
#include "core/saved_state.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// How many of the latest entries have their objects or bodies fetched.
constexpr std::size_t most_detailed = 20;
constexpr std::size_t longest_body = 4000;

using Places = std::vector<CodePlace*>;

void add_places(Stack& stack, Places& places) {
  for (CodePlace& place : stack) places.push_back(&place);
}

int rank_of(const std::string& level) {
  return level == "error" ? 3 : level == "warning" ? 2 : level == "debug" ? 0 : 1;
}

/// An earlier document's code may have changed since, so its places stay as they were served.
Task<> add_details(Operation& operation, std::vector<LoggedMessage>& messages, std::size_t skipped, Places& places) {
  BrowserContext& context = operation.context.in_browser("the console");
  for (std::size_t at = 0; at < messages.size(); ++at) {
    LoggedMessage& message = messages[messages.size() - 1 - at];
    if (message.is_earlier) continue;
    add_places(message.stack, places);
    if (at >= skipped && at < skipped + most_detailed)
      message.expanded = co_await context.expand(message, operation.progress);
  }
}

Task<> add_bodies(Operation& operation, std::vector<NetworkEntry>& requests, std::size_t skipped) {
  BrowserContext& context = operation.context.in_browser("the network log");
  for (std::size_t at = skipped; at < std::min(requests.size(), skipped + most_detailed); ++at) {
    NetworkEntry& entry = requests[requests.size() - 1 - at];
    if (entry.status < 200 || entry.status == 204 || entry.is_redirect() || !(entry.is_call() || entry.has_failed()))
      continue;
    const std::optional<Body> body = co_await context.response_body(entry.id, operation.progress);
    entry.has_lost_body = !body;
    if (body) entry.response_body = body->is_text ? text::shorten(body->bytes, longest_body) : "(binary)";
  }
  co_await learn_credentials(context, requests, operation.environment.secrets, operation.progress);
}

bool is_of_kind(const NetworkEntry& entry, const std::string& kind) {
  if (kind == "failed") return entry.has_failed();
  const std::string own = entry.is_call()             ? "fetch"
                          : entry.type == "Document"  ? "document"
                          : entry.type == "WebSocket" ? "socket"
                                                      : "file";
  return own == kind;
}

std::optional<AuditKind> audit_named(const std::string& kind) {
  if (kind == "accessibility") return AuditKind::accessibility;
  if (kind == "layout") return AuditKind::layout;
  return kind == "performance" ? std::optional(AuditKind::performance) : std::nullopt;
}

}  // namespace

Task<> attempt(Operation& operation, const command::GetConsole& command) {
  BrowserContext& context = operation.context.in_browser("the console");
  outcome::ConsoleListed listed{.messages = context.console(), .cursor = command.cursor.value_or(0)};
  if (command.clear.value_or(false)) context.clear_console();
  const std::string wanted = text::lower(command.text.value_or(""));
  std::erase_if(listed.messages, [&](const LoggedMessage& message) {
    return rank_of(message.level) < rank_of(command.level.value_or("debug")) ||
           !text::contains(text::lower(message.level + " " + message.text), wanted);
  });
  if (!command.all.value_or(false))
    listed.earlier = std::erase_if(listed.messages, [](const LoggedMessage& each) { return each.is_earlier; });
  Places places;
  co_await add_details(operation, listed.messages, static_cast<std::size_t>(listed.cursor), places);
  co_await context.find_sources(places, operation.progress);
  operation.result.outcome = std::move(listed);
}

Task<> attempt(Operation& operation, const command::GetNetwork& command) {
  if (command.kind && audit_named(*command.kind))
    throw Error(Code::invalid, "the kinds of request are failed, fetch, document, socket and file");
  if (command.kind == "socket" && operation.context.platform() == Platform::firefox)
    throw unsupported("a log of WebSockets", Platform::firefox);
  BrowserContext& context = operation.context.in_browser("the network log");
  outcome::RequestsListed listed{.with_bodies = command.url.has_value(),
                                 .is_filtered = command.url || command.status || command.kind,
                                 .cursor = command.cursor.value_or(0)};
  listed.requests = co_await context.network(command.url.value_or(""), false, operation.progress);
  std::erase_if(listed.requests, [&](const NetworkEntry& entry) {
    return entry.status != command.status.value_or(entry.status) || (command.kind && !is_of_kind(entry, *command.kind));
  });
  if (listed.with_bodies) co_await add_bodies(operation, listed.requests, static_cast<std::size_t>(listed.cursor));
  Places places;
  for (NetworkEntry& entry : listed.requests) {
    if (!listed.with_bodies) entry.stack.clear();
    add_places(entry.stack, places);
  }
  co_await context.find_sources(places, operation.progress);
  operation.result.outcome = std::move(listed);
}

Task<> attempt(Operation& operation, const command::Inspect& command) {
  BrowserPage& page = operation.page.in_browser("inspect");
  const Handle target = co_await operation.locate(command.target, true);
  text::Strings properties;
  for (const std::string& given : command.properties.value_or(text::Strings()))
    std::ranges::move(text::split_list(text::replace_all(given, " ", ","), ','), std::back_inserter(properties));
  Inspection found = co_await page.examine(target.ref, properties, operation.progress);
  Places places;
  add_places(found.origin, places);
  for (Handler& listener : found.listeners) places.push_back(&listener.place);
  for (Style& style : found.styles) {
    for (Declaration& each : style.declarations) places.push_back(&each.place);
  }
  co_await operation.context.in_browser("inspect").find_sources(places, operation.progress);
  operation.result.outcome = outcome::Inspected{std::move(found), command.cursor.value_or(0)};
}

Task<> attempt(Operation& operation, const command::Audit& command) {
  const auto kind = audit_named(command.kind);
  if (!kind) throw Error(Code::invalid, "the kinds of audit are accessibility, layout and performance");
  if (const std::string failure = operation.page.load_failure(); !failure.empty())
    throw Error(Code::navigation, "the page did not load: {}", failure);
  Audit audit = co_await operation.page.in_browser("an audit").audit(*kind, operation.progress);
  std::ranges::stable_sort(audit.findings, {}, &AuditFinding::severity);
  Places places;
  for (Cost& cost : audit.costs) places.push_back(&cost.place);
  co_await operation.context.in_browser("an audit").find_sources(places, operation.progress);
  operation.result.outcome = outcome::Audited{std::move(audit), command.cursor.value_or(0)};
}

Task<> attempt(Operation& operation, const command::Explain& command) {
  const auto& last = operation.environment.last_action;
  if (!last) throw Error(Code::invalid, "there has been no action to explain");
  BrowserContext& context = operation.context.in_browser("explain");
  outcome::Explained told{.action = *last, .messages = context.console(), .cursor = command.cursor.value_or(0)};
  const Clock::time_point began = told.action.began;
  told.requests = co_await context.network("", false, operation.progress);
  std::erase_if(told.requests, [&](const NetworkEntry& each) { return each.started < began; });
  std::erase_if(told.messages, [&](const LoggedMessage& each) { return each.at < began || each.level == "debug"; });
  for (const PagePtr& page : context.pages()) {
    if (page->number() == told.action.tab && page->in_browser("explain").loaded_at() < began)
      told.handling = co_await page->in_browser("explain").handling_since(began, operation.progress);
  }
  // A poll that merely came at the same time is no part of the chain, nor is each file that loaded well.
  std::erase_if(told.requests, [&](const NetworkEntry& each) {
    if (!each.is_call()) return !each.has_failed() && each.type != "Document" && each.type != "WebSocket";
    const auto is_its = [&](const std::string& address) { return address == each.url; };
    return told.handling && !each.follows_redirect && std::ranges::none_of(told.handling->requested, is_its);
  });
  co_await add_bodies(operation, told.requests, 0);
  Places places;
  co_await add_details(operation, told.messages, 0, places);
  for (NetworkEntry& entry : told.requests) add_places(entry.stack, places);
  for (std::size_t at = 0; told.handling && at < told.handling->handlers.size(); ++at)
    places.push_back(&told.handling->handlers[at].place);
  co_await context.find_sources(places, operation.progress);
  operation.result.outcome = std::move(told);
}

}  // namespace tiller::core
