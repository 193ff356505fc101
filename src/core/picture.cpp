#include "core/picture.hpp"

#include <algorithm>
#include <cmath>

#include "io/future.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

/// Model providers scale larger images down themselves, which would shift the coordinates that a model gives back.
constexpr double longest_side = 1568;
constexpr double most_pixels = 1'150'000;
constexpr int colour_tolerance = 24;
constexpr std::array<io::Image::Colour, 4> mark_colours{{{200, 0, 40}, {0, 80, 200}, {0, 120, 60}, {140, 0, 170}}};

int rounded(double value) { return static_cast<int>(std::lround(std::clamp(value, -1e6, 1e6))); }

io::Size fitted(io::Size size) {
  const double scale = std::min(
      {1.0, longest_side / std::max(size.width, size.height), std::sqrt(most_pixels / size.width / size.height)});
  return {std::max(1, rounded(size.width * scale)), std::max(1, rounded(size.height * scale))};
}

io::Image stitch(const std::vector<std::string>& tiles) {
  std::vector<std::string> decoded;
  io::Size size;
  for (const auto& tile : tiles) {
    const io::Size part = io::size_of_image(decoded.emplace_back(text::from_base64(tile)));
    size = {std::max(size.width, part.width), size.height + part.height};
  }
  io::Image whole(size);
  int top = 0;
  for (const auto& bytes : decoded) {
    const io::Image part = io::Image::decode(bytes);
    whole.paste(part, 0, top);
    top += part.size().height;
  }
  return whole;
}

void draw_marks(io::Image& image, const Capture& capture) {
  const double scale = image.size().width / capture.area.width;
  for (const auto& [ref, box] : capture.marks) {
    if (box.x + box.width < 0 || box.y + box.height < 0 || box.x > capture.area.width || box.y > capture.area.height)
      continue;
    const int left = rounded(box.x * scale);
    const int top = rounded(box.y * scale);
    const io::Size size{rounded(box.width * scale) + 1, rounded(box.height * scale) + 1};
    const auto colour = mark_colours.at(ref % mark_colours.size());
    if (ref == 0) {
      image.fill(left, top, size, {60, 60, 60});
    } else {
      image.outline(left, top, size, colour);
      image.label(left, top + 4, ref, colour);
    }
  }
}

Picture retouch(const Capture& capture, const PictureRequest& request, Picture picture) {
  io::Image image = stitch(capture.tiles);
  if (request.fits_a_model && fitted(image.size()) != image.size()) image = image.resized(fitted(image.size()));
  draw_marks(image, capture);
  picture.frame.size = image.size();
  picture.base64 = text::to_base64(request.capture.as_jpeg ? image.to_jpeg(85) : image.to_png());
  return picture;
}

}  // namespace

Task<Picture> finish_picture(Capture capture, PictureRequest request, const Deadline& deadline) {
  if (capture.tiles.empty()) throw Error(Code::unsupported, "the page has no area to take a picture of");
  Picture picture;
  picture.mime_type = request.capture.as_jpeg ? "image/jpeg" : "image/png";
  picture.omissions = capture.omissions;
  picture.frame.area = capture.area;
  picture.frame.is_viewport = request.capture.ref == 0 && !request.capture.full_page;
  const std::string start = text::from_base64(std::string_view(capture.tiles.front()).substr(0, 4096));
  const io::Size size = picture.frame.size = io::size_of_image(start);
  const bool is_in_format = start.starts_with("\x89PNG") != request.capture.as_jpeg;
  if (capture.tiles.size() == 1 && is_in_format && capture.marks.empty() && size.width > 0 &&
      (!request.fits_a_model || fitted(size) == size)) {
    picture.base64 = std::move(capture.tiles.front());
    co_return picture;
  }
  const auto work = io::offload(
      deadline.loop(), [capture = std::move(capture), request, picture] { return retouch(capture, request, picture); });
  co_return co_await work.get(deadline, "drawing the picture");
}

Task<> write_picture(const Picture& picture, fs::path path, const Deadline& deadline) {
  const auto work = io::offload(deadline.loop(), [base64 = picture.base64, path = std::move(path)] {
    io::write_file(path, text::from_base64(base64));
    return Nothing();
  });
  const Deadline limit = deadline.within(Millis(30'000));
  co_await work.get(limit, "the disk");
}

Comparison compare_images(const io::Image& actual, const io::Image& baseline) {
  const io::Size size{std::max(actual.size().width, baseline.size().width),
                      std::max(actual.size().height, baseline.size().height)};
  const auto has = [](const io::Image& image, int x, int y) {
    return x < image.size().width && y < image.size().height;
  };
  io::Image diff(size);
  double changed = 0;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const bool is_same = has(actual, x, y) && has(baseline, x, y) &&
                           std::ranges::equal(actual.at(x, y), baseline.at(x, y), [](int left, int right) {
                             return std::abs(left - right) <= colour_tolerance;
                           });
      const auto faded = static_cast<std::uint8_t>(is_same ? 192 + actual.at(x, y)[1] / 4 : 0);
      diff.fill(x, y, {1, 1}, is_same ? io::Image::Colour{faded, faded, faded} : io::Image::Colour{255, 0, 0});
      changed += is_same ? 0 : 1;
    }
  }
  return {changed / size.width / size.height, changed > 0 ? diff.to_png() : ""};
}

}  // namespace tiller::core
