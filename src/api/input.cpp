#include "api/handles.hpp"

namespace tiller {
namespace {

using command::UseMouse;
using core::Motion;

core::Button button_of(MouseButton button) { return static_cast<core::Button>(button); }

}  // namespace

Keyboard Page::keyboard() const { return api::Access::make<Keyboard>(*target_); }
Mouse Page::mouse() const { return api::Access::make<Mouse>(*target_); }

ActionResult Keyboard::down(const std::string& key, const CallOptions& options) const {
  return api::act(*target_, command::HoldKey{key}, options);
}
ActionResult Keyboard::up(const std::string& key, const CallOptions& options) const {
  return api::act(*target_, command::HoldKey{key, true}, options);
}
ActionResult Keyboard::press(const std::string& key, const CallOptions& options) const {
  return api::act(*target_, command::PressKey{.key = key}, options);
}
ActionResult Keyboard::type(const std::string& text, const CallOptions& options) const {
  return api::act(*target_, command::TypeKeys{text}, options);
}
ActionResult Keyboard::insert_text(const std::string& text, const CallOptions& options) const {
  return api::act(*target_, command::InsertText{text}, options);
}

ActionResult Mouse::move(double x, double y, int steps, const CallOptions& options) const {
  if (steps < 1) throw Failure("invalid", "a move has at least one step");
  return api::act(*target_, UseMouse{.motion = Motion::move, .x = x, .y = y, .steps = steps}, options);
}
ActionResult Mouse::down(MouseButton button, const CallOptions& options) const {
  return api::act(*target_, UseMouse{.motion = Motion::down, .button = button_of(button)}, options);
}
ActionResult Mouse::up(MouseButton button, const CallOptions& options) const {
  return api::act(*target_, UseMouse{.motion = Motion::up, .button = button_of(button)}, options);
}
ActionResult Mouse::click(double x, double y, MouseButton button, int count, const CallOptions& options) const {
  return api::act(*target_,
                  UseMouse{.motion = Motion::click, .x = x, .y = y, .button = button_of(button), .count = count},
                  options);
}
ActionResult Mouse::wheel(double dx, double dy, const CallOptions& options) const {
  return api::act(*target_, UseMouse{.motion = Motion::wheel, .dx = dx, .dy = dy}, options);
}

}  // namespace tiller
