#include "wire/programs.hpp"

#include <algorithm>

#include "wire/commands.hpp"
#include "wire/targets.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {
namespace {

using core::Locator;
using io::flag_member;
using io::member;
using io::string_member;

std::optional<std::string> text_if_given(const Json& object, std::string_view key) {
  return member(object, key).is_string() ? std::optional(string_member(object, key)) : std::nullopt;
}

int whole_member(const Json& object, std::string_view key) {
  return static_cast<int>(std::clamp(io::number_member(object, key), -1e9, 1e9));
}

/// An empty text would match nothing, and so pass every check of absence.
std::string non_blank(const Json& step, std::string_view key) {
  if (text::trim(string_member(step, key)).empty()) throw Error(Code::invalid, "a locator's text cannot be empty");
  return string_member(step, key);
}

/// A place such as "the first", or another locator that is joined to it, counts within each outer element.
Locator with_inner(Locator outer, const Locator& inner) {
  const bool starts_afresh = outer.steps.empty() || std::holds_alternative<Locator::Frame>(outer.steps.back());
  const bool depends_on_scope = std::ranges::any_of(inner.steps, [](const Locator::Step& step) {
    return std::holds_alternative<Locator::Nth>(step) || std::holds_alternative<Locator::Combined>(step);
  });
  if (inner.wants_hidden()) outer = outer.with_hidden();
  if (starts_afresh || !depends_on_scope) {
    outer.steps.insert(outer.steps.end(), inner.steps.begin(), inner.steps.end());
    return outer;
  }
  return outer.then(Locator::Has{.inner = outer.in_same_frame(inner), .gives_inner = true});
}

Locator with_step(Locator locator, const Json& step) {
  if (step.contains("inner")) return with_inner(std::move(locator), read_steps(step["inner"]));
  if (step.contains("selector")) return locator.then_selector(string_member(step, "selector"));
  if (step.contains("by"))
    return locator.then(
        core::Query{.by = choice_named<core::Strategy>(string_member(step, "by")),
                    .value = non_blank(step, "value"),
                    .name = member(step, "name").is_null() ? std::nullopt : std::optional(non_blank(step, "name")),
                    .matching = flag_member(step, "exact") ? core::Matching::exact : core::Matching::strict,
                    .flags = text_if_given(step, "flags"),
                    .with_hidden = flag_member(step, "hidden")});
  if (step.contains("ref") || locator.steps.empty()) return Locator::of(parse_ref(string_member(step, "ref")));
  if (step.contains("hidden")) return locator.with_hidden();
  const bool negated = flag_member(step, "not");
  if (step.contains("hasText"))
    return locator.then(Locator::HasText{non_blank(step, "hasText"), negated, text_if_given(step, "flags")});
  if (step.contains("has")) return locator.then(Locator::Has{locator.in_same_frame(read_steps(step["has"])), negated});
  if (step.contains("nth")) return locator.then(Locator::Nth{whole_member(step, "nth")});
  if (step.contains("frame")) return locator.then(Locator::Frame());
  if (step.contains("other")) return locator.combined(read_steps(step["other"]), flag_member(step, "either"));
  return locator.then(Locator::HasProperty{string_member(step, "property"), io::to_text(member(step, "is"))});
}

condition::Any read_test(const Json& request) {
  using namespace condition;
  const std::string kind = string_member(request, "check");
  if (kind == "script" && !request.contains("target")) return ScriptValue{string_member(request, "script")};
  std::optional<Locator> target;
  if (request.contains("target") || (kind != "url" && kind != "title")) target = read_steps(member(request, "target"));
  if (target && kind == "visible") return Presence{*target, true, true};
  if (target && kind == "attached") return Attached{*target};
  if (target && kind == "count")
    return Count{target->then(Locator::HasProperty{"drawn", "true"}), whole_member(request, "count")};
  Property test{
      target, kind, string_member(request, "name"), {}, flag_member(request, "list"), flag_member(request, "others")};
  constexpr auto ways = std::to_array<std::string_view>({"whole", "part", "classes", "pattern", "json"});
  for (const Json& each : member(request, "expected")) {
    const auto* const way = std::ranges::find(ways, string_member(each, "as"));
    if (way == ways.end()) throw Error(Code::invalid, "a value cannot be compared so");
    test.texts.push_back(
        {string_member(each, "text"), static_cast<Expected::As>(way - ways.begin()), string_member(each, "flags")});
  }
  if (!test.is_list && test.texts.size() != 1) throw Error(Code::invalid, "a check needs one expected value");
  return test;
}

}  // namespace

Locator by_parts_of_words(Locator locator, bool excludes) {
  const auto loosen = [](std::string& wanted, std::optional<std::string>& flags) {
    if (flags) return;
    flags = "i";
    wanted = text::as_regex(text::squeeze(wanted));
  };
  using core::Strategy;
  for (Locator::Step& step : locator.steps) {
    auto* query = std::get_if<core::Query>(&step);
    if (!excludes && query != nullptr && query->matching != core::Matching::exact) {
      if (query->name) loosen(*query->name, query->flags);
      if (std::ranges::count(
              std::array{Strategy::text, Strategy::label, Strategy::placeholder, Strategy::alt, Strategy::title},
              query->by) > 0)
        loosen(query->value, query->flags);
    }
    if (auto* filter = std::get_if<Locator::HasText>(&step); filter != nullptr && filter->negated == excludes)
      loosen(filter->text, filter->flags);
    if (auto* filter = std::get_if<Locator::Has>(&step); filter != nullptr)
      filter->inner = by_parts_of_words(filter->inner, excludes != filter->negated);
    if (auto* pair = std::get_if<Locator::Combined>(&step)) pair->other = by_parts_of_words(pair->other, excludes);
  }
  return locator;
}

Locator read_steps(const Json& steps) {
  Locator locator;
  bool is_hidden = false;
  for (const Json& step : steps) {
    is_hidden |= member(step, "property") == "visible" && member(step, "is") == false;
    locator = with_step(std::move(locator), step);
  }
  if (is_hidden) locator = locator.with_hidden();
  if (locator.steps.empty()) throw Error(Code::invalid, "a locator needs a step");
  locator.stays_in_frame = true;
  return locator;
}

core::Command read_program_command(const Json& request) {
  if (request.contains("check")) {
    const std::vector<core::Condition> conditions{{read_test(request), flag_member(request, "not")}};
    core::Command command{flag_member(request, "waits") ? command::Any(command::WaitFor{conditions})
                                                        : command::Expect{conditions}};
    if (member(request, "timeout").is_number()) command.timeout = Millis(std::max(whole_member(request, "timeout"), 0));
    return command;
  }
  // Any ref will do for reading the other fields.
  Json operation = member(request, "op");
  if (request.contains("target")) operation["ref"] = "e1";
  if (request.contains("destination")) operation["targetRef"] = "e1";
  core::Command command = read_command(operation);
  const std::vector<Locator*> targets = command.targets();
  for (Locator* target : targets)
    *target = read_steps(member(request, target == targets.front() ? "target" : "destination"));
  return command;
}

}  // namespace tiller::wire
