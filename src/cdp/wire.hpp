// What the generated encoders and decoders are made of. Commands are written straight to text; replies are moved out
// of the parsed message, so a large string is never copied.
#pragma once

#include <fmt/format.h>

#include <iterator>

#include "cdp/protocol.hpp"

namespace tiller::cdp {

inline void encode(std::string& out, const Json& value) { out += io::to_text(value); }
inline void encode(std::string& out, bool value) { out += value ? "true" : "false"; }
inline void encode(std::string& out, int value) { fmt::format_to(std::back_inserter(out), "{}", value); }
inline void encode(std::string& out, double value) { fmt::format_to(std::back_inserter(out), "{}", value); }

inline void encode(std::string& out, const std::string& value) {
  const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
  if (std::ranges::all_of(value, is_plain)) {
    out.append("\"").append(value).append("\"");
  } else {
    out += io::to_text(value);
  }
}

template <class T>
void encode(std::string& out, const std::vector<T>& values) {
  out += '[';
  for (const T& value : values) {
    if (&value != values.data()) out += ',';
    encode(out, value);
  }
  out += ']';
}

class ObjectWriter {
 public:
  explicit ObjectWriter(std::string& out) : out_(out) { out_ += '{'; }

  template <class T>
  void add(std::string_view key, const T& value) {
    out_.append(out_.back() == '{' ? "\"" : ",\"").append(key).append("\":");
    encode(out_, value);
  }

  template <class T>
  void add(std::string_view key, const std::optional<T>& value) {
    if (value) add(key, *value);
  }

  void close() { out_ += '}'; }

 private:
  std::string& out_;
};

inline void decode(Json& json, Json& value) { value = std::move(json); }
inline void decode(Json& json, std::string& value) { value = std::move(json.get_ref<std::string&>()); }
inline void decode(Json& json, bool& value) { value = json.get<bool>(); }
inline void decode(Json& json, int& value) { value = json.get<int>(); }
inline void decode(Json& json, double& value) { value = json.get<double>(); }

template <class T>
void decode(Json& json, std::vector<T>& values) {
  for (Json& item : json) decode(item, values.emplace_back());
}

template <class T>
void decode(Json& json, std::optional<T>& value) {
  decode(json, value.emplace());
}

/// A member that an older browser lacks keeps its default.
template <class T>
void decode_member(Json& object, std::string_view key, T& value) {
  if (const auto found = object.find(key); found != object.end()) decode(*found, value);
}

}  // namespace tiller::cdp
