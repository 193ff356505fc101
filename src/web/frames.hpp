// Which of a tab's documents a person can see.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

/// Shows each new document's runtime the closed shadow roots in its markup. Call it before reading.
Task<> reveal_closed_roots(const View& view, Progress& progress);

/// Whether the frame, and each one around it, is visible and not behind a modal.
Task<bool> is_shown(const View& view, FramePtr frame, Progress& progress);

/// Whether some frame shows a page, and its document is not among those that `answered`.
Task<bool> has_unread_frame(const View& view, std::vector<DocumentPtr> answered, Progress& progress);

/// As View::ask_all, less the frames that are hidden.
template <class Method>
Task<std::vector<Answer<typename Method::Result>>> ask_shown(const View& view, const Method& method,
                                                             Progress& progress) {
  co_await reveal_closed_roots(view, progress);
  auto answers = co_await view.ask_all(method, progress.for_answer());
  for (std::size_t index = answers.size() - 1; index > 0; --index) {
    const bool counts = co_await is_shown(view, answers[index].document->frame.lock(), progress);
    if (!counts) answers.erase(answers.begin() + static_cast<std::ptrdiff_t>(index));
  }
  co_return answers;
}

}  // namespace tiller::web
