#include "core/locator.hpp"

#include <algorithm>
#include <ranges>

#include "io/error.hpp"

namespace tiller::core {

Locator Locator::of(Ref ref) { return Locator().then(ByRef{ref}); }
Locator Locator::of(Query query) { return Locator().then(std::move(query)); }

Locator Locator::then(Step step) const {
  Locator longer = *this;
  longer.steps.push_back(std::move(step));
  return longer;
}

Locator Locator::in_same_frame(const Locator& other) const {
  const auto is_frame = [](const Step& step) { return std::holds_alternative<Frame>(step); };
  const auto frames = std::ranges::count_if(other.steps, is_frame);
  if (frames > 0 && frames != std::ranges::count_if(steps, is_frame))
    throw Error(Code::invalid, "the two locators are in different frames");
  Locator rest;
  rest.steps.assign(std::find_if(other.steps.rbegin(), other.steps.rend(), is_frame).base(), other.steps.end());
  return rest;
}

Locator Locator::combined(const Locator& other, bool is_either) const {
  const auto has_frame = [](const Locator& each) {
    return std::ranges::any_of(each.steps, [](const Step& step) { return std::holds_alternative<Frame>(step); });
  };
  if (has_frame(*this) != has_frame(other)) throw Error(Code::invalid, "the two locators are in different frames");
  return then(Combined{in_same_frame(other), is_either});
}

bool Locator::wants_hidden() const {
  return std::ranges::any_of(steps, [](const Step& step) {
    const auto* query = std::get_if<Query>(&step);
    return query != nullptr && query->with_hidden;
  });
}

Locator Locator::with_hidden() const {
  Locator wider = *this;
  for (Step& step : wider.steps) {
    if (auto* query = std::get_if<Query>(&step)) query->with_hidden = true;
    if (auto* pair = std::get_if<Combined>(&step)) pair->other = pair->other.with_hidden();
    if (auto* filter = std::get_if<Has>(&step)) filter->inner = filter->inner.with_hidden();
  }
  return wider;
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
