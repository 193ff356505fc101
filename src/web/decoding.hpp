// What the generated encoders and decoders of the page's protocol are made of. Answers are moved out of the parsed
// message, and one that lacks a field, or has it in another type, is an error.
#pragma once

#include "web/refs.hpp"
#include "web/runtime.hpp"

namespace tiller::web::runtime {

/// The answer of one document to one call.
class Decoding {
 public:
  Decoding(const Document& document, std::string_view method) : document_(document), method_(method) {}

  [[nodiscard]] Ref ref_of(std::uint32_t id) const { return Refs::ref_of(document_, id); }
  Json& member(Json& object, std::string_view key) const {
    const auto found = object.find(key);
    if (found == object.end()) refuse(key);
    field_ = key;
    return *found;
  }
  void require(bool has_right_type) const {
    if (!has_right_type) refuse(field_);
  }
  [[noreturn]] void refuse(std::string_view what) const {
    throw Error(Code::browser, "the page's answer to {} has no valid {}", method_, what);
  }

 private:
  const Document& document_;
  std::string_view method_;
  mutable std::string_view field_ = "value";
};

inline void decode(Json& /*json*/, Nothing& /*value*/, const Decoding& /*from*/) {}

inline void decode(Json& json, std::string& value, const Decoding& from) {
  from.require(json.is_string());
  value = std::move(json.get_ref<std::string&>());
}

template <class T>
  requires std::is_arithmetic_v<T>
void decode(Json& json, T& value, const Decoding& from) {
  from.require(std::is_same_v<T, bool> ? json.is_boolean() : json.is_number());
  value = json.get<T>();
}

template <class T>
void decode(Json& json, std::optional<T>& value, const Decoding& from) {
  if (!json.is_null()) decode(json, value.emplace(), from);
}

template <class T>
void decode(Json& json, std::vector<T>& values, const Decoding& from) {
  from.require(json.is_array());
  values.reserve(json.size());
  for (Json& item : json) decode(item, values.emplace_back(), from);
}

template <class T>
  requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
Json encode(const T& value) {
  return value;
}

template <class T>
Json encode(const std::optional<T>& value) {
  return value ? encode(*value) : Json();
}

template <class T>
Json encode(const std::vector<T>& values) {
  Json array = Json::array();
  for (const T& value : values) array.push_back(encode(value));
  return array;
}

}  // namespace tiller::web::runtime
