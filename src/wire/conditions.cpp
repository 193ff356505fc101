#include "wire/conditions.hpp"

#include <set>

#include "io/overloaded.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {

using namespace condition;
using core::State;

namespace {

class ConditionReader {
 public:
  explicit ConditionReader(const Json& operation) : fields_(operation), target_(read_target(operation, first_target)) {}

  std::vector<core::Condition> read() {
    if (has("status")) add(Status{integer("status")});
    const bool has_subject = read_subject();
    if (has("url")) add(Url{wanted("url")});
    if (has("title")) add(Title{wanted("title")});
    if (has("consoleErrors")) add(ConsoleErrors{integer("consoleErrors")});
    if (has("pageStatus")) add(PageStatus{integer("pageStatus")});
    if (target_) read_about_target(has_subject);
    if (!target_ && !has_subject && has("text")) read_page_text();
    if (!target_ && has("items")) add(Order{strings("items")});
    if (has("baseline")) {
      LooksLike test{target_, string("baseline")};
      if (has("tolerance") && !test.is_text()) test.tolerance = take("tolerance").get<double>();
      add(std::move(test));
    }
    for (const auto& [field, value] : fields_.items()) {
      // "exact": false asks for nothing.
      if (!used_.contains(field) && value != false)
        throw Error(Code::invalid,
                    R"(nothing in this check uses "{}"; it needs a target, or another field that it applies to)",
                    field);
    }
    return std::move(conditions_);
  }

 private:
  [[nodiscard]] bool has(const char* field) const { return fields_.contains(field); }
  const Json& take(const char* field) {
    used_.insert(field);
    return io::member(fields_, field);
  }
  std::string string(const char* field) { return has(field) ? take(field).get<std::string>() : ""; }
  int integer(const char* field) { return take(field).get<int>(); }
  text::Strings strings(const char* field) {
    return take(field).is_array() ? take(field).get<text::Strings>() : text::Strings{string(field)};
  }
  Text wanted(const char* field) { return {string(field), take("exact") == true}; }
  void add(Any test, bool is_reversed = false) {
    conditions_.push_back({std::move(test), (take("not") == true) != is_reversed});
  }

  /// What `hasValue`, or else `text`, asks of a subject.
  std::optional<Text> content() {
    if (has("hasValue")) return Text{string("hasValue"), true};
    return has("text") ? std::optional(wanted("text")) : std::nullopt;
  }

  /// A subject takes `text`, `hasValue` and `count` for itself. Returns whether there is one.
  bool read_subject() {
    const auto subjects =
        std::ranges::count_if(std::array{"field", "attribute", "storage", "script", "request", "download"},
                              [&](const char* field) { return has(field); });
    if (subjects > 1)
      throw Error(Code::invalid, "give one of field, attribute, storage, script, request and download in each check");
    if (has("attribute") && !target_) throw Error(Code::invalid, R"("attribute" needs a target)");
    if (has("storage") && !has("key")) throw Error(Code::invalid, R"("storage" needs "key")");
    if (has("attribute")) add(Attribute{*target_, string("attribute"), content()});
    if (has("storage")) add(Stored{choice_named<core::Storage>(string("storage")), string("key"), content()});
    if (has("script")) add(ScriptValue{string("script"), content()});
    if (has("download")) add(Downloaded{string("download"), content()});
    if (has("request"))
      add(Requested{string("request"), string("method"),
                    has("count") ? std::optional(integer("count")) : std::nullopt});
    if (has("field")) {
      if (!has("text") && !has("count") && !has("hasValue")) add(FieldExists{string("field")});
      if (has("text")) add(FieldText{string("field"), wanted("text")});
      if (has("count")) add(FieldCount{string("field"), integer("count")});
      if (has("hasValue")) add(FieldValue{string("field"), string("hasValue")});
    }
    return subjects > 0;
  }

  void read_page_text() {
    const std::string state = io::string_member(fields_, "state");
    const bool is_about_sight = state == "visible" || state == "hidden";
    if (is_about_sight) take("state");
    add(PageText{wanted("text"), is_about_sight}, state == "hidden");
  }

  void read_about_target(bool has_subject) {
    const std::size_t before = conditions_.size();
    const auto asks = [&](const char* field) { return has(field) && !has_subject; };
    if (asks("count")) add(Count{*target_, integer("count")});
    if (has("state")) {
      const auto state = choice_named<State>(string("state"));
      const bool is_about_sight = state == State::visible || state == State::hidden;
      add(is_about_sight ? Any(Presence{*target_, state == State::visible}) : Any(InState{*target_, state}));
    }
    if (asks("text")) add(ElementText{*target_, wanted("text")});
    if (asks("hasValue")) add(Value{*target_, string("hasValue")});
    if (has("items")) add(ItemTexts{*target_, strings("items")});
    if (has("itemCount")) add(ItemCount{*target_, integer("itemCount")});
    if (conditions_.size() == before && !has("baseline") && !has("attribute")) add(Presence{*target_});
  }

  const Json& fields_;
  std::optional<core::Locator> target_;
  std::set<std::string> used_{"timeout",          first_target.ref,    first_target.by,
                              first_target.value, first_target.within, first_target.nth};
  std::vector<core::Condition> conditions_;
};

}  // namespace

std::vector<core::Condition> read_conditions(const Json& operation) { return ConditionReader(operation).read(); }

void write_conditions(const std::vector<core::Condition>& conditions, Json& operation) {
  const auto text = [&](const char* field, const Text& wanted) {
    operation[field] = wanted.text;
    if (wanted.is_exact) operation["exact"] = true;
  };
  const auto refuse = [] { throw Error(Code::unsupported, "that check cannot be written as an operation"); };
  std::optional<bool> hides_text;
  for (const core::Condition& condition : conditions) {
    std::visit(
        [&](const auto& test) {
          if constexpr (requires { test.target.steps; }) write_target(test.target, first_target, operation);
          constexpr bool has_other_path = requires { test.method; } || requires { test.wanted.has_value(); };
          if constexpr (requires { test.path; } && !has_other_path) operation["field"] = test.path;
          if constexpr (requires { test.bound; }) {
            if (test.bound != Bound::exactly) refuse();
          }
          if constexpr (requires { test.wanted.has_value(); }) {
            if (test.wanted) operation[test.wanted->is_exact ? "hasValue" : "text"] = test.wanted->text;
          }
        },
        condition.test);
    std::visit(
        Overloaded{[&](const PageText& test) {
                     text("text", test.wanted);
                     if (test.counts_names) operation["state"] = "visible";
                   },
                   [&](const Order& test) { operation["items"] = test.texts; },
                   [&](const ItemTexts& test) { operation["items"] = test.texts; },
                   [&](const ItemCount& test) { operation["itemCount"] = test.count; },
                   [&](const Attribute& test) { operation["attribute"] = test.name; },
                   [&](const Stored& test) { operation.update({{"storage", name_of(test.area)}, {"key", test.key}}); },
                   [&](const ScriptValue& test) { operation["script"] = test.script; },
                   [&](const ConsoleErrors& test) { operation["consoleErrors"] = test.count; },
                   [&](const PageStatus& test) { operation["pageStatus"] = test.status; },
                   [&](const Downloaded& test) { operation["download"] = test.path; },
                   [&](const Requested& test) {
                     operation["request"] = test.path;
                     if (!test.method.empty()) operation["method"] = test.method;
                     if (test.count) operation["count"] = *test.count;
                   },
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
                   [&](const Status& test) { operation["status"] = test.status; },
                   [](const FieldExists&) {},
                   [&](const FieldText& test) { text("text", test.wanted); },
                   [&](const FieldCount& test) { operation["count"] = test.count; },
                   [&](const FieldValue& test) { operation["hasValue"] = test.value; },
                   [&](const auto&) { refuse(); }},
        condition.test);
    // One `not` stands for all. Only a text that should be hidden can differ from the rest.
    const auto* shown = condition.as<PageText>();
    if (shown != nullptr && shown->counts_names) hides_text = condition.negated;
    if ((shown == nullptr || !shown->counts_names) && condition.negated) operation["not"] = true;
  }
  if (hides_text && *hides_text != operation.contains("not")) operation["state"] = "hidden";
}

}  // namespace tiller::wire
