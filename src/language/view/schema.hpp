// Parts of the schemas of a model's answers, in the form that every provider's strict mode takes.
#pragma once

#include "io/json.hpp"
#include "io/text.hpp"

namespace tiller::language {

inline Json one_of(const text::Strings& choices) { return {{"type", "string"}, {"enum", choices}}; }
inline Json any_text() { return {{"type", "string"}}; }
inline Json any_flag() { return {{"type", "boolean"}}; }
inline Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

inline Json strict_object(const Json& properties) {
  Json required = Json::array();
  for (const auto& [name, schema] : properties.items()) required.push_back(name);
  return {{"type", "object"}, {"properties", properties}, {"required", required}, {"additionalProperties", false}};
}

inline Json step_schema(const text::Strings& types, const Json& target, const Json& text) {
  return strict_object({{"type", one_of(types)}, {"target", target}, {"text", text}});
}

/// The strings of an answer's list. One string is a list of one.
inline text::Strings strings_in(const Json& answer, std::string_view key) {
  text::Strings strings;
  for (const Json& each : io::member(answer, key)) strings.push_back(io::to_plain_text(each));
  return strings;
}

}  // namespace tiller::language
