// Nodes as lines of text. The one place where a page's words are escaped.
#pragma once

#include "core/node.hpp"

namespace tiller::wire {

struct Line {
  int depth = 0;
  std::string text;
  std::string role;  ///< Of the node that it stands for; "" for plain text.
  bool has_cells = false;
  bool is_start = false;
  const Node* node = nullptr;  ///< In the nodes that the line was made from; null for plain text.

  bool operator==(const Line& other) const { return depth == other.depth && text == other.text; }
};
using Lines = std::vector<Line>;

struct LineOptions {
  bool unfolds = false;  ///< Show whole values and all of a long list of options.
  bool shows_refs = true;
  bool lists_options_of_rows = false;  ///< Stored baselines and replay entries were made without them.
  std::vector<std::size_t> start;      ///< The way down to the node whose line is marked.
};

/// The page's words on one line, such that they cannot pass for a ref, a quote or a separator.
std::string escape(std::string_view text);
std::string quote(std::string_view text, std::size_t limit = 300);

/// `role "name" states [e12]`, without what the node holds.
std::string describe(const Node& node, const LineOptions& options = {});
/// `role "name" [e12]`: which element it is, not how it stands.
std::string identify(const Node& node);
Lines to_lines(const Nodes& nodes, const LineOptions& options = {});
std::string to_text(const Lines& lines);

/// Close to what current tokenizers count, and cheap.
std::size_t estimate_tokens(std::string_view text);

/// The tree as XML, less the `excluded` attributes.
std::string to_xml(const Snapshot& page, const std::vector<std::string>& excluded);

}  // namespace tiller::wire
