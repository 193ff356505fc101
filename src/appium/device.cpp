#include "appium/device.hpp"

#include "appium/finder.hpp"
#include "io/url.hpp"

namespace tiller::appium {
namespace {

using core::Direction;
using core::Progress;

constexpr const char* element_key = "element-6066-11e4-a52e-4f735466cecf";
/// A driver waits up to ten seconds for an app to be idle before each answer.
constexpr Millis answer_limit{60'000};

}  // namespace

Task<Json> Device::get(std::string path, Progress& progress) {
  const Deadline limit = progress.within(answer_limit);
  co_return co_await session_->get(std::move(path), limit);
}

Task<Json> Device::send(Request request, Progress& progress) {
  const Deadline limit = progress.within(answer_limit);
  co_return co_await session_->post(std::move(request.path), std::move(request.body), limit);
}

Task<> Device::deliver(Request request, Progress& progress) {
  last_filled = 0;
  progress.begin_input();
  const Subscription logged = progress.awaiting(core::Wait::For::input);
  co_await send(std::move(request), progress);
  progress.confirm_input();
}

Task<bool> Device::look(Progress& progress) {
  has_just_settled = false;
  const Json xml = co_await get("/source", progress);
  co_return screen.update(io::to_plain_text(xml));
}

Task<> Device::settle(Progress& progress) {
  co_await look(progress);
  const Deadline timeout = progress.within(progress.timeouts().settling);
  bool has_changed = true;
  while (has_changed && !timeout.has_passed()) has_changed = co_await look(progress);
  if (has_changed)
    events.publish({event::StillPending{event::StillPending::Kind::in_page, "the screen keeps changing"}, tab});
  has_just_settled = true;
}

Task<Acted> Device::act(Request request, Progress& progress) {
  const std::string before = screen.source().xml;
  co_await deliver(std::move(request), progress);
  co_await settle(progress);
  co_return Acted{screen.source().xml != before ? Evidence::confirmed(Evidence::Observation::page_reacted)
                                                : Evidence::unverified("the screen did not change")};
}

Task<Matches> Device::search(core::Locator locator, FindOptions options, Progress& progress) {
  const Rect whole = co_await window(progress);
  Direction direction = Direction::down;
  for (int swipes = 0; swipes < most_swipes; ++swipes) {
    const auto& all = screen.source().elements;
    const auto list = std::ranges::find_if(all, [](const Element& each) {
      return each.is_visible && (each.node.role == "list" || each.node.role == "region");
    });
    const Matches hidden = find_on(screen, locator, {.includes_hidden = true});
    if (hidden.count > 0) {
      const double y = screen.element(hidden.first.front().node.ref).centre().y;
      direction = y < whole.height / 2 ? Direction::up : Direction::down;
    }
    if (list == all.end()) break;
    const std::string before = screen.source().xml;
    // Scrolling is part of aiming, and no input.
    co_await send(swipe(list->box.height > 0 ? list->box : whole, direction, 0), progress);
    co_await settle(progress);
    if (find_on(screen, locator, options).count > 0) break;
    if (screen.source().xml == before && (hidden.count > 0 || std::exchange(direction, Direction::up) == Direction::up))
      break;
  }
  co_return find_on(screen, locator, options);
}

Task<Element> Device::ready(Handle target, Progress& progress) {
  if (!target.just_found) co_await look(progress);
  const Element& element = screen.element(target.ref);
  if (!element.is_visible) throw Obstacle(Code::covered, "it is not on the screen; scroll to it", true);
  if (!element.is_enabled) throw Obstacle(Code::disabled, "it is disabled", true);
  co_return element;
}

Task<std::string> Device::address_of(const Element& element, Progress& progress) {
  const Request request{"/elements", {{"using", "xpath"}, {"value", element.path}}};
  const Json found = co_await send(request, progress);
  if (!found.is_array() || found.empty()) throw Obstacle(Code::stale, "the screen is changing", true);
  co_return "/element/" + io::percent_encode(io::string_member(found.front(), element_key));
}

Task<std::string> Device::value_at(const std::string& address, const Element& element, Progress& progress) {
  const Json value = co_await get(address + "/text", progress);
  const std::string text = value.is_null() ? "" : io::to_plain_text(value);
  const auto& now = screen.source().elements;
  const bool reads_empty = std::ranges::any_of(
      now, [&](const Element& each) { return each.node.ref == element.node.ref && each.node.value == ""; });
  co_return (reads_empty && (text == element.node.name || text == element.placeholder)) ? "" : text;
}

Task<Rect> Device::window(Progress& progress) {
  const Json size = co_await get("/window/rect", progress);
  co_return Rect{0, 0, io::number_member(size, "width"), io::number_member(size, "height")};
}

}  // namespace tiller::appium
