#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

constexpr std::size_t longest_value_shown = 20'000;

Task<> try_evaluating(Step& step) {
  const std::string script = step.operation.text("script");
  const auto target = co_await step.locate_if_given();
  step.result.value = co_await step.surface().evaluate(script, target, step.attempt_limit());
  step.driver.secrets().redact_all(step.result.value);
  const std::string shown = io::to_text(step.result.value);
  step.result.line = "evaluated to " + text::shorten(shown, longest_value_shown);
  if (shown.size() > longest_value_shown) step.result.line += fmt::format(" ({} bytes in all)", shown.size());
}

Task<> try_screenshot(Step& step) {
  const fs::path path = step.output_path("outputPath", "screenshot.png");
  const std::string extension = text::lower(path.extension().string());
  const auto target = co_await step.locate_if_given();
  PictureRequest request;
  request.capture = {.ref = target ? target->ref : 0,
                     .full_page = step.operation.flag("fullPage"),
                     .with_refs = step.operation.flag("annotate"),
                     .as_jpeg = extension == ".jpg" || extension == ".jpeg"};
  const Picture picture = co_await step.driver.screenshot(request, step.deadline);
  co_await write_picture(picture, path, step.deadline);
  step.result.value = path.string();
  step.result.line =
      fmt::format("saved a screenshot of {} by {}{} to {}", picture.frame.size.width, picture.frame.size.height,
                  picture.is_cut ? ", cut at the largest size," : "", path.string());
}

Task<> save_pdf(Step& step) {
  const fs::path path = step.output_path("outputPath", "page.pdf");
  const Deadline limit = step.deadline.renewed(Millis(60'000));
  const std::string pdf = co_await step.surface().print_pdf(limit);
  io::write_file(path, pdf);
  step.result.value = path.string();
  step.result.line = "saved a PDF to " + path.string();
}

}  // namespace

std::span<const Handler> output_handlers() {
  static constexpr auto handlers = std::to_array<Handler>({
      {"evaluate", [](Step& step) { return step.persist("run a script on", try_evaluating); }},
      {"take_screenshot", [](Step& step) { return step.persist("take a picture of", try_screenshot); }},
      {"save_pdf", save_pdf},
  });
  return handlers;
}

}  // namespace tiller::ops
