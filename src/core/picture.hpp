// Makes a finished picture from what a page captured, off the loop.
#pragma once

#include "core/types.hpp"
#include "io/deadline.hpp"
#include "io/image.hpp"

namespace tiller::core {

struct PictureRequest {
  CaptureRequest capture;
  bool fits_a_model = false;
  bool is_background = false;  ///< Nobody will give coordinates in it.
  bool is_stored = true;       ///< Then whatever looks like a credential is covered, beside the secrets that are known.
};

/// Which part of which page a picture shows: what click_at needs to turn its pixels into a point.
struct PictureFrame {
  std::string url;
  Rect area;
  io::Size size;
  bool is_viewport = false;
};

struct Picture {
  std::string base64;
  std::string mime_type;
  PictureFrame frame;
  Omissions omissions;
};

/// Stitches, covers secrets, draws refs and scales. A capture that needs none of that is passed through untouched.
Task<Picture> finish_picture(Capture capture, PictureRequest request, const Deadline& deadline);
Task<> write_picture(const Picture& picture, fs::path path, const Deadline& deadline);

struct Comparison {
  double share_changed = 0;
  std::string diff_png;  ///< The picture, faded, with what differs in red.
};
Comparison compare_images(const io::Image& actual, const io::Image& baseline);

}  // namespace tiller::core
