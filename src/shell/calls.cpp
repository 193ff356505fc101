#include "shell/calls.hpp"

#include "session/acting.hpp"
#include "wire/commands.hpp"

namespace tiller::shell {
namespace {

class Calls {
 public:
  Calls(session::Session& session, const Deadline& deadline) : session_(session), deadline_(deadline) {}

  Task<> perform(const std::string& verb, const Json& fields) {
    if (verb == "act") return act(fields);
    if (verb == "snapshot" || verb == "read") return snapshot(fields, verb == "read");
    if (verb == "do") return achieve(io::string_member(fields, "goal"));
    if (verb == "check") return check(io::string_member(fields, "statement"), io::flag_member(fields, "vision"));
    return get(io::string_member(fields, "what"), io::flag_member(fields, "vision"));
  }

  void say(const std::string& text) {
    if (!text.empty()) answer.text += (answer.text.empty() ? "" : "\n") + text;
  }

  Answer answer{.report = {{"steps", Json::array()}}};

 private:
  void note(const std::vector<wire::Report>& steps, const Json& value, std::optional<Error> error) {
    for (const wire::Report& step : steps) answer.report["steps"].push_back(step.to_json());
    answer.report["value"] = value;
    answer.error = std::move(error);
  }

  Task<> act(const Json& operations) {
    const session::Acted acted =
        co_await session::act(session_.driver, wire::read_commands(operations), deadline_, nullptr);
    note(acted.steps, acted.steps.back().value, acted.steps.back().error);
    say(acted.text);
    answer.text_tells_error = answer.error.has_value();
  }

  Task<> snapshot(Json fields, bool is_reading) {
    if (fields.contains("max_tokens")) {
      const double most = text::to_number(io::string_member(fields, "max_tokens")).value_or(0);
      if (most < 1 || most >= 1e9) throw Error(Code::invalid, "--max-tokens must be a number above 0");
      fields["max_tokens"] = most;
    }
    wire::SnapshotRequest request = session::snapshot_request(fields);
    if (is_reading)
      request = {.max_tokens = std::numeric_limits<std::size_t>::max(), .as_markdown = true, .with_page_line = false};
    const std::string page = co_await session_.driver.snapshot(request, deadline_);
    note({}, page, std::nullopt);
    say(page);
  }

  Task<> achieve(std::string goal) {
    const language::Outcome outcome = co_await session_.agent.achieve(std::move(goal), deadline_);
    note(outcome.steps, outcome.value, outcome.error);
    if (outcome.is_verified) answer.report["verified"] = *outcome.is_verified;
    for (const wire::Report& step : outcome.steps) {
      if (outcome.error && step.is_ok()) say(step.line);
    }
    say(outcome.explanation);
    say(outcome.changes);
    answer.text_tells_error = answer.error.has_value();
  }

  Task<> check(std::string statement, bool with_vision) {
    const language::Outcome outcome = co_await session_.agent.check(std::move(statement), with_vision, deadline_);
    note(outcome.steps, outcome.value, outcome.error);
    if (outcome.error) co_return;
    const bool holds = outcome.value == true;
    if (!holds) answer.error.emplace(Code::mismatch, outcome.explanation);
    say((holds ? "true: " : "false: ") + outcome.explanation);
    answer.text_tells_error = !holds;
  }

  Task<> get(std::string request, bool with_vision) {
    const language::Outcome outcome = co_await session_.agent.get(std::move(request), with_vision, deadline_);
    note(outcome.steps, outcome.value, outcome.error);
    if (!outcome.error && outcome.value.is_null()) answer.error.emplace(Code::not_found, outcome.explanation);
    if (!answer.error) say(io::to_plain_text(outcome.value));
  }

  session::Session& session_;
  const Deadline& deadline_;
};

}  // namespace

Task<Answer> perform_calls(session::Session& session, const Json& calls, const Deadline& deadline) {
  Calls performer(session, deadline);
  Answer& answer = performer.answer;
  const Millis usual_timeout = session.driver.options().timeout;
  for (const Json& call : calls) {
    if (call["verb"] == "act") session.driver.require_runnable(wire::read_commands(call["fields"]));
  }
  for (const Json& call : calls) {
    const std::string verb = io::string_member(call, "verb");
    const Json& fields = io::member(call, "fields");
    const bool has_timeout = verb != "act" && fields.contains("timeout");
    session.driver.options().timeout = has_timeout ? Millis(fields["timeout"].get<int>()) : usual_timeout;
    const auto failure = co_await io::failure_of(performer.perform(verb, fields));
    if (failure) answer.error = failure->reworded(session.driver.secrets().redact(failure->what()));
    if (answer.error && &call != &calls.back()) {
      std::size_t left = 0;
      for (const Json* later = &call + 1; later <= &calls.back(); ++later)
        left += (*later)["verb"] == "act" ? (*later)["fields"].size() : 1;
      performer.say(fmt::format("the rest of the batch did not run: its last {}", text::counted(left, "command")));
    }
    if (answer.error) co_return std::move(answer);
  }
  // At once, since a session may end with no close.
  session.agent.cache().save();
  co_return std::move(answer);
}

}  // namespace tiller::shell
