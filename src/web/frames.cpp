#include "web/frames.hpp"

namespace tiller::web {

Task<> reveal_closed_roots(const View& view, Progress& progress) {
  co_await view.main_document(progress.for_answer());
  std::vector<std::string> frames;
  for (const auto& frame : view.tab()->frames()) {
    const DocumentPtr& document = frame->document;
    if (document && !document->is_unresponsive && !frame->is_navigating &&
        !std::exchange(document->was_searched_for_closed_roots, true)) {
      frames.push_back(frame->id);
    }
  }
  if (frames.empty()) co_return;
  // Whatever keeps this from working will also show in the reading that follows.
  const Deadline limit = view.guarded(progress.within(child_frame_timeout));
  co_await io::failure_of(view.port().reveal_closed_roots(std::move(frames), limit));
}

Task<bool> is_shown(const View& view, FramePtr frame, Progress& progress) {
  const Deadline limit = progress.within(child_frame_timeout);
  try {
    for (; frame && !frame->parent.expired(); frame = frame->parent.lock()) {
      const Place owner = co_await view.owner_of(frame, limit);
      const runtime::IsInView asking{owner.id};
      const bool is_in_view = co_await view.ask(owner.document, asking, limit);
      if (!is_in_view) co_return false;
    }
  } catch (const Error&) {
    view.guarded(limit).throw_if_cancelled();
    co_return false;
  }
  co_return frame != nullptr;
}

Task<bool> has_unread_frame(const View& view, std::vector<DocumentPtr> answered, Progress& progress) {
  for (const FramePtr& frame : view.tab()->frames()) {
    const bool is_empty = frame->url.empty() || frame->url == "about:blank";
    if (std::ranges::count(answered, frame->document) > 0 || (is_empty && frame->is_navigating)) continue;
    const bool counts = co_await is_shown(view, frame, progress);
    if (counts) co_return true;
  }
  co_return false;
}

}  // namespace tiller::web
