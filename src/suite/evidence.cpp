#include "suite/evidence.hpp"

#include "core/saved_state.hpp"
#include "wire/logs.hpp"

namespace tiller::suite {
namespace {

constexpr std::size_t entries_kept = 25;

std::string last_of(text::Strings lines) {
  if (lines.size() > entries_kept) lines.erase(lines.begin(), lines.end() - entries_kept);
  return lines.empty() ? "(none)" : text::join(lines, "\n");
}

Task<> add_browser_parts(driver::Driver& driver, std::string& report, const Deadline& deadline) {
  core::Context* const opened = co_await driver.context(deadline);
  core::BrowserContext& context = opened->in_browser("the console");
  core::Progress progress = driver.reading_progress(deadline);
  text::Strings lines;
  for (const LoggedMessage& entry : context.console()) lines.push_back(wire::render_message(entry, driver.secrets()));
  report += "\n\nConsole:\n" + last_of(std::exchange(lines, {}));
  const std::vector<NetworkEntry> requests = co_await context.network("", true, progress);
  co_await core::learn_credentials(context, requests, driver.secrets(), progress);
  for (const NetworkEntry& entry : requests) {
    const bool is_asset = entry.type != "Document" && entry.type != "XHR" && entry.type != "Fetch";
    if (!is_asset || entry.status >= 400 || !entry.failure.empty())
      lines.push_back(wire::render_request(entry, true, driver.secrets()));
  }
  report += "\n\nThe page's requests:\n" + last_of(lines);
  const wire::SnapshotRequest request{.max_tokens = 3000};
  const std::string snapshot = co_await driver.snapshot(request, deadline);
  report += "\n\nSnapshot:\n" + snapshot;
}

}  // namespace

std::string folder_for(const std::string& file, const std::string& name) {
  return text::slug(name, 50) + "-" + text::fingerprint(file + "\n" + name).substr(10);
}

void note_recordings(driver::Driver& driver, const fs::path& run_folder, store::TestRecord& test) {
  const recording::Recordings& kept = driver.recorder().recordings();
  test.trace = kept.trace.empty() ? "" : kept.trace.lexically_relative(run_folder).string();
  test.videos.clear();
  for (const fs::path& video : kept.videos) test.videos.push_back(video.lexically_relative(run_folder).string());
  for (const std::string& problem : kept.problems) test.steps.push_back({"Recording", problem});
}

Task<std::string> save_screenshot(driver::Driver& driver, fs::path run_folder, std::string name,
                                  const Deadline& deadline) {
  if (!driver.is_open() || driver.url() == "about:blank") co_return "";
  const core::PictureRequest request{.capture = {.as_jpeg = true}, .fits_a_model = true, .is_background = true};
  try {
    const core::Picture picture = co_await driver.screenshot(request, deadline);
    co_await core::write_picture(picture, run_folder / name, deadline);
  } catch (const Error& error) {
    if (error.code() == Code::storage) throw;
    co_return "";
  }
  co_return name;
}

Task<> collect_evidence(driver::Driver* driver, fs::path run_folder, std::string folder, store::TestRecord& test,
                        const Deadline& deadline) {
  std::string report =
      fmt::format("{} in {} failed at {}\n\n{}", test.name, test.file, text::now_as("%Y-%m-%d %H:%M:%S"), test.error);
  if (driver != nullptr && driver->is_open()) {
    text::Strings lines;
    for (const auto& exchange : driver->exchanges())
      lines.push_back(wire::render_request(exchange.entry, true, driver->secrets()));
    if (!lines.empty()) report += "\n\nThe test's own requests:\n" + last_of(lines);
    const auto failure = co_await io::failure_of(add_browser_parts(*driver, report, deadline));
    if (failure) report += "\n\nThe page could not be read: " + failure->describe();
    if (!failure) test.screenshot = co_await save_screenshot(*driver, run_folder, folder + "/failure.jpg", deadline);
    report = driver->secrets().mask(report);
  }
  test.evidence = folder + "/failure.txt";
  io::write_file(run_folder / test.evidence, report + "\n");
}

}  // namespace tiller::suite
