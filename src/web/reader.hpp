// Reads the current tab: asks each frame's runtime, and joins their answers into one page.
#pragma once

#include "surface/surface.hpp"
#include "web/view.hpp"

namespace tiller::web {

class Reader {
 public:
  explicit Reader(View& view) : view_(view) {}

  Task<Page> read(Ref under, Reading reading, const Deadline& deadline);
  Task<Changes> changes(const Deadline& deadline);
  Task<Matches> find(const Locator& locator, const Deadline& deadline);
  Task<std::vector<Match>> nearest(const Locator& locator, const Deadline& deadline);
  Task<ElementState> inspect(Ref ref, const Deadline& deadline);
  Task<ShownText> text(const Deadline& deadline);
  /// As View::ask_all, less the frames that are hidden.
  Task<std::vector<Answer>> ask_shown(std::string_view method, Json arguments, const Deadline& deadline);

 private:
  Task<> reveal_closed_roots(const Deadline& deadline);
  /// Puts the content of each frame into the node that holds it.
  Task<> fill_frames(FramePtr parent, Nodes& nodes, Reading reading, const Deadline& deadline);
  Task<bool> is_shown(FramePtr frame, const Deadline& deadline);
  Task<> read_changes(Changes& changes, const Deadline& deadline);
  [[nodiscard]] Page page_with(const Json& answer) const;

  View& view_;
  std::weak_ptr<Document> last_shown_;
  std::string last_url_;
};

}  // namespace tiller::web
