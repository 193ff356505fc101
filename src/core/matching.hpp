// How checks compare texts and reach into JSON.
#pragma once

#include "io/json.hpp"

namespace tiller::core {

/// Whether `text` shows `part`. White space is evened out, and "5 items" is no part of "15 items".
bool shows(std::string_view text, std::string_view part);

/// A member of JSON by a path such as "data.cards[0].id", or null when there is none.
const Json* field_at(const Json& json, std::string_view path);

}  // namespace tiller::core
