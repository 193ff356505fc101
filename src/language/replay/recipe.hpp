// How a check or a get is answered again with no model. docs/replay.md gives the entries' format.
#pragma once

#include "language/questions/answer.hpp"

namespace tiller::language {

/// The entry for an answer, or null for a check that nothing could make false. One that would not give the same value
/// on this very page holds only on a page that reads the same.
Json entry_for(const Json& value, const Grounds& grounds, const PageReader& page, bool is_check);

struct Recalled {
  enum class Standing : std::uint8_t {
    answered,    ///< A check may be false.
    unanswered,  ///< The formula cannot be worked out, which makes a check false.
    lacks_name,  ///< As above, since the page has nothing by one of its names.
    renamed,     ///< As above, but its table is there with another header in that place.
    outdated,    ///< The entry says nothing of this page, either way.
  };
  Standing standing = Standing::answered;
  Answer answer;  ///< Its explanation says what was expected and found, or why the entry does not apply.
};

Recalled recall(const Json& entry, const PageReader& page);

/// What a formula does with what it reads, and with which texts of its own. Healing may change nothing of this.
std::string shape_of(const std::string& formula);

}  // namespace tiller::language
