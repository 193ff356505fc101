// Pixels: decoding, stitching, drawing, scaling and encoding, on stb. Slow enough to belong on the thread pool.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tiller::io {

struct Size {
  int width = 0;
  int height = 0;
  bool operator==(const Size&) const = default;
};

/// Read from the header alone.
Size size_of_image(std::string_view encoded);

class Image {
 public:
  using Colour = std::array<std::uint8_t, 3>;

  explicit Image(Size size);
  /// Throws `invalid` for anything but a PNG or JPEG.
  static Image decode(std::string_view encoded);

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Colour at(int x, int y) const;
  [[nodiscard]] std::string to_png() const;
  [[nodiscard]] std::string to_jpeg(int quality) const;
  [[nodiscard]] Image resized(Size size) const;

  /// Drawing is clipped to the image.
  void paste(const Image& part, int left, int top);
  void fill(int left, int top, Size size, Colour colour);
  void outline(int left, int top, Size size, Colour colour);
  /// A ref such as "e12", in white on a ground of `colour`, with its bottom left corner there, or as near as fits.
  void label(int left, int bottom, unsigned ref, Colour colour);

 private:
  [[nodiscard]] std::size_t offset(int x, int y) const;
  Size size_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace tiller::io
