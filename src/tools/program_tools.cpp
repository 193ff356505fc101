// The tool behind the Python package's pages and locators, which is not listed to agents.
#include <algorithm>

#include "core/saved_state.hpp"
#include "tools/program_link.hpp"
#include "tools/toolbox.hpp"
#include "wire/lines.hpp"
#include "wire/programs.hpp"
#include "wire/targets.hpp"

namespace tiller::tools {
namespace {

using io::flag_member;
using io::member;
using io::string_member;

/// One request of a program's.
struct Errand {
  const Json& request;
  driver::Driver& driver;
  ProgramLink& link;
  const Deadline& deadline;
  Json& reply;

  [[nodiscard]] int number(std::string_view key) const {
    return static_cast<int>(std::clamp(io::number_member(request, key), 0.0, 2e9));
  }
  [[nodiscard]] std::optional<std::string> text(std::string_view key) const {
    return member(request, key).is_string() ? std::optional(string_member(request, key)) : std::nullopt;
  }
  [[nodiscard]] io::Headers headers() const {
    io::Headers headers;
    // An object, or a list of pairs where a name may come twice.
    for (const auto& [name, value] : member(request, "headers").items()) {
      const bool is_pair = value.is_array() && value.size() == 2;
      headers.emplace_back(is_pair ? io::to_plain_text(value[0]) : name, io::to_plain_text(is_pair ? value[1] : value));
    }
    return headers;
  }
  [[nodiscard]] core::PagePtr page() const {
    const std::vector<core::PagePtr> pages = link.context.pages();
    const auto found = std::ranges::find(pages, number("tab"), &core::Page::number);
    if (found == pages.end()) throw Error(Code::stale, "the page has closed");
    return *found;
  }
};

/// What a locator that finds nothing would find if its texts could be parts of words; or, of the texts that it
/// `excludes`, what it would then not find. In words, or "".
Task<std::string> near_miss_of(Errand& errand, core::Locator target, bool excludes) {
  core::for_each_text(target, [&](std::string& text) { text = errand.driver.secrets().expand(text); });
  const core::Locator loose = wire::by_parts_of_words(target, excludes);
  if (wire::describe(loose) == wire::describe(target)) co_return "";
  core::Progress progress = errand.driver.reading_progress(errand.deadline);
  const FindOptions options{.most = FindOptions::all, .is_for_check = true};
  const Matches own = co_await errand.page()->find(target, options, progress);
  const Matches others = co_await errand.page()->find(loose, options, progress);
  const std::vector<Match>& more = excludes ? own.first : others.first;
  const auto odd = std::ranges::find_if(more, [&](const Match& each) {
    return excludes
               ? std::ranges::count(others.first, each.node.ref, [](const Match& other) { return other.node.ref; }) == 0
               : own.count == 0;
  });
  if (odd == more.end()) co_return "";
  co_return errand.driver.secrets().redact(
      fmt::format("tiller matches whole words and whole names, but {} has that text as a part; say what is meant with "
                  "a regular expression, or with exact=True where that is taken",
                  wire::describe(odd->node)));
}

/// Whether its success could rest on finding nothing.
bool may_show_absence(const Json& request, const Json& reply) {
  const std::string check = string_member(request, "check");
  const bool is_denied = flag_member(request, "not");
  if (check == "count") return (member(request, "count") == 0) != is_denied;
  if (check == "visible" || check == "attached") return is_denied;
  return member(member(request, "op"), "type") == "list_elements" && member(reply, "value").empty();
}

Task<> run_command(Errand& errand) {
  const core::Command command = wire::read_program_command(errand.request);
  const bool tells_changes = flag_member(errand.request, "changes");
  if (command.target() != nullptr) {
    const std::string near_miss = co_await near_miss_of(errand, *command.target(), true);
    if (!near_miss.empty()) throw Error(Code::ambiguous, "{}", near_miss);
  }
  // What came before is not the action's doing.
  if (tells_changes) co_await errand.driver.changes(errand.deadline);
  const wire::Report report = co_await errand.driver.try_run(command, errand.deadline);
  errand.reply.update(report.to_json());
  if (!report.value.is_null()) errand.reply["value"] = report.value_for_program();
  errand.reply["line"] = report.line;
  if (const auto& unmet = report.failure.unmet; report.error && unmet && unmet->seen && !unmet->is_secret) {
    Json actual = io::try_parse_json(*unmet->seen).value_or(Json(*unmet->seen));
    errand.driver.secrets().redact_all(actual);
    errand.reply["error"]["actual"] = std::move(actual);
  }
  const bool shows_absence = may_show_absence(errand.request, errand.reply);
  if (command.target() != nullptr &&
      (report.error ? report.error->code() == Code::not_found || report.failure.unmet : shows_absence)) {
    const std::string near_miss = co_await near_miss_of(errand, *command.target(), false);
    if (!near_miss.empty() && !report.error) throw Error(Code::ambiguous, "nothing matches: {}", near_miss);
    if (!near_miss.empty()) errand.reply["error"]["message"] = fmt::format("{}\n{}", report.error->what(), near_miss);
  }
  if (!tells_changes || report.error) co_return;
  const Changes changes = co_await errand.driver.changes(errand.deadline);
  errand.reply["changes"] = wire::render_changes(changes);
}

/// These wait for the driver's turn.
Task<> run_in_turn(Errand& errand, const std::string& name) {
  driver::Driver& driver = errand.driver;
  core::BrowserContext& context = errand.link.context;
  core::Progress progress = driver.reading_progress(errand.deadline);
  if ((name == "cookies" || name == "add_state") && driver.options().context.attaches)
    throw Error(Code::blocked, "cookies would reach all of the user's logins, and are refused in an attached browser");
  if (name == "new_page") {
    const core::PagePtr opened = co_await context.open_page(progress);
    errand.reply["value"] = opened->number();
  } else if (name == "cookies") {
    const std::vector<core::Cookie> cookies = co_await context.cookies(progress);
    errand.reply["value"] = Json::array();
    for (const core::Cookie& each : cookies) errand.reply["value"].push_back(core::to_json(each));
  } else if (name == "add_state") {
    core::SavedState state;
    for (const Json& each : member(errand.request, "cookies")) state.cookies.push_back(core::read_cookie(each));
    for (const Json& each : member(errand.request, "origins"))
      state.origins.push_back({string_member(each, "origin"), each});
    co_await core::restore_state(context, state, driver.options().context.allowed_hosts, progress);
  } else {
    const core::PagePtr page = errand.page();
    driver.pin(page);
    if (name == "run") co_await run_command(errand);
    if (name == "close_page") co_await page->in_browser("closing a tab").close(progress);
    if (name == "title") {
      const std::string title = co_await page->in_browser("a page title").title(progress);
      errand.reply["value"] = driver.secrets().redact(title, Audience::program);
    }
    if (name == "screenshot") {
      core::PictureRequest wanted;
      wanted.capture = {.ref = errand.text("ref") ? wire::parse_ref(string_member(errand.request, "ref")) : 0,
                        .full_page = flag_member(errand.request, "fullPage"),
                        .as_jpeg = flag_member(errand.request, "jpeg")};
      const core::Picture picture = co_await driver.screenshot(wanted, errand.deadline);
      errand.reply["value"] = picture.base64;
    }
  }
}

Task<> fetch(Errand& errand) {
  const io::HttpRequest request{.method = errand.text("method").value_or("GET"),
                                .url = string_member(errand.request, "url"),
                                .headers = errand.headers(),
                                .body = text::from_base64(string_member(errand.request, "body")),
                                .follows_redirects = flag_member(errand.request, "follows")};
  const Deadline limit = errand.deadline.within(Millis(errand.number("timeout")));
  const io::HttpResponse response = co_await errand.driver.fetch(request, errand.text("pausedId"), limit);
  errand.reply["value"] = {{"url", response.url},
                           {"status", response.status},
                           {"statusText", response.status_text},
                           {"headers", to_pairs(response.headers)},
                           {"body", text::to_base64(response.body)}};
}

/// These may come from a handler, while another call has the turn. Gives whether it is one of them.
Task<bool> run_at_once(Errand& errand, const std::string& name) {
  core::BrowserContext& context = errand.link.context;
  core::Progress progress = errand.driver.reading_progress(errand.deadline);
  if (name == "fetch") {
    co_await fetch(errand);
  } else if (name == "route") {
    co_await context.remove_routes("**", errand.number("tab"), progress);
    const core::Route route = errand.link.route_for(errand.number("tab"));
    if (flag_member(errand.request, "on")) co_await context.add_route(route, progress);
  } else if (name == "answer") {
    using Kind = core::RouteAnswer::Kind;
    const std::string how = string_member(errand.request, "how");
    const std::string body = text::from_base64(string_member(errand.request, "body"));
    core::RouteAnswer answer{how == "fulfill" ? Kind::fulfill
                             : how == "abort" ? Kind::abort
                                              : Kind::resume,
                             errand.request.contains("status") ? errand.number("status") : 200,
                             errand.headers(),
                             body,
                             errand.text("url"),
                             errand.text("method")};
    if (answer.kind == Kind::resume && errand.text("body")) answer.request_body = body;
    if (answer.kind == Kind::resume && errand.request.contains("headers")) answer.request_headers = answer.headers;
    errand.link.answer(errand.number("route"), std::move(answer));
  } else if (name == "body") {
    const auto body = co_await context.response_body(string_member(errand.request, "id"), progress);
    if (!body) throw Error(Code::not_found, "the browser no longer has the body of that response");
    errand.reply["value"] = text::to_base64(body->bytes);
  } else if (name == "return") {
    const event::FunctionCalled call{.id = string_member(errand.request, "id")};
    context.tell(errand.number("tab"),
                 core::answer_to_call(call, member(errand.request, "value"), flag_member(errand.request, "failed")),
                 errand.deadline.loop());
  } else {
    co_return false;
  }
  co_return true;
}

Json tabs_of(core::Context& context, const Secrets& secrets) {
  Json tabs = Json::array();
  for (const core::PagePtr& page : context.pages()) {
    tabs.push_back({{"tab", page->number()}, {"url", page->url()}});
    if (const auto dialog = page->dialog())
      tabs.back()["dialog"] = {
          {"type", dialog->type}, {"message", dialog->message}, {"defaultValue", dialog->default_text}};
  }
  secrets.redact_all(tabs, Audience::program);
  return tabs;
}

/// The reply has the news so far and the open tabs, whether or not it has an `error`.
Task<Reply> drive_page(Call& call) {
  const auto session = call.toolbox.session_of(call);
  if (!session) throw Error(Code::stale, "the context has been closed");
  driver::Driver& driver = session->driver;
  if (!driver.options().operations.empty())
    throw Error(Code::blocked, "the operations setting does not allow a program's pages, which could bypass it");
  if (!call.toolbox.links.contains(session->id)) {
    core::Context* const context = co_await driver.context(call.deadline);
    call.toolbox.links[session->id] = std::make_shared<ProgramLink>(context->in_browser("a Page"), driver.secrets());
  }
  const std::shared_ptr<ProgramLink> link = call.toolbox.links.at(session->id);
  const auto require_context = [&] {
    if (link->is_closed || !driver.has_context(&link->context)) throw Error(Code::stale, "the context has been closed");
  };
  require_context();
  const Json& request = member(call.arguments, "request");
  const std::string name = string_member(request, "call");
  Json reply = Json::object();
  Errand errand{request, driver, *link, call.deadline, reply};
  try {
    if (name == "news") {
      const Deadline limit =
          request.contains("timeout") ? call.deadline.within(Millis(errand.number("timeout"))) : call.deadline;
      Json news = co_await link->await_news(flag_member(request, "any"), limit);
      reply["news"] = std::move(news);
    } else if (const bool has_run = co_await run_at_once(errand, name); !has_run) {
      const Subscription turn = co_await driver.take_turn(call.deadline);
      require_context();
      co_await run_in_turn(errand, name);
      reply["news"] = link->take_news();
    }
  } catch (const Error& error) {
    reply["error"] = {{"code", name_of(error.code())}, {"message", driver.secrets().redact(error.what())}};
  }
  require_context();
  reply["tabs"] = tabs_of(link->context, driver.secrets());
  co_return json_reply(reply);
}

}  // namespace

std::vector<Tool> program_tools() {
  return {{"drive_page",
           "",
           {{"request", {{"type", "object"}}}, {"driver_id", string_property()}},
           {"request"},
           drive_page,
           false,
           false}};
}

}  // namespace tiller::tools
