#include "io/image.hpp"

#include <stb/stb_easy_font.h>
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "io/error.hpp"

namespace tiller::io {
namespace {

constexpr int channels = 3;
constexpr Image::Colour white{255, 255, 255};

const stbi_uc* bytes_of(std::string_view encoded) { return reinterpret_cast<const stbi_uc*>(encoded.data()); }

void append_to(void* text, void* bytes, int count) {
  static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), static_cast<std::size_t>(count));
}

}  // namespace

Size size_of_image(std::string_view encoded) {
  Size size;
  stbi_info_from_memory(bytes_of(encoded), static_cast<int>(encoded.size()), &size.width, &size.height, nullptr);
  return size;
}

Image::Image(Size size) : size_(size), pixels_(offset(0, size.height), 255) {}

Image Image::decode(std::string_view encoded) {
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes_of(encoded), static_cast<int>(encoded.size()), &size.width, &size.height, nullptr,
                            channels),
      stbi_image_free);
  if (!pixels) throw Error(Code::invalid, "the image cannot be read: {}", stbi_failure_reason());
  Image image(size);
  std::copy_n(pixels.get(), image.pixels_.size(), image.pixels_.data());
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
  std::string encoded;
  stbi_write_png_to_func(append_to, &encoded, size_.width, size_.height, channels, pixels_.data(), 0);
  return encoded;
}

std::string Image::to_jpeg(int quality) const {
  std::string encoded;
  stbi_write_jpg_to_func(append_to, &encoded, size_.width, size_.height, channels, pixels_.data(), quality);
  return encoded;
}

Image Image::resized(Size size) const {
  Image result(size);
  stbir_resize_uint8(pixels_.data(), size_.width, size_.height, 0, result.pixels_.data(), size.width, size.height, 0,
                     channels);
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

void Image::label(int left, int bottom, std::string text, Colour colour) {
  struct Corner {
    float x, y, z;
    std::uint32_t colour;
  };
  constexpr int zoom = 2;
  constexpr int margin = 2;
  constexpr int letter_height = 7;
  constexpr std::size_t corners_per_letter = 64;
  const Size ground{stb_easy_font_width(text.data()) * zoom + margin, letter_height * zoom + 2 * margin};
  left = std::max(0, std::min(left, size_.width - ground.width));
  const int top = std::max(0, bottom - ground.height);
  fill(left, top, ground, colour);

  std::vector<Corner> corners(text.size() * corners_per_letter);
  const int strokes = stb_easy_font_print(0, 0, text.data(), nullptr, corners.data(),
                                          static_cast<int>(corners.size() * sizeof(Corner)));
  const auto scaled = [](float length) { return static_cast<int>(std::lround(length)) * zoom; };
  for (std::size_t stroke = 0; stroke < static_cast<std::size_t>(strokes); ++stroke) {
    const Corner& from = corners[4 * stroke];
    const Corner& to = corners[4 * stroke + 2];
    fill(left + margin + scaled(from.x), top + margin + scaled(from.y), {scaled(to.x - from.x), scaled(to.y - from.y)},
         white);
  }
}

}  // namespace tiller::io
