// Compares the page with a picture or a text that was stored earlier.
#include <algorithm>

#include "core/examine.hpp"
#include "io/future.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Editors change indentation's kind and the ends of lines, but not which line is inside which.
text::Strings baseline_lines(const std::string& content) {
  text::Strings lines;
  for (const std::string& line : text::split(content, '\n')) {
    const std::string words = text::squeeze(line);
    if (!words.empty()) lines.push_back(std::string(line.find_first_not_of(" \t"), ' ') + words);
  }
  return lines;
}

[[noreturn]] void refuse_new_baseline(Operation& operation, std::string_view kind, const fs::path& baseline) {
  operation.environment.has_made_baseline = true;
  throw Error(Code::mismatch, "there was no baseline, so this {} became {}; look at it, and run again", kind,
              baseline.string());
}

/// Call before a baseline is written. A server's error page is never what a page should look like.
void note_writing(const Operation& operation, bool updates, Finding& finding) {
  if (operation.page.status() >= 500)
    throw Error(Code::mismatch, "the page came with HTTP {}, so it did not become the baseline",
                operation.page.status());
  finding.replaced_baseline = updates;
  finding.number = operation.page.status();
}

Task<> examine_text(Operation& operation, Ref under, fs::path baseline, bool updates, Finding& finding) {
  const ReadRequest request{under, Reading::unseen};
  Snapshot page = co_await operation.page.read(request, operation.progress);
  const std::string content = operation.environment.to_baseline(std::move(page.nodes)) + "\n";
  const bool is_new = !fs::exists(baseline);
  const text::Strings actual = baseline_lines(content);
  const text::Strings wanted = is_new ? text::Strings() : baseline_lines(io::read_text_file(baseline));
  if (is_new || (updates && actual != wanted)) {
    note_writing(operation, updates, finding);
    io::write_file(baseline, content);
  }
  if (is_new && !updates) refuse_new_baseline(operation, "snapshot", baseline);
  finding.holds = updates || actual == wanted;
  if (finding.holds) co_return;
  const auto [found, expected] = std::ranges::mismatch(actual, wanted);
  finding.texts = {expected == wanted.end() ? "" : *expected, found == actual.end() ? "" : *found};
  finding.seen = (operation.environment.options.artifacts / (baseline.stem().string() + "-actual.txt")).string();
  io::write_file(*finding.seen, content);
}

Task<> examine_picture(Operation& operation, Ref ref, fs::path baseline, double tolerance, bool updates,
                       Finding& finding) {
  const Deadline& limit = operation.progress.limit();
  PictureRequest request;
  request.capture.ref = ref;
  request.is_background = true;
  const Picture picture = co_await take_picture(operation.page, operation.environment, request, operation.progress);
  if (!fs::exists(baseline)) {
    note_writing(operation, updates, finding);
    co_await write_picture(picture, baseline, limit);
    if (!updates) refuse_new_baseline(operation, "screenshot", baseline);
  }
  const auto comparing = io::offload(limit.loop(), [actual = picture.base64, baseline] {
    return compare_images(io::Image::decode(text::from_base64(actual)), io::Image::decode(io::read_file(baseline)));
  });
  const Comparison comparison = co_await comparing.get(limit, "comparing the pictures");
  finding.number = comparison.share_changed;
  finding.holds = comparison.share_changed <= tolerance;
  if (!finding.holds && updates) {
    note_writing(operation, updates, finding);
    co_await write_picture(picture, baseline, limit);
  }
  finding.holds |= updates;
  if (finding.holds) co_return;
  finding.seen = (operation.environment.options.artifacts / (baseline.stem().string() + "-diff.png")).string();
  io::write_file(*finding.seen, comparison.diff_png);
}

}  // namespace

Task<> examine(Operation& operation, const condition::LooksLike& test, Finding& finding) {
  const fs::path baseline = operation.files.resolve(test.baseline);
  const auto target = co_await operation.locate_if_given(test.target);
  const Ref ref = target ? target->ref : 0;
  const bool updates = operation.environment.options.updates_baselines && !finding.condition.negated;
  std::get<condition::LooksLike>(finding.condition.test).baseline = baseline.string();
  if (test.is_text()) co_return co_await examine_text(operation, ref, baseline, updates, finding);
  co_await examine_picture(operation, ref, baseline, test.tolerance, updates, finding);
}

}  // namespace tiller::core
