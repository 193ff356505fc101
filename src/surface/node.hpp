// A screen as data. Nothing here is finished text: ops renders it.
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

struct Page {
  std::string url;
  std::string title;
  int status = 0;  ///< Of the HTTP response, where there was one.
  Nodes nodes;
};

/// A run of nodes that was replaced.
struct Delta {
  std::optional<Node> context;  ///< The nearest named thing that holds them.
  Nodes before;
  Nodes after;
};

/// Something that happened beside the page's content.
struct Event {
  enum class Kind : std::uint8_t {
    dialog,
    tab,
    download,
    file_chooser,
    failed_request,
    console_error,
    flash,
    pending,
    note
  };
  Event(Kind what, std::string own_words, std::string page_words = {})
      : kind(what), summary(std::move(own_words)), quoted(std::move(page_words)) {}

  Kind kind;
  std::string summary;  ///< tiller's own words.
  std::string quoted;   ///< The page's words, which must be shown as such.
  bool operator==(const Event&) const = default;
};

/// All that is new since the caller last looked.
struct Changes {
  Page page;  ///< Its nodes are there only for a new page.
  bool is_new_page = false;
  bool url_changed = false;
  bool was_read = true;  ///< False when a dialog or a fault kept the page from being read.
  std::vector<Delta> deltas;
  std::vector<Event> events;
};

/// Why an element could not be acted on.
class Obstacle : public Error {
 public:
  Obstacle(Code code, const std::string& reason, bool may_pass) : Error(code, reason), passing(may_pass) {}

  bool passing;                 ///< "Not yet" rather than "never": worth another try.
  std::optional<Node> subject;  ///< What the reason ends with.
  Nodes related;                ///< What may be done about it.
};

}  // namespace tiller
