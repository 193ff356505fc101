// What an app shows now: gives its elements refs, and tells what has changed. It does no I/O.
//
// A page source has no identities. An element keeps its ref while its type, id, name and row stay the same, so a
// recycled row, or one of two twins that may have gone, is stale rather than silently another.
#pragma once

#include <map>

#include "appium/source.hpp"

namespace tiller::appium {

class Screen {
 public:
  explicit Screen(Ref first_ref) : next_ref_(first_ref) {}

  /// Returns whether the source differs from the last.
  bool update(std::string xml);

  [[nodiscard]] const Source& source() const { return source_; }
  [[nodiscard]] std::string url() const { return "app://" + source_.application; }
  [[nodiscard]] Ref next_ref() const { return next_ref_; }
  /// Throws a stale Obstacle.
  [[nodiscard]] const Element& element(Ref ref) const;
  /// The element as a reply tells of it.
  [[nodiscard]] Node describe(const Element& element) const;
  /// Its nearest row, if it is in one.
  [[nodiscard]] const Element* row_of(const Element& element) const;

  /// `under` is 0 for all of it.
  [[nodiscard]] Snapshot page(Ref under) const;
  void mark_seen() { seen_ = lines(); }
  /// Since mark_seen() or the last call.
  Changes take_changes();

 private:
  void add_nodes(std::size_t index, Nodes& nodes) const;
  [[nodiscard]] Nodes lines() const;

  Source source_;
  std::map<std::string, Ref> refs_;
  Ref next_ref_;
  std::optional<Nodes> seen_;
};

}  // namespace tiller::appium
