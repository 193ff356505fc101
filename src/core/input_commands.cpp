// Commands that send input.
#include "core/operation.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

Task<> point(Operation& operation, const Locator& target, Gesture gesture) {
  const Handle handle = co_await operation.locate(target);
  Node node = co_await operation.page.point_at(handle, gesture, operation.progress);
  operation.result.targets = {std::move(node)};
  operation.result.outcome = outcome::Pointed{gesture};
}

/// A password that a caller spelt out is hidden from now on, as a named secret is.
void note_password(Operation& operation, const std::string& text, bool is_hidden_field) {
  operation.result.typed_a_password = is_hidden_field && !operation.holds_secret && !text.empty();
  if (operation.result.typed_a_password) operation.environment.secrets.add_password(text);
}

}  // namespace

Task<> attempt(Operation& operation, const command::ClickElement& command) {
  return point(operation, command.target, Gesture::click);
}
Task<> attempt(Operation& operation, const command::DoubleClick& command) {
  return point(operation, command.target, Gesture::double_click);
}
Task<> attempt(Operation& operation, const command::RightClick& command) {
  return point(operation, command.target, Gesture::right_click);
}
Task<> attempt(Operation& operation, const command::Hover& command) {
  return point(operation, command.target, Gesture::hover);
}

Task<> attempt(Operation& operation, const command::SendKeys& command) {
  Result& result = operation.result;
  const Handle target = co_await operation.locate(command.target);
  Entered entered = co_await operation.page.fill(target, command.text, operation.holds_secret, operation.progress);
  note_password(operation, command.text, entered.is_secret);
  if (entered.is_secret) entered.value.reset();
  if (!entered.loss.empty()) {
    result.failure.value = entered.value;
    throw Obstacle(Code::mismatch, entered.loss, false);
  }
  result.targets = {entered.node};
  result.outcome = outcome::Filled{entered.value, entered.value && entered.value != command.text};
}

Task<> attempt(Operation& operation, const command::SelectOption& command) {
  Result& result = operation.result;
  const Handle target = co_await operation.locate(command.target);
  const Entered entered = co_await operation.page.choose(target, command.text, operation.progress);
  const std::string chosen = entered.value.value_or(text::join(command.text, ", "));
  if (!entered.loss.empty()) {
    result.failure.value = chosen;
    throw Obstacle(Code::mismatch, entered.loss, false);
  }
  result.targets = {entered.node};
  result.outcome = outcome::Selected{chosen};
}

Task<> attempt(Operation& operation, const command::SetChecked& command) {
  Result& result = operation.result;
  const Handle target = co_await operation.locate(command.target);
  ElementState state = co_await operation.page.inspect(target.ref, operation.progress);
  if (!state.is_checked) throw Obstacle(Code::invalid, "it is no checkbox, radio button or switch", false);
  const auto is_done = [&] { return state.is_checked == command.checked && !state.is_mixed; };
  if (!is_done() && !command.checked && state.node.role == "radio")
    throw Obstacle(Code::invalid, "a radio button is cleared by choosing another", false);
  const outcome::Toggled toggled{command.checked, is_done()};
  result.targets = {state.node};
  // A mixed box may need two clicks.
  for (int clicks = state.is_mixed ? 2 : 1; !is_done(); --clicks) {
    if (clicks == 0) throw Obstacle(Code::mismatch, "it was clicked, but did not change", false);
    result.targets.front() = co_await operation.page.point_at(target, Gesture::click, operation.progress);
    try {
      state = co_await operation.page.inspect(target.ref, operation.progress);
    } catch (const Error& error) {
      if (error.code() != Code::stale && error.code() != Code::dialog) throw;
      break;  // The click took it away, as ticking off a task may.
    }
  }
  result.outcome = toggled;
}

Task<> attempt(Operation& operation, const command::PressKey& command) {
  const auto target = co_await operation.locate_if_given(command.target);
  co_await operation.page.press(command.key, target, operation.progress);
  operation.result.outcome = outcome::Pressed{command.key};
}

Task<> attempt(Operation& operation, const command::TypeText& command) {
  const bool is_hidden = co_await operation.page.type(command.text, operation.holds_secret, operation.progress);
  note_password(operation, command.text, is_hidden);
  operation.result.outcome = outcome::Typed{text::characters(command.text).size()};
}

Task<> attempt(Operation& operation, const command::DragAndDrop& command) {
  const Handle destination = co_await operation.locate(command.destination);
  const Handle source = co_await operation.locate(command.target);
  operation.result.targets = co_await operation.page.drag(source, destination, operation.progress);
  operation.result.outcome = outcome::Dragged();
}

Task<> attempt(Operation& operation, const command::UploadFile& command) {
  text::Strings paths;
  outcome::Uploaded uploaded;
  for (const auto& written : command.file_path) {
    const fs::path path = operation.files.resolve(written);
    if (!fs::is_regular_file(path)) throw Error(Code::invalid, "there is no file {}", path.string());
    paths.push_back(path.string());
    uploaded.names.push_back(path.filename().string());
  }
  BrowserPage& page = operation.page.in_browser("uploading");
  const Handle target = co_await operation.locate(command.target, true);
  Node node = co_await page.upload(target, paths, operation.progress);
  operation.result.targets = {std::move(node)};
  operation.result.outcome = std::move(uploaded);
}

Task<> attempt(Operation& operation, const command::Scroll& command) {
  const auto target = co_await operation.locate_if_given(command.target);
  std::optional<Direction> direction = command.direction;
  if (!direction && (!target || command.amount)) direction = Direction::down;
  const ScrollPosition position =
      co_await operation.page.scroll(target, direction, command.amount.value_or(0), operation.progress);
  operation.result.outcome = outcome::Scrolled{position};
}

Task<> attempt(Operation& operation, const command::ClickAt& command) {
  const Point given{command.x, command.y};
  Point point = given;
  bool in_page = false;
  if (const auto& picture = operation.environment.last_picture; picture && picture->url == operation.page.url()) {
    if (given.x >= picture->size.width || given.y >= picture->size.height) {
      throw Error(Code::invalid, "the point is outside the last screenshot, of {} by {}", picture->size.width,
                  picture->size.height);
    }
    const double scale = picture->area.width / picture->size.width;
    in_page = !picture->is_viewport;
    point = in_page ? Point{picture->area.x + given.x * scale,
                            picture->area.y + given.y * picture->area.height / picture->size.height}
                    : Point{given.x * scale, given.y * scale};
  }
  co_await operation.page.click_at(point, in_page, operation.progress);
  operation.result.outcome = outcome::ClickedAt{given};
}

Task<> attempt(Operation& operation, const command::HandleDialog& command) {
  const bool accepts = command.accept.value_or(true);
  const Dialog dialog = co_await operation.page.answer_dialog(accepts, command.text, operation.progress);
  operation.result.outcome = outcome::Answered{dialog, accepts};
}

}  // namespace tiller::core
