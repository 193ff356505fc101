// JSON in and out, for text that tiller does not control.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace tiller {

/// Keeps keys in order: people read the output, and models answer in the order of a schema.
using Json = nlohmann::ordered_json;

namespace io {

/// Copying and printing JSON recurse, so deeper input could exhaust the stack.
constexpr int max_json_depth = 200;

/// Throws `invalid`, naming `what` and the place, or `limit`. Lone surrogate escapes become U+FFFD.
Json parse_json(std::string_view text, std::string_view what);
std::optional<Json> try_parse_json(std::string_view text);

/// Always valid UTF-8: bad bytes become U+FFFD.
std::string to_text(const Json& value, int indent = -1);
/// A string as it is, anything else as JSON.
std::string to_plain_text(const Json& value);

/// Chromium sends half of a surrogate pair when a page cuts an emoji, and nlohmann/json rejects the whole message.
void repair_surrogates(std::string& text);

/// As Json::update, in time that follows the size.
void merge(Json& object, const Json& newer);

/// The member, or null when `object` is no object or lacks it.
const Json& member(const Json& object, std::string_view key);
/// The member if it is a string, else "".
std::string string_member(const Json& object, std::string_view key);
/// The member if it is a number, else 0.
double number_member(const Json& object, std::string_view key);
/// Whether the member is `true`.
bool flag_member(const Json& object, std::string_view key);

}  // namespace io
}  // namespace tiller
