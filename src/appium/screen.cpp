#include "appium/screen.hpp"

#include <algorithm>

namespace tiller::appium {
namespace {

/// Text has a ref only for locators; a snapshot does not spend tokens on it.
Node as_line(const Element& element) {
  Node node = element.node;
  if (node.role == "text" || node.role == "img") node.ref = 0;
  if (node.value && node.value->empty()) node.value.reset();
  return node;
}

Nodes without(Nodes nodes, const Nodes& others) {
  for (const Node& other : others) {
    if (const auto found = std::ranges::find(nodes, other); found != nodes.end()) nodes.erase(found);
  }
  return nodes;
}

}  // namespace

bool Screen::update(std::string xml) {
  if (xml == source_.xml && !xml.empty()) return false;
  source_ = parse_source(std::move(xml));
  std::map<std::string, std::vector<Element*>> twins;
  std::vector<std::string> keys;
  for (Element& element : source_.elements) {
    const Element* row = element.node.is_row() ? &element : row_of(element);
    keys.push_back(io::to_text({element.tag, element.id, element.node.name, row == nullptr ? "" : row->text}));
    twins[keys.back()].push_back(&element);
  }
  std::map<std::string, Ref> refs;
  // Controls first, so that the refs that are shown stay short.
  for (const bool is_for_shown : {true, false}) {
    for (std::size_t index = 0; index < keys.size(); ++index) {
      Element& element = source_.elements[index];
      if ((element.is_listed() && element.node.role != "text") != is_for_shown) continue;
      const auto& alike = twins[keys[index]];
      const std::string key =
          fmt::format("{} {}/{}", keys[index], std::ranges::find(alike, &element) - alike.begin(), alike.size());
      element.node.ref = refs[key] = refs_.contains(key) ? refs_[key] : next_ref_++;
    }
  }
  refs_ = std::move(refs);
  return true;
}

const Element& Screen::element(Ref ref) const {
  const auto found = std::ranges::find_if(source_.elements, [&](const Element& each) { return each.node.ref == ref; });
  if (found == source_.elements.end())
    throw Obstacle(Code::stale, "it is no longer on the screen, or has changed; take a new snapshot", false);
  return *found;
}

const Element* Screen::row_of(const Element& element) const {
  for (std::size_t index = element.parent; index > 0; index = source_.elements[index].parent) {
    if (source_.elements[index].node.is_row()) return &source_.elements[index];
  }
  return nullptr;
}

Node Screen::describe(const Element& element) const {
  Node node = element.node;
  if (node.role.empty() || node.role == "text") node.role = "element";
  if (node.name.empty() && !element.is_control()) node.name = element.text;
  if (const Element* row = row_of(element)) {
    const auto* const last = source_.elements.data() + row->end;
    const auto* label = std::find_if(row, last, [](const Element& each) { return each.node.role == "text"; });
    if (label != last && label != &element) node.within = label->node.name;
  }
  return node;
}

void Screen::add_nodes(std::size_t index, Nodes& nodes) const {
  const Element& element = source_.elements[index];
  Nodes& children = element.is_listed() ? nodes.emplace_back(as_line(element)).children : nodes;
  for (std::size_t child = index + 1; child < element.end; child = source_.elements[child].end)
    add_nodes(child, children);
}

Snapshot Screen::page(Ref under) const {
  Snapshot page{.url = url()};
  add_nodes(under == 0 ? 0 : static_cast<std::size_t>(&element(under) - source_.elements.data()), page.nodes);
  return page;
}

Nodes Screen::lines() const {
  Nodes lines;
  for (const Element& element : source_.elements) {
    if (element.is_listed()) lines.push_back(as_line(element));
  }
  return lines;
}

Changes Screen::take_changes() {
  const Nodes now = lines();
  const std::optional<Nodes> before = std::exchange(seen_, now);
  Delta delta{.before = without(before.value_or(Nodes()), now), .after = without(now, before.value_or(Nodes()))};
  Changes changes{.page = {.url = url()}};
  // An app does not say when it has gone to another screen, but then little of the last one stays.
  changes.is_new_page = !before || (delta.after.size() * 2 > now.size() && delta.before.size() * 2 > before->size());
  if (changes.is_new_page) {
    changes.page = page(0);
  } else if (!delta.before.empty() || !delta.after.empty()) {
    changes.deltas.push_back(std::move(delta));
  }
  return changes;
}

}  // namespace tiller::appium
