#include "web/camera.hpp"

#include <cmath>

namespace tiller::web {
namespace {

/// In device pixels. Past the size of a GPU texture, Chromium repeats or cuts the picture.
constexpr double tile_height = 8000;
constexpr double tallest = 50'000;
constexpr double widest = 8000;

Rect rect_in(const Json& wire) {
  return {io::number_member(wire, "x"), io::number_member(wire, "y"), io::number_member(wire, "width"),
          io::number_member(wire, "height")};
}

bool holds(const Rect& outer, const Rect& inner) {
  return inner.x >= outer.x && inner.y >= outer.y && inner.x + inner.width <= outer.x + outer.width &&
         inner.y + inner.height <= outer.y + outer.height;
}

/// Where a frame's viewport lies in the tab's. Rotation is left out.
struct Placement {
  Point origin;
  Point scale;

  [[nodiscard]] Rect apply(const Rect& box) const {
    return {origin.x + box.x * scale.x, origin.y + box.y * scale.y, box.width * scale.x, box.height * scale.y};
  }
};

Task<Placement> placement_of(Pointer& pointer, DocumentPtr document, const Deadline& deadline) {
  const Point zero{0, 0};
  const Point one{1, 1};
  Placement placement;
  placement.origin = co_await pointer.to_viewport(document, zero, deadline);
  const Point unit = co_await pointer.to_viewport(document, one, deadline);
  placement.scale = {unit.x - placement.origin.x, unit.y - placement.origin.y};
  co_return placement;
}

Task<Rect> reveal(View& view, Pointer& pointer, Ref ref, const Deadline& deadline) {
  const Place place = view.place_of(ref);
  const Json box = co_await view.ask(place.document, "revealBox", target_arguments(place), deadline);
  const Placement placement = co_await placement_of(pointer, place.document, deadline);
  co_return placement.apply(rect_in(box));
}

}  // namespace

Task<Capture> capture_tab(View& view, Reader& reader, Pointer& pointer, const CaptureRequest& request,
                          const Deadline& deadline) {
  Rect element;
  if (request.ref != 0) element = co_await reveal(view, pointer, request.ref, deadline);
  const std::vector<Answer> answers =
      co_await reader.ask_shown("boxesOf", argument("refs", request.with_refs), deadline);
  const Json& metrics = io::member(answers.front().value, "viewport");
  const Rect viewport = rect_in(metrics);
  const double scale = std::max(io::number_member(metrics, "scale"), 0.1);

  Capture capture;
  Rect& area = capture.area = viewport;
  if (request.full_page)
    area = {0, 0, io::number_member(metrics, "pageWidth"), io::number_member(metrics, "pageHeight")};
  if (request.ref != 0) {
    area = {std::max(0.0, std::floor(viewport.x + element.x)), std::max(0.0, std::floor(viewport.y + element.y)),
            std::max(1.0, std::ceil(element.width)), std::max(1.0, std::ceil(element.height))};
  }
  capture.is_cut = area.height * scale > tallest || area.width * scale > widest;
  area.height = std::min(area.height, std::floor(tallest / scale));
  area.width = std::min(area.width, std::floor(widest / scale));

  for (const auto& answer : answers) {
    const Json& boxes = io::member(answer.value, "boxes");
    if (boxes.empty()) continue;
    const Placement placement = co_await placement_of(pointer, answer.document, deadline);
    for (const Json& wire : boxes) {
      Capture::Mark& mark = capture.marks.emplace_back();
      mark.ref = Refs::ref_of(*answer.document, static_cast<std::uint32_t>(io::number_member(wire, "id")));
      mark.box = placement.apply(rect_in(wire));
      mark.box.x += viewport.x - area.x;
      mark.box.y += viewport.y - area.y;
    }
  }

  const Deadline limit = view.guarded(deadline);
  const bool is_whole_viewport = request.ref == 0 && holds(area, viewport) && holds(viewport, area);
  const double step = std::floor(tile_height / scale);
  for (int index = 0; index * step < area.height; ++index) {
    std::optional<Rect> clip = area;
    clip->y += index * step;
    clip->height = std::min(step, area.height - index * step);
    if (is_whole_viewport) clip.reset();
    std::string tile =
        co_await view.port().capture(view.tab()->id(), clip, !holds(viewport, area), request.as_jpeg).get(limit);
    capture.tiles.push_back(std::move(tile));
  }
  co_return capture;
}

}  // namespace tiller::web
