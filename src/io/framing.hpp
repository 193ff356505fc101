// Cuts a byte stream into messages at a delimiter. Free of I/O.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tiller::io {

class Framer {
 public:
  struct Message {
    std::string bytes;
    bool oversized = false;  ///< Then `bytes` holds only the start, and the rest was never stored.
    bool operator==(const Message&) const = default;
  };

  Framer(char delimiter, std::size_t limit) : delimiter_(delimiter), limit_(limit) {}

  std::vector<Message> feed(std::string_view bytes) {
    std::vector<Message> complete;
    for (std::size_t end = 0; (end = bytes.find(delimiter_)) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
      append(bytes.substr(0, end));
      complete.push_back(finish());
    }
    append(bytes);
    return complete;
  }

  /// What has come since the last delimiter.
  Message finish() { return std::exchange(partial_, {}); }

 private:
  void append(std::string_view bytes) {
    const std::size_t room = limit_ - partial_.bytes.size();
    partial_.oversized |= bytes.size() > room;
    partial_.bytes.append(bytes.substr(0, room));
  }

  char delimiter_;
  std::size_t limit_;
  Message partial_;
};

}  // namespace tiller::io
