// Fingers and keys, as the bodies of WebDriver requests.
#pragma once

#include "core/types.hpp"

namespace tiller::appium {

struct Request {
  std::string path;
  Json body;
};

/// A right click is a long press.
Request tap(Point at, Gesture gesture);
Request drag(Point from, Point to);
/// Moves the content of `area` by `amount`, or by most of the area. `direction` is up, down, left or right.
Request swipe(const Rect& area, core::Direction direction, double amount);
Request type_text(const std::string& text);
/// Keys reach only the characters of the device's key map.
Request type_on_android(const std::string& text);
/// Throws `unsupported` for a key that the platform lacks.
Request press_key(const std::string& key, bool is_ios);

}  // namespace tiller::appium
