// What inspect, audit and explain have found, in words and as JSON.
#pragma once

#include "wire/logs.hpp"

namespace tiller::wire {

Listing to_listing(const outcome::Inspected& inspected, const Secrets& secrets);
Listing to_listing(const outcome::Audited& audited, const Secrets& secrets);
Listing to_listing(const outcome::Explained& explained, const Secrets& secrets);

}  // namespace tiller::wire
