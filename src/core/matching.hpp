// How checks compare texts and reach into JSON.
#pragma once

#include "core/condition.hpp"

namespace tiller::core {

/// With its white space evened out, its apostrophes and quotation marks straight, and its minus signs hyphens.
std::string plain(std::string_view text);

/// As find(), but a number matches only whole and with its sign: "5 kg" is not in "15 kg", "0.5 kg" or "-5 kg".
std::size_t find_shown(std::string_view whole, std::string_view wanted, std::size_t from);

/// Both compare plain() texts.
bool shows(std::string_view text, std::string_view part);
bool fits(std::string_view actual, const condition::Text& wanted);

/// A member of JSON by a path such as "data.cards[0].id", or null when there is none.
const Json* field_at(const Json& json, std::string_view path);

}  // namespace tiller::core
