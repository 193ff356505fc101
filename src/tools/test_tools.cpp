// Tools that run tests and read their history.
#include <algorithm>

#include "platform/launcher.hpp"
#include "suite/report.hpp"
#include "tools/test_runs.hpp"
#include "tools/toolbox.hpp"

namespace tiller::tools {
namespace {

constexpr const char* no_runs = "No tests have been run yet";
/// Clients give up on a call after 60 s.
constexpr double usual_wait_seconds = 45;

std::int64_t run_argument(const Call& call) { return static_cast<std::int64_t>(call.number("run")); }

std::string with_advice(const store::RunRecord& run) {
  const bool has_failure = std::ranges::any_of(run.tests, &store::TestRecord::has_failed);
  return suite::summary(run) + (run.state == "running" ? "\nIt goes on; get_test_results waits for it."
                                : has_failure          ? "\nget_failure_evidence has the details."
                                                       : "");
}

void attach_picture(Reply& reply, const fs::path& file) {
  if (!fs::is_regular_file(file)) return;
  reply.image_base64 = text::to_base64(io::read_file(file));
  reply.mime_type = file.extension() == ".png" ? "image/png" : "image/jpeg";
}

Task<store::RunRecord> run_in_background(Toolbox& toolbox, suite::RunOptions options) {
  TestRuns& runs = toolbox.test_runs();
  options.on_start = [&runs](std::int64_t id) { runs.current_id = id; };
  options.on_test = [&runs](const store::TestRecord& test, std::size_t done, std::size_t planned) {
    if (runs.progress) runs.progress(fmt::format("{}/{} {} {}", done, planned, test.status, test.name));
  };
  const Deadline deadline = Deadline(toolbox.workspace().loop).cancelled_by(runs.stop);
  const std::vector<fs::path> paths{suite::without_lines(options.choice.paths.front())};
  const bool uses_pytest = paths.front().extension() == ".py" ||
                           (suite::load_suites(paths).empty() && !suite::find_pytest_files(paths).empty());
  if (uses_pytest)
    co_return co_await suite::run_pytest(toolbox.workspace(), runs.results, std::move(options), deadline);
  co_return co_await suite::run_suites(toolbox.workspace(), runs.results, std::move(options), deadline);
}

/// Waits for this toolbox's run, if there is one, for as long as the caller allows.
Task<> await_run(Call& call) {
  TestRuns& runs = call.toolbox.test_runs();
  if (!runs.current) co_return;
  const Future<store::RunRecord> run = *runs.current;
  runs.progress = call.progress;
  const Subscription listening(&runs, [](TestRuns* each) { each->progress = nullptr; });
  const Deadline limit = call.deadline.within(
      Millis(static_cast<std::int64_t>(1000 * (call.has("wait") ? call.number("wait") : usual_wait_seconds))));
  const bool has_ended = co_await run.wait(limit);
  if (has_ended && std::exchange(runs.current, std::nullopt)) run.take();
}

Task<Reply> run_tests(Call& call) {
  TestRuns& runs = call.toolbox.test_runs();
  const bool joins = runs.current && !runs.current->is_ready();
  if (!joins) {
    suite::RunOptions options{.choice = {.filter = call.text("filter"), .tags = call.text("tags")},
                              .retries = static_cast<int>(std::min(call.number("retries"), 10.0))};
    if (!call.text("path").empty()) options.choice.paths = {call.toolbox.workspace().files.resolve(call.text("path"))};
    if (call.number("timeout") > 0)
      options.run_timeout = Millis(static_cast<std::int64_t>(1000 * call.number("timeout")));
    runs.current = runs.tasks.start(run_in_background(call.toolbox, std::move(options)));
  }
  co_await await_run(call);
  const auto run = runs.results.run(runs.current_id);
  co_return Reply{(joins ? "A run was under way already, so no other was started.\n" : "") +
                  (run ? with_advice(*run) : no_runs)};
}

Task<Reply> get_test_results(Call& call) {
  if (!call.has("run")) co_await await_run(call);
  const auto run = call.toolbox.test_runs().results.run(run_argument(call));
  if (!run && run_argument(call) != 0) throw Error(Code::not_found, "there is no run {}", run_argument(call));
  co_return Reply{run ? with_advice(*run) : no_runs};
}

Task<Reply> get_failure_evidence(Call& call) {
  store::Results& results = call.toolbox.test_runs().results;
  const auto runs = results.recent(store::Results::runs_with_artifacts);
  for (const auto& run : runs) {
    std::vector<store::TestRecord> failures;
    std::ranges::copy_if(run.tests, std::back_inserter(failures), [&](const store::TestRecord& test) {
      return !test.error.empty() && test.status != "skipped" &&
             text::contains(text::lower(test.file + " " + test.name), text::lower(call.text("test")));
    });
    if (failures.empty() || (call.has("run") && run.id != run_argument(call))) continue;
    std::ranges::stable_partition(failures, &store::TestRecord::has_failed);
    const store::TestRecord& test = failures.front();
    const bool has_report = !test.evidence.empty() && fs::exists(run.folder / test.evidence);
    Reply reply{fmt::format("From run {}{}: {}", run.id, run.id == runs.front().id ? "" : ", which is not the latest",
                            has_report ? io::read_file(run.folder / test.evidence) : test.error)};
    for (std::size_t index = 1; index < std::min<std::size_t>(failures.size(), 20); ++index)
      reply.text += "\nAlso failed (give test to see it): " + failures[index].name;
    if (!test.trace.empty()) reply.text += "\nTrace: " + (run.folder / test.trace).string();
    attach_picture(reply, run.folder / test.screenshot);
    co_return reply;
  }
  co_return Reply{runs.empty() ? no_runs : "No failure matches, in the runs whose evidence is kept"};
}

Task<Reply> get_project_info(Call& call) {
  session::Workspace& workspace = call.toolbox.workspace();
  text::Strings lines{"Folder: " + fs::current_path().string()};
  const auto attempt = [&](const char* label, const std::function<std::string()>& find) {
    try {
      lines.push_back(label + find());
    } catch (const std::exception&) {
      lines.push_back(label + current_error().describe());
    }
  };
  attempt("Tests: ", [] {
    const auto suites = suite::load_suites({"."});
    const auto python_files = suite::find_pytest_files({"."});
    std::string text = fmt::format("{} and {}", text::counted(suites.size(), "suite"),
                                   text::counted(python_files.size(), "pytest file"));
    for (const auto& suite : suites) {
      text::Strings names;
      for (const auto& test : suite.tests) names.push_back(test.name);
      text += fmt::format("\n {} ({}): {}", suite.file.string(), text::counted(names.size(), "test"),
                          text::shorten(text::join(names, "; "), 300));
    }
    for (const auto& file : python_files) text += "\n " + file.string();
    return text::shorten(text, 8000) + "\nRunner: " +
           (suites.empty() && !python_files.empty() ? "pytest, with " + suite::find_python().string()
                                                    : "tiller " TILLER_VERSION);
  });
  attempt("Browser: ",
          [&] { return platform::browser_place(workspace.settings, workspace.defaults().driver.context); });
  lines.push_back("Model: " + workspace.model.name());
  attempt("Last run: ", [&] {
    const auto run = call.toolbox.test_runs().results.run();
    return run ? suite::headline(*run) : no_runs;
  });
  co_return Reply{text::join(lines, "\n")};
}

}  // namespace

std::optional<Reply> last_run_screenshot(Toolbox& toolbox) {
  const auto run = toolbox.test_runs().results.run();
  if (!run) return std::nullopt;
  std::optional<Reply> reply;
  fs::path newest;
  for (const auto& test : run->tests) {
    text::Strings names{test.screenshot};
    for (const auto& step : test.steps) names.push_back(step.screenshot);
    for (const auto& name : names) {
      if (!fs::is_regular_file(run->folder / name) ||
          (reply && fs::last_write_time(run->folder / name) < fs::last_write_time(newest)))
        continue;
      newest = run->folder / name;
      reply =
          Reply{fmt::format("No page is open. This is the last screenshot of run {} ({}), from the test \"{}\" in {}",
                            run->id, run->started, test.name, test.file)};
    }
  }
  if (reply) attach_picture(*reply, newest);
  return reply;
}

std::vector<Tool> test_tools() {
  const Json text = string_property();
  const Json integer = {{"type", "integer"}};
  return {
      {"run_tests",
       "Run the project's *.test.md and *.feature suites, or its pytest tests. Answers after wait seconds (45) at "
       "most; the run goes on. timeout (s) bounds a pytest run.",
       {{"path", text},
        {"filter", text},
        {"tags", text},
        {"retries", integer},
        {"wait", integer},
        {"timeout", integer}},
       {},
       run_tests},
      {"get_test_results",
       "The results of the latest run, waiting for it if it is under way, or of an earlier one.",
       {{"run", integer}, {"wait", integer}},
       {},
       get_test_results,
       true},
      {"get_failure_evidence",
       "The report and screenshot of the latest failure, or of the test named.",
       {{"test", text}, {"run", integer}},
       {},
       get_failure_evidence,
       true},
      {"get_project_info",
       "The folder, tests, runner, browser, model and last run.",
       Json::object(),
       {},
       get_project_info,
       true},
  };
}

}  // namespace tiller::tools
