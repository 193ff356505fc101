// One look at each kind of condition, which fills in its finding. What cannot be told either way is thrown as an
// Obstacle, so that neither the check nor its negation passes.
#pragma once

#include "core/operation.hpp"

namespace tiller::core {

/// The matches that a check counts.
Task<Matches> visible_matches(Operation& operation, const Locator& target, FindOptions options = {});
/// The one element that a check is about.
Task<ElementState> element_for(Operation& operation, const Locator& target, Finding& finding);
/// For a check that would pass because nothing more was found.
void require_whole_search(Operation& operation, const Locator& target, const Matches& matches, const Finding& finding);
bool is_within_bound(std::size_t found, int wanted, condition::Bound bound);

// examine_page.cpp: what a person sees.
Task<> examine(Operation& operation, const condition::PageText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Order& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Title& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Url& test, Finding& finding);
Task<> examine(Operation& operation, const condition::FitsPattern& test, Finding& finding);
Task<> examine(Operation& operation, const condition::DialogShown& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Presence& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Count& test, Finding& finding);
Task<> examine(Operation& operation, const condition::InState& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ElementText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Value& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Attribute& test, Finding& finding);

// examine_lists.cpp: several things at once.
Task<> examine(Operation& operation, const condition::ElementTexts& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ItemTexts& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ItemCount& test, Finding& finding);
Task<> examine(Operation& operation, const condition::EveryText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Sorted& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Rows& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Parts& test, Finding& finding);

// examine_properties.cpp: what programs ask.
Task<> examine(Operation& operation, const condition::Property& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Attached& test, Finding& finding);

// examine_baselines.cpp: how it compares with an earlier run.
Task<> examine(Operation& operation, const condition::LooksLike& test, Finding& finding);

// examine_records.cpp: what lies behind it.
Task<> examine(Operation& operation, const condition::Stored& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ScriptValue& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ConsoleErrors& test, Finding& finding);
Task<> examine(Operation& operation, const condition::PageStatus& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Requested& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Downloaded& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Status& test, Finding& finding);
Task<> examine(Operation& operation, const condition::FieldExists& test, Finding& finding);
Task<> examine(Operation& operation, const condition::FieldText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::FieldCount& test, Finding& finding);
Task<> examine(Operation& operation, const condition::FieldValue& test, Finding& finding);

}  // namespace tiller::core
