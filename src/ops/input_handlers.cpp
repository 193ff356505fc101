#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

constexpr std::array<std::string_view, 4> gesture_verbs{"click", "double-click", "right-click", "hover over"};
constexpr std::array<std::string_view, 4> gestures_done{"clicked", "double-clicked", "right-clicked", "hovered over"};

template <Gesture gesture>
Task<> try_pointing(Step& step) {
  const Handle target = co_await step.locate(step.operation.first_target());
  const Node node = co_await step.surface().point_at(target, gesture, step.attempt_limit());
  step.acted_on(gestures_done[static_cast<std::size_t>(gesture)], node);
}

template <Gesture gesture>
Task<> point(Step& step) {
  return step.persist(gesture_verbs[static_cast<std::size_t>(gesture)], try_pointing<gesture>);
}

Task<> try_filling(Step& step) {
  const std::string text = step.operation.text("text");
  const Handle target = co_await step.locate(step.operation.first_target());
  const Entered entered = co_await step.surface().fill(target, text, step.holds_secret, step.attempt_limit());
  step.result.typed_a_password = entered.is_secret && !step.holds_secret && !text.empty();
  if (step.result.typed_a_password) step.driver.secrets().add_password(text);
  const bool tells_value = entered.value && !entered.is_secret;
  const std::string now = tells_value ? "; its value is now " + quote(entered.value.value_or("")) : "";
  if (!entered.loss.empty()) throw Obstacle(Code::mismatch, entered.loss + now, false);
  step.acted_on("filled", entered.node);
  if (tells_value) step.result.value = *entered.value;
  if (entered.value != text) step.result.line += now;
}

Task<> try_choosing(Step& step) {
  const auto options = step.operation.texts("text");
  const Handle target = co_await step.locate(step.operation.first_target());
  const Entered entered = co_await step.surface().choose(target, options, step.attempt_limit());
  const std::string chosen = entered.value.value_or(text::join(options, ", "));
  if (!entered.loss.empty()) throw Obstacle(Code::mismatch, fmt::format("{}: {}", entered.loss, quote(chosen)), false);
  step.acted_on(fmt::format("selected {} in", quote(chosen)), entered.node);
  step.result.value = chosen;
}

Task<> try_checking(Step& step) {
  const bool wanted = step.operation.flag("checked");
  const Handle target = co_await step.locate(step.operation.first_target());
  ElementState state = co_await step.surface().inspect(target.ref, step.attempt_limit());
  if (!state.is_checked) throw Obstacle(Code::invalid, "it is no checkbox, radio button or switch", false);
  const auto is_done = [&] { return state.is_checked == wanted && !state.is_mixed; };
  if (is_done()) {
    step.acted_on(wanted ? "already checked:" : "already unchecked:", state.node);
    co_return;
  }
  if (!wanted && state.node.role == "radio")
    throw Obstacle(Code::invalid, "a radio button is cleared by choosing another", false);
  // A mixed box may need two clicks.
  for (int clicks = state.is_mixed ? 2 : 1; clicks > 0 && !is_done(); --clicks) {
    const Node node = co_await step.surface().point_at(target, Gesture::click, step.attempt_limit());
    step.acted_on(wanted ? "checked" : "unchecked", node);
    try {
      state = co_await step.surface().inspect(target.ref, step.attempt_limit());
    } catch (const Error& error) {
      if (error.code() != Code::stale && error.code() != Code::dialog) throw;
      co_return;  // The click took it away, as ticking off a task may.
    }
  }
  if (!is_done()) throw Obstacle(Code::mismatch, "it was clicked, but did not change", false);
}

Task<> try_pressing(Step& step) {
  const std::string key = step.operation.text("key");
  const auto target = co_await step.locate_if_given();
  co_await step.surface().press(key, target, step.attempt_limit());
  step.result.line = "pressed " + escape(key);
}

Task<> try_dragging(Step& step) {
  const Handle destination = co_await step.locate(step.operation.second_target());
  const Handle source = co_await step.locate(step.operation.first_target());
  step.result.targets = co_await step.surface().drag(source, destination, step.attempt_limit());
  step.result.line =
      fmt::format("dragged {} to {}", identify(step.result.targets.at(0)), identify(step.result.targets.at(1)));
}

Task<> try_uploading(Step& step) {
  text::Strings paths;
  text::Strings names;
  for (const auto& written : step.operation.texts("filePath")) {
    const fs::path path = step.driver.options().surface.files.resolve(written);
    if (!fs::is_regular_file(path)) throw Error(Code::invalid, "there is no file {}", path.string());
    paths.push_back(path.string());
    names.push_back(quote(path.filename().string()));
  }
  const Handle target = co_await step.locate(step.operation.first_target());
  const Node node = co_await step.surface().upload(target, paths, step.attempt_limit());
  step.acted_on(fmt::format("gave {} to", text::join(names, ", ")), node);
}

Task<> try_scrolling(Step& step) {
  const auto target = co_await step.locate_if_given();
  std::string direction = step.operation.text("direction");
  if (direction.empty() && (!target || step.operation.has("amount"))) direction = "down";
  const ScrollPosition position =
      co_await step.surface().scroll(target, direction, step.operation.number("amount"), step.attempt_limit());
  step.result.line = position.end > 0 ? fmt::format("scrolled to {:.0f} of {:.0f} px", position.at, position.end)
                                      : "scrolled, as far as there was room";
}

Task<> type_text(Step& step) {
  const std::string text = step.operation.text("text");
  const bool is_hidden = co_await step.surface().type(text, step.holds_secret, step.attempt_limit());
  step.result.typed_a_password = is_hidden && !step.holds_secret;
  if (step.result.typed_a_password) step.driver.secrets().add_password(text);
  step.result.line = "typed " + text::counted(text::characters(text).size(), "character");
}

Task<> click_at(Step& step) {
  const Point given{step.operation.number("x"), step.operation.number("y")};
  Point point = given;
  bool in_page = false;
  if (const auto& picture = step.driver.last_picture; picture && picture->url == step.driver.url()) {
    if (given.x >= picture->size.width || given.y >= picture->size.height) {
      throw Error(Code::invalid, "the point is outside the last screenshot, of {} by {}", picture->size.width,
                  picture->size.height);
    }
    const double scale = picture->area.width / picture->size.width;
    in_page = true;
    point = {picture->area.x + given.x * scale,
             picture->area.y + given.y * picture->area.height / picture->size.height};
    if (picture->is_viewport) {
      in_page = false;
      point = {given.x * scale, given.y * scale};
    }
  }
  co_await step.surface().click_at(point, in_page, step.attempt_limit());
  step.result.line = fmt::format("clicked at {}, {}", given.x, given.y);
}

Task<> handle_dialog(Step& step) {
  const bool accepts = !step.operation.has("accept") || step.operation.flag("accept");
  std::optional<std::string> text;
  if (step.operation.has("text")) text = step.operation.text("text");
  const Event dialog = co_await step.surface().answer_dialog(accepts, text, step.attempt_limit());
  step.result.line =
      fmt::format("{} the {} {}", accepts ? "accepted" : "dismissed", dialog.summary, quote(dialog.quoted));
}

}  // namespace

std::span<const Handler> input_handlers() {
  static constexpr auto handlers = std::to_array<Handler>({
      {"click_element", point<Gesture::click>},
      {"double_click", point<Gesture::double_click>},
      {"right_click", point<Gesture::right_click>},
      {"hover", point<Gesture::hover>},
      {"send_keys", [](Step& step) { return step.persist("fill", try_filling); }},
      {"select_option", [](Step& step) { return step.persist("select in", try_choosing); }},
      {"set_checked", [](Step& step) { return step.persist("set", try_checking); }},
      {"press_key", [](Step& step) { return step.persist("press a key on", try_pressing); }},
      {"drag_and_drop", [](Step& step) { return step.persist("drag and drop", try_dragging); }},
      {"upload_file", [](Step& step) { return step.persist("upload to", try_uploading); }},
      {"scroll", [](Step& step) { return step.persist("scroll", try_scrolling); }},
      {"type_text", type_text},
      {"click_at", click_at},
      {"handle_dialog", handle_dialog},
  });
  return handlers;
}

}  // namespace tiller::ops
