#include "appium/app_page.hpp"

#include <set>

#include "appium/device.hpp"
#include "appium/finder.hpp"
#include "core/read_back.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::appium {
namespace {

using core::Direction;
using core::Progress;

constexpr const char* usual_server = "http://127.0.0.1:4723";
/// A driver may install itself and the app.
constexpr Millis start_limit{300'000};
constexpr Millis polling_interval{200};

Point point_in(const Element& element, std::optional<Point> offset) {
  if (!offset) return element.centre();
  if (offset->x >= element.box.width || offset->y >= element.box.height)
    throw Obstacle(Code::invalid, "the point is outside it", false);
  return {element.box.x + offset->x, element.box.y + offset->y};
}

class AppPage final : public core::Page {
 public:
  AppPage(std::shared_ptr<webdriver::Session> session, const ContextOptions& options)
      : device_(std::move(session), options.first_ref), is_ios_(options.platform == "ios") {}

  Task<> start(Json settings, Progress& progress) {
    const Request request{"/appium/settings", {{"settings", settings}}};
    if (!settings.is_null()) co_await device_.send(request, progress);
    co_await device_.look(progress);
  }

  [[nodiscard]] core::Platform platform() const { return is_ios_ ? core::Platform::ios : core::Platform::android; }
  [[nodiscard]] Ref next_ref() const { return device_.screen.next_ref(); }
  [[nodiscard]] int number() const override { return Device::tab; }
  [[nodiscard]] std::string url() const override { return device_.screen.url(); }
  [[nodiscard]] bool is_closed() const override { return false; }
  [[nodiscard]] std::optional<core::Dialog> dialog() const override { return std::nullopt; }
  core::BrowserPage& in_browser(std::string_view feature) override { lacks(feature); }

  Task<Snapshot> read(ReadRequest request, Progress& progress) override {
    co_await device_.look(progress);
    if (request.reading == Reading::seen && request.under == 0) device_.screen.mark_seen();
    co_return device_.screen.page(request.under);
  }

  Task<Changes> changes(bool /*as_new_page*/, Progress& progress) override {
    if (!std::exchange(device_.has_just_settled, false)) co_await device_.look(progress);
    co_return device_.screen.take_changes();
  }

  Task<Matches> find(const core::Locator& locator, FindOptions options, Progress& progress) override {
    co_await device_.look(progress);
    Matches matches = find_on(device_.screen, locator, options);
    // Android lists only what is on the screen, so there it waits first for what may still come by itself.
    const bool is_elsewhere = matches.hidden > 0 || (!is_ios_ && progress.for_target().has_passed());
    if (matches.count == 0 && options.may_scroll && is_elsewhere)
      matches = co_await device_.search(locator, options, progress);
    if (locator.query() != nullptr && locator.query()->matching == core::Matching::described)
      matches.doubt = "those words may be a description; put the element's name in quotation marks";
    co_return matches;
  }

  Task<std::vector<Match>> nearest(const core::Query& query, Progress& /*progress*/) override {
    co_return nearest_on(device_.screen, query);
  }

  Task<Scopes> scopes_of(Ref ref, Progress& /*progress*/) override {
    co_return scopes_on(device_.screen, device_.screen.element(ref));
  }

  Task<ElementState> inspect(Ref ref, Progress& progress) override {
    co_await device_.look(progress);
    const Element element = device_.screen.element(ref);
    ElementState state{.node = device_.screen.describe(element),
                       .text = {element.text, element.text},
                       .value = element.node.value,
                       .is_secret = element.is_secret,
                       .is_visible = element.is_visible,
                       .is_enabled = element.is_enabled,
                       .is_focused = element.is_focused,
                       .is_checked = element.is_checked};
    if (element.is_field() && !element.is_secret) {
      const std::string address = co_await device_.address_of(element, progress);
      state.value = co_await device_.value_at(address, element, progress);
    }
    co_return state;
  }

  Task<std::optional<ElementState>> read_back(Ref ref, Progress& progress) override {
    try {
      co_return co_await inspect(ref, progress);
    } catch (const Obstacle& obstacle) {
      if (obstacle.code() != Code::stale) throw;
    }
    co_return std::nullopt;
  }

  Task<ShownText> text(Progress& progress) override {
    co_await device_.look(progress);
    ShownText shown;
    shown.written = shown.drawn = device_.screen.source().elements.front().text;
    co_return shown;
  }

  Task<> await_change(Progress& progress) override {
    const Deadline pause = progress.for_target().within(polling_interval);
    co_await pause.passing();
  }

  Task<Capture> capture(const CaptureRequest& request, Progress& progress) override {
    co_await device_.look(progress);
    Capture capture;
    std::string address;
    capture.area = co_await device_.window(progress);
    if (request.ref != 0) {
      const Element element = device_.screen.element(request.ref);
      capture.area = element.box;
      address = co_await device_.address_of(element, progress);
    }
    for (const Element& element : device_.screen.source().elements) {
      const Rect box{element.box.x - capture.area.x, element.box.y - capture.area.y, element.box.width,
                     element.box.height};
      const auto is_shown_here = [&](const std::string& secret) {
        return text::contains(element.node.name, secret) || text::contains(element.node.value.value_or(""), secret);
      };
      if (holding_secrets_.contains(element.node.ref) || std::ranges::any_of(request.covered, is_shown_here))
        capture.marks.push_back({0, box});
      if (request.with_refs && element.is_control() && element.is_visible)
        capture.marks.push_back({element.node.ref, box});
    }
    const Json image = co_await device_.get(address + "/screenshot", progress);
    capture.tiles.push_back(text::replace_all(text::replace_all(io::to_plain_text(image), "\r", ""), "\n", ""));
    co_return capture;
  }

  Task<Acted> point_at(Handle target, Pointing how, Progress& progress) override {
    const Gesture gesture = how.gesture;
    if (!how.modifiers.empty()) lacks("holding a key");
    if (gesture == Gesture::hover) lacks("hovering");
    const Element element = co_await device_.ready(target, progress);
    const Node node = device_.screen.describe(element);
    Request request = tap(point_in(element, how.at), gesture);
    if (gesture == Gesture::click && !how.at) {
      const std::string address = co_await device_.address_of(element, progress);
      request = {address + "/click", Json::object()};
    }
    Acted acted = co_await device_.act(request, progress);
    acted.targets = {node};
    co_return acted;
  }

  Task<Acted> fill(Handle target, const std::string& text, bool is_secret, Progress& progress) override {
    const Element element = co_await device_.ready(target, progress);
    if (element.node.role == "slider") co_return co_await slide(element, text, progress);
    if (!element.is_field()) throw Obstacle(Code::invalid, "it is not a text field", false);
    Acted acted{.evidence = Evidence::unverified("it cannot be read back"),
                .targets = {device_.screen.describe(element)},
                .is_secret = is_secret || element.is_secret};
    const std::string address = co_await device_.address_of(element, progress);
    if (is_secret) holding_secrets_.insert(target.ref);
    const Request clearing{address + "/clear", Json::object()};
    const Request typing{address + "/value", {{"text", text}}};
    co_await device_.deliver(clearing, progress);
    if (!text.empty()) co_await device_.deliver(typing, progress);
    co_await device_.settle(progress);
    device_.last_filled = target.ref;
    if (element.is_secret) co_return acted;
    try {
      acted.value = co_await device_.value_at(address, element, progress);
    } catch (const webdriver::Refusal&) {  // The last character may have taken the app to another screen.
      co_return acted;
    }
    acted.evidence = Evidence::of_reading(core::took_text(text, element.node.value.value_or(""), *acted.value),
                                          "it did not take the text");
    co_return acted;
  }

  Task<Acted> choose(Handle target, const std::vector<std::string>& options, Progress& progress) override {
    const Element element = co_await device_.ready(target, progress);
    if (element.node.role != "combobox" || options.size() != 1)
      throw Obstacle(Code::invalid, "in an app, one option can be selected, in a spinner or a picker wheel", false);
    const Nodes targets{device_.screen.describe(element)};
    const std::string address = co_await device_.address_of(element, progress);
    const Request request = is_ios_ ? Request{address + "/value", {{"text", options.front()}}}
                                    : Request{address + "/click", Json::object()};
    const Ref first_new = device_.screen.next_ref();
    co_await device_.act(request, progress);
    if (is_ios_) {
      const std::string value = co_await device_.value_at(address, element, progress);
      co_return Acted{
          Evidence::of_reading(text::equal_ignoring_case(value, options.front()), "it shows another option"), targets,
          value};
    }
    const Matches matches = find_on(device_.screen, core::Locator::of({.value = "any", .name = options.front()}), {});
    if (matches.count != 1 || matches.first.front().node.ref < first_new)
      throw Error(Code::not_found, "it was tapped, and no list came up with one option \"{}\"", options.front());
    const Handle option{matches.first.front().node.ref, true};
    co_await point_at(option, Pointing(), progress);
    const bool is_shown = std::ranges::any_of(device_.screen.source().elements, [&](const Element& each) {
      return each.node.role == "combobox" && each.box.x == element.box.x && each.box.y == element.box.y &&
             text::equal_ignoring_case(each.node.value.value_or(""), options.front());
    });
    co_return Acted{is_shown ? Evidence::confirmed(Evidence::Observation::read_back)
                             : Evidence::unverified("it does not show the choice"),
                    targets};
  }

  Task<Acted> click_at(Point point, bool /*in_page*/, std::vector<std::string> modifiers, Progress& progress) override {
    if (!modifiers.empty()) lacks("holding a key");
    return device_.act(tap(point, Gesture::click), progress);
  }

  Task<Acted> drag(Dragging dragging, Progress& progress) override {
    if (!dragging.modifiers.empty()) lacks("holding a key");
    if (dragging.through.size() > (dragging.destination || dragging.to ? 0U : 1U)) lacks("a drag along a path");
    std::vector<Element> ends(1);
    ends.front() = co_await device_.ready(dragging.source, progress);
    if (dragging.destination) ends.push_back(device_.screen.element(dragging.destination->ref));
    Nodes nodes;
    for (const Element& end : ends) {
      if (!end.is_visible || end.box.width <= 0) throw Obstacle(Code::covered, "both ends must be on the screen", true);
      nodes.push_back(device_.screen.describe(end));
    }
    const Point from = point_in(ends.front(), dragging.from);
    Point to = dragging.destination ? point_in(ends.back(), dragging.to) : dragging.to.value_or(from);
    for (const Point offset : dragging.through) to = {from.x + offset.x, from.y + offset.y};
    Acted acted = co_await device_.act(appium::drag(from, to), progress);
    acted.targets = nodes;
    co_return acted;
  }

  Task<Acted> type(const std::string& text, bool is_secret, Progress& progress) override {
    co_await focus_last_filled(progress);
    bool is_for_secret_field = false;
    for (const Element& element : device_.screen.source().elements) {
      // iOS does not say which field has the focus.
      if (!element.is_field() || !(element.is_focused || is_ios_)) continue;
      is_for_secret_field |= element.is_secret;
      if (is_secret) holding_secrets_.insert(element.node.ref);
    }
    Acted acted = co_await device_.act(is_ios_ ? type_text(text) : type_on_android(text), progress);
    acted.is_secret = is_for_secret_field;
    co_return acted;
  }

  Task<Acted> press(const std::string& chord, std::optional<Handle> target, Progress& progress) override {
    const Request request = press_key(chord, is_ios_);
    if (!target && !text::contains(" back home menu ", " " + text::lower(chord) + " "))
      co_await focus_last_filled(progress);
    if (target) {
      const Element element = co_await device_.ready(*target, progress);
      if (!element.is_field()) throw Obstacle(Code::invalid, "in an app, only a text field takes keys", false);
      if (!element.is_focused) co_await point_at(*target, Pointing(), progress);
    }
    co_return co_await device_.act(request, progress);
  }

  Task<Scrolling> scroll(std::optional<Handle> target, std::optional<Direction> direction, double amount,
                         Progress& progress) override {
    co_await device_.look(progress);
    if (!direction) {
      if (device_.screen.element(target->ref).is_visible)
        co_return Scrolling{Evidence::confirmed(Evidence::Observation::read_back)};
      throw Obstacle(Code::unsupported, "an app scrolls only by a direction", false);
    }
    Rect area = co_await device_.window(progress);
    if (target) area = device_.screen.element(target->ref).box;
    const bool goes_to_end = direction == Direction::top || direction == Direction::bottom;
    const Request request = swipe(area,
                                  direction == Direction::top ? Direction::up
                                  : goes_to_end               ? Direction::down
                                                              : *direction,
                                  amount);
    const Acted first = co_await device_.act(request, progress);
    for (int swipes = 1; goes_to_end && first.evidence.is_confirmed(); ++swipes) {
      if (swipes == Device::most_swipes)
        throw Error(Code::limit, "it was swiped {} times, and has not come to its end", Device::most_swipes);
      const Acted next = co_await device_.act(request, progress);
      if (!next.evidence.is_confirmed()) break;
    }
    co_return Scrolling{first.evidence};
  }

  Task<core::Dialog> answer_dialog(bool accept, const std::optional<std::string>& text, Progress& progress) override {
    const Json message = co_await device_.get("/alert/text", progress);
    const Request typing{"/alert/text", {{"text", text.value_or("")}}};
    const Request answering{accept ? "/alert/accept" : "/alert/dismiss", Json::object()};
    if (text && !is_ios_)
      throw Error(Code::unsupported, "on Android, fill a dialog's field, and then answer it with no text");
    if (text) co_await device_.deliver(typing, progress);
    co_await device_.act(answering, progress);
    const core::Dialog answered{"alert", io::to_plain_text(message)};
    co_return answered;
  }

  /// Opens a deep link.
  Task<Arrival> navigate(const std::string& url, Progress& progress) override {
    const Request request{"/url", {{"url", url}}};
    const Acted acted = co_await device_.act(request, progress);
    co_return Arrival{acted.evidence};
  }

  Task<Acted> traverse(int steps, Progress& progress) override {
    if (steps != -1) lacks(steps == 0 ? "reloading" : "going forward");
    return device_.act({"/back", Json::object()}, progress);
  }

  io::Observers<core::Event>& events() { return device_.events; }

 private:
  [[noreturn]] void lacks(std::string_view feature) const { throw core::unsupported(feature, platform()); }

  /// Setting a field's text on Android does not give it the focus, which the keys that follow expect.
  Task<> focus_last_filled(Progress& progress) {
    co_await device_.look(progress);
    const auto& all = device_.screen.source().elements;
    const auto field = std::ranges::find(all, device_.last_filled, [](const Element& each) { return each.node.ref; });
    if (is_ios_ || device_.last_filled == 0 || field == all.end() || field->is_focused) co_return;
    const Handle target{device_.last_filled, true};
    co_await point_at(target, Pointing(), progress);
  }

  /// Android takes the slider's own number, and iOS a position from 0 to 1. Each shows the result in its own way.
  Task<Acted> slide(Element slider, std::string value, Progress& progress) {
    if (!text::to_number(value)) throw Obstacle(Code::invalid, "a slider takes a number", false);
    const Nodes targets{device_.screen.describe(slider)};
    const std::string address = co_await device_.address_of(slider, progress);
    const Request setting{address + "/value", {{"text", value}}};
    co_await device_.act(setting, progress);
    const std::string shown = co_await device_.value_at(address, slider, progress);
    co_return Acted{
        is_ios_ ? Evidence::unverified("it shows its value in another form")
                : Evidence::of_reading(text::to_number(shown) == text::to_number(value), "it shows another value"),
        targets, shown};
  }

  Device device_;
  bool is_ios_;
  std::set<Ref> holding_secrets_;
};

class AppContext final : public core::Context {
 public:
  AppContext(std::shared_ptr<webdriver::Session> session, std::shared_ptr<AppPage> page)
      : session_(std::move(session)), page_(std::move(page)) {}

  [[nodiscard]] core::Platform platform() const override { return page_->platform(); }
  [[nodiscard]] std::optional<Error> loss() const override { return session_->loss(); }
  [[nodiscard]] Ref next_ref() const override { return page_->next_ref(); }
  std::vector<core::PagePtr> pages() override { return {page_}; }
  io::Observers<core::Event>& events() override { return page_->events(); }
  core::BrowserContext& in_browser(std::string_view feature) override { throw core::unsupported(feature, platform()); }
  Task<> close(const Deadline& deadline) override { return session_->release(deadline); }

 private:
  std::shared_ptr<webdriver::Session> session_;
  std::shared_ptr<AppPage> page_;
};

}  // namespace

Task<std::unique_ptr<core::Context>> open_app(std::string server, const ContextOptions& options, io::HttpClient& http,
                                              const Deadline& deadline) {
  Json capabilities = options.server_capabilities;
  const Json settings = io::member(capabilities, "appium:settings");
  capabilities.erase("appium:settings");
  if (!capabilities.contains("appium:automationName") &&
      !io::member(capabilities, "appium:options").contains("automationName"))
    capabilities["appium:automationName"] = options.platform == "ios" ? "XCUITest" : "UiAutomator2";
  const Deadline limit = deadline.within(start_limit);
  const std::string url = io::complete_url(server.empty() ? usual_server : server, "");
  auto session = co_await webdriver::Session::create(http, url, std::move(capabilities), limit);
  const auto page = std::make_shared<AppPage>(session, options);
  Progress progress(limit, core::Timeouts{.other = start_limit});
  const auto failure = co_await io::failure_of(page->start(settings, progress));
  if (!failure) co_return std::make_unique<AppContext>(session, page);
  co_await session->release(limit);
  throw Error(*failure);
}

}  // namespace tiller::appium
