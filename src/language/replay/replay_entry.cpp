#include "language/replay/replay_entry.hpp"

#include <algorithm>

#include "io/url.hpp"
#include "store/replay_cache.hpp"
#include "wire/commands.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

/// An entry has an operation's fields, but counts a target's place among its like from 0.
struct StoredTarget {
  wire::TargetFields fields;
  const char* index;
};
constexpr std::array<StoredTarget, 2> stored_targets{
    {{wire::first_target, "index"}, {wire::second_target, "targetIndex"}}};

}  // namespace

Task<std::optional<core::PinnedLocator>> try_pinning(Ref ref, const std::string& goal, driver::Driver& driver,
                                                     const Deadline& deadline) {
  const core::PagePtr page = co_await driver.page(deadline);
  core::Progress progress = driver.reading_progress(deadline);
  const std::function<bool(const std::string&)> is_named = [&](const std::string& text) {
    return mentions(goal, driver.secrets().redact(text));
  };
  try {
    const ElementState element = co_await page->inspect(ref, progress);
    co_return co_await core::pin_locator(*page, element.node, is_named, progress);
  } catch (const Error& error) {
    if (error.code() == Code::cancelled || error.code() == Code::crashed) throw;
  }
  co_return std::nullopt;
}

Task<std::optional<Json>> to_replay_entry(core::Command command, const PageView& view, std::string goal,
                                          bool is_worked_out, driver::Driver& driver, const Deadline& deadline) {
  const Snapshot& page = view.page();
  Json entry = wire::to_json(command);
  bool is_named_by_goal = !is_worked_out;
  for (const StoredTarget& stored : stored_targets) {
    const auto target = wire::read_target(entry, stored.fields);
    if (!target || target->ref() == 0) continue;
    const auto found = co_await try_pinning(target->ref(), goal, driver, deadline);
    if (!found) co_return std::nullopt;
    const core::PinnedLocator& pinned = *found;
    is_named_by_goal &= pinned.follows_words;
    entry.erase(stored.fields.ref);
    wire::write_target(core::Locator::of(*pinned.locator.query()), stored.fields, entry);
    if (const auto* nth = std::get_if<core::Locator::Nth>(&pinned.locator.steps.back()))
      entry[stored.index] = nth->index;
  }
  // Text that the goal does not spell out was worked out from the page.
  const std::string typed = io::string_member(entry, "text");
  is_named_by_goal &= text::words(typed).empty() || mentions(goal, typed);
  // Servers on loopback change their ports from run to run.
  const std::string origin = io::parse_url(page.url).value_or(io::Url()).origin();
  if (const auto* navigation = command.as<command::Navigate>();
      navigation != nullptr && navigation->url.starts_with(origin + "/"))
    entry["url"] = navigation->url.substr(origin.size());
  entry["page"] = store::url_pattern(page.url);
  if (!is_named_by_goal) entry["fingerprint"] = view.fingerprint();
  co_return std::optional<Json>(std::in_place, std::move(entry));
}

std::string why_not_here(const Json& entry, const PageView& view) {
  if (io::string_member(entry, "page") != store::url_pattern(view.page().url))
    return "it was recorded on " + io::string_member(entry, "page");
  const bool has_changed =
      entry.contains("fingerprint") && !view.has_fingerprint(io::string_member(entry, "fingerprint"));
  return has_changed ? "it depends on what the page says, which has changed" : "";
}

Task<core::Command> from_replay_entry(Json entry, driver::Driver& driver, const Deadline& deadline) {
  entry.erase("page");
  entry.erase("fingerprint");
  for (const StoredTarget& stored : stored_targets) {
    auto target = wire::read_target(entry, stored.fields);
    if (!target || target->ref() != 0) continue;
    std::get<core::Query>(target->steps.front()).matching = core::Matching::recorded;
    if (entry.contains(stored.index))
      target = target->then(
          core::Locator::Nth{static_cast<int>(std::clamp(io::number_member(entry, stored.index), 0.0, 1e9))});
    const Matches matches = co_await driver.locate(*target, deadline);
    if (matches.count != 1)
      throw Error(Code::stale, "{} now matches {}", wire::describe(*target), text::counted(matches.count, "element"));
    for (const auto* field : {stored.fields.by, stored.fields.value, stored.fields.within, stored.index})
      entry.erase(field);
    wire::write_target(core::Locator::of(matches.first.front().node.ref), stored.fields, entry);
  }
  co_return wire::read_command(entry);
}

}  // namespace tiller::language
