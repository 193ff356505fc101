#include "core/locator.hpp"

#include <ranges>

namespace tiller::core {

Locator Locator::of(Ref ref) { return Locator().then(ByRef{ref}); }
Locator Locator::of(Query query) { return Locator().then(std::move(query)); }

Locator Locator::then(Step step) const {
  Locator longer = *this;
  longer.steps.push_back(std::move(step));
  return longer;
}

Ref Locator::ref() const {
  const auto* only = steps.size() == 1 ? std::get_if<ByRef>(steps.data()) : nullptr;
  return only == nullptr ? 0 : only->ref;
}

const Query* Locator::query() const {
  for (const Step& step : std::views::reverse(steps)) {
    if (const auto* found = std::get_if<Query>(&step)) return found;
  }
  return nullptr;
}

bool takes_first(Strategy by) {
  return by == Strategy::id || by == Strategy::css || by == Strategy::xpath || by == Strategy::name ||
         by == Strategy::tag || by == Strategy::class_;
}

}  // namespace tiller::core
