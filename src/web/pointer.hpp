// Real mouse input, aimed through every frame between an element and the screen.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Acted> point_at(Action& action, Handle target, Pointing how);
Task<Acted> click_at(Action& action, Point point, bool in_page, std::vector<std::string> modifiers);
/// Turns the wheel where the page draws its own scrolling.
Task<Scrolling> scroll(Action& action, std::optional<Handle> target, std::optional<core::Direction> direction,
                       double amount);
Task<> await_main_frames(Action& action, int count);

/// Carries a point in a frame out to the tab's viewport, scrolling as needed. Throws when something covers it on the
/// way. With `guards`, the frames passed through will swallow a click that lands on them.
Task<Point> reach_through_frames(Action& action, DocumentPtr document, runtime::Aim aim, bool guards);
/// As above, but only the arithmetic.
Task<Point> to_viewport(const View& view, DocumentPtr document, Point point, Progress& progress);

}  // namespace tiller::web
