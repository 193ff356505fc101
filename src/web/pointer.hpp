// Real mouse input, aimed through every frame between an element and the screen.
#pragma once

#include "surface/surface.hpp"
#include "web/settler.hpp"

namespace tiller::web {

class Pointer {
 public:
  Pointer(View& view, Settler& settler) : view_(view), settler_(settler) {}

  Task<Node> point_at(Handle target, Gesture gesture, const Deadline& deadline);
  Task<> click_at(Point point, bool in_page, const Deadline& deadline);
  Task<Nodes> drag(Handle source, Handle destination, const Deadline& deadline);

  /// Carries a point in a frame out to the tab's viewport, scrolling as needed. Throws when something covers it on
  /// the way. With `guards`, the frames passed through will swallow a click that lands on them.
  Task<Point> reach_through_frames(DocumentPtr document, Json aim, bool guards, const Deadline& deadline);
  /// As above, but only the arithmetic.
  Task<Point> to_viewport(DocumentPtr document, Point point, const Deadline& deadline);

 private:
  Task<> send(MouseEvent::Kind kind, Point at, const Deadline& deadline);
  Task<> carry(const Place& source, const Place& destination, Point from, const Deadline& deadline);
  Task<> await_frames(int count, const Deadline& deadline);

  View& view_;
  Settler& settler_;
};

}  // namespace tiller::web
