#include "suite/report.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller::suite {

extern const char* const report_page;

namespace {

constexpr std::size_t most_listed = 30;

/// Pictures that are the same are embedded once.
class Pictures {
 public:
  /// Its place in the list, or null when it has been pruned.
  Json add(const fs::path& folder, const std::string& name) {
    std::error_code ignored;
    if (name.empty() || !fs::is_regular_file(folder / name, ignored)) return nullptr;
    const std::string bytes = io::read_file(folder / name);
    const auto [place, is_new] = places_.emplace(text::fingerprint(bytes), urls.size());
    if (is_new)
      urls.push_back(
          fmt::format("data:image/{};base64,{}", name.ends_with(".png") ? "png" : "jpeg", text::to_base64(bytes)));
    return place->second;
  }

  text::Strings urls;

 private:
  std::map<std::string, std::size_t> places_;
};

}  // namespace

std::string tally(const store::RunRecord& run) {
  std::string text = fmt::format("{} passed, {} failed", run.count("passed") + run.count("flaky"),
                                 run.count("failed") + run.count("error"));
  return run.count("skipped") == 0 ? text : fmt::format("{}, {} skipped", text, run.count("skipped"));
}

std::string headline(const store::RunRecord& run) {
  const std::string verdict = run.state == "running"       ? "is still running"
                              : run.state == "interrupted" ? "was interrupted"
                              : run.has_passed()           ? "passed"
                                                           : "failed";
  std::string text = fmt::format("Run {} {}: {}", run.id, verdict, tally(run));
  if (run.count("flaky") > 0) text += fmt::format(" ({} flaky)", run.count("flaky"));
  if (std::cmp_less(run.tests.size(), run.planned)) text += fmt::format(", of {}", run.planned);
  if (run.ms > 0) text += fmt::format(", in {:.1f} s", static_cast<double>(run.ms) / 1000);
  return fmt::format("{} ({}, {})", text, run.runner, run.started);
}

std::string test_line(const store::TestRecord& test) {
  const std::string_view mark = test.status == "passed"    ? "ok"
                                : test.status == "flaky"   ? "FLAKY"
                                : test.status == "skipped" ? "skip"
                                                           : "FAIL";
  const std::string line = fmt::format("{:5} {}: {} ({} ms)", mark, test.file, test.name, test.ms);
  return test.error.empty()
             ? line
             : line + "\n      " + text::replace_all(text::shorten(text::trim(test.error), 700), "\n", "\n      ");
}

std::string summary(const store::RunRecord& run) {
  text::Strings lines{headline(run)};
  if (!run.note.empty()) lines.push_back(run.note);
  std::size_t listed = 0;
  for (const auto& test : run.tests) {
    if ((run.tests.size() <= most_listed || test.status != "passed") && ++listed <= most_listed)
      lines.push_back(test_line(test));
  }
  if (listed > most_listed) lines.push_back(fmt::format("… and {} more that did not pass", listed - most_listed));
  return text::join(lines, "\n");
}

Json to_json(const store::RunRecord& run) {
  Json tests = Json::array();
  for (const auto& test : run.tests) tests.push_back(store::to_json(test));
  return {{"passed", run.has_passed()},
          {"run", run.id},
          {"state", run.state},
          {"started", run.started},
          {"runner", run.runner},
          {"ms", run.ms},
          {"note", run.note},
          {"folder", run.folder.string()},
          {"tests", tests}};
}

std::string to_html(const std::vector<store::RunRecord>& runs) {
  Pictures pictures;
  Json data = {{"runs", Json::array()}, {"tests", Json::array()}};
  for (const auto& run : runs) {
    data["runs"].push_back({{"headline", headline(run)}, {"note", run.note}, {"passed", run.has_passed()}});
    for (const auto& test : run.tests) {
      Json& shown = data["tests"].emplace_back(store::to_json(test));
      for (Json& step : shown["steps"]) step["screenshot"] = pictures.add(run.folder, step["screenshot"]);
      shown["screenshot"] = pictures.add(run.folder, test.screenshot);
      shown["evidence"] = !test.evidence.empty() && fs::exists(run.folder / test.evidence)
                              ? io::read_file(run.folder / test.evidence)
                              : "";
    }
  }
  data["pictures"] = std::move(pictures.urls);
  // With no "<" in it, the data cannot end its own element; the page puts it in as text.
  return text::replace_all(report_page, "\"RUN DATA\"", text::replace_all(io::to_text(data), "<", "\\u003c"));
}

}  // namespace tiller::suite
