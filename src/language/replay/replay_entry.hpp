// A command as the replay cache stores it: with a durable locator in place of each ref.
#pragma once

#include "core/durable.hpp"
#include "driver/driver.hpp"
#include "language/view/page_view.hpp"

namespace tiller::language {

/// Nothing for an element that has gone, or that no locator finds.
Task<std::optional<core::PinnedLocator>> try_pinning(Ref ref, const std::string& goal, driver::Driver& driver,
                                                     const Deadline& deadline);

/// Where the command `is_worked_out`, or the goal does not itself name what was chosen, as in "remove the cheapest",
/// the entry also carries the page's fingerprint, and replays only on a page that reads the same. Nothing when a target
/// cannot be pinned.
Task<std::optional<Json>> to_replay_entry(core::Command command, const PageView& view, std::string goal,
                                          bool is_worked_out, driver::Driver& driver, const Deadline& deadline);

/// "" when the entry is for this page.
std::string why_not_here(const Json& entry, const PageView& view);

/// The command, with the refs that its targets have now. They are awaited as any target is. Throws `stale` when one
/// does not come to be exactly one element.
Task<core::Command> from_replay_entry(Json entry, driver::Driver& driver, const Deadline& deadline);

}  // namespace tiller::language
