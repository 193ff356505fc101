// Refs for a driver. Each document numbers its own elements from 1, and this maps those numbers onto one series, so
// that no ref is ever used twice. It keeps runs, not single refs, and so stays small.
#pragma once

#include "web/scene.hpp"

namespace tiller::web {

/// An element in a live document.
struct Place {
  DocumentPtr document;
  std::uint32_t id = 0;
};

class Refs {
 public:
  explicit Refs(Ref first) : next_(first) {}
  [[nodiscard]] Ref next() const { return next_; }

  /// Gives refs to the document's ids up to `last_id`.
  void extend(const DocumentPtr& document, std::uint32_t last_id);
  static Ref ref_of(const Document& document, std::uint32_t id);
  /// Throws `stale`, or `not_found` for a ref that was never given out.
  [[nodiscard]] Place place_of(Ref ref) const;

 private:
  struct Run {
    Ref first_ref;
    Ref end;
    std::uint32_t first_id;
    std::weak_ptr<Document> document;
  };
  std::vector<Run> runs_;
  Ref next_;
};

}  // namespace tiller::web
