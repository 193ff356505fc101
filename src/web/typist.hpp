// Real keyboard input.
#pragma once

#include "web/pointer.hpp"

namespace tiller::web {

class Typist {
 public:
  Typist(View& view, Settler& settler, Pointer& pointer) : view_(view), settler_(settler), pointer_(pointer) {}

  Task<Entered> fill(Handle target, const std::string& text, bool is_secret, const Deadline& deadline);
  Task<bool> type(const std::string& text, bool is_secret, const Deadline& deadline);
  Task<> press(const std::string& chord, std::optional<Handle> target, const Deadline& deadline);

 private:
  struct Outcome {
    std::optional<std::string> value;
    int max_length = -1;
  };
  struct Focus {
    FramePtr frame;
    bool has_element = false;
    bool is_secret = false;
  };

  Task<> send(FramePtr frame, std::vector<KeyEvent> events, const Deadline& deadline);
  /// Lets the page finish with each key before the next, for masks and rows of boxes that react late.
  Task<> send_slowly(const Place& field, std::vector<KeyEvent> events, const Deadline& deadline);
  Task<> slide(const Place& slider, const std::string& text, const Deadline& deadline);
  Task<Outcome> outcome(const Place& field, const Deadline& deadline);
  /// Begins an action in the frame that has the focus.
  Task<Focus> prepare(std::optional<Handle> target, bool is_secret, const Deadline& deadline);

  View& view_;
  Settler& settler_;
  Pointer& pointer_;
};

/// Whether a field that held `before` and now holds `value` took `typed`, allowing for the formatting of a mask.
bool took_text(std::string_view typed, std::string_view before, std::string_view value);

}  // namespace tiller::web
