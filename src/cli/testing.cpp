// `tiller test`, `results` and `report`.
#include "cli/commands.hpp"
#include "suite/junit.hpp"
#include "suite/report.hpp"
#include "suite/runner.hpp"

namespace tiller::cli {
namespace {

void read_shard(const std::string& written, suite::RunOptions& options) {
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

}  // namespace

Task<int> test(const Invocation& invocation, const TestArguments& arguments) {
  suite::RunOptions options{.filter = arguments.filter,
                            .jobs = arguments.jobs,
                            .retries = arguments.retries,
                            .test_timeout = Millis(arguments.test_timeout_ms),
                            .takes_step_screenshots = arguments.screenshots};
  if (!arguments.paths.empty()) options.paths.assign(arguments.paths.begin(), arguments.paths.end());
  read_shard(arguments.shard, options);
  options.on_warning = [](const std::string& warning) { print_error("warning: " + warning); };
  if (!invocation.prints_json) {
    options.on_test = [](const store::TestRecord& test, std::size_t done, std::size_t planned) {
      print(fmt::format("[{}/{}] {}", done, planned, suite::test_line(test)));
    };
  }
  store::Results results(invocation.workspace.settings.home);
  const Deadline deadline = invocation.deadline();
  const store::RunRecord run = co_await suite::run_suites(invocation.workspace, results, std::move(options), deadline);
  if (!arguments.junit.empty()) io::write_file(arguments.junit, suite::to_junit(run));
  const std::string evidence =
      run.has_passed() ? "" : fmt::format("\nThe evidence is in {}; tiller report shows it.", run.folder.string());
  print(invocation.prints_json ? io::to_text(suite::to_json(run), 2) : "\n" + suite::headline(run) + evidence);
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
  if (runs.empty()) runs.push_back(stored_run(home, arguments.run));
  if (arguments.output == "-") {
    print(suite::to_html(runs));
    co_return passed;
  }
  const fs::path file = fs::absolute(arguments.output.empty() ? home / "report.html" : fs::path(arguments.output));
  io::write_file(file, suite::to_html(runs));
  print(invocation.prints_json ? io::to_text({{"report", file.string()}}) : file.string());
  co_return passed;
}

}  // namespace tiller::cli
