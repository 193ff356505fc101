// Snapshots and replies, within a budget. What is cut is always counted.
#pragma once

#include "core/types.hpp"
#include "wire/lines.hpp"

namespace tiller::wire {

struct SnapshotRequest {
  /// `fragment` is the address's, and counts only on a page that does not fit the budget.
  enum class From : std::uint8_t { fragment, top, viewport, match };

  std::string query;
  Ref ref = 0;
  std::optional<std::size_t> cursor;
  std::size_t max_tokens = 6000;
  From from = From::fragment;
  bool with_links = false;
  bool as_markdown = false;
  bool with_page_line = true;
};

/// "" is the fragment. Throws `invalid` for any other name than those of the rest.
SnapshotRequest::From start_named(const std::string& name);

/// `page "Title" https://…`
std::string page_line(const Snapshot& page);
std::string render_snapshot(const Snapshot& page, const SnapshotRequest& request);
/// "" when nothing has changed.
/// `page_tokens` is the budget for a new page.
std::string render_changes(const Changes& changes, std::size_t page_tokens = SnapshotRequest().max_tokens);

/// "; …" for each thing that a picture leaves out.
std::string describe_omissions(const Omissions& omissions);

/// The lines that are `wanted`, with the lines that hold them.
Lines with_ancestors(const Lines& lines, std::vector<bool> wanted);

}  // namespace tiller::wire
