#include "web/copier.hpp"

namespace tiller::web {

Task<std::vector<DocumentCopy>> copy_documents(const View& view, Ref target, Progress& progress) {
  const Deadline limit = progress.for_answer();
  const Place marked = target != 0 ? view.place_of(target) : Place();
  // Only Chromium hands over the files that a page has loaded.
  const bool inlines_styles = view.port().platform() != core::Platform::chromium;
  const std::vector<DocumentPtr> documents = co_await view.documents(limit);
  std::vector<PendingCall> calls;
  calls.reserve(documents.size());
  for (const DocumentPtr& document : documents)
    calls.push_back(
        view.post(document, runtime::CopyMarkup{document == marked.document ? marked.id : 0, inlines_styles}));
  auto answers = co_await view.gather<runtime::Markup>(std::move(calls), child_frame_timeout, limit);

  std::vector<DocumentCopy> copies;
  for (Answer<runtime::Markup>& answer : answers) {
    const FramePtr frame = frame_of(answer.document);
    runtime::Markup& markup = answer.value;
    DocumentCopy copy{frame->id, frame->url, markup.doctype, markup.width, markup.height, std::move(markup.parts)};
    for (const std::string& url : markup.style_sheets) copy.assets.push_back({url, true});
    for (const std::string& url : markup.media) copy.assets.push_back({url, false});
    for (const FramePtr& child : std::vector(frame->children)) {
      try {
        const Place owner = co_await view.owner_of(child, limit);
        copy.frames[std::to_string(owner.id)] = child->id;
      } catch (const Error&) {  // It has gone.
        progress.throw_if_cancelled();
      }
    }
    copies.push_back(std::move(copy));
  }
  co_return copies;
}

Task<std::vector<std::string>> loaded_files(const View& view, std::string frame, std::vector<std::string> urls,
                                            Progress& progress) {
  const Deadline limit = view.guarded(progress.within(child_frame_timeout));
  std::vector<std::optional<Future<std::string>>> replies;
  replies.reserve(urls.size());
  for (const std::string& url : urls) replies.push_back(view.port().loaded_file(frame, url));
  std::vector<std::string> files;
  for (const auto& reply : replies) {
    std::string bytes;
    try {
      if (reply) bytes = co_await reply->get(limit);
    } catch (const Error&) {
      progress.throw_if_cancelled();
    }
    files.push_back(std::move(bytes));
  }
  co_return files;
}

}  // namespace tiller::web
