#include "web/dragger.hpp"

#include <cmath>

#include "web/pointer.hpp"

namespace tiller::web {
namespace {

/// Past the distance at which browsers and libraries take a press for a drag.
constexpr double drag_threshold = 12;
constexpr double off_middle = 2;
constexpr int drag_steps = 6;

Point between(Point from, Point to, double share) {
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

double distance(Point from, Point to) { return std::hypot(to.x - from.x, to.y - from.y); }

/// Sortable lists swap two items only once the pointer is past the middle of the second. To a list that is entered
/// from the side, the very middle of an item is neither before it nor after it.
Point past_middle(const runtime::DropTarget& target, Point from) {
  Point to = target.point;
  if (std::abs(to.x - from.x) > std::abs(to.y - from.y)) {
    to.x += std::copysign(std::min(target.width / 5, drag_threshold), to.x - from.x);
    to.y -= std::min(target.height / 5, off_middle);
  } else {
    to.y += std::copysign(std::min(target.height / 5, drag_threshold), to.y - from.y);
    to.x -= std::min(target.width / 5, off_middle);
  }
  return to;
}

/// From the press to the release.
class Carrier {
 public:
  Carrier(Action& action, const Dragging& dragging, Point from)
      : action_(action), dragging_(dragging), from_(from), at_(from) {
    for (const Point offset : dragging.through) way_.push_back({from.x + offset.x, from.y + offset.y});
    if (dragging.to && !dragging.destination) way_.push_back(*dragging.to);
  }

  /// In the viewport. A destination is not among them.
  [[nodiscard]] const std::vector<Point>& way() const { return way_; }

  /// Whether it became the browser's own drag and drop.
  [[nodiscard]] bool is_native() const { return is_native_; }

  Task<> carry() {
    // Measured before the drag starts, since a sortable list then moves its items out of the way.
    std::optional<runtime::DropTarget> target;
    if (dragging_.destination) target = co_await aim_at_destination(false);
    co_await start_towards(way_.empty() && target ? target->point : way_.front());
    for (const Point next : way_) {
      const int steps = std::clamp(static_cast<int>(distance(at_, next) / drag_threshold), 1, drag_steps);
      co_await move_to(next, steps);
    }
    if (target && !target->in_view) {
      co_await aim_at_destination(true);
      co_await await_main_frames(action_, 2);
      target = co_await aim_at_destination(false);
    }
    if (target) co_await move_onto(*target);
    if (target) co_await action_.ask(source_, runtime::Dwell());
    co_await move_to(at_, 1);
    co_await send(MouseEvent::Kind::release);
  }

 private:
  Task<> send(MouseEvent::Kind kind) { return action_.mouse({{kind, at_}}); }

  Task<runtime::DropTarget> aim_at_destination(bool scrolls) {
    const Place place = action_.view.place_of(dragging_.destination.value_or(Handle()).ref);
    const runtime::AimAtDropTarget aiming{place.id, scrolls, dragging_.to};
    runtime::DropTarget target = co_await action_.ask(place.document, aiming);
    target.point = co_await to_viewport(action_.view, place.document, target.point, action_.progress);
    co_return target;
  }

  /// It is followed when what holds it has moved, but not when it has only made way within that.
  Task<> move_onto(runtime::DropTarget target) {
    co_await move_to(dragging_.to ? target.point : past_middle(target, from_), drag_steps);
    try {
      const runtime::DropTarget now = co_await aim_at_destination(false);
      const Point shifted{at_.x + now.holder.x - target.holder.x, at_.y + now.holder.y - target.holder.y};
      if (distance(now.holder, target.holder) > 1 && now.width > 0) co_await move_to(shifted, 1);
    } catch (const Obstacle&) {  // NOLINT(bugprone-empty-catch): a list may draw it again during the drag
    }
  }

  Task<> start_towards(Point heading) {
    const View& view = action_.view;
    const double length = std::max(distance(from_, heading), drag_threshold);
    for (const double pixels : {drag_threshold / 2, drag_threshold}) {
      at_ = between(from_, heading, pixels / length);
      co_await send(MouseEvent::Kind::drag);
      const bool is_native = co_await action_.ask(source_, runtime::WasDragStarted());
      is_native_ |= is_native;
      if (is_native) co_await view.port().await_native_drag(view.tab()->id(), action_.progress.limit());
    }
  }

  Task<> move_to(Point to, int steps) {
    const Point start = at_;
    for (int step = 1; step <= steps; ++step) {
      at_ = between(start, to, static_cast<double>(step) / steps);
      co_await send(MouseEvent::Kind::drag);
      co_await await_main_frames(action_, 1);
    }
  }

  Action& action_;
  const Dragging& dragging_;
  DocumentPtr source_ = action_.view.place_of(dragging_.source.ref).document;
  Point from_;
  Point at_;
  std::vector<Point> way_;
  bool is_native_ = false;
};

struct End {
  Node node;
  Point point;
  bool has_scrolled = false;
  bool is_guarded = false;
  bool is_draggable = false;  ///< By the browser's own drag and drop, which takes a mouse.
};

Task<End> aim_at_end(Action& action, Handle end, std::optional<Point> at, bool presses) {
  const Place place = action.view.place_of(end.ref);
  const runtime::AimAt aiming{place.id, end.just_found, !presses, at};
  runtime::TargetAim aimed = co_await action.ask(place.document, aiming);
  const Point point = co_await reach_through_frames(action, place.document, aimed.aim, presses);
  co_return End{std::move(aimed.node), point, aimed.aim.scrolled, presses && !aimed.enters_frame, aimed.is_draggable};
}

}  // namespace

Task<Acted> drag(Action& action, const Dragging& dragging) {
  std::vector<KeyEvent> modifiers = holding_events(dragging.modifiers, action.view.port().is_mac());
  co_await action.await_separate_touch();
  // The destination first, only to know that it can be reached; the source last, so that it stays in view.
  std::optional<End> destination;
  if (dragging.destination) destination = co_await aim_at_end(action, *dragging.destination, dragging.to, false);
  const End source = co_await aim_at_end(action, dragging.source, dragging.from, true);
  Nodes nodes(1, source.node);
  if (destination) nodes.push_back(destination->node);
  if (dragging.to && !destination && source.has_scrolled)
    throw Obstacle(Code::stale, "it had to be scrolled into view, which moved the point; look again", false);

  Carrier carrier(action, dragging, source.point);
  const DocumentPtr main = co_await action.view.main_document(action.progress.for_answer());
  for (const Point point : carrier.way()) {
    const runtime::RevealPoint checking{point, false};
    co_await action.ask(main, checking);
  }

  Port& port = action.view.port();
  const std::string tab = action.view.tab()->id();
  const std::vector<MouseEvent> arriving{{MouseEvent::Kind::move, source.point}};
  const std::vector<MouseEvent> pressing{{MouseEvent::Kind::press, source.point}};
  const DocumentPtr document = action.view.place_of(dragging.source.ref).document;
  action.begin(document, source.is_guarded);
  co_await action.hold(std::move(modifiers));
  action.uses_finger = port.taps() && !source.is_draggable;
  co_await action.mouse(arriving);
  port.take_over_drags(tab, true);
  co_await action.mouse(pressing);
  const runtime::Verdict press = co_await action.ask(document, runtime::PressVerdict());
  const bool has_missed = press == runtime::Verdict::blocked || press == runtime::Verdict::unseen;
  auto ending = has_missed ? action.mouse({{MouseEvent::Kind::release, source.point}}) : carrier.carry();
  const auto failure = co_await io::failure_of(std::move(ending));
  if (failure) throw failure->reworded(fmt::format("the drag broke off: {}", failure->what()));
  if (!action.view.tab()->is_closed) port.take_over_drags(tab, false);
  Evidence evidence = co_await action.await_landing(carrier.is_native() ? "drop" : "pointerdown");
  if (carrier.is_native() && !evidence.is_confirmed()) evidence = Evidence::unverified("nothing accepted the drop");
  co_return Acted{evidence, nodes};
}

}  // namespace tiller::web
