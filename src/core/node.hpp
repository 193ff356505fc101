// A screen as data. Nothing here is finished text: `wire` renders it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/error.hpp"

namespace tiller {

/// The number in "e12". 0 is no element.
using Ref = std::uint32_t;

struct Node {
  std::string role;  ///< An ARIA role, or text, item (a card), clickable or iframe.
  std::string name;
  Ref ref = 0;
  std::string states;  ///< Words, separated by spaces.
  std::optional<std::string> value;
  std::string hint;  ///< What else tells it apart: an icon, a placeholder, or visible text that the name lacks.
  std::vector<Node> children;
  std::string within;  ///< Only for an element that was acted on: a text of its row or section, to find it by later.

  [[nodiscard]] bool has_state(const std::string& state) const {
    return (" " + states + " ").find(" " + state + " ") != std::string::npos;
  }
  [[nodiscard]] bool is_row() const {
    return role == "row" || role == "listitem" || role == "item" || role == "article";
  }
  /// What a person would call it.
  [[nodiscard]] const std::string& label() const { return name.empty() ? hint : name; }
  bool operator==(const Node&) const = default;
};
using Nodes = std::vector<Node>;

/// Calls `visit` on each node, parents first.
template <class NodeList, class Visit>
void for_each_node(NodeList& nodes, const Visit& visit) {
  for (auto& node : nodes) {
    visit(node);
    for_each_node(node.children, visit);
  }
}

/// What a page shows at one moment.
struct Snapshot {
  std::string url;
  std::string title;
  int status = 0;  ///< Of the HTTP response, where there was one.
  Nodes nodes;
  std::vector<std::size_t> start;  ///< The way down to the node that a reader wants first; empty for the top.
};

/// A run of nodes that was replaced.
struct Delta {
  std::optional<Node> context;  ///< The nearest named thing that holds them.
  Nodes before;
  Nodes after;
  bool is_background = false;  ///< No action caused it.
};

/// Why an element could not be acted on.
class Obstacle : public Error {
 public:
  Obstacle(Code code, const std::string& reason, bool may_pass) : Error(code, reason), is_temporary(may_pass) {}

  bool is_temporary;            ///< "Not yet" rather than "never": worth another try.
  bool is_elsewhere = false;    ///< A `stale` element that has not gone, but is in another tab.
  std::optional<Node> subject;  ///< What the reason ends with.
  Nodes related;                ///< What may be done about it.
};

}  // namespace tiller
