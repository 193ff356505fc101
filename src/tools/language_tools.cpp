// Tools that take plain language.
#include <algorithm>

#include "tools/pruning.hpp"
#include "tools/toolbox.hpp"

namespace tiller::tools {
namespace {

/// Well within what clients pass to a model, and enough that a script's usual table comes whole.
constexpr std::size_t usual_tokens = 12'000;

/// As Alumnium names them: screenshots/03-check-the-total.png.
void save_picture(Call& call, session::Session& session, const std::string& prefix, const std::string& step) {
  const std::string words = session.driver.secrets().redact(session.agent.without_passwords(step));
  const fs::path path = next_picture(call.toolbox.workspace().settings.home, session, prefix + text::slug(words, 50));
  session.driver.save_screenshot_later(path, session.capabilities.full_page_screenshots, call.deadline.loop());
}

Task<Reply> do_goal(Call& call) {
  const Turn turn = co_await call.toolbox.take_turn(call);
  session::Session& session = *turn.session;
  session.agent.on_progress = call.progress;
  const Subscription listening(&session.agent, [](language::Agent* agent) { agent->on_progress = nullptr; });
  const language::Outcome outcome = co_await session.agent.achieve(call.text("goal"), call.deadline);
  save_picture(call, session, "", call.text("goal"));

  Json reply = {{"explanation", outcome.explanation}, {"performed_steps", Json::array()}};
  for (const wire::Report& step : outcome.steps) {
    if (step.is_ok()) reply["performed_steps"].push_back({{"name", step.line}, {"tools", {step.type}}});
  }
  if (outcome.is_verified) reply["verified"] = *outcome.is_verified;
  if (session.capabilities.reports_changes) reply["changes"] = outcome.changes;
  reply["resolved_by"] = name_of(outcome.source);
  co_return json_reply(reply, outcome.error.has_value());
}

Task<Reply> check(Call& call) {
  const Turn turn = co_await call.toolbox.take_turn(call);
  const language::Outcome outcome =
      co_await turn.session->agent.check(call.text("statement"), call.flag("vision"), call.deadline);
  save_picture(call, *turn.session, "check-", call.text("statement"));
  if (outcome.error) throw Error(*outcome.error);
  co_return json_reply({{"result", outcome.value == true ? "success" : "failure"},
                        {"explanation", outcome.explanation},
                        {"resolved_by", name_of(outcome.source)}});
}

/// A place in a text or a list, with a mark of all that comes before it.
std::string cursor_at(const Json& value, std::size_t place) {
  const std::string before = value.is_string()
                                 ? value.get_ref<const std::string&>().substr(0, place)
                                 : io::to_text(Json(value.begin(), value.begin() + static_cast<std::ptrdiff_t>(place)));
  return fmt::format("{}-{}", place, text::fingerprint(before).substr(10));
}

/// Leaves an agent one budget's worth of a text or a list, from the cursor on.
void cut_to_budget(const Call& call, const Json& whole, Json& reply) {
  const bool is_text = whole.is_string();
  if (!is_text && !whole.is_array()) return;
  const std::size_t size = is_text ? whole.get_ref<const std::string&>().size() : whole.size();
  const std::string cursor = call.text("cursor");
  const double place = text::to_number(cursor.substr(0, cursor.find('-'))).value_or(0);
  const auto start = static_cast<std::size_t>(std::clamp(place, 0.0, static_cast<double>(size)));
  if (!cursor.empty() && place == 0) throw Error(Code::invalid, "\"cursor\" must be one that get gave");
  if (!cursor.empty() && cursor != cursor_at(whole, start))
    throw Error(Code::stale, "what came before that cursor has changed; get it again from the start");
  const std::size_t bytes =
      4 * (call.number("max_tokens") > 0 ? static_cast<std::size_t>(call.number("max_tokens")) : usual_tokens);
  std::size_t end = start;
  if (is_text) {
    const std::string rest = whole.get_ref<const std::string&>().substr(start);
    // As it is sent: a line break or a quote takes two bytes there.
    std::size_t room = 0;
    for (std::size_t used = 0; room < rest.size() && used < bytes; ++room)
      used += text::contains("\n\t\"\\", rest.substr(room, 1)) ? 2U : 1U;
    end += rest.size() > room ? text::shorten(rest, room).size() - std::string_view("…").size() : rest.size();
    reply["value"] = rest.substr(0, end - start);
  } else {
    for (std::size_t used = 0; end < size && used < bytes; ++end) used += io::to_text(whole[end]).size();
    reply["value"] =
        Json(whole.begin() + static_cast<std::ptrdiff_t>(start), whole.begin() + static_cast<std::ptrdiff_t>(end));
  }
  if (end == size) return;
  reply["cut"] =
      fmt::format("{} of {} {} are left; get the same with this cursor to read on, or with a larger max_tokens",
                  size - end, size, is_text ? "bytes" : "items");
  reply["cursor"] = cursor_at(whole, end);
}

Task<Reply> get(Call& call) {
  const Turn turn = co_await call.toolbox.take_turn(call);
  const language::Outcome outcome =
      co_await turn.session->agent.get(call.text("data"), call.flag("vision"), call.deadline);
  save_picture(call, *turn.session, "get-", call.text("data"));
  if (outcome.error) throw Error(*outcome.error);
  Json reply = {{"value", outcome.value}};
  if (!call.toolbox.serves_program) cut_to_budget(call, outcome.value, reply);
  if (outcome.value.is_null() || outcome.source != language::Source::literal)
    reply["explanation"] = outcome.explanation;
  reply["resolved_by"] = name_of(outcome.source);
  co_return json_reply(reply);
}

Task<Reply> wait(Call& call) {
  const std::string condition = call.text("for");
  if (const auto asked = text::to_number(condition)) {
    const double seconds = std::clamp(*asked, 1.0, 30.0);
    const Deadline pause = call.deadline.within(Millis(static_cast<int>(1000 * seconds)));
    co_await pause.passing();
    co_return json_reply({{"waited_seconds", seconds}});
  }
  const double seconds = call.has("timeout") ? std::min(call.number("timeout"), 600.0) : 10;
  const Deadline limit = call.deadline.within(Millis(static_cast<int>(1000 * seconds)));
  const Turn turn = co_await call.toolbox.take_turn(call);
  // A literal check retries by itself, and must not outlast the wait.
  Millis& timeout = turn.session->driver.options().timeout;
  const Subscription restoring(&timeout, [usual = timeout](Millis* changed) { *changed = usual; });
  for (;;) {
    timeout = limit.remaining();
    const language::Outcome outcome = co_await turn.session->agent.check(condition, false, call.deadline);
    if (outcome.error) throw Error(*outcome.error);
    if (outcome.value == true)
      co_return json_reply({{"status", "met"}, {"condition", condition}, {"explanation", outcome.explanation}});
    if (limit.has_passed())
      co_return json_reply({{"status", "timeout"},
                            {"condition", condition},
                            {"timeout_seconds", seconds},
                            {"last_error", outcome.explanation}});
    const Deadline pause = limit.within(Millis(500));
    co_await pause.passing();
  }
}

}  // namespace

std::vector<Tool> language_tools() {
  const Json text = string_property();
  return {
      {"do",
       R"(Meet a goal given in plain language. Literal steps need no model: Go to URL. Type "x" into the Email field. Click "Log in". ${secret.NAME} is a secret.)",
       {{"goal", text}, {"driver_id", text}},
       {"goal"},
       do_goal},
      {"check",
       R"(Judge a statement about the page, such as: the page shows "Welcome".)",
       {{"statement", text}, {"vision", boolean_property()}, {"driver_id", text}},
       {"statement"},
       check,
       true},
      {"get",
       R"(Read a value, list or table from the page, such as: the value of "Email".)",
       {{"data", text},
        {"vision", boolean_property()},
        {"cursor", text},
        {"max_tokens", {{"type", "integer"}}},
        {"driver_id", text}},
       {"data"},
       get,
       true},
      {"wait", "", {{"for", text}, {"timeout", {{"type", "number"}}}, {"driver_id", text}}, {"for"}, wait, true, false},
  };
}

}  // namespace tiller::tools
