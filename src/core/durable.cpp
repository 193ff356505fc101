#include "core/durable.hpp"

#include <algorithm>

#include "io/text.hpp"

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
  pinned.twins = twins.count;
  // The only "Remove" today may be in another product's row tomorrow. A field beside its label is in no such row.
  const auto is_other = [&](const std::string& scope) { return scope != element.label(); };
  pinned.is_in_row = scopes.is_in_row && std::ranges::any_of(scopes.texts, is_other) &&
                     !(twins.count == 1 && element.role != "button" && (is_named(element.name) || element.value));
  for (const bool must_be_named : {true, false}) {
    for (const std::string& scope : scopes.texts) {
      // A figure may be an id, which another run will not share.
      if (must_be_named ? !is_named(scope) : !pinned.is_in_row || std::ranges::any_of(scope, text::is_digit)) continue;
      query.within = scope;
      const Matches narrowed = co_await page.find(pinned.locator, FindOptions(), progress);
      pinned.follows_words = must_be_named && narrowed.count == 1;
      if (narrowed.count == 1) co_return pinned;
    }
  }
  query.within.clear();
  if (twins.count > 1) pinned.locator.steps.emplace_back(Locator::Nth{static_cast<int>(own - twins.first.begin())});
  pinned.follows_words = twins.count == 1 && !pinned.is_in_row;
  co_return pinned;
}

}  // namespace tiller::core
