#include "web/finder.hpp"

#include <algorithm>

#include "io/overloaded.hpp"
#include "web/frames.hpp"

namespace tiller::web {
namespace {

using core::Locator;
using Steps = std::vector<runtime::Step>;

/// The steps as far as they have been run in one document.
struct Branch {
  DocumentPtr document;
  Steps steps;
  runtime::Found found;
};

/// Some of a branch's matches, with no other branch's between them.
struct Stretch {
  std::size_t branch;
  std::size_t first;
  std::size_t end;
};

bool is_within(FramePtr frame, const FramePtr& outer) {
  while (frame && frame != outer) frame = frame->parent.lock();
  return frame != nullptr;
}

class Search {
 public:
  Search(const View& view, FindOptions options, Progress& progress)
      : view_(view), options_(options), progress_(progress) {}

  Task<Matches> run(const Locator& locator) {
    co_await reveal_closed_roots(view_, progress_);
    const std::vector<DocumentPtr> documents = co_await view_.documents(progress_.for_answer());
    for (const DocumentPtr& document : documents) {
      const bool counts = co_await is_shown(view_, document->frame.lock(), progress_);
      if (counts || shown_.empty()) shown_.push_back(document);
    }
    for (const DocumentPtr& document : shown_) {
      if (!locator.stays_in_frame || document == shown_.front() ||
          std::holds_alternative<Locator::ByRef>(locator.steps.at(0)))
        branches_.push_back({document});
    }
    answered_ = shown_;

    for (const Locator::Step& step : locator.steps) {
      const bool is_first = &step == locator.steps.data();
      const auto* nth = std::get_if<Locator::Nth>(&step);
      if (const auto* by = std::get_if<Locator::ByRef>(&step)) {
        const DocumentPtr holder = view_.place_of(by->ref).document;
        std::erase_if(branches_, [&](const Branch& branch) { return branch.document != holder; });
      }
      if (nth != nullptr && branches_.size() > 1) {
        co_await keep_nth(nth->index);
        continue;
      }
      if (std::holds_alternative<Locator::Frame>(step)) {
        co_await enter_the_frame(locator.wants_hidden());
        continue;
      }
      const bool has_entered = !is_first && std::holds_alternative<Locator::Frame>(*(&step - 1));
      if (!is_first && !has_entered && !locator.stays_in_frame && shown_.size() > 1 &&
          std::holds_alternative<core::Query>(step))
        co_await enter_frames();
      for (Branch& branch : branches_) branch.steps.push_back(step_for(step, branch.document));
      if (is_first) co_await credit_outer_scopes();
    }
    co_await look(options_.most);
    co_return co_await collect();
  }

 private:
  [[nodiscard]] runtime::Step step_for(const Locator::Step& step, const DocumentPtr& document) const {
    runtime::Step sent;
    std::visit(
        Overloaded{[&](const Locator::ByRef& by) {
                     const Place place = view_.place_of(by.ref);
                     sent.id = place.document == document ? place.id : 0;
                   },
                   [&](const core::Query& query) { sent.query = query; },
                   [&](const Locator::HasText& filter) {
                     sent = {.has_text = filter.text, .negated = filter.negated, .flags = filter.flags};
                   },
                   [&](const Locator::HasProperty& filter) { sent.state = {filter.property, filter.value}; },
                   [&](const Locator::Frame&) { throw Error(Code::invalid, "a filter cannot look into a frame"); },
                   [&](const Locator::Combined& pair) {
                     for (const auto& inner : pair.other.steps)
                       (pair.is_either ? sent.either : sent.both).push_back(step_for(inner, document));
                   },
                   [&](const Locator::Has& filter) {
                     for (const auto& inner : filter.inner.steps)
                       (filter.gives_inner ? sent.in_each : sent.has).push_back(step_for(inner, document));
                     sent.negated = filter.negated;
                   },
                   [&](const Locator::Nth& nth) { sent.nth = nth.index; }},
        step);
    return sent;
  }

  /// Asks each branch, and keeps those that have the best matches. If none has any, all are kept, since they know why.
  Task<> look(std::size_t most) {
    std::vector<PendingCall> calls;
    for (const Branch& branch : branches_)
      calls.push_back(view_.post(branch.document, runtime::Find{branch.steps, options_.includes_hidden, most,
                                                                options_.with_texts, options_.is_for_check}));
    auto answers = co_await view_.gather<runtime::Found>(std::move(calls), child_frame_timeout, progress_.for_answer());
    double best = std::numeric_limits<double>::max();
    for (Branch& branch : branches_) {
      const auto answer = std::ranges::find(answers, branch.document, &Answer<runtime::Found>::document);
      branch.found = answer == answers.end() ? runtime::Found{.knows_nothing = true} : std::move(answer->value);
      hidden_ += branch.found.hidden;
      if (answer == answers.end()) std::erase(answered_, branch.document);
      if (branch.document == shown_.front()) is_settled_ = branch.found.is_settled;
      if (branch.found.count > 0) best = std::min(best, branch.found.tier);
    }
    if (!has_matches()) co_return;
    std::erase_if(branches_,
                  [&](const Branch& branch) { return branch.found.count == 0 || branch.found.tier != best; });
  }

  [[nodiscard]] bool has_matches() const {
    return std::ranges::any_of(branches_, [](const Branch& branch) { return branch.found.count > 0; });
  }

  /// Any document's doubt counts, but one that knows nothing of what was asked for yields to those that do.
  [[nodiscard]] std::string doubt() const {
    const bool is_known = std::ranges::any_of(branches_, [](const Branch& each) { return !each.found.knows_nothing; });
    const auto doubting = std::ranges::find_if(branches_, [&](const Branch& each) {
      return !each.found.doubt.empty() && !(is_known && each.found.knows_nothing);
    });
    return doubting == branches_.end() ? "" : doubting->found.doubt;
  }

  /// Where a child frame stands among what `steps` match in its parent.
  Task<runtime::FramePlace> place_of(FramePtr child, Steps steps) {
    const Place owner = co_await view_.owner_of(child, progress_.for_answer());
    const runtime::PlaceOfFrame asking{owner.id, std::move(steps)};
    co_return co_await view_.ask(owner.document, asking, progress_);
  }

  /// A frame that is one of the matches, or inside one, is searched whole by the next query.
  Task<> enter_frames() {
    co_await look(0);
    std::vector<FramePtr> entered;
    for (const Branch& branch : branches_) {
      const auto children = frame_of(branch.document)->children;
      for (const FramePtr& child : children) {
        if (std::ranges::count(shown_, child->document) == 0) continue;
        const runtime::FramePlace place = co_await place_of(child, branch.steps);
        if (place.is_inside) entered.push_back(child);
      }
    }
    for (const DocumentPtr& document : shown_) {
      if (std::ranges::none_of(entered,
                               [&](const FramePtr& outer) { return is_within(document->frame.lock(), outer); }))
        continue;
      std::erase_if(branches_, [&](const Branch& branch) { return branch.document == document; });
      branches_.push_back({document});
    }
  }

  Task<> enter_the_frame(bool wants_hidden) {
    co_await look(0);
    if (!has_matches()) co_return;
    const Branch owner = branches_.front();
    if (branches_.size() > 1 || owner.found.count > 1)
      throw Obstacle(Code::ambiguous, "several frames match; say which with first, last or nth", true);
    branches_.clear();
    bool has_frame = false;
    const auto children = frame_of(owner.document)->children;
    for (const FramePtr& child : children) {
      const runtime::FramePlace place = co_await place_of(child, owner.steps);
      if (!place.is_inside) continue;
      has_frame = true;
      if (std::ranges::count(shown_, child->document) > 0) {
        branches_.push_back({child->document});
      } else if (child->is_arriving() || (child->document && child->document->is_unresponsive)) {
        throw Obstacle(Code::timeout, "its frame could not be read", true);
      } else if (wants_hidden) {
        throw Obstacle(Code::unsupported, "its frame is hidden, and a hidden frame cannot be read", true);
      }
    }
    if (!has_frame) throw Obstacle(Code::not_found, "what should be its frame is not a frame", true);
  }

  /// A recorded scope may be a heading or a row around the element's frame.
  Task<> credit_outer_scopes() {
    for (Branch& branch : branches_) {
      auto& query = branch.steps.front().query;
      if (!query || query->matching != core::Matching::recorded || query->within.empty() ||
          branch.document == shown_.front())
        continue;
      const Place owner = co_await view_.owner_of(frame_of(branch.document), progress_.for_answer());
      const Scopes outer = co_await scopes_of(view_, owner, progress_);
      if (std::ranges::count(outer.texts, query->within) > 0) query->within.clear();
    }
  }

  /// Adds the matches in a frame, and in the frames inside it, in the page's order.
  Task<> put_in_order(FramePtr frame, std::vector<Stretch>& order) {
    const auto own = std::ranges::find(branches_, frame->document, &Branch::document);
    const auto index = static_cast<std::size_t>(own - branches_.begin());
    const bool has_own = own != branches_.end();
    std::vector<std::pair<runtime::FramePlace, FramePtr>> inner;
    const auto children = frame->children;
    for (const FramePtr& child : children) {
      if (std::ranges::none_of(branches_,
                               [&](const Branch& each) { return is_within(each.document->frame.lock(), child); }))
        continue;
      const Steps steps = has_own ? own->steps : Steps();
      const runtime::FramePlace place = co_await place_of(child, steps);
      inner.emplace_back(place, child);
    }
    std::ranges::sort(inner, {}, [](const auto& each) { return each.first.frames_before; });
    std::size_t next = 0;
    for (const auto& each : inner) {
      const std::size_t end = has_own ? std::clamp(each.first.matches_before, next, own->found.count) : 0;
      if (has_own) order.push_back({index, std::exchange(next, end), end});
      co_await put_in_order(each.second, order);
    }
    if (has_own) order.push_back({index, next, own->found.count});
  }

  Task<> keep_nth(int index) {
    co_await look(0);
    std::vector<Stretch> order;
    co_await put_in_order(view_.tab()->main, order);
    std::ptrdiff_t left = index;
    for (const Branch& branch : branches_) left += index < 0 ? static_cast<std::ptrdiff_t>(branch.found.count) : 0;
    std::vector<Branch> kept;
    for (const Stretch& stretch : order) {
      const auto size = static_cast<std::ptrdiff_t>(stretch.end - stretch.first);
      if (left >= 0 && left < size) {
        kept.push_back(std::move(branches_[stretch.branch]));
        kept.back().steps.push_back({.nth = static_cast<int>(stretch.first) + static_cast<int>(left)});
      }
      left -= size;
    }
    if (!kept.empty()) {
      branches_ = std::move(kept);
      co_return;
    }
    // Each document says what it means for the later steps that there is no such one.
    for (Branch& branch : branches_) branch.steps.push_back({.nth = std::numeric_limits<int>::max()});
  }

  Task<Matches> collect() {
    Matches matches{.hidden = hidden_, .doubt = doubt(), .is_settled = is_settled_};
    if (!has_matches()) branches_.clear();
    if (options_.is_for_check) matches.lacks_frame = co_await has_unread_frame(view_, answered_, progress_);
    std::vector<Stretch> order;
    for (const Branch& branch : branches_) {
      matches.count += branch.found.count;
      // Selenium knows only the main document, so where the first match is taken, that document's come first.
      order.push_back({order.size(), 0, branch.found.count});
    }
    if (options_.most == FindOptions::all && branches_.size() > 1) {
      order.clear();
      co_await put_in_order(view_.tab()->main, order);
    }
    for (const auto& [branch, first, end] : order) {
      auto& listed = branches_[branch].found.first;
      for (std::size_t at = first; at < std::min(end, listed.size()) && matches.first.size() < options_.most; ++at)
        matches.first.push_back(std::move(listed[at]));
    }
    co_return matches;
  }

  const View& view_;
  FindOptions options_;
  Progress& progress_;
  std::vector<DocumentPtr> shown_;
  std::vector<DocumentPtr> answered_;
  std::vector<Branch> branches_;
  std::size_t hidden_ = 0;
  bool is_settled_ = true;
};

}  // namespace

Task<Matches> find(const View& view, const Locator& locator, FindOptions options, Progress& progress) {
  const Deadline limit = progress.for_answer();
  for (;;) {
    Search search(view, options, progress);
    std::optional<Obstacle> met;
    try {
      co_return co_await search.run(locator);
    } catch (const Obstacle& obstacle) {
      met = obstacle;
    }
    co_await view.await_successor(*met, limit);
  }
}

Task<std::vector<Match>> nearest(const View& view, const core::Query& query, Progress& progress) {
  const runtime::Nearest asking{query};
  const auto answers = co_await ask_shown(view, asking, progress);
  std::vector<Match> matches;
  for (const auto& answer : answers) matches.insert(matches.end(), answer.value.begin(), answer.value.end());
  matches.resize(std::min(matches.size(), FindOptions().most));
  co_return matches;
}

Task<Scopes> scopes_of(const View& view, Place place, Progress& progress) {
  const runtime::ScopesOf asking{place.id};
  Scopes scopes = co_await view.ask(place.document, asking, progress);
  const FramePtr frame = frame_of(place.document);
  if (scopes.is_in_row || frame->parent.expired()) co_return scopes;
  const Place owner = co_await view.owner_of(frame, progress.for_answer());
  Scopes outer = co_await scopes_of(view, owner, progress);
  outer.texts.insert(outer.texts.end(), scopes.texts.begin(), scopes.texts.end());
  co_return outer;
}

}  // namespace tiller::web
