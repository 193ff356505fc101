// Entries of versions 1 and 2 of the replay cache, in today's form. Their files stay as they are.
#pragma once

#include "language/questions/references.hpp"

namespace tiller::language {

/// An entry of today's form is returned as it is. Throws `storage` for one that is damaged.
Json migrated(Json entry);

/// Why a migrated check or get could pass falsely on this page, or "".
std::string doubt_about_migrated(const Json& entry, const PageReader& page);

}  // namespace tiller::language
