// Commands that send input.
#include "core/operation.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

std::optional<Point> point_of(std::optional<double> x, std::optional<double> y, std::string_view names) {
  if (x.has_value() != y.has_value()) throw Error(Code::invalid, "a point needs both {}", names);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

template <class Command>
Task<> point(Operation& operation, const Command& command, Gesture gesture) {
  const Pointing how{gesture, point_of(command.x, command.y, "x and y"), command.modifiers.value_or(text::Strings())};
  const Handle handle = co_await operation.locate(command.target);
  const Acted acted = co_await operation.page.point_at(handle, how, operation.progress);
  operation.result.outcome = outcome::Pointed{operation.accept(acted), gesture};
}

struct PagePoint {
  Point point;
  bool in_page = false;  ///< Else in the viewport.
};

/// A point of the last screenshot of this page, or else of the viewport.
PagePoint from_last_picture(const Operation& operation, Point given) {
  const auto& picture = operation.environment.last_picture;
  if (!picture || picture->url != operation.page.url()) return {given};
  if (given.x >= picture->size.width || given.y >= picture->size.height) {
    throw Error(Code::invalid, "the point is outside the last screenshot, of {} by {}", picture->size.width,
                picture->size.height);
  }
  const double scale = picture->area.width / picture->size.width;
  if (picture->is_viewport) return {{given.x * scale, given.y * scale}};
  return {{picture->area.x + given.x * scale, picture->area.y + given.y * picture->area.height / picture->size.height},
          true};
}

/// All but the elements.
Dragging course_of(const Operation& operation, const command::DragAndDrop& command) {
  Dragging dragging{.from = point_of(command.x, command.y, "x and y"),
                    .to = point_of(command.target_x, command.target_y, "targetX and targetY"),
                    .modifiers = command.modifiers.value_or(text::Strings())};
  if (command.through) {
    for (const auto& [x, y] : *command.through) dragging.through.push_back({x, y});
  }
  if (command.dx || command.dy) {
    if (command.destination || dragging.to)
      throw Error(Code::invalid, "a drag ends at a second target, at a point or at an offset, and at only one");
    dragging.through.push_back({command.dx.value_or(0), command.dy.value_or(0)});
  }
  if (dragging.to && !command.destination) {
    const PagePoint end = from_last_picture(operation, *dragging.to);
    if (end.in_page) throw Error(Code::invalid, "a drag to a point needs the last screenshot to be of the viewport");
    dragging.to = end.point;
  }
  return dragging;
}

/// Those that the caller may read, with all that a folder holds.
text::Strings readable_paths(const Operation& operation, const text::Strings& written) {
  text::Strings paths;
  for (const auto& each : written) {
    fs::path path = operation.files.resolve(each);
    if (!path.has_filename()) path = path.parent_path();
    if (fs::is_directory(path)) {
      for (const auto& entry : fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink))
        std::ignore = operation.files.resolve(entry.path().string());
    } else if (!fs::is_regular_file(path)) {
      throw Error(Code::invalid, "there is no file {}", path.string());
    }
    paths.push_back(path.string());
  }
  return paths;
}

}  // namespace

Task<> attempt(Operation& operation, const command::ClickElement& command) {
  return point(operation, command, Gesture::click);
}
Task<> attempt(Operation& operation, const command::DoubleClick& command) {
  return point(operation, command, Gesture::double_click);
}
Task<> attempt(Operation& operation, const command::RightClick& command) {
  return point(operation, command, Gesture::right_click);
}
Task<> attempt(Operation& operation, const command::Hover& command) {
  return point(operation, command, Gesture::hover);
}

Task<> attempt(Operation& operation, const command::SendKeys& command) {
  const Handle target = co_await operation.locate(command.target);
  Acted acted = co_await operation.page.fill(target, command.text, operation.holds_secret, operation.progress);
  if (command.text.empty() && acted.targets.front().role == "combobox" && acted.value == "") {
    const auto dropdown = co_await operation.page.read_back(target.ref, operation.progress);
    if (dropdown) acted.value = dropdown->value;
    if (acted.value && !acted.value->empty())
      acted.evidence = Evidence::contradicted("its text was cleared, but its option is still chosen");
  }
  operation.environment.secrets.learn_from("", {{acted.targets.front().label(), command.text}});
  if (acted.is_secret) acted.value.reset();
  const bool is_reformatted = acted.value && text::trim(*acted.value) != text::trim(command.text);
  operation.result.outcome = outcome::Filled{operation.accept(acted), acted.value, is_reformatted};
}

Task<> attempt(Operation& operation, const command::SelectOption& command) {
  const Handle target = co_await operation.locate(command.target);
  const Acted acted = co_await operation.page.choose(target, command.text, operation.progress);
  operation.result.outcome =
      outcome::Selected{operation.accept(acted), acted.value.value_or(text::join(command.text, ", "))};
}

Task<> attempt(Operation& operation, const command::SelectText& command) {
  BrowserPage& page = operation.page.in_browser("select_text");
  const Handle target = co_await operation.locate(command.target);
  const std::string wanted = command.text.value_or("");
  const Acted acted = co_await page.select_text(target, wanted, operation.progress);
  operation.result.outcome = outcome::TextSelected{operation.accept(acted), acted.value.value_or("")};
}

Task<> attempt(Operation& operation, const command::Paste& command) {
  const text::Strings paths = readable_paths(operation, command.file_path.value_or(text::Strings()));
  const std::string text = command.text.value_or("");
  if (text.empty() && paths.empty()) throw Error(Code::invalid, "there is nothing to paste");
  BrowserPage& page = operation.page.in_browser("pasting");
  const auto target = co_await operation.locate_if_given(command.target);
  const Acted acted = co_await page.paste(target, text, operation.holds_secret, paths, operation.progress);
  operation.result.outcome = outcome::Pasted{operation.accept(acted)};
}

Task<> attempt(Operation& operation, const command::SetChecked& command) {
  Result& result = operation.result;
  Handle target = co_await operation.locate(command.target);
  ElementState state = co_await operation.page.inspect(target.ref, operation.progress);
  if (!state.is_checked) throw Obstacle(Code::invalid, "it is not a checkbox, radio button or switch", false);
  const auto is_done = [&] { return state.is_checked == command.checked && !state.is_mixed; };
  if (!is_done() && !command.checked && state.node.role == "radio")
    throw Obstacle(Code::invalid, "a radio button is cleared by choosing another", false);
  const bool was_so_already = is_done();
  result.targets = {state.node};
  // A mixed box may need two clicks.
  for (int clicks = state.is_mixed ? 2 : 1; clicks > 0 && !is_done(); --clicks) {
    const Acted clicked = co_await operation.page.point_at(target, Pointing(), operation.progress);
    operation.accept(clicked);
    const std::optional<ElementState> now = co_await operation.page.read_back(target.ref, operation.progress);
    if (!now) {  // The click took it away, as ticking off a task may.
      result.outcome = outcome::Toggled{Evidence::unverified("it can no longer be read"), command.checked};
      co_return;
    }
    state = *now;
    target = {state.node.ref, true};
  }
  const Acted acted{Evidence::of_reading(is_done(), "it was clicked, but did not change"), result.targets};
  result.outcome = outcome::Toggled{operation.accept(acted), command.checked, was_so_already};
}

Task<> attempt(Operation& operation, const command::PressKey& command) {
  const auto target = co_await operation.locate_if_given(command.target);
  const Acted acted = co_await operation.page.press(command.key, target, operation.progress);
  operation.result.outcome = outcome::Pressed{operation.accept(acted), acted.is_secret ? "***" : command.key};
}

Task<> attempt(Operation& operation, const command::TypeText& command) {
  const Acted acted = co_await operation.page.type(command.text, operation.holds_secret, operation.progress);
  operation.result.outcome = outcome::Typed{operation.accept(acted), text::characters(command.text).size()};
}

Task<> attempt(Operation& operation, const command::TypeKeys& command) {
  const command::TypeText whole{command.text};
  if (operation.holds_secret) co_return co_await attempt(operation, whole);
  const Millis delay(command.delay.value_or(0));
  const Acted acted = co_await operation.page.in_browser("keys").type_keys(command.text, delay, operation.progress);
  operation.result.outcome = outcome::Typed{operation.accept(acted), text::characters(command.text).size()};
}

Task<> attempt(Operation& operation, const command::DragAndDrop& command) {
  Dragging dragging = course_of(operation, command);
  dragging.destination = co_await operation.locate_if_given(command.destination);
  dragging.source = co_await operation.locate(command.target);
  const Acted acted = co_await operation.page.drag(dragging, operation.progress);
  operation.result.outcome = outcome::Dragged{operation.accept(acted)};
}

Task<> attempt(Operation& operation, const command::UploadFile& command) {
  const text::Strings paths = readable_paths(operation, command.file_path);
  BrowserPage& page = operation.page.in_browser("uploading");
  const Handle target = co_await operation.locate(command.target, true);
  const Acted acted = co_await page.upload(target, paths, operation.progress);
  outcome::Uploaded uploaded{operation.accept(acted), {}, acted.was_dropped};
  for (const fs::path path : paths) uploaded.names.push_back(path.filename().string());
  operation.result.outcome = std::move(uploaded);
}

Task<> attempt(Operation& operation, const command::GiveFiles& command) {
  const text::Strings paths = readable_paths(operation, command.file_path);
  const auto target = co_await operation.locate_if_given(command.target);
  const Acted acted = co_await operation.page.in_browser("uploading").give_files(target, paths, operation.progress);
  operation.result.outcome = outcome::Sent{operation.accept(acted), text::counted(paths.size(), "file")};
}

Task<> attempt(Operation& operation, const command::Scroll& command) {
  const auto target = co_await operation.locate_if_given(command.target);
  std::optional<Direction> direction = command.direction;
  if (!direction && (!target || command.amount)) direction = Direction::down;
  const Scrolling scrolled =
      co_await operation.page.scroll(target, direction, command.amount.value_or(0), operation.progress);
  operation.result.outcome = outcome::Scrolled{operation.accept({scrolled.evidence}), scrolled.position};
}

Task<> attempt(Operation& operation, const command::ClickAt& command) {
  const Point given{command.x, command.y};
  const PagePoint at = from_last_picture(operation, given);
  const text::Strings modifiers = command.modifiers.value_or(text::Strings());
  const Acted acted = co_await operation.page.click_at(at.point, at.in_page, modifiers, operation.progress);
  operation.result.outcome = outcome::ClickedAt{operation.accept(acted), given};
}

Task<> attempt(Operation& operation, const command::HandleDialog& command) {
  const bool accepts = command.accept.value_or(true);
  // An alert was accepted as it came, and has no other answer.
  if (auto& alerts = operation.environment.alerts; !operation.page.dialog() && !alerts.empty() && !command.text) {
    operation.result.outcome = outcome::Answered{alerts.front(), true};
    alerts.erase(alerts.begin());
    co_return;
  }
  const Dialog dialog = co_await operation.page.answer_dialog(accepts, command.text, operation.progress);
  operation.result.outcome = outcome::Answered{dialog, accepts};
}

}  // namespace tiller::core
