// How checks compare texts and reach into JSON.
#pragma once

#include "core/condition.hpp"

namespace tiller::core {

/// With its white space evened out, its apostrophes and quotation marks straight, and its minus signs hyphens.
std::string plain(std::string_view text);

/// As plain(), in small letters.
std::string folded(std::string_view text);

/// What a match may not cut in two. Each includes those before it.
enum class Whole : std::uint8_t {
  numbers,      ///< With their signs: "5 kg" is not in "15 kg", "0.5 kg" or "-5 kg".
  identifiers,  ///< "prod-db" is not in "prod-db-backup", nor "bo@example.com" in "jo.bo@example.com".
  words,        ///< "ACTIVE" is not in "INACTIVE", nor "250" in "1 250". Scripts without spaces have no edges.
  paths,        ///< "api" is not in "team/api". For what is acted on; a check takes "Status:active" to show "active".
};

/// As find(). The page's runtime has the same rules in match.js, and tests/page/matching.json tests both. The text as
/// it was `written` tells the number "1 250" from two lines or cells.
std::size_t find_shown(std::string_view text, std::string_view wanted, std::size_t from, Whole whole = Whole::words,
                       std::string_view written = {});
/// Both compare plain() texts.
bool shows(std::string_view text, std::string_view part, Whole whole = Whole::words);
bool fits(std::string_view actual, const condition::Text& wanted, Whole whole = Whole::words);

/// Whether a control called `name` is the one that is `wanted`: the same in any letter case, or longer only by marks, a
/// count and a few harmless words. "Your email address *" is "Email", but "Confirm email" is not.
bool is_named(std::string_view name, std::string_view wanted);

/// A member of JSON by a path such as "data.cards[0].id", or null when there is none.
const Json* field_at(const Json& json, std::string_view path);

}  // namespace tiller::core
