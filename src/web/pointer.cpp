#include "web/pointer.hpp"

#include <cmath>

namespace tiller::web {
namespace {

using Kind = MouseEvent::Kind;

/// Past the distance at which browsers and libraries take a press for a drag.
constexpr double drag_threshold = 12;
constexpr int drag_steps = 6;

Point point_in(const Json& wire) { return {io::number_member(wire, "x"), io::number_member(wire, "y")}; }

Json arguments_at(const Place& place, Point point) {
  Json arguments = target_arguments(place);
  arguments["x"] = point.x;
  arguments["y"] = point.y;
  return arguments;
}

/// A move alone waits for the next frame; a press sent right behind it does not.
std::vector<MouseEvent> events_for(Gesture gesture, Point at) {
  std::vector<MouseEvent> events{{Kind::move, at}};
  const int clicks = gesture == Gesture::hover ? 0 : gesture == Gesture::double_click ? 2 : 1;
  for (int count = 1; count <= clicks; ++count) {
    for (const Kind kind : {Kind::press, Kind::release})
      events.push_back({kind, at, gesture == Gesture::right_click, count});
  }
  return events;
}

Point between(Point from, Point to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// Sortable lists swap two items only once the pointer is past the middle of the second.
Point past_middle(const Json& target, Point from) {
  Point to = point_in(target);
  const bool goes_across = std::abs(to.x - from.x) > std::abs(to.y - from.y);
  if (goes_across)
    to.x += std::copysign(std::min(io::number_member(target, "width") / 5, drag_threshold), to.x - from.x);
  if (!goes_across)
    to.y += std::copysign(std::min(io::number_member(target, "height") / 5, drag_threshold), to.y - from.y);
  return to;
}

}  // namespace

Task<> Pointer::await_frames(int count, const Deadline& deadline) {
  const DocumentPtr main = co_await view_.main_document(deadline);
  co_await view_.ask(main, "framesPassed", argument("count", count), deadline);
}

Task<Point> Pointer::reach_through_frames(DocumentPtr document, Json aim, bool guards, const Deadline& deadline) {
  const FramePtr innermost = frame_of(document);
  bool has_scrolled = io::flag_member(aim, "scrolled");
  for (FramePtr frame = innermost; !frame->parent.expired();) {
    const Place owner = co_await view_.owner_of(frame, deadline);
    Json arguments = arguments_at(owner, point_in(aim));
    arguments["guard"] = guards;
    aim = co_await view_.ask(owner.document, "aimThroughFrame", arguments, deadline);
    has_scrolled |= io::flag_member(aim, "scrolled");
    frame = frame_of(owner.document);
  }
  // The browser routes input to a frame in another process by where that frame was last drawn.
  if (has_scrolled && guards && !innermost->parent.expired()) co_await await_frames(2, deadline);
  co_return point_in(aim);
}

Task<Point> Pointer::to_viewport(DocumentPtr document, Point point, const Deadline& deadline) {
  for (FramePtr frame = frame_of(document); !frame->parent.expired();) {
    const Place owner = co_await view_.owner_of(frame, deadline);
    const Json carried = co_await view_.ask(owner.document, "frameOrigin", arguments_at(owner, point), deadline);
    point = point_in(carried);
    frame = frame_of(owner.document);
  }
  co_return point;
}

Task<Node> Pointer::point_at(Handle target, Gesture gesture, const Deadline& deadline) {
  const Place place = view_.place_of(target.ref);
  Json arguments = target_arguments(place, target.just_found);
  arguments["hover"] = gesture == Gesture::hover;
  Json aim = co_await view_.ask(place.document, "aimAt", arguments, deadline);
  Node node = View::decode_node(*place.document, aim["node"]);
  const bool leaves_a_field = io::flag_member(aim, "leavesField") && gesture == Gesture::click && !view_.port().taps();
  Point point;
  try {
    point = co_await reach_through_frames(place.document, std::move(aim), gesture != Gesture::hover, deadline);
  } catch (const Obstacle&) {
    view_.tell_others(nullptr, "endAction");  // A guard that stayed armed would swallow some later click.
    throw;
  }
  settler_.begin(place.document);
  std::vector<MouseEvent> events = events_for(gesture, point);
  if (leaves_a_field) {
    // Some fields commit their text a moment after they lose the focus, which a person's slower release allows for.
    const std::vector<MouseEvent> press(events.begin(), events.begin() + 2);
    events.erase(events.begin(), events.begin() + 2);
    co_await view_.deliver(view_.port().mouse(view_.tab()->id(), press), deadline);
    co_await io::failure_of(view_.ask(place.document, "holdPress", Json::object(), deadline));
  }
  if (!view_.tab()->is_closed) co_await view_.deliver(view_.port().mouse(view_.tab()->id(), events), deadline);
  const Verdict verdict = co_await settler_.settle(deadline);
  if (verdict == Verdict::missed)
    throw Obstacle(Code::covered, "it moves away, or is covered, whenever the mouse comes to it", true);
  co_return node;
}

Task<> Pointer::click_at(Point point, bool in_page, const Deadline& deadline) {
  const DocumentPtr main = co_await view_.main_document(deadline);
  Json arguments = argument("x", point.x);
  arguments["y"] = point.y;
  arguments["inPage"] = in_page;
  const Json visible = co_await view_.ask(main, "revealPoint", arguments, deadline);
  settler_.begin(main);
  co_await view_.deliver(view_.port().mouse(view_.tab()->id(), events_for(Gesture::click, point_in(visible))),
                         deadline);
  co_await settler_.settle(deadline);
}

Task<> Pointer::send(Kind kind, Point at, const Deadline& deadline) {
  const std::vector<MouseEvent> events{{kind, at}};
  co_await view_.deliver(view_.port().mouse(view_.tab()->id(), events), deadline);
}

Task<> Pointer::carry(const Place& source, const Place& destination, Point from, const Deadline& deadline) {
  // Measured before the drag starts, since a sortable list then moves its items out of the way.
  Json arguments = target_arguments(destination);
  Json target = co_await view_.ask(destination.document, "aimAtDropTarget", arguments, deadline);
  const Point heading = co_await to_viewport(destination.document, point_in(target), deadline);
  const double distance = std::max(std::hypot(heading.x - from.x, heading.y - from.y), drag_threshold);
  Point at = from;
  for (const double pixels : {drag_threshold / 2, drag_threshold}) {
    at = between(from, heading, pixels / distance);
    co_await send(Kind::drag, at, deadline);
    const Json is_native = co_await view_.ask(source.document, "wasDragStarted", Json::object(), deadline);
    if (is_native == true) co_await view_.port().await_native_drag(view_.tab()->id(), deadline);
  }
  if (!io::flag_member(target, "inView")) {
    arguments["scroll"] = true;
    target = co_await view_.ask(destination.document, "aimAtDropTarget", arguments, deadline);
    co_await await_frames(2, deadline);
  }
  const Point centre = co_await to_viewport(destination.document, point_in(target), deadline);
  target["x"] = centre.x;
  target["y"] = centre.y;
  const Point to = past_middle(target, from);
  for (int step = 1; step <= drag_steps + 1; ++step) {
    co_await send(Kind::drag, between(at, to, std::min(1.0, static_cast<double>(step) / drag_steps)), deadline);
    co_await await_frames(1, deadline);
  }
  co_await send(Kind::release, to, deadline);
}

Task<Nodes> Pointer::drag(Handle source, Handle destination, const Deadline& deadline) {
  const Place start = view_.place_of(source.ref);
  const Place end = view_.place_of(destination.ref);
  Nodes nodes(2);
  Point from;
  // The destination first, only to know that it can be reached; the source last, so that it stays in view.
  for (const bool is_source : {false, true}) {
    const Place& place = is_source ? start : end;
    Json arguments = target_arguments(place, (is_source ? source : destination).just_found);
    arguments["hover"] = true;
    Json aim = co_await view_.ask(place.document, "aimAt", arguments, deadline);
    nodes[is_source ? 0 : 1] = View::decode_node(*place.document, aim["node"]);
    from = co_await reach_through_frames(place.document, std::move(aim), false, deadline);
  }

  const std::string tab = view_.tab()->id();
  const Deadline limit = deadline.renewed(Millis(10'000));
  settler_.begin(start.document);
  view_.port().take_over_drags(tab, true);
  co_await send(Kind::move, from, limit);
  co_await send(Kind::press, from, limit);
  const auto failure = co_await io::failure_of(carry(start, end, from, limit));
  view_.port().take_over_drags(tab, false);
  if (failure) {
    const std::vector<MouseEvent> let_go{{Kind::release, from}};
    view_.port().mouse(tab, let_go);
    throw failure->reworded(fmt::format("the drag broke off: {}", failure->what()));
  }
  co_await settler_.settle(deadline);
  co_return nodes;
}

}  // namespace tiller::web
