// The keyboard and the mouse, with no target and no checks. What is put down stays so until it is let go, or the page
// closes, and other actions are made with it held.
#pragma once

#include <tiller/locator.hpp>

namespace tiller {

// NOLINTBEGIN(modernize-use-nodiscard): an action's result may be ignored
class TILLER_API Keyboard {
 public:
  ActionResult down(const std::string& key, const CallOptions& options = {}) const;
  ActionResult up(const std::string& key, const CallOptions& options = {}) const;
  ActionResult press(const std::string& key, const CallOptions& options = {}) const;
  ActionResult type(const std::string& text, const CallOptions& options = {}) const;
  /// With no keys, as an input method does.
  ActionResult insert_text(const std::string& text, const CallOptions& options = {}) const;

 private:
  friend struct detail::Access;
  explicit Keyboard(std::shared_ptr<const detail::Target> target) : target_(std::move(target)) {}

  std::shared_ptr<const detail::Target> target_;
};

enum class MouseButton : std::uint8_t { left, middle, right };

/// Its points are CSS pixels from the viewport's top left corner.
class TILLER_API Mouse {
 public:
  ActionResult move(double x, double y, int steps = 1, const CallOptions& options = {}) const;
  ActionResult down(MouseButton button = MouseButton::left, const CallOptions& options = {}) const;
  ActionResult up(MouseButton button = MouseButton::left, const CallOptions& options = {}) const;
  ActionResult click(double x, double y, MouseButton button = MouseButton::left, int count = 1,
                     const CallOptions& options = {}) const;
  ActionResult wheel(double dx, double dy, const CallOptions& options = {}) const;

 private:
  friend struct detail::Access;
  explicit Mouse(std::shared_ptr<const detail::Target> target) : target_(std::move(target)) {}

  std::shared_ptr<const detail::Target> target_;
};
// NOLINTEND(modernize-use-nodiscard)

}  // namespace tiller
