// Tools for the pytest fixture, which are not listed to agents.
#include "suite/evidence.hpp"
#include "tools/test_runs.hpp"
#include "tools/toolbox.hpp"
#include "wire/commands.hpp"

namespace tiller::tools {
namespace {

/// Without a name, it ends the run. Gives the path of a failure's evidence.
Task<Reply> record_test(Call& call) {
  TestRuns& runs = call.toolbox.test_runs();
  if (!call.has("name")) {
    if (runs.recorded_id != 0)
      runs.results.finish_run(std::exchange(runs.recorded_id, 0), elapsed_since(runs.recording_began).count(), "",
                              call.flag("interrupted"));
    co_return Reply{"finished"};
  }
  if (!call.has("run") && runs.recorded_id == 0) {
    runs.recorded_id = runs.results.begin_run("pytest", 0);
    runs.recording_began = Clock::now() - Millis(static_cast<std::int64_t>(call.number("ms")));
  }
  const std::int64_t id = call.has("run") ? static_cast<std::int64_t>(call.number("run")) : runs.recorded_id;
  store::TestRecord test{call.text("file"), call.text("name"), call.text("status"),
                         static_cast<std::int64_t>(call.number("ms"))};
  if (!text::contains(" passed failed error skipped ", " " + test.status + " "))
    throw Error(Code::invalid, "status must be passed, failed, error or skipped");
  Turn turn;
  if (call.has("driver_id")) turn = co_await call.toolbox.take_turn(call);
  Secrets without_driver(call.toolbox.workspace().settings.variables);
  Secrets& secrets = turn.session ? turn.session->driver.secrets() : without_driver;
  for (const Json& password : io::member(call.arguments, "passwords"))
    secrets.add_password(io::to_plain_text(password), Audience::reader);
  // A parameter may be a password. Its number then keeps the test apart from the others of its function.
  const std::size_t bracket = std::min(test.name.find('['), test.name.size());
  if (const std::string parameters = secrets.redact(test.name.substr(bracket)); !test.name.ends_with(parameters))
    test.name = fmt::format("{}{} #{}", test.name.substr(0, bracket), parameters, call.text("number"));
  test.error = text::shorten(secrets.mask(call.text("error")), 8000);
  const std::string folder = suite::folder_for(test.file, test.name);
  driver::Driver* const driver = turn.session ? &turn.session->driver : nullptr;
  const Deadline limit = call.deadline.within(Millis(20'000));
  if (test.has_failed()) co_await suite::collect_evidence(driver, runs.results.folder_of(id), folder, test, limit);
  // A picture takes an eighth of a short test. The last one is for get_screenshot.
  if (!test.has_failed() && driver != nullptr && call.flag("last"))
    test.screenshot = co_await suite::save_screenshot(*driver, runs.results.folder_of(id), folder + "/last.jpg", limit);
  runs.results.add_test(id, test);
  if (turn.session) runs.last_recorded = {id, turn.session->id, test};
  co_return Reply{test.evidence.empty() ? "recorded" : (runs.results.folder_of(id) / test.evidence).string()};
}

/// A test may use several drivers, and close them before it fails.
Task<Reply> list_passwords(Call& call) {
  const auto session = call.toolbox.session_of(call);
  // As for drive_page, which could read them.
  const bool may_tell = session && session->driver.options().operations.empty();
  co_return json_reply(may_tell ? Json(session->driver.secrets().typed_passwords()) : Json::array());
}

/// Closes the browser of the test that was recorded last, and gives that test its trace and videos.
Task<Reply> end_test(Call& call) {
  TestRuns& runs = call.toolbox.test_runs();
  const Turn turn = co_await call.toolbox.take_turn(call);
  if (runs.last_recorded.driver_id != turn.session->id)
    throw Error(Code::invalid, "this driver's test is not recorded");
  auto [run, driver_id, test] = runs.last_recorded;
  driver::Driver& driver = turn.session->driver;
  const fs::path own =
      std::exchange(driver.options().artifacts, runs.results.folder_of(run) / suite::folder_for(test.file, test.name));
  driver.recorder().set_verdict(test.has_failed());
  co_await driver.close(call.deadline);
  driver.options().artifacts = own;
  suite::note_recordings(driver, runs.results.folder_of(run), test);
  runs.results.add_test(run, test);
  co_return json_reply(driver.recorder().recordings().to_json());
}

/// As `act`, but it answers in JSON: each operation's result, and the downloads so far.
Task<Reply> run_operations(Call& call) {
  const auto operations = call.has("ops") ? wire::read_commands(call.arguments["ops"]) : std::vector<core::Command>();
  const Turn turn = co_await call.toolbox.take_turn(call);
  driver::Driver& driver = turn.session->driver;
  Json reply = {{"results", Json::array()}, {"downloads", Json::array()}};
  for (const core::Command& operation : operations) {
    const wire::Report result = co_await driver.run(operation, call.deadline);
    if (result.error) throw Error(*result.error);
    reply["results"].push_back(result.to_json());
    reply["results"].back()["value"] = result.value_for_program();
  }
  for (const event::DownloadEnded& download : driver.downloads())
    reply["downloads"].push_back({{"name", download.name}, {"path", download.path.string()}, {"size", download.bytes}});
  driver.secrets().redact_all(reply["downloads"], Audience::program);
  co_return json_reply(reply);
}

/// Starts the application of the `serve` setting, which runs until this server ends, unless another has it `running_at`
/// an address. Gives the base URL.
Task<Reply> serve_application(Call& call) {
  std::optional<suite::Application>& held = call.toolbox.test_runs().application;
  call.toolbox.workspace().is_unattended = true;  // Only the pytest fixture calls this, before its first test.
  if (call.has("running_at")) co_return Reply{call.text("running_at")};
  if (held) co_return Reply{held->base_url()};
  suite::Application& application = held.emplace(call.toolbox.workspace());
  co_await application.start(call.deadline);
  co_return Reply{application.base_url()};
}

}  // namespace

std::vector<Tool> fixture_tools() {
  const Json text = string_property();
  const Json integer = {{"type", "integer"}};
  return {
      {"record_test",
       "",
       {{"file", text},
        {"name", text},
        {"status", text},
        {"ms", integer},
        {"error", text},
        {"number", text},
        {"passwords", {{"type", "array"}}},
        {"run", integer},
        {"driver_id", text},
        {"last", boolean_property()},
        {"interrupted", boolean_property()}},
       {},
       record_test,
       false,
       false},
      {"list_passwords", "", {{"driver_id", text}}, {"driver_id"}, list_passwords, false, false},
      {"end_test", "", {{"driver_id", text}}, {"driver_id"}, end_test, false, false},
      {"run_operations", "", {{"ops", {{"type", "array"}}}, {"driver_id", text}}, {}, run_operations, false, false},
      {"serve_application", "", {{"running_at", text}}, {}, serve_application, false, false},
  };
}

}  // namespace tiller::tools
