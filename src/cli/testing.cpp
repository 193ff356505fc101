// `tiller test`, `results` and `report`.
#include "cli/commands.hpp"
#include "io/detaching.hpp"
#include "shell/background.hpp"
#include "suite/dry_run.hpp"
#include "suite/junit.hpp"
#include "suite/report.hpp"
#include "suite/runner.hpp"
#include "suite/suite_file.hpp"

namespace tiller::cli {
namespace {

void read_shard(const std::string& written, suite::Choice& options) {
  const auto parts = text::split(written, '/');
  const double shard = text::to_number(parts.front()).value_or(0);
  const double shards = text::to_number(parts.back()).value_or(0);
  if (parts.size() != 2 || shard < 1 || shard > shards || shards > 10'000 || text::contains(written, "."))
    throw Error(Code::invalid, "--shard takes I/N with I from 1 to N, such as 2/4");
  options.shard = static_cast<std::size_t>(shard);
  options.shards = static_cast<std::size_t>(shards);
}

store::RunRecord stored_run(const fs::path& home, std::int64_t id) {
  auto run = store::Results(home).run(id);
  if (!run)
    throw Error(Code::not_found,
                id == 0 ? "no tests have been run yet in " + home.string() : fmt::format("there is no run {}", id));
  return std::move(*run);
}

void warn(const std::string& warning) { print_error("warning: " + warning); }

int list_tests(const Invocation& invocation, const suite::Selection& selection) {
  Json tests = Json::array();
  for (const suite::Job& job : selection.jobs) {
    const std::string name = job.name();
    tests.push_back(
        {{"file", job.suite->file.string()}, {"line", job.line()}, {"name", name}, {"tags", job.test->tags}});
    std::string line = fmt::format("{}:{}: {}", job.suite->file.string(), job.line(), name);
    for (const std::string& tag : job.test->tags) line += text::contains(name + " ", tag + " ") ? "" : " " + tag;
    if (!invocation.prints_json) print(line);
  }
  print(invocation.prints_json ? io::to_text({{"tests", tests}}, 2) : "\n" + text::counted(tests.size(), "test"));
  return passed;
}

/// It fails where a run is sure to.
int dry_run(const Invocation& invocation, const suite::Selection& selection) {
  using Kind = suite::Forecast::Kind;
  constexpr std::array<std::string_view, 5> names{"literal", "page", "cached", "model", "mistake"};
  session::Workspace& workspace = invocation.workspace;
  const std::vector<suite::Forecast> forecasts = suite::foresee(selection, workspace);
  Json steps = Json::array();
  for (const auto& [place, step, kind, remark] : forecasts) {
    const std::string_view name = names.at(static_cast<std::size_t>(kind));
    steps.push_back({{"place", place}, {"step", step}, {"kind", name}, {"remark", remark}});
    if (kind != Kind::literal && !invocation.prints_json)
      print(fmt::format("{:7} {}: {}{}{}", name, place, step, remark.empty() ? "" : "\n        ", remark));
  }
  const auto count = [&](Kind kind) { return std::ranges::count(forecasts, kind, &suite::Forecast::kind); };
  const bool lacks_model = count(Kind::model) > 0 && (!workspace.model.is_wanted() || workspace.settings.frozen);
  const bool can_run = count(Kind::mistake) == 0 && !lacks_model;
  print(invocation.prints_json
            ? io::to_text({{"passed", can_run}, {"steps", steps}}, 2)
            : fmt::format("{}, {}: {} literal, {} that depend on the page, {} in the replay cache, {} for a model{}, "
                          "{} with a mistake",
                          text::counted(selection.jobs.size(), "test"), text::counted(forecasts.size(), "step"),
                          count(Kind::literal), count(Kind::page), count(Kind::cached), count(Kind::model),
                          lacks_model ? " (and none may be asked)" : "", count(Kind::mistake)));
  return can_run ? passed : failed;
}

/// CI servers look for attachments from their checkout.
fs::path checkout_folder(const Settings& settings) {
  for (const char* variable : {"CI_PROJECT_DIR", "GITHUB_WORKSPACE"}) {
    if (!settings.variable(variable).empty()) return settings.variable(variable);
  }
  return ".";
}

void tell_of_run(const Invocation& invocation, const TestArguments& arguments, const store::RunRecord& run) {
  if (!arguments.junit.empty())
    io::write_file(arguments.junit, suite::to_junit(run, checkout_folder(invocation.workspace.settings)));
  const std::string evidence =
      run.has_passed() ? "" : fmt::format("\nThe evidence is in {}; tiller report shows it.", run.folder.string());
  print(invocation.prints_json
            ? io::to_text(suite::to_json(run), 2)
            : fmt::format("\n{}{}{}{}", suite::headline(run), run.note.empty() ? "" : "\n", run.note, evidence));
}

constexpr const char* debugging_advice = R"(
The page is open as this folder's session, and "After each" and "After all" have not run. Try:
  tiller snapshot
  tiller screenshot
  tiller console
  tiller do 'the step, reworded'
  tiller close)";

constexpr Millis between_looks{200};

using Stamps = std::map<fs::path, fs::file_time_type>;

/// When each suite under these paths, and each file of named steps that may apply, was last written.
Stamps stamps_of(const std::vector<fs::path>& paths) {
  std::vector<fs::path> places;
  std::ranges::transform(paths, std::back_inserter(places), suite::without_lines);
  std::error_code ignored;
  std::erase_if(places, [&](const fs::path& place) { return !fs::exists(place, ignored); });
  std::vector<fs::path> files = suite::find_files(places, suite::is_suite_name);
  std::ranges::copy(suite::find_files({"."}, [](const std::string& name) { return suite::is_steps_file(name); }),
                    std::back_inserter(files));
  Stamps stamps;
  for (const fs::path& file : files) stamps[file] = fs::last_write_time(file, ignored);
  return stamps;
}

/// The browser stays up between runs. Only an interruption ends this.
Task<> watch(const Invocation& invocation, const TestArguments& arguments, suite::RunOptions options) {
  const Deadline deadline = invocation.deadline();
  const std::vector<fs::path> all = options.choice.paths;
  for (Stamps known = stamps_of(all);;) {
    try {
      store::Results results(invocation.workspace.settings.home);
      const store::RunRecord run = co_await suite::run_suites(invocation.workspace, results, options, deadline);
      tell_of_run(invocation, arguments, run);
    } catch (const Error& error) {
      print_error(error.describe());
    }
    deadline.throw_if_cancelled();
    print_error("Watching for edits; Ctrl+C ends it.");
    std::vector<fs::path> edited;
    // Until a look finds nothing more, since an editor may save in several steps.
    for (bool is_changing = false; edited.empty() || is_changing;) {
      const Deadline pause = deadline.within(between_looks);
      co_await pause.passing();
      deadline.throw_if_cancelled();
      const Stamps before = std::exchange(known, stamps_of(all));
      is_changing = known != before;
      for (const auto& [file, stamp] : known) {
        if (!before.contains(file) || before.at(file) != stamp) edited.push_back(file);
      }
    }
    const bool has_lines =
        std::ranges::any_of(all, [](const fs::path& each) { return suite::without_lines(each) != each; });
    options.choice.paths = has_lines || std::ranges::any_of(edited, suite::is_steps_file) ? all : edited;
  }
}

}  // namespace

Task<int> test(const Invocation& invocation, const TestArguments& arguments) {
  suite::RunOptions options{
      .choice = {.filter = arguments.filter,
                 .tags = arguments.tags.size() > 1 ? "(" + text::join(arguments.tags, ") and (") + ")"
                                                   : text::join(arguments.tags, ""),
                 .only_last_failed = arguments.last_failed,
                 .browsers = arguments.browsers},
      .jobs = arguments.debugs ? 1 : arguments.jobs,
      .retries = arguments.retries,
      .test_timeout = Millis(arguments.test_timeout_ms),
      .takes_step_screenshots = arguments.screenshots,
      .on_warning = warn};
  if (!arguments.paths.empty()) options.choice.paths.assign(arguments.paths.begin(), arguments.paths.end());
  read_shard(arguments.shard, options.choice);
  if (!arguments.junit.empty()) io::require_replaceable(arguments.junit, "JUnit report", {junit_signature});
  store::Results results(invocation.workspace.settings.home);
  if (arguments.lists || arguments.is_dry_run) {
    const suite::Selection selection(options.choice, results);
    std::ranges::for_each(selection.warnings, warn);
    co_return (arguments.lists ? list_tests : dry_run)(invocation, selection);
  }
  if (!invocation.prints_json) {
    options.on_serving = [](const std::string& base_url) { print("The application is at " + base_url); };
    options.on_test = [](const store::TestRecord& test, std::size_t done, std::size_t planned) {
      print(fmt::format("[{}/{}] {}", done, planned, suite::test_line(test)));
    };
  }
  if (arguments.watches) co_await watch(invocation, arguments, options);
  bool was_told = false;
  if (arguments.debugs) {
    shell::require_no_sessions();
    options.debug = [&](const store::RunRecord& run, session::Session& session) {
      tell_of_run(invocation, arguments, run);
      was_told = true;
      return shell::lend_session(invocation.workspace, session, [&] {
        (invocation.prints_json ? print_error : print)(debugging_advice);
        io::detach(failed);
      });
    };
  }
  const Deadline deadline = invocation.deadline();
  const store::RunRecord run = co_await suite::run_suites(invocation.workspace, results, std::move(options), deadline);
  if (!was_told) tell_of_run(invocation, arguments, run);
  co_return run.has_passed() ? passed : failed;
}

Task<int> results(const Invocation& invocation, const TestArguments& arguments) {
  const fs::path& home = invocation.workspace.settings.home;
  const store::RunRecord run = stored_run(home, arguments.run);
  print(invocation.prints_json ? io::to_text(suite::to_json(run), 2) : suite::summary(run));
  if (invocation.prints_json || arguments.run != 0) co_return passed;
  for (const auto& earlier : store::Results(home).recent(10)) {
    if (earlier.id < run.id) print((earlier.id + 1 == run.id ? "\n" : "") + suite::headline(earlier));
  }
  co_return passed;
}

Task<int> report(const Invocation& invocation, const TestArguments& arguments) {
  const fs::path& home = invocation.workspace.settings.home;
  std::vector<store::RunRecord> runs;
  for (const auto& other : arguments.paths) runs.push_back(stored_run(other, 0));
  const std::string gap = suite::gap_in_shards(runs);
  if (!gap.empty()) {
    runs.front().note = text::trim(runs.front().note + "\n" + gap);
    print_error(gap);
  }
  const int status = gap.empty() ? passed : failed;
  if (runs.empty()) runs.push_back(stored_run(home, arguments.run));
  if (arguments.output == "-") {
    print(suite::to_html(runs, "."));
    co_return status;
  }
  const fs::path file = fs::absolute(arguments.output.empty() ? home / "report.html" : fs::path(arguments.output));
  io::require_replaceable(file, "report of tiller's", {store::report_signature});
  io::write_file(file, suite::to_html(runs, file.parent_path()));
  print(invocation.prints_json ? io::to_text({{"report", file.string()}}) : file.string());
  co_return status;
}

}  // namespace tiller::cli
