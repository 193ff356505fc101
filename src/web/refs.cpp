#include "web/refs.hpp"

#include <algorithm>

namespace tiller::web {

void Refs::extend(const DocumentPtr& document, std::uint32_t last_id) {
  if (last_id <= document->last_id) return;
  if (runs_.empty() || runs_.back().document.lock() != document) {
    std::erase_if(runs_, [](const Run& run) { return run.document.expired(); });
    runs_.push_back({next_, next_, document->last_id + 1, document});
    document->runs.push_back({document->last_id + 1, next_});
  }
  runs_.back().end = next_ += last_id - document->last_id;
  document->last_id = last_id;
}

Ref Refs::ref_of(const Document& document, std::uint32_t id) {
  const auto after = std::ranges::upper_bound(document.runs, id, {}, &Document::Run::first_id);
  return after == document.runs.begin() ? 0 : std::prev(after)->first_ref + (id - std::prev(after)->first_id);
}

Place Refs::place_of(Ref ref) const {
  if (ref == 0 || ref >= next_) throw Obstacle(Code::not_found, "that ref does not exist; take a snapshot", false);
  const auto run = std::ranges::upper_bound(runs_, ref, {}, &Run::end);
  const auto document = run != runs_.end() && run->first_ref <= ref ? run->document.lock() : nullptr;
  if (!document || document->is_gone()) throw Obstacle(Code::stale, "its page is gone", false);
  return {document, run->first_id + (ref - run->first_ref)};
}

}  // namespace tiller::web
