#include "http/execute.hpp"

#include "language/grammar/grammar.hpp"
#include "language/grammar/sentences.hpp"

namespace tiller::http {
namespace {

constexpr Millis longest_wait{300'000};

/// That system's words for the operations that it has. The others keep tiller's.
std::string result_text(const core::Command& operation, const wire::Report& result, const std::string& session) {
  static const std::map<std::string, std::string> fixed{
      {"find_element", "Element found"},          {"click_element", "Element clicked"},
      {"hover", "Hovered over element"},          {"drag_and_drop", "Drag and drop completed"},
      {"double_click", "Double click performed"}, {"right_click", "Right click performed"},
      {"upload_file", "File upload initiated"}};
  const std::string type(operation.type());
  // Its words all claim success, and leave no room for what else must be told.
  if (result.needs_attention()) return result.line;
  if (fixed.contains(type)) return fixed.at(type);
  if (const auto* navigation = operation.as<command::Navigate>()) return "Navigated to " + navigation->url;
  if (operation.is<command::SendKeys>())
    return fmt::format("Text '{}' entered into element", result.typed_a_password ? "***" : operation.entered_text());
  if (operation.is<command::GetElementText>()) return io::to_plain_text(result.value);
  if (const auto* press = operation.as<command::PressKey>())
    return fmt::format("Key '{}' pressed", text::upper(press->key));
  if (operation.is<command::TakeScreenshot>())
    return "Screenshot captured as base64: " + text::to_base64(io::read_file(io::to_plain_text(result.value)));
  if (operation.is<command::CloseSession>()) return fmt::format("Browser session {} closed", session);
  return result.line;
}

/// One line for each command, whatever a page's text holds.
class Details {
 public:
  void add(std::string_view type, std::string_view result) { add_line(fmt::format("Command {}: {}", type, result)); }
  void add_failure(std::string_view type, std::string_view reason) {
    add_line(fmt::format("Command {} failed: {}", type, reason));
    last_was_failure = true;
  }

  void add_note(const std::string& note) { add_line("Note: " + note); }

  std::string text;
  Json steps = Json::array();  ///< Each sentence, with whether it passed, failed or was not run.
  bool last_was_failure = false;

 private:
  void add_line(std::string line) {
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
    text += line + "\n";
    last_was_failure = false;
  }
};

/// Returns whether every step passed.
Task<bool> perform_steps(session::Session& session, const text::Strings& steps, bool stops_on_failure, Details& details,
                         const Deadline& deadline) {
  bool has_passed = true;
  for (const std::string& step : steps) {
    details.steps.push_back(
        {{"step", session.driver.secrets().mask(session.agent.without_passwords(step))}, {"status", "not run"}});
  }
  for (const std::string& step : steps) {
    Json& record = details.steps[static_cast<std::size_t>(&step - steps.data())];
    if (!has_passed && stops_on_failure) {
      details.add_note("not run: " + io::string_member(record, "step"));
      continue;
    }
    record["status"] = "failed";
    const std::size_t written = details.text.size();
    details.last_was_failure = false;
    const language::Outcome outcome = co_await session.agent.perform(step, deadline);
    const char* type = language::statement_in(step) ? "check" : language::request_in(step) ? "get" : "do";
    if (!outcome.error) {
      record["status"] = "passed";
      if (details.text.size() == written)
        details.add(type, outcome.value.is_null() ? outcome.explanation : io::to_plain_text(outcome.value));
      continue;
    }
    if (outcome.error->is_unavailable() || outcome.error->code() == Code::model) throw Error(*outcome.error);
    if (!details.last_was_failure) details.add_failure(type, outcome.error->what());
    has_passed = false;
  }
  if (has_passed) session.agent.cache().save();
  co_return has_passed;
}

}  // namespace

Executor::Executor(session::Workspace& workspace)
    : workspace_(workspace),
      jobs_(static_cast<std::size_t>(std::max(workspace.settings.server_jobs, 1))),
      line_(jobs_) {}

Task<> Executor::answer(std::shared_ptr<io::HttpExchange> exchange, const Deadline& running) {
  const Json request = io::parse_json(io::decode_text(exchange->body), "the request");
  const text::Strings steps = language::split_sentences(io::string_member(request, "steps"));
  if (steps.empty()) throw Error(Code::invalid, R"(the request needs "steps", a string of sentences)");
  if (steps.size() > wire::max_operations)
    throw Error(Code::limit, "the request has more than {} steps", wire::max_operations);
  if (line_.size() >= jobs_ + max_waiting) {
    io::HttpResponse refusal = io::error_response(503, "too many requests are waiting");
    refusal.headers.emplace_back("Retry-After", "5");
    exchange->respond(refusal);
    co_return;
  }
  const Deadline deadline = running.cancelled_by(exchange->hung_up);
  const Deadline waiting = deadline.within(longest_wait);
  const Subscription turn = co_await line_.enter(waiting);

  session::Capabilities capabilities = workspace_.defaults();
  capabilities.agent.hints = language::parse_hints(io::string_member(request, "xpaths"));
  capabilities.driver.is_unattended = true;
  session::Session session(workspace_, std::move(capabilities));
  Details details;
  const Subscription listening =
      session.driver.steps.subscribe([&](const core::Command& operation, const wire::Report& result) {
        for (const std::string& alert : result.alert_lines) details.add_note(alert);
        if (result.error) return details.add_failure(operation.type(), result.error->what());
        details.add(operation.type(), session.driver.secrets().redact(result_text(operation, result, session.id)));
      });
  io::TaskGroup tasks;
  const auto performing =
      tasks.start(perform_steps(session, steps, workspace_.settings.server_stops_on_failure, details, deadline));
  const Deadline unbounded(workspace_.loop);
  co_await performing.wait(unbounded);
  co_await session.driver.close(deadline);
  Json reply = {{"passed", false}, {"details", details.text}, {"steps", details.steps}};
  try {
    reply["passed"] = performing.take();
  } catch (const Error& error) {
    if (error.code() == Code::cancelled) throw;
    reply["error"] = error.what();
  }
  exchange->respond({reply.contains("error") ? 500 : 200, {{"Content-Type", "application/json"}}, io::to_text(reply)});
}

}  // namespace tiller::http
