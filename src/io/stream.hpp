// One direction of a pipe, a local socket or a standard stream, used without blocking the loop.
#pragma once

#include "io/files.hpp"
#include "io/loop.hpp"

namespace tiller::io {

/// It does one thing at a time. Its callbacks run on the loop, and never after it is destroyed.
class Stream {
 public:
  Stream(Loop& loop, Descriptor descriptor);
  ~Stream();
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  /// Gives the next bytes that come, or none at the end.
  void read(std::function<void(std::string_view bytes)> done);
  /// A success may be told before this returns.
  void write(std::string bytes, std::function<void(bool succeeded)> done);

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace tiller::io
