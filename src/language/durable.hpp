// Turns operations on refs into ones that outlive the page, and back. Matching is exact: a miss costs a model call,
// but a near miss would act on the wrong thing.
#pragma once

#include "ops/operation.hpp"

namespace tiller::language {

/// The operation with role, name and row in place of its refs. Where the goal does not itself name what was chosen,
/// as in "remove the cheapest", it also carries the page's fingerprint, and replays only on a page that reads the same.
Json to_durable(const ops::Operation& operation, const Page& page, std::string_view goal);

/// Throws `stale` unless each target is exactly one element of the page.
ops::Operation from_durable(const Json& stored, const Page& page);

}  // namespace tiller::language
