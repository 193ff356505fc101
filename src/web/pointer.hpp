// Real mouse input, aimed through every frame between an element and the screen.
#pragma once

#include "web/action.hpp"

namespace tiller::web {

Task<Node> point_at(Action& action, Handle target, Gesture gesture);
Task<> click_at(Action& action, Point point, bool in_page);
Task<Nodes> drag(Action& action, Handle source, Handle destination);

/// Carries a point in a frame out to the tab's viewport, scrolling as needed. Throws when something covers it on the
/// way. With `guards`, the frames passed through will swallow a click that lands on them.
Task<Point> reach_through_frames(Action& action, DocumentPtr document, runtime::Aim aim, bool guards);
/// As above, but only the arithmetic.
Task<Point> to_viewport(const View& view, DocumentPtr document, Point point, Progress& progress);

}  // namespace tiller::web
