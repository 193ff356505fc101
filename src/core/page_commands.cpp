// Commands that move a page to another document, or take something from it.
#include "core/operation.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {
namespace {

Task<> traverse(Operation& operation, int steps) {
  const Acted acted = co_await operation.page.traverse(steps, operation.progress);
  operation.result.outcome = outcome::Traversed{operation.accept(acted), steps};
}

Task<ElementState> look_at(Operation& operation, const Locator& target) {
  const Handle handle = co_await operation.locate(target);
  ElementState element = co_await operation.page.inspect(handle.ref, operation.progress);
  operation.result.targets = {element.node};
  co_return element;
}

}  // namespace

Task<> attempt(Operation& operation, const command::Navigate& command) {
  const std::string url = operation.allowed_url(command.url);
  if (text::lower(url).starts_with("javascript:"))
    throw Error(Code::invalid, "a javascript: address is not a page; use evaluate");
  operation.environment.secrets.learn_from(url);
  if (const auto parsed = io::parse_url(url); parsed && command.username) {
    const Credentials credentials{parsed->origin(), *command.username, command.password.value_or("")};
    operation.environment.secrets.add_password(credentials.password);
    co_await operation.context.in_browser("HTTP authentication").add_credentials(credentials, operation.progress);
  }
  operation.environment.last_picture.reset();
  const Arrival arrival = co_await operation.page.navigate(url, operation.progress);
  operation.result.outcome = outcome::Navigated{operation.accept({arrival.evidence}), url, operation.page.url(),
                                                arrival.is_download ? 0 : operation.page.status(), arrival.is_download};
}

Task<> attempt(Operation& operation, const command::GoBack& /*command*/) { return traverse(operation, -1); }
Task<> attempt(Operation& operation, const command::GoForward& /*command*/) { return traverse(operation, 1); }
Task<> attempt(Operation& operation, const command::Reload& /*command*/) { return traverse(operation, 0); }

Task<> attempt(Operation& operation, const command::SetViewport& command) {
  co_await operation.page.in_browser("set_viewport").resize(command.width, command.height, operation.progress);
  operation.environment.last_picture.reset();
  operation.result.outcome = outcome::Resized{command.width, command.height};
}

Task<> attempt(Operation& operation, const command::FindElement& command) {
  ElementState element = co_await look_at(operation, command.target);
  operation.result.outcome = outcome::Found{std::move(element)};
}

Task<> attempt(Operation& operation, const command::GetElementText& command) {
  const ElementState element = co_await look_at(operation, command.target);
  operation.result.outcome =
      outcome::Read{element.value && !element.is_secret ? *element.value : element.text.as_drawn(),
                    element.is_secret && element.value && !element.value->empty()};
}

Task<> attempt(Operation& operation, const command::Evaluate& command) {
  BrowserPage& page = operation.page.in_browser("running a script");
  const auto target = co_await operation.locate_if_given(command.target);
  auto value = co_await page.evaluate(command.script, target, operation.progress);
  operation.result.outcome.emplace<outcome::Evaluated>().value = std::move(value).value_or(Json());
}

Task<Capture> capture_page(Page& page, const Secrets& secrets, PictureRequest request, Progress& progress) {
  // The page is told only of texts that it shows already, and so never learns a secret.
  if (request.is_stored || !secrets.is_empty()) {
    const ShownText shown = co_await page.text(progress);
    request.capture.covered = secrets.found_in(shown.written + "\n" + shown.in_fields,
                                               request.is_stored ? Audience::storage : Audience::reader);
  }
  co_return co_await page.capture(request.capture, progress);
}

Task<Picture> take_picture(Page& page, Environment& environment, PictureRequest request, Progress& progress) {
  Capture capture = co_await capture_page(page, environment.secrets, request, progress);
  Picture picture = co_await finish_picture(std::move(capture), request, progress.limit());
  picture.frame.url = page.url();
  if (!request.is_background) environment.last_picture = picture.frame;
  co_return picture;
}

Task<> attempt(Operation& operation, const command::TakeScreenshot& command) {
  const fs::path path = operation.output_path(command.output_path, "screenshot.png");
  const std::string extension = text::lower(path.extension().string());
  io::require_replaceable(path, "picture", {"\x89PNG", "\xFF\xD8\xFF"});
  const auto target = co_await operation.locate_if_given(command.target);
  PictureRequest request;
  request.capture = {.ref = target ? target->ref : 0,
                     .full_page = command.full_page.value_or(false),
                     .with_refs = command.annotate.value_or(false),
                     .as_jpeg = extension == ".jpg" || extension == ".jpeg"};
  const Picture picture = co_await take_picture(operation.page, operation.environment, request, operation.progress);
  co_await write_picture(picture, path, operation.progress.limit());
  operation.result.outcome = outcome::PictureSaved{path, picture.frame.size, picture.omissions};
}

Task<> attempt(Operation& operation, const command::SavePdf& command) {
  const fs::path path = operation.output_path(command.output_path, "page.pdf");
  io::require_replaceable(path, "PDF", {"%PDF"});
  const std::string pdf = co_await operation.page.in_browser("printing to PDF").print_pdf(operation.progress);
  io::write_file(path, pdf);
  operation.result.outcome = outcome::PdfSaved{path};
}

}  // namespace tiller::core
