#include "web/camera.hpp"

#include <cmath>

#include "io/log.hpp"
#include "web/frames.hpp"
#include "web/pointer.hpp"

namespace tiller::web {
namespace {

/// In device pixels. Past the size of a GPU texture, Chromium repeats or cuts the picture.
constexpr double tile_height = 8000;
constexpr double tallest = 50'000;
constexpr double widest = 8000;
/// Each takes some ten bytes while the tiles are joined.
constexpr double most_pixels = 64e6;
constexpr double most_tile_pixels = 16e6;
constexpr Millis capture_timeout{30'000};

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

Task<Placement> placement_of(const View& view, DocumentPtr document, Progress& progress) {
  const Point zero{0, 0};
  const Point one{1, 1};
  Placement placement;
  placement.origin = co_await to_viewport(view, document, zero, progress);
  const Point unit = co_await to_viewport(view, document, one, progress);
  placement.scale = {unit.x - placement.origin.x, unit.y - placement.origin.y};
  co_return placement;
}

Task<runtime::Revealed> reveal(const View& view, Ref ref, Progress& progress) {
  const Place place = view.place_of(ref);
  const runtime::RevealBox revealing{place.id};
  runtime::Revealed revealed = co_await view.ask(place.document, revealing, progress);
  const Placement placement = co_await placement_of(view, place.document, progress);
  revealed.box = placement.apply(revealed.box);
  co_return revealed;
}

}  // namespace

Task<Capture> capture_tab(const View& view, const CaptureRequest& request, Progress& progress) {
  runtime::Revealed revealed;
  if (request.ref != 0) revealed = co_await reveal(view, request.ref, progress);
  const Rect& element = revealed.box;
  const runtime::LayoutOf asking{request.with_refs, request.full_page && request.ref == 0, request.covered};
  const std::shared_ptr<const View> spread(asking.full_page ? &view : nullptr, [](const View* whole) {
    try {
      if (whole != nullptr && !whole->tab()->is_closed && !whole->tab()->fault)
        whole->tell_all(runtime::RestoreLayout());
    } catch (const Error& error) {
      log::at(log::Level::debug, "a page went away while its picture was taken: {}", name_of(error.code()));
    }
  });
  const auto answers = co_await ask_shown(view, asking, progress);
  const runtime::Layout& layout = answers.front().value;
  const Rect viewport = layout.viewport;
  const double scale = std::max(layout.scale, 0.1);

  Capture capture;
  Rect& area = capture.area = viewport;
  if (request.full_page) area = {0, 0, layout.page_width, layout.page_height};
  if (request.ref != 0) {
    area = {std::max(0.0, std::floor(viewport.x + element.x)), std::max(0.0, std::floor(viewport.y + element.y)),
            std::max(1.0, std::ceil(element.width)), std::max(1.0, std::ceil(element.height))};
  }
  capture.omissions = request.ref != 0 ? revealed.omissions : layout.omissions;
  const Rect whole = area;
  area.width = std::min(area.width, std::floor(widest / scale));
  area.height =
      std::min(area.height, std::floor(std::min(tallest, most_pixels / std::max(area.width * scale, 1.0)) / scale));
  capture.omissions.is_cut = area.width < whole.width || area.height < whole.height;

  for (const auto& answer : answers) {
    if (answer.value.marks.empty()) continue;
    const Placement placement = co_await placement_of(view, answer.document, progress);
    for (const Capture::Mark& in_frame : answer.value.marks) {
      Capture::Mark& mark = capture.marks.emplace_back(in_frame);
      mark.box = placement.apply(mark.box);
      mark.box.x += viewport.x - area.x;
      mark.box.y += viewport.y - area.y;
    }
  }

  const Deadline limit = view.guarded(progress.within(capture_timeout));
  const bool is_whole_viewport = request.ref == 0 && holds(area, viewport) && holds(viewport, area);
  const auto scrolled_to = holds(viewport, area) ? std::optional(Point{viewport.x, viewport.y}) : std::nullopt;
  const double step = std::floor(std::min(tile_height, most_tile_pixels / std::max(area.width * scale, 1.0)) / scale);
  for (int index = 0; index * step < area.height; ++index) {
    std::optional<Rect> clip = area;
    clip->y += index * step;
    clip->height = std::min(step, area.height - index * step);
    if (is_whole_viewport && area.height <= step) clip.reset();
    std::string tile = co_await view.port().capture(view.tab()->id(), clip, scrolled_to, request.as_jpeg).get(limit);
    capture.tiles.push_back(std::move(tile));
  }
  co_return capture;
}

}  // namespace tiller::web
