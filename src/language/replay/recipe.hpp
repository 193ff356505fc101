// How a check or a get is answered again with no model. docs/language.md gives the entries' format.
#pragma once

#include "language/questions/answer.hpp"

namespace tiller::language {

/// The entry for an answer. One that would not give the same value on this very page holds only on a page that reads
/// the same.
Json entry_for(const Json& value, const Grounds& grounds, const PageView& view);

/// For an entry of any version. Throws `stale`, with the reason, when it does not apply to the page as it now is.
Answer recall(const Json& entry, const PageView& view);

}  // namespace tiller::language
