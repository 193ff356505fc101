#include "suite/report.hpp"

#include <algorithm>

#include "io/error.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::suite {

extern const char* const report_page;

namespace {

constexpr std::size_t most_listed = 30;

/// Of pictures and evidence. The rest are links into the run's folder.
constexpr std::size_t most_embedded = std::size_t{10} << 20U;

/// The files that a report shows or links to.
class Attachments {
 public:
  explicit Attachments(fs::path report_folder) : report_folder_(std::move(report_folder)) {}

  /// Null when it has been pruned.
  [[nodiscard]] Json link(const fs::path& folder, const std::string& name) const {
    std::error_code ignored;
    if (name.empty() || !fs::is_regular_file(folder / name, ignored)) return nullptr;
    text::Strings parts;
    for (const fs::path& part : fs::proximate(folder / name, report_folder_))
      parts.push_back(io::percent_encode(part.string()));
    return text::join(parts, "/");
  }

  /// Its place among the `pictures`, where those that are the same stand once; else as link().
  Json picture(const fs::path& folder, const std::string& name) {
    Json address = link(folder, name);
    if (address.is_null() || embedded_ > most_embedded) return address;
    const std::string bytes = io::read_file(folder / name);
    const auto [place, is_new] = places_.emplace(text::fingerprint(bytes), pictures.size());
    if (is_new) {
      pictures.push_back(
          fmt::format("data:image/{};base64,{}", name.ends_with(".png") ? "png" : "jpeg", text::to_base64(bytes)));
      embedded_ += pictures.back().size();
    }
    return place->second;
  }

  std::string content(const fs::path& folder, const std::string& name) {
    std::string own = link(folder, name).is_null() || embedded_ > most_embedded ? "" : io::read_file(folder / name);
    embedded_ += own.size();
    return own;
  }

  text::Strings pictures;

 private:
  fs::path report_folder_;
  std::map<std::string, std::size_t> places_;
  std::size_t embedded_ = 0;
};

}  // namespace

std::string tally(const store::RunRecord& run) {
  std::string text = fmt::format("{} passed, {} failed", run.count("passed") + run.count("flaky"),
                                 run.count("failed") + run.count("error"));
  if (run.count("stale") > 0) text += fmt::format(", {} to record again", run.count("stale"));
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
  if (run.shards > 1) text += fmt::format(", as shard {} of {}", run.shard, run.shards);
  if (run.ms > 0) text += fmt::format(", in {:.1f} s", static_cast<double>(run.ms) / 1000);
  return fmt::format("{} ({}, {})", text, run.runner, run.started);
}

std::string test_line(const store::TestRecord& test) {
  const std::string_view mark = test.status == "passed"    ? "ok"
                                : test.status == "flaky"   ? "FLAKY"
                                : test.status == "stale"   ? "STALE"
                                : test.status == "skipped" ? "skip"
                                                           : "FAIL";
  std::string line = fmt::format("{:5} {}: {} ({} ms)", mark, test.file, test.name, test.ms);
  for (const std::string& note : test.notes) line += "\n      note: " + text::shorten(note, 1200);
  return test.error.empty()
             ? line
             : line + "\n      " + text::replace_all(text::shorten(text::trim(test.error), 700), "\n", "\n      ");
}

std::string summary(const store::RunRecord& run) {
  text::Strings lines{headline(run)};
  if (!run.note.empty()) lines.push_back(run.note);
  std::size_t listed = 0;
  for (const auto& test : run.tests) {
    if ((run.tests.size() <= most_listed || test.status != "passed" || !test.notes.empty()) && ++listed <= most_listed)
      lines.push_back(test_line(test));
  }
  if (listed > most_listed)
    lines.push_back(fmt::format("… and {} more that did not pass, or have notes", listed - most_listed));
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

std::string gap_in_shards(const std::vector<store::RunRecord>& runs) {
  const auto widest = std::ranges::max_element(runs, {}, &store::RunRecord::shards);
  if (widest == runs.end() || widest->shards == 1) return "";
  if (std::ranges::count(runs, widest->shards, &store::RunRecord::shards) != std::ssize(runs))
    return "these runs are not shards of one job: they were split in different ways";
  text::Strings faults;
  for (std::int64_t shard = 1; shard <= widest->shards; ++shard) {
    const auto count = std::ranges::count(runs, shard, &store::RunRecord::shard);
    if (count != 1)
      faults.push_back(
          fmt::format("shard {} of {} is {}", shard, widest->shards, count == 0 ? "missing" : "there more than once"));
  }
  return text::join(faults, "; ");
}

std::string to_html(const std::vector<store::RunRecord>& runs, const fs::path& report_folder) {
  Attachments attachments(report_folder);
  Json data = {{"runs", Json::array()}, {"tests", Json::array()}};
  std::vector<std::pair<const store::TestRecord*, fs::path>> tests;
  for (const auto& run : runs) {
    data["runs"].push_back({{"headline", headline(run)}, {"note", run.note}, {"passed", run.has_passed()}});
    for (const auto& test : run.tests) tests.emplace_back(&test, run.folder);
  }
  // What is embedded first is what is most wanted: each failure's evidence, its steps, and then the rest.
  std::ranges::stable_partition(tests, [](const auto& each) { return !each.first->error.empty(); });
  for (const auto& [test, folder] : tests) {
    Json& shown = data["tests"].emplace_back(store::to_json(*test));
    shown["screenshot"] = test->error.empty() ? attachments.link(folder, test->screenshot)
                                              : attachments.picture(folder, test->screenshot);
    shown["evidence"] = attachments.content(folder, test->evidence);
    shown["evidenceFile"] = attachments.link(folder, test->evidence);
    shown["trace"] = attachments.link(folder, test->trace);
    for (Json& video : shown["videos"]) video = attachments.link(folder, video);
  }
  for (std::size_t at = 0; at < tests.size(); ++at) {
    for (Json& step : data["tests"][at]["steps"])
      step["screenshot"] = attachments.picture(tests[at].second, step["screenshot"]);
  }
  data["pictures"] = std::move(attachments.pictures);
  // With no "<" in it, the data cannot end its own element; the page puts it in as text.
  return text::replace_all(report_page, "\"RUN DATA\"", text::replace_all(io::to_text(data), "<", "\\u003c"));
}

}  // namespace tiller::suite
