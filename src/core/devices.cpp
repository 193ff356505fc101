#include "core/devices.hpp"

#include <array>

#include "io/text.hpp"

namespace tiller::core {
namespace {

struct Handset {
  const char* name;
  int width;
  int height;
  double scale;
  const char* system;  ///< As a user agent has it.
};

constexpr auto devices = std::to_array<Handset>({
    {"iPhone SE", 375, 667, 2, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 15", 393, 852, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 12", 390, 844, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 13", 390, 844, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 14", 390, 844, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 15 Pro Max", 430, 932, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPhone 16", 393, 852, 3, "iPhone; CPU iPhone OS 17_5 like Mac OS X"},
    {"iPad Pro 11", 834, 1194, 2, "iPad; CPU OS 17_5 like Mac OS X"},
    {"Pixel 5", 393, 851, 2.75, "Linux; Android 14; Pixel 5"},
    {"iPad Mini", 768, 1024, 2, "iPad; CPU OS 17_5 like Mac OS X"},
    {"Pixel 7", 412, 915, 2.625, "Linux; Android 14; Pixel 7"},
    {"Galaxy S24", 360, 780, 3, "Linux; Android 14; SM-S921B"},
});

}  // namespace

Device device_named(const std::string& name) {
  text::Strings names{"Desktop Chrome"};
  if (text::words(name) == text::words(names.front())) return {.name = names.front()};
  for (const Handset& device : devices) {
    names.emplace_back(device.name);
    const bool is_turned = text::words(name) == text::words(names.back() + " landscape");
    if (!is_turned && text::words(name) != text::words(device.name)) continue;
    Device found{name, {device.width, device.height, device.scale, true, true}};
    if (is_turned) std::swap(found.viewport.width, found.viewport.height);
    found.user_agent =
        fmt::format("Mozilla/5.0 ({}) {}", device.system,
                    text::contains(device.system, "Android")
                        ? "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Mobile Safari/537.36"
                        : "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.5 Mobile/15E148 Safari/604.1");
    return found;
  }
  throw Error(Code::invalid, "the device \"{}\" is not one of {}; for another, give a viewport and a userAgent",
              text::shorten(name, 60), text::join(names, ", "));
}

}  // namespace tiller::core
