// One look at each kind of condition, which fills in its finding. What cannot be told either way is thrown as an
// Obstacle, so that neither the check nor its negation passes.
#pragma once

#include "core/operation.hpp"

namespace tiller::core {

// examine_page.cpp: what a person sees.
Task<> examine(Operation& operation, const condition::PageText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Order& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Title& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Url& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Presence& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Count& test, Finding& finding);
Task<> examine(Operation& operation, const condition::InState& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ElementText& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ElementTexts& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ItemTexts& test, Finding& finding);
Task<> examine(Operation& operation, const condition::ItemCount& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Value& test, Finding& finding);
Task<> examine(Operation& operation, const condition::Attribute& test, Finding& finding);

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
