#include "wire/conditions.hpp"

#include "io/overloaded.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {

using namespace condition;
using core::State;

std::vector<core::Condition> read_conditions(const Json& operation) {
  std::vector<core::Condition> conditions;
  const auto add = [&](Any test) { conditions.push_back({std::move(test), io::flag_member(operation, "not")}); };
  const auto has = [&](const char* field) { return operation.contains(field); };
  const auto string = [&](const char* field) { return io::string_member(operation, field); };
  const auto integer = [&](const char* field) { return operation[field].get<int>(); };
  const auto wanted = [&](const char* field) { return Text{string(field), io::flag_member(operation, "exact")}; };
  const auto target = read_target(operation, first_target);
  for (const auto* field : {"state", "count", "hasValue"}) {
    if (has(field) && !target && (!has("field") || field == std::string_view("state")))
      throw Error(Code::invalid, "\"{}\" needs a target", field);
  }

  if (has("status")) add(Status{integer("status")});
  const bool asks_content = has("text") || has("count") || has("hasValue");
  if (has("field")) {
    if (!asks_content) add(FieldExists{string("field")});
    if (has("text")) add(FieldText{string("field"), wanted("text")});
    if (has("count")) add(FieldCount{string("field"), integer("count")});
    if (has("hasValue")) add(FieldValue{string("field"), string("hasValue")});
  }
  if (has("url")) add(Url{wanted("url")});
  if (has("title")) add(Title{wanted("title")});

  // Beside `field`, the three conditions about content are about that field.
  const auto is_for_page = [&](const char* field) { return has(field) && !has("field"); };
  if (!target && is_for_page("text")) add(PageText{wanted("text")});
  if (target) {
    if (is_for_page("count")) add(Count{*target, integer("count")});
    const State state = has("state") ? choice_named<State>(string("state")) : State::visible;
    if (state != State::visible && state != State::hidden) {
      add(InState{*target, state});
    } else if (has("state") || !(has("baseline") || (asks_content && !has("field")))) {
      add(Presence{*target, state == State::visible});
    }
    if (is_for_page("text")) add(ElementText{*target, wanted("text")});
    if (is_for_page("hasValue")) add(Value{*target, string("hasValue")});
  }
  if (has("baseline")) add(LooksLike{target, string("baseline"), io::number_member(operation, "tolerance")});
  return conditions;
}

void write_conditions(const std::vector<core::Condition>& conditions, Json& operation) {
  const auto text = [&](const char* field, const Text& wanted) {
    operation[field] = wanted.text;
    if (wanted.is_exact) operation["exact"] = true;
  };
  const auto refuse = [] { throw Error(Code::unsupported, "that check cannot be written as an operation"); };
  for (const core::Condition& condition : conditions) {
    std::visit(
        [&](const auto& test) {
          if constexpr (requires { test.target.steps; }) write_target(test.target, first_target, operation);
          if constexpr (requires { test.path; }) operation["field"] = test.path;
        },
        condition.test);
    std::visit(Overloaded{[&](const PageText& test) { text("text", test.wanted); },
                          [&](const Title& test) { text("title", test.wanted); },
                          [&](const Url& test) { text("url", test.wanted); },
                          [&](const Presence& test) { operation["state"] = test.is_visible ? "visible" : "hidden"; },
                          [&](const Count& test) { operation["count"] = test.count; },
                          [&](const InState& test) { operation["state"] = name_of(test.state); },
                          [&](const ElementText& test) { text("text", test.wanted); },
                          [&](const Value& test) { operation["hasValue"] = test.value; },
                          [&](const LooksLike& test) {
                            if (test.target) write_target(*test.target, first_target, operation);
                            operation["baseline"] = test.baseline;
                            if (test.tolerance > 0) operation["tolerance"] = test.tolerance;
                          },
                          [&](const Status& test) { operation["status"] = test.status; }, [](const FieldExists&) {},
                          [&](const FieldText& test) { text("text", test.wanted); },
                          [&](const FieldCount& test) { operation["count"] = test.count; },
                          [&](const FieldValue& test) { operation["hasValue"] = test.value; },
                          [&](const ElementTexts&) { refuse(); }, [&](const Attribute&) { refuse(); }},
               condition.test);
    if (condition.negated) operation["not"] = true;
  }
}

}  // namespace tiller::wire
