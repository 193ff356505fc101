#include "core/durable.hpp"

#include <algorithm>

namespace tiller::core {

Locator durable_locator(const Node& element) {
  Query query{.value = element.role == "element" ? "any" : element.role, .within = element.within};
  if (!element.label().empty()) query.name = element.label();
  return Locator::of(std::move(query));
}

Task<PinnedLocator> pin_locator(Page& page, Node element, std::function<bool(const std::string&)> is_named,
                                Progress& progress) {
  PinnedLocator pinned{durable_locator(element)};
  auto& query = std::get<Query>(pinned.locator.steps.front());
  query.matching = Matching::recorded;
  query.name = element.label();
  query.within.clear();
  const FindOptions every{.most = FindOptions::all};
  const Matches twins = co_await page.find(pinned.locator, every, progress);
  const auto own = std::ranges::find(twins.first, element.ref, [](const Match& match) { return match.node.ref; });
  if (own == twins.first.end()) throw Error(Code::stale, "e{} is no longer on the page", element.ref);

  const Scopes scopes = co_await page.scopes_of(element.ref, progress);
  for (const std::string& scope : scopes.texts) {
    if (!is_named(scope)) continue;
    query.within = scope;
    const Matches narrowed = co_await page.find(pinned.locator, FindOptions(), progress);
    pinned.follows_words = narrowed.count == 1;
    if (pinned.follows_words) co_return pinned;
  }
  query.within.clear();
  if (twins.count > 1) {
    pinned.locator.steps.emplace_back(Locator::Nth{static_cast<int>(own - twins.first.begin())});
  } else {
    // The only "Remove" today may be in another product's row tomorrow.
    pinned.follows_words =
        !scopes.is_in_row || scopes.texts.empty() || (is_named(element.name) && element.role != "button");
  }
  co_return pinned;
}

}  // namespace tiller::core
