// Snapshots and replies, within a budget. What is cut is always counted.
#pragma once

#include "core/types.hpp"
#include "wire/lines.hpp"

namespace tiller::wire {

struct SnapshotRequest {
  std::string query;
  Ref ref = 0;
  std::size_t cursor = 0;
  std::size_t max_tokens = 6000;
};

/// `page "Title" https://…`
std::string page_line(const Snapshot& page);
std::string render_snapshot(const Snapshot& page, const SnapshotRequest& request);
/// "" when nothing has changed.
std::string render_changes(const Changes& changes);

/// The lines that are `wanted`, with the lines that hold them.
Lines with_ancestors(const Lines& lines, std::vector<bool> wanted);

}  // namespace tiller::wire
