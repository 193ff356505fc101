#include "io/image.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/error.hpp"

namespace tiller::io {
namespace {

constexpr int channels = 3;
constexpr Image::Colour white{255, 255, 255};

constexpr std::string_view png_signature = "\x89PNG";
constexpr double most_pixels = 7e8;

/// The letters of a ref, "e" and then the digits. Each is five columns of seven dots, with the lowest bit at the top.
constexpr std::array<std::array<std::uint8_t, 5>, 11> glyphs{{{0x38, 0x54, 0x54, 0x54, 0x58},
                                                              {0x3E, 0x41, 0x41, 0x41, 0x3E},
                                                              {0x44, 0x42, 0x7F, 0x40, 0x40},
                                                              {0x62, 0x51, 0x49, 0x49, 0x46},
                                                              {0x22, 0x41, 0x49, 0x49, 0x36},
                                                              {0x18, 0x14, 0x12, 0x7F, 0x10},
                                                              {0x4F, 0x49, 0x49, 0x49, 0x31},
                                                              {0x3E, 0x49, 0x49, 0x49, 0x30},
                                                              {0x01, 0x01, 0x71, 0x0D, 0x03},
                                                              {0x36, 0x49, 0x49, 0x49, 0x36},
                                                              {0x06, 0x49, 0x49, 0x49, 0x3E}}};

using JpegCodec = std::unique_ptr<void, decltype(&tjDestroy)>;

const unsigned char* bytes_of(std::string_view encoded) {
  return reinterpret_cast<const unsigned char*>(encoded.data());
}

unsigned long jpeg_size(std::string_view encoded) { return static_cast<unsigned long>(encoded.size()); }

}  // namespace

Size size_of_image(std::string_view encoded) {
  if (encoded.starts_with(png_signature) && encoded.size() >= 24)
    return {png_get_int_32(bytes_of(encoded) + 16), png_get_int_32(bytes_of(encoded) + 20)};
  Size size;
  int ignored = 0;
  const JpegCodec codec(tjInitDecompress(), tjDestroy);
  tjDecompressHeader3(codec.get(), bytes_of(encoded), jpeg_size(encoded), &size.width, &size.height, &ignored,
                      &ignored);
  return size;
}

Image::Image(Size size) : size_(size), pixels_(offset(0, size.height), 255) {}

Image Image::decode(std::string_view encoded) {
  const Size size = size_of_image(encoded);
  if (size.width <= 0 || size.height <= 0 || 1.0 * size.width * size.height > most_pixels)
    throw Error(Code::invalid, "the image cannot be read: it is not a PNG or JPEG, or is too large");
  Image image(size);
  if (!encoded.starts_with(png_signature)) {
    const JpegCodec codec(tjInitDecompress(), tjDestroy);
    if (tjDecompress2(codec.get(), bytes_of(encoded), jpeg_size(encoded), image.pixels_.data(), 0, 0, 0, TJPF_RGB, 0) !=
        0)
      throw Error(Code::invalid, "the image cannot be read: {}", tjGetErrorStr2(codec.get()));
    return image;
  }
  png_image png{.version = PNG_IMAGE_VERSION};
  const bool has_header = png_image_begin_read_from_memory(&png, encoded.data(), encoded.size()) != 0;
  png.format = PNG_FORMAT_RGB;
  const bool is_whole = has_header && Size{static_cast<int>(png.width), static_cast<int>(png.height)} == size &&
                        png_image_finish_read(&png, nullptr, image.pixels_.data(), 0, nullptr) != 0;
  png_image_free(&png);
  if (!is_whole) throw Error(Code::invalid, "the image cannot be read: {}", static_cast<const char*>(png.message));
  return image;
}

std::size_t Image::offset(int x, int y) const {
  return (static_cast<std::size_t>(y) * static_cast<std::size_t>(size_.width) + static_cast<std::size_t>(x)) * channels;
}

Image::Colour Image::at(int x, int y) const {
  const std::size_t start = offset(x, y);
  return {pixels_[start], pixels_[start + 1], pixels_[start + 2]};
}

std::string Image::to_png() const {
  png_image png{.version = PNG_IMAGE_VERSION,
                .width = static_cast<png_uint_32>(size_.width),
                .height = static_cast<png_uint_32>(size_.height),
                .format = PNG_FORMAT_RGB,
                .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&png, encoded.data(), &size, 0, pixels_.data(), 0, nullptr) == 0)
    throw Error(Code::limit, "the image cannot be a PNG: {}", static_cast<const char*>(png.message));
  return encoded.substr(0, size);
}

std::string Image::to_jpeg(int quality) const {
  const JpegCodec codec(tjInitCompress(), tjDestroy);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  const int failed = tjCompress2(codec.get(), pixels_.data(), size_.width, 0, size_.height, TJPF_RGB, &bytes, &size,
                                 TJSAMP_420, quality, 0);
  const std::unique_ptr<unsigned char, decltype(&tjFree)> held(bytes, tjFree);
  if (failed != 0) throw Error(Code::limit, "the image cannot be a JPEG: {}", tjGetErrorStr2(codec.get()));
  return {reinterpret_cast<const char*>(bytes), size};
}

/// Each new pixel is the mean of the area that it covers.
Image Image::resized(Size size) const {
  Image result(size);
  const double width = 1.0 * size_.width / size.width;
  const double height = 1.0 * size_.height / size.height;
  const auto overlap = [](int pixel, double from, double to) {
    return std::min(pixel + 1.0, to) - std::max(1.0 * pixel, from);
  };
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const double left = x * width;
      const double top = y * height;
      std::array<double, channels> sums{};
      for (auto row = static_cast<int>(top); row < top + height && row < size_.height; ++row) {
        for (auto column = static_cast<int>(left); column < left + width && column < size_.width; ++column) {
          const double share = overlap(row, top, top + height) * overlap(column, left, left + width) / width / height;
          for (std::size_t each = 0; each < channels; ++each) sums[each] += share * pixels_[offset(column, row) + each];
        }
      }
      std::ranges::transform(sums, &result.pixels_[result.offset(x, y)],
                             [](double sum) { return static_cast<std::uint8_t>(std::lround(sum)); });
    }
  }
  return result;
}

void Image::paste(const Image& part, int left, int top) {
  const int first = std::max(left, 0);
  const int width = std::min(left + part.size_.width, size_.width) - first;
  for (int y = std::max(top, 0); width > 0 && y < std::min(top + part.size_.height, size_.height); ++y) {
    std::copy_n(&part.pixels_[part.offset(first - left, y - top)], width * channels, &pixels_[offset(first, y)]);
  }
}

void Image::fill(int left, int top, Size size, Colour colour) {
  for (int y = std::max(top, 0); y < std::min(top + size.height, size_.height); ++y) {
    for (int x = std::max(left, 0); x < std::min(left + size.width, size_.width); ++x) {
      std::ranges::copy(colour, &pixels_[offset(x, y)]);
    }
  }
}

void Image::outline(int left, int top, Size size, Colour colour) {
  constexpr int thickness = 2;
  fill(left, top, {size.width, thickness}, colour);
  fill(left, top + size.height - thickness, {size.width, thickness}, colour);
  fill(left, top, {thickness, size.height}, colour);
  fill(left + size.width - thickness, top, {thickness, size.height}, colour);
}

void Image::label(int left, int bottom, unsigned ref, Colour colour) {
  constexpr int dot = 2;
  constexpr int margin = 2;
  constexpr int letter_width = 6;
  constexpr int letter_height = 7;
  const std::string text = fmt::format("e{}", ref);
  const Size ground{static_cast<int>(text.size()) * letter_width * dot + margin, letter_height * dot + 2 * margin};
  left = std::max(0, std::min(left, size_.width - ground.width));
  const int top = std::max(0, bottom - ground.height);
  fill(left, top, ground, colour);
  left += margin;
  for (const char letter : text) {
    for (const std::uint8_t column : glyphs.at(letter == 'e' ? 0 : static_cast<std::size_t>(letter - '0') + 1)) {
      for (int row = 0; row < letter_height; ++row) {
        if ((column >> row & 1) != 0) fill(left, top + margin + row * dot, {dot, dot}, white);
      }
      left += dot;
    }
    left += dot;
  }
}

}  // namespace tiller::io
