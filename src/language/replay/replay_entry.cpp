#include "language/replay/replay_entry.hpp"

#include <algorithm>

#include "core/ordering.hpp"
#include "io/url.hpp"
#include "language/grammar/grammar.hpp"
#include "language/replay/migration.hpp"
#include "store/replay_cache.hpp"
#include "wire/commands.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

/// An entry has an operation's fields, but counts a target's place among its like from 0, and may say how many of
/// those there must be.
struct StoredTarget {
  wire::TargetFields fields;
  const char* index;
  const char* count;
};
constexpr std::array<StoredTarget, 2> stored_targets{
    {{wire::first_target, "index", "of"}, {wire::second_target, "targetIndex", "targetOf"}}};

std::string page_of(const GoalState& state) {
  return state.parameters.only_varying().abstract(store::url_pattern(state.view.page().url));
}

bool is_given(const GoalState& state, const std::string& text) {
  return mentions(state.goal, text) || std::ranges::count(state.parameters.all(), text, &Parameter::value) > 0;
}

bool shares_a_word(const std::string& one, const std::string& other) {
  return std::ranges::any_of(text::words(one),
                             [&](const std::string& word) { return word.size() > 2 && mentions(other, word); });
}

bool shows(const PageView& view, const std::string& words) {
  return std::ranges::any_of(view.lines(), [&](const wire::Line& line) { return mentions(line.text, words); });
}

/// Returns whether what it types holds on other pages and days.
bool name_values(Json& entry, const core::Command& command, const GoalState& state) {
  const std::string typed = io::string_member(entry, "text");
  for (const char* field : {"text", "url", "filePath"}) {
    if (entry.contains(field))
      core::for_each_text(
          entry[field], [&](std::string& each) { each = state.parameters.abstract_with_date(each, state.goal, true); });
  }
  if (text::words(typed).empty() || is_given(state, typed) || entry["text"] != typed ||
      command.is<command::SelectOption>())
    return true;
  // A date that the goal does not spell out, such as "tomorrow", is right only today.
  if (core::days_in({typed}) && std::ranges::none_of(text::words(typed), [&](const std::string& part) {
        return part.size() == 4 && mentions(state.goal, part);
      }))
    entry["on"] = state.parameters.today;
  // Words that the page does not have were made up, and will do again.
  return !shows(state.view, typed) && (!text::to_number(typed) || entry.contains("on"));
}

core::Command to_command(Json entry) {
  for (const char* key : {"page", "fingerprint", "choose", "on", "index", "of", "targetIndex", "targetOf"})
    entry.erase(key);
  return wire::read_command(entry);
}

std::string describe_effect(const Json& effect) {
  static const std::map<std::string, std::string> leads{
      {"new", "the page comes to show"}, {"kept", "the page shows"},        {"gone", "the page no longer shows"},
      {"moved", "the page moves"},       {"told", "tiller is told"},        {"holds", "it holds that"},
      {"row", "there is a row"},         {"new_row", "there is a new row"}, {"gone_row", "there is no row"}};
  if (const Json& kept = io::member(effect, "no_lost_row"); kept.is_object() && !kept.empty())
    return "Then the table has lost no row" +
           (io::to_plain_text(kept.front()).empty() ? "" : " with " + io::to_text(kept.front()));
  if (!effect.is_object() || effect.empty() || !leads.contains(effect.begin().key())) return io::to_text(effect);
  return fmt::format("Then {} {}{}", leads.at(effect.begin().key()),
                     effect.contains("holds") ? io::to_plain_text(effect.front()) : io::to_text(effect.front()),
                     effect.contains("others_stay")        ? ", and the others stay"
                     : effect.contains("only_one_changes") ? ", and no other row changes so"
                     : effect.contains("after")            ? " to after " + io::to_text(effect["after"])
                                                           : "");
}

}  // namespace

Task<std::optional<core::PinnedLocator>> try_pinning(Ref ref, const GoalState& state, driver::Driver& driver,
                                                     const Deadline& deadline) {
  const core::PagePtr page = co_await driver.page(deadline);
  core::Progress progress = driver.reading_progress(deadline);
  const std::function<bool(const std::string&)> is_named = [&](const std::string& text) {
    // What was chosen names its row, though another of its cells may be in the goal, as "unpaid" is.
    const std::string pattern = state.parameters.abstract(text);
    const bool has_choice = std::ranges::count(state.parameters.all(), "choice", &Parameter::name) > 0;
    const auto is_chosen_row = [&](const wire::Line& line) {
      return mentions(line.text, text) && text::contains(state.parameters.abstract(line.text), "${choice");
    };
    if (has_choice && std::ranges::any_of(state.view.lines(), is_chosen_row))
      return pattern == "${choice}" || (pattern.starts_with("${choice") && !text::to_number(text));
    return mentions(state.goal, driver.secrets().redact(text)) || text::contains(pattern, "${unique}");
  };
  try {
    const ElementState element = co_await page->inspect(ref, progress);
    co_return co_await core::pin_locator(*page, element.node, is_named, progress);
  } catch (const Error& error) {
    if (error.code() == Code::cancelled || error.code() == Code::crashed) throw;
  }
  co_return std::nullopt;
}

Task<std::optional<Json>> to_replay_entry(core::Command command, const GoalState& state, bool is_worked_out,
                                          driver::Driver& driver, const Deadline& deadline) {
  Json entry = wire::to_json(command);
  bool is_named_by_goal = !is_worked_out;
  for (const StoredTarget& stored : stored_targets) {
    const auto target = wire::read_target(entry, stored.fields);
    if (!target || target->ref() == 0) continue;
    const auto found = co_await try_pinning(target->ref(), state, driver, deadline);
    if (!found) co_return std::nullopt;
    core::Query query = *found->locator.query();
    if (!found->follows_words && !shares_a_word(query.within, state.goal)) {
      // The same one of as many will do, but not one of several rows that nothing names.
      is_named_by_goal &= !found->is_in_row || (found->twins == 1 && !query.within.empty());
      if (query.name.value_or("").empty()) is_named_by_goal = false;
      entry[stored.count] = found->twins;
    }
    query.within = state.parameters.abstract(query.within);
    if (query.name) query.name = state.parameters.abstract(*query.name);
    entry.erase(stored.fields.ref);
    wire::write_target(core::Locator::of(query), stored.fields, entry);
    if (const auto* nth = std::get_if<core::Locator::Nth>(&found->locator.steps.back()))
      entry[stored.index] = nth->index;
  }
  // Servers on loopback change their ports from run to run.
  const std::string origin = io::parse_url(state.view.page().url).value_or(io::Url()).origin();
  if (const auto* navigation = command.as<command::Navigate>();
      navigation != nullptr && navigation->url.starts_with(origin + "/"))
    entry["url"] = navigation->url.substr(origin.size());
  is_named_by_goal &= name_values(entry, command, state);
  entry["page"] = page_of(state);
  if (!is_named_by_goal) entry["fingerprint"] = state.view.fingerprint();
  co_return std::optional<Json>(std::in_place, std::move(entry));
}

std::optional<Miss> why_not_here(const Json& entry, const GoalState& state) {
  const std::string page = io::string_member(entry, "page");
  if (page != page_of(state) && page != store::url_pattern(state.view.page().url))
    return Miss{Miss::Kind::wrong, fmt::format("expected the page {}, but it is {}", page, page_of(state))};
  if (entry.contains("on") && entry["on"] != state.parameters.today)
    return Miss{Miss::Kind::outdated, "it types a date that was worked out on " + io::string_member(entry, "on")};
  if (entry.contains("fingerprint") && !state.view.has_fingerprint(io::string_member(entry, "fingerprint")))
    return Miss{Miss::Kind::outdated, "it depends on what the page says, which has changed"};
  return std::nullopt;
}

Task<std::variant<core::Command, Miss>> from_replay_entry(Json entry, const GoalState& state, driver::Driver& driver,
                                                          const Deadline& deadline) {
  const std::function<void(std::string&)> expand = [&](std::string& each) { each = state.parameters.expand(each); };
  for (const StoredTarget& stored : stored_targets) {
    auto target = wire::read_target(entry, stored.fields);
    if (!target || target->ref() != 0) continue;
    core::for_each_text(*target, expand);
    std::get<core::Query>(target->steps.front()).matching = core::Matching::recorded;
    core::Query query = *target->query();
    if (entry.contains(stored.index))
      target = target->then(
          core::Locator::Nth{static_cast<int>(std::clamp(io::number_member(entry, stored.index), 0.0, 1e9))});
    const Matches matches = co_await driver.locate(*target, deadline);
    const std::string name = query.name.value_or("");
    // What the goal itself names is no label that may have been reworded.
    const bool names_record = query.value != "button" && !name.empty() &&
                              (text::contains(state.goal, name) || state.parameters.abstract(name) != name);
    if (const std::string sought = query.within.empty() && names_record ? name : query.within;
        matches.count == 0 && !sought.empty() && !shows(state.view, sought))
      co_return Miss{Miss::Kind::wrong,
                     fmt::format("expected the page to show {}, but it does not", wire::quote(sought))};
    if (matches.count != 1)
      co_return Miss{Miss::Kind::renamed, fmt::format("{} now matches {}", wire::describe(*target),
                                                      text::counted(matches.count, "element"))};
    if (entry.contains(stored.count)) {
      query.within.clear();
      const core::Locator all = core::Locator::of(query);
      const core::PagePtr page = co_await driver.page(deadline);
      core::Progress progress = driver.reading_progress(deadline);
      const Matches twins = co_await page->find(all, FindOptions(), progress);
      if (entry[stored.count] != twins.count)
        co_return Miss{Miss::Kind::outdated,
                       fmt::format("{} now matches {}", wire::describe(all), text::counted(twins.count, "element"))};
    }
    for (const auto* field : {stored.fields.by, stored.fields.value, stored.fields.within}) entry.erase(field);
    wire::write_target(core::Locator::of(matches.first.front().node.ref), stored.fields, entry);
  }
  core::Command command = to_command(entry);
  command.for_each_text(expand);
  co_return command;
}

text::Strings describe_entry(const Json& stored) {
  const Json entry = migrated(stored);
  constexpr const char* on_same_page = "only on a page that reads the same";
  text::Strings lines;
  for (const Json& operation : io::member(entry, "operations")) {
    if (operation.contains("choose")) lines.push_back("Choose " + io::string_member(operation, "choose"));
    lines.push_back(to_sentence(to_command(operation)));
    if (operation.contains("index"))
      lines.back() += fmt::format(" (number {})", io::number_member(operation, "index") + 1);
    if (operation.contains("fingerprint")) lines.back() += fmt::format(", {}", on_same_page);
    if (operation.contains("on")) lines.back() += ", only on " + io::string_member(operation, "on");
  }
  for (const Json& effect : io::member(entry, "effect")) lines.push_back(describe_effect(effect));
  if (entry.contains("formula"))
    lines.push_back((io::member(entry, "kind") == "check" ? "Check that " : "Get ") +
                    io::string_member(entry, "formula"));
  if (entry.contains("fingerprint")) lines.push_back(fmt::format("The same answer, {}", on_same_page));
  return lines;
}

}  // namespace tiller::language
