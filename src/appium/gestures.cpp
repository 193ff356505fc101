#include "appium/gestures.hpp"

#include <cmath>
#include <map>

#include "io/text.hpp"

namespace tiller::appium {
namespace {

constexpr int long_press_ms = 800;

Json move(Point to, int ms = 0) {
  return {{"type", "pointerMove"}, {"duration", ms}, {"x", std::lround(to.x)}, {"y", std::lround(to.y)}};
}
Json down() { return {{"type", "pointerDown"}, {"button", 0}}; }
Json up() { return {{"type", "pointerUp"}, {"button", 0}}; }
Json hold(int ms) { return {{"type", "pause"}, {"duration", ms}}; }

Request perform(const Json& source) { return {"/actions", {{"actions", Json::array({source})}}}; }

Request finger(const std::vector<Json>& actions) {
  return perform(
      {{"type", "pointer"}, {"id", "finger"}, {"parameters", {{"pointerType", "touch"}}}, {"actions", actions}});
}

Request extension(const char* name, const Json& argument) {
  return {"/execute/sync", {{"script", name}, {"args", Json::array({argument})}}};
}

}  // namespace

Request tap(Point at, Gesture gesture) {
  std::vector<Json> actions{move(at), down(), hold(gesture == Gesture::right_click ? long_press_ms : 50), up()};
  if (gesture == Gesture::double_click) actions.insert(actions.end(), {hold(80), down(), hold(50), up()});
  return finger(actions);
}

Request drag(Point from, Point to) {
  return finger({move(from), down(), hold(long_press_ms), move(to, 600), hold(200), up()});
}

Request swipe(const Rect& area, core::Direction direction, double amount) {
  const bool is_across = direction == core::Direction::left || direction == core::Direction::right;
  // The edges belong to the system's own gestures.
  const double room = (is_across ? area.width : area.height) * 0.6;
  const double half = (amount > 0 ? std::min(amount, room) : room) /
                      (direction == core::Direction::down || direction == core::Direction::right ? 2 : -2);
  const Point centre{area.x + area.width / 2, area.y + area.height / 2};
  const Point offset = is_across ? Point{half, 0} : Point{0, half};
  // The finger rests before it lifts, or the content would fly on.
  return finger({move({centre.x + offset.x, centre.y + offset.y}), down(),
                 move({centre.x - offset.x, centre.y - offset.y}, 400), hold(150), up()});
}

Request type_text(const std::string& text) {
  Json actions = Json::array();
  for (const auto& character : text::characters(text)) {
    for (const char* type : {"keyDown", "keyUp"}) actions.push_back({{"type", type}, {"value", character}});
  }
  return perform({{"type", "key"}, {"id", "keyboard"}, {"actions", actions}});
}

Request type_on_android(const std::string& text) {
  const bool is_ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  return is_ascii ? type_text(text) : extension("mobile: type", {{"text", text}});
}

Request press_key(const std::string& key, bool is_ios) {
  static const std::map<std::string, int> android{
      {"home", 3},        {"back", 4},  {"arrowup", 19}, {"arrowdown", 20}, {"arrowleft", 21},
      {"arrowright", 22}, {"tab", 61},  {"space", 62},   {"enter", 66},     {"return", 66},
      {"backspace", 67},  {"menu", 82}, {"search", 84},  {"escape", 111},   {"delete", 112}};
  static const std::map<std::string, const char*> ios{
      {"enter", "\n"}, {"return", "\n"}, {"tab", "\t"}, {"space", " "}, {"backspace", "\b"}};
  const std::string name = text::join(text::words(key), "");
  if (text::characters(key).size() == 1) return type_text(key);
  if (is_ios && name == "home") return extension("mobile: pressButton", {{"name", "home"}});
  if (is_ios && ios.contains(name)) return type_text(ios.at(name));
  if (!is_ios && android.contains(name)) return extension("mobile: pressKey", {{"keycode", android.at(name)}});
  throw Error(Code::unsupported, "the key \"{}\" is not available on {}", text::shorten(key, 40),
              is_ios ? "iOS" : "Android");
}

}  // namespace tiller::appium
