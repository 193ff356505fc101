// A command as the replay cache stores it: with a durable locator in place of each ref, and names in place of values.
#pragma once

#include "core/durable.hpp"
#include "driver/driver.hpp"
#include "language/goals/plan.hpp"

namespace tiller::language {

/// Nothing for an element that has gone, or that no locator finds.
Task<std::optional<core::PinnedLocator>> try_pinning(Ref ref, const GoalState& state, driver::Driver& driver,
                                                     const Deadline& deadline);

/// Where the command `is_worked_out`, or nothing names what was chosen or typed, the entry also carries the page's
/// fingerprint, and replays only on a page that reads the same. Nothing when a target cannot be pinned.
Task<std::optional<Json>> to_replay_entry(core::Command command, const GoalState& state, bool is_worked_out,
                                          driver::Driver& driver, const Deadline& deadline);

/// Why a stored command cannot run.
struct Miss {
  enum class Kind : std::uint8_t {
    wrong,     ///< The application is not as it should be: it is on another page, or lacks a row.
    renamed,   ///< Its target may be there by another name.
    outdated,  ///< It says nothing of this page.
  };
  Kind kind;
  std::string why;
};

/// Nothing when the entry is for this page.
std::optional<Miss> why_not_here(const Json& entry, const GoalState& state);

/// The command, with the refs that its targets have now. They are awaited as any target is.
Task<std::variant<core::Command, Miss>> from_replay_entry(Json entry, const GoalState& state, driver::Driver& driver,
                                                          const Deadline& deadline);

/// An entry of any kind as plain steps, for people to review.
text::Strings describe_entry(const Json& entry);

}  // namespace tiller::language
