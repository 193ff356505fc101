// Snapshots and replies, within a budget. What is cut is always counted.
#pragma once

#include "ops/lines.hpp"
#include "surface/types.hpp"

namespace tiller::ops {

struct SnapshotRequest {
  std::string query;
  Ref ref = 0;
  std::size_t cursor = 0;
  std::size_t max_tokens = 6000;
};

/// `page "Title" https://…`
std::string page_line(const Page& page);
std::string render_snapshot(const Page& page, const SnapshotRequest& request);
/// "" when nothing has changed.
std::string render_changes(const Changes& changes);
std::string render_obstacle(const Obstacle& obstacle);
/// One indented line for each.
std::string render_matches(const std::vector<Match>& matches, std::size_t count);

/// The lines that are `wanted`, with the lines that hold them.
Lines with_ancestors(const Lines& lines, std::vector<bool> wanted);

}  // namespace tiller::ops
