// A command as the replay cache stores it: with a durable locator in place of each ref.
#pragma once

#include "driver/driver.hpp"

namespace tiller::language {

/// Where the goal does not itself name what was chosen, as in "remove the cheapest", the entry also carries the page's
/// fingerprint, and replays only on a page that reads the same. Throws `stale` when a target has left `page`.
Task<Json> to_replay_entry(core::Command command, const Snapshot& page, std::string goal, driver::Driver& driver,
                           const Deadline& deadline);

/// The command, with the refs that its targets have now. They are awaited as any target is. Throws `stale` when the
/// entry does not apply to `page`, or a target does not come to be exactly one element.
Task<core::Command> from_replay_entry(Json entry, const Snapshot& page, driver::Driver& driver,
                                      const Deadline& deadline);

}  // namespace tiller::language
