// Runs somebody's pytest project, and records it as tiller's own runs are recorded.
#include <algorithm>

#include "io/process.hpp"
#include "suite/evidence.hpp"
#include "suite/junit.hpp"
#include "suite/runner.hpp"

namespace tiller::suite {
namespace {

constexpr Millis run_limit{30 * 60 * 1000};

/// What the project's own hooks saved for this test during this run.
std::vector<fs::path> files_left_for(const store::TestRecord& test, fs::file_time_type since, bool is_only_failure) {
  std::vector<fs::path> files;
  std::error_code ignored;
  const std::string name = "-" + text::slug(test.name.substr(test.name.rfind(':') + 1), 200) + "-";
  for (const auto& entry : fs::directory_iterator("screenshots/failures", ignored)) {
    const bool is_named = text::contains("-" + text::slug(entry.path().stem().string(), 400) + "-", name);
    if (entry.is_regular_file() && entry.last_write_time() >= since && (is_named || is_only_failure))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void keep_evidence(store::TestRecord& test, const std::vector<fs::path>& files, const fs::path& run_folder,
                   const Secrets& secrets) {
  const std::string folder = folder_for(test.file, test.name);
  std::string report = fmt::format("{} in {} failed\n\n{}\n", test.name, test.file, test.error);
  for (const auto& file : files) {
    if (file.extension() == ".txt")
      report += fmt::format("\n{}:\n{}\n", file.string(), text::shorten(io::read_file(file), 20'000));
    if (file.extension() != ".png") continue;
    test.screenshot = folder + "/failure.png";
    io::write_file(run_folder / test.screenshot, io::read_file(file));
  }
  test.evidence = folder + "/failure.txt";
  io::write_file(run_folder / test.evidence, secrets.mask(report));
}

/// "" when the tests account for the status. A plug-in, such as one for coverage, may fail a run whose tests all
/// passed.
std::string note_on(std::optional<int> status, const std::string& output, const std::vector<store::TestRecord>& tests) {
  const bool has_failure = std::ranges::any_of(tests, &store::TestRecord::has_failed);
  if ((status == 0 && !tests.empty()) || (status == 1 && has_failure)) return "";
  const std::string last_words = output.substr(output.size() - std::min<std::size_t>(output.size(), 1500));
  const std::string what = !status        ? "pytest was stopped before it ended"
                           : *status == 5 ? "pytest found no tests"
                                          : fmt::format("pytest ended with status {}", *status);
  // pytest's report of a failure may show a password that only the test's own driver knew to mask.
  return has_failure ? what : fmt::format("{}:\n{}", what, text::trim(last_words));
}

}  // namespace

std::vector<fs::path> find_pytest_files(const std::vector<fs::path>& paths) {
  auto files = find_files(paths, [](const std::string& name) {
    return (name.starts_with("test_") && name.ends_with(".py")) || name.ends_with("_test.py");
  });
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".py"; });
  return files;
}

fs::path find_python() {
  for (const auto* folder : {".venv", "venv", "env"}) {
    if (const fs::path python = fs::absolute(folder) / (io::on_windows ? "Scripts/python.exe" : "bin/python");
        io::is_executable(python))
      return python;
  }
  return io::find_on_path(io::on_windows ? "python" : "python3").value_or("python3");
}

Task<store::RunRecord> run_pytest(session::Workspace& workspace, store::Results& results, RunOptions options,
                                  const Deadline& deadline) {
  const Clock::time_point began = Clock::now();
  const std::int64_t id = results.begin_run("pytest", 0);
  if (options.on_start) options.on_start(id);
  const fs::path folder = results.folder_of(id);
  const io::TemporaryFolder scratch;
  const fs::path junit = scratch.path() / "junit.xml";
  const fs::file_time_type since = fs::last_write_time(scratch.path());
  io::Process::Options launch{
      .command = {find_python().string(), "-m", "pytest", "-q", "--continue-on-collection-errors", "-o",
                  "junit_family=xunit1", "--junitxml=" + junit.string()},
      .environment = {{"TILLER_RUN", std::to_string(id)},
                      {"TILLER_HOME", workspace.settings.home.string()},
                      {"TILLER_PROGRAM", io::own_executable().string()}},
      .ends_with_parent = true};
  if (!options.choice.filter.empty()) launch.command.push_back("-k=" + options.choice.filter);
  for (const auto& path : options.choice.paths) {
    if (path != ".") launch.command.push_back(fs::absolute(path).string());
  }

  std::optional<int> status;
  std::string output;
  try {
    io::Process process(deadline.loop(), launch);
    const Deadline limit = deadline.within(options.run_timeout.value_or(run_limit));
    const auto stopped = co_await io::failure_of(process.exit_status(limit));
    const Deadline now(deadline.loop(), Millis(0));
    status = co_await process.exit_status(now);
    if (!status) {
      // Interrupted rather than killed, pytest still writes what it has.
      process.interrupt();
      const Deadline grace(deadline.loop(), Millis(stopped ? 500 : 5000));
      co_await process.exit_status(grace);
    }
    output = process.output();
  } catch (const Error& error) {
    status = 127;
    output = error.what();
  }

  const Secrets secrets(workspace.settings.variables);
  const store::RunRecord so_far = results.run(id).value_or(store::RunRecord());
  auto tests = fs::exists(junit) ? parse_junit(io::read_file(junit)) : std::vector<store::TestRecord>();
  // tiller's own fixture has recorded its tests already, with better evidence.
  std::erase_if(tests, [&](const store::TestRecord& test) {
    return std::ranges::any_of(so_far.tests,
                               [&](const auto& known) { return known.file == test.file && known.name == test.name; });
  });
  std::vector<store::TestRecord> all = so_far.tests;
  all.insert(all.end(), tests.begin(), tests.end());
  const bool has_one_failure = std::ranges::count_if(all, &store::TestRecord::has_failed) == 1;
  for (store::TestRecord& test : tests) {
    test.error = secrets.mask(test.error);
    if (test.has_failed()) keep_evidence(test, files_left_for(test, since, has_one_failure), folder, secrets);
    results.add_test(id, test);
  }
  results.finish_run(id, elapsed_since(began).count(), secrets.redact(note_on(status, output, all)), !status);
  co_return results.run(id).value_or(store::RunRecord());
}

}  // namespace tiller::suite
