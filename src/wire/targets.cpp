#include "wire/targets.hpp"

#include <algorithm>
#include <map>

#include "io/overloaded.hpp"
#include "io/text.hpp"
#include "wire/vocabulary.hpp"

namespace tiller::wire {
namespace {

using core::Locator;
using core::Query;
using core::Strategy;

/// `button "Save"` is the role and the name.
void split_role(Query& query) {
  const std::string written(text::trim(query.value));
  const std::size_t end = std::min(written.find_first_of(" \""), written.size());
  query.value = text::lower(written.substr(0, end));
  const std::string_view rest = text::trim(std::string_view(written).substr(end));
  if (query.value.empty()) throw Error(Code::invalid, R"(a role target is written like button "Save")");
  if (rest.empty()) return;
  const auto quoted = io::try_parse_json(rest);
  const bool has_quotes =
      rest.size() >= 2 && rest.front() == rest.back() && (rest.front() == '"' || rest.front() == '\'');
  query.name = quoted && quoted->is_string() ? quoted->get<std::string>()
                                             : std::string(has_quotes ? rest.substr(1, rest.size() - 2) : rest);
}

std::string describe_query(const Query& query) {
  static const std::map<std::string, std::string> nouns{
      {"any", "element"},     {"control", "element"},   {"labelled", "value"},      {"entry", "row"},
      {"datarow", "row"},     {"collection", "list"},   {"tabular", "table"},       {"datacell", "column"},
      {"listing", "list of"}, {"picklist", "dropdown"}, {"submit", "submit button"}};
  if (query.by == Strategy::role && query.value == "message" && query.name)
    return *query.name + " message" + (query.within.empty() ? "" : " " + io::to_text(query.within));
  const std::string role = nouns.contains(query.value) ? nouns.at(query.value) : query.value;
  std::string text = query.by != Strategy::role ? role_value(name_of(query.by), query.value)
                     : query.name               ? role_value(role, *query.name)
                                                : role;
  if (query.flags) text += " as a pattern";
  return query.within.empty() ? text : fmt::format("{} within {}", text, io::to_text(query.within));
}

/// Callers count from 1, and the core from 0. Both count back from -1.
int written_place(const Locator::Nth& nth) { return nth.index < 0 ? nth.index : nth.index + 1; }

}  // namespace

Locator locator_for(std::string_view by, const std::string& value) {
  Query query{.by = choice_named<Strategy>(by), .value = value};
  if (query.by == Strategy::role) split_role(query);
  Locator locator = Locator::of(query);
  locator.takes_first = core::takes_first(query.by);
  return locator;
}

std::optional<Locator> read_target(const Json& operation, const TargetFields& fields) {
  const auto& [ref, by, value, within, nth] = fields;
  const bool has_query = operation.contains(by) || operation.contains(value);
  if (operation.contains(ref)) {
    if (has_query) throw Error(Code::invalid, R"(give "{}", or "{}" and "{}", but not both)", ref, by, value);
    for (const char* narrowing : {within, nth}) {
      if (operation.contains(narrowing))
        throw Error(Code::invalid, R"(a ref is one element, and takes no "{}"; leave that out, or use "{}" and "{}")",
                    narrowing, by, value);
    }
    return Locator::of(parse_ref(io::string_member(operation, ref)));
  }
  if (!has_query && !operation.contains(within) && !operation.contains(nth)) return std::nullopt;
  if (!operation.contains(by) || text::trim(io::string_member(operation, value)).empty())
    throw Error(Code::invalid, R"(a target needs both "{}" and "{}"; text to type or check goes in "text")", by, value);
  Locator locator = locator_for(io::string_member(operation, by), io::string_member(operation, value));
  std::get<Query>(locator.steps.front()).within = io::string_member(operation, within);
  if (!operation.contains(nth)) return locator;
  const int place = operation[nth].get<int>();
  if (place == 0) throw Error(Code::invalid, R"("{}" counts from 1; -1 is the last)", nth);
  return locator.then(Locator::Nth{place > 0 ? place - 1 : place});
}

bool can_write(const Locator& target) {
  const bool has_nth = std::holds_alternative<Locator::Nth>(target.steps.back());
  const auto* query = std::get_if<Query>(&target.steps.at(0));
  return target.ref() != 0 || (query != nullptr && !query->flags && target.steps.size() == (has_nth ? 2 : 1));
}

void write_target(const Locator& target, const TargetFields& fields, Json& operation) {
  if (target.ref() != 0) {
    operation[fields.ref] = describe(target);
    return;
  }
  const auto* query = std::get_if<Query>(&target.steps.at(0));
  const auto* nth = std::get_if<Locator::Nth>(&target.steps.back());
  if (!can_write(target))
    throw Error(Code::unsupported, "{} cannot be written as an operation's target", describe(target));
  operation[fields.by] = name_of(query->by);
  operation[fields.value] = written_value(*query);
  if (!query->within.empty()) operation[fields.within] = query->within;
  if (nth != nullptr) operation[fields.nth] = written_place(*nth);
}

Ref parse_ref(std::string_view text) {
  std::string_view bare = text::trim(text);
  if (bare.starts_with('@')) bare.remove_prefix(1);
  if (bare.starts_with('[') && bare.ends_with(']')) bare = bare.substr(1, bare.size() - 2);
  const bool is_ref = bare.size() > 1 && bare.size() < 11 && bare[0] == 'e' && bare[1] != '0' &&
                      std::ranges::all_of(bare.substr(1), text::is_digit);
  if (!is_ref)
    throw Error(Code::invalid, "\"{}\" is not a ref; a ref looks like e12, and comes from a snapshot",
                text::shorten(text, 60));
  return static_cast<Ref>(std::stoul(std::string(bare.substr(1))));
}

std::string role_value(std::string_view role, std::string_view name) {
  return fmt::format("{} {}", role, io::to_text(name));
}

std::string written_value(const Query& query) {
  return query.name ? role_value(query.value, *query.name) : query.value;
}

std::string describe(const Locator& locator) {
  // The innermost element comes first, and each of its scopes after it.
  text::Strings parts;
  const auto with = [](bool negated) { return negated ? " without " : " with "; };
  for (const Locator::Step& step : locator.steps) {
    std::visit(Overloaded{[&](const Locator::ByRef& by) { parts.insert(parts.begin(), fmt::format("e{}", by.ref)); },
                          [&](const Query& query) { parts.insert(parts.begin(), describe_query(query)); },
                          [&](const Locator::HasText& filter) {
                            parts.at(0) +=
                                with(filter.negated) + role_value(filter.flags ? "pattern" : "text", filter.text);
                          },
                          [&](const Locator::HasProperty& filter) {
                            if (filter.property != "drawn")
                              parts.at(0) += fmt::format(" with {} {}", filter.property, filter.value);
                          },
                          [&](const Locator::Frame&) { parts.at(0) = "the frame " + parts.at(0); },
                          [&](const Locator::Combined& pair) {
                            parts.at(0) += fmt::format(" {} ({})", pair.is_either ? "or" : "and", describe(pair.other));
                          },
                          [&](const Locator::Has& filter) {
                            const std::string inner = "(" + describe(filter.inner) + ")";
                            if (filter.gives_inner) parts.insert(parts.begin(), inner);
                            if (!filter.gives_inner) parts.at(0) += with(filter.negated) + inner;
                          },
                          [&](const Locator::Nth& nth) {
                            parts.at(0) += nth.index == -1 ? " (the last)"
                                           : nth.index < 0 ? fmt::format(" (match {} from the end)", -nth.index)
                                                           : fmt::format(" (match {})", written_place(nth));
                          }},
               step);
  }
  return text::join(parts, " in ");
}

}  // namespace tiller::wire
