// Talks to the Appium server about one app: reads its screen, sends input, and waits for the screen to settle.
#pragma once

#include "appium/gestures.hpp"
#include "appium/screen.hpp"
#include "core/context.hpp"
#include "webdriver/session.hpp"

namespace tiller::appium {

class Device {
 public:
  /// An app has one page.
  static constexpr int tab = 1;
  static constexpr int most_swipes = 30;

  Device(std::shared_ptr<webdriver::Session> session, Ref first_ref)
      : screen(first_ref), session_(std::move(session)) {}

  Task<Json> get(std::string path, core::Progress& progress);
  Task<Json> send(Request request, core::Progress& progress);
  Task<> deliver(Request request, core::Progress& progress);
  /// Returns whether the screen has changed.
  Task<bool> look(core::Progress& progress);
  /// An app tells nothing of its work, so it counts as settled when two readings agree.
  Task<> settle(core::Progress& progress);
  /// Nothing tells where an app's input went, so the only evidence is a change on the screen.
  Task<Acted> act(Request request, core::Progress& progress);
  /// Swipes toward a match that is off the screen, or else down and then up the list, until the target shows.
  Task<Matches> search(core::Locator locator, FindOptions options, core::Progress& progress);
  Task<Element> ready(Handle target, core::Progress& progress);
  /// The path of the server's own object for the element.
  Task<std::string> address_of(const Element& element, core::Progress& progress);
  /// An empty field gives its hint as its text.
  Task<std::string> value_at(const std::string& address, const Element& element, core::Progress& progress);
  Task<Rect> window(core::Progress& progress);

  Screen screen;
  io::Observers<core::Event> events;
  bool has_just_settled = false;
  Ref last_filled = 0;  ///< By the last input.

 private:
  std::shared_ptr<webdriver::Session> session_;
};

}  // namespace tiller::appium
