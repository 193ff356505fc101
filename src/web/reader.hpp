// Reads a tab: asks each frame's runtime, and joins their answers into one page. It remembers what it showed last.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

class Reader {
 public:
  explicit Reader(const View& view) : view_(view) {}

  Task<Snapshot> read(ReadRequest request, Progress& progress);
  Task<Snapshot> read_markdown(Ref under, Progress& progress);
  Task<Changes> changes(bool as_new_page, Progress& progress);
  Task<ElementState> inspect(Ref ref, Progress& progress);
  Task<std::optional<ElementState>> read_back(Ref ref, Progress& progress);
  Task<ShownText> text(Progress& progress);

 private:
  /// Puts the content of each frame into the node that holds it.
  Task<> fill_frames(FramePtr parent, Nodes& nodes, ReadRequest request, Progress& progress);
  Task<> read_changes(Changes& changes, Progress& progress);
  [[nodiscard]] Snapshot snapshot_titled(std::string title) const;

  const View& view_;
  std::weak_ptr<Document> last_shown_;
  std::string last_url_;
};

}  // namespace tiller::web
