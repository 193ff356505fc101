#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

#include "io/text.hpp"
#include "wire/lines.hpp"

namespace tiller::wire {
namespace {

void add_nodes(pugi::xml_node parent, const Nodes& nodes, const std::vector<std::string>& excluded) {
  for (const Node& node : nodes) {
    const bool is_text = node.role == "text" && node.ref == 0;
    if (is_text && nodes.size() == 1) {
      parent.text() = text::for_xml(node.name).c_str();
      return;
    }
    pugi::xml_node element = parent.append_child(node.role.c_str());
    const auto set = [&](const std::string& name, const std::string& value) {
      if (!value.empty() && std::ranges::find(excluded, name) == excluded.end())
        element.append_attribute(name.c_str()) = text::for_xml(value).c_str();
    };
    if (is_text) element.text() = text::for_xml(node.name).c_str();
    if (!is_text) set("name", node.name);
    if (node.ref != 0) set("id", fmt::format("e{}", node.ref));
    set("hint", node.hint);
    set("value", node.value.value_or(""));
    for (const auto& state : text::split_list(node.states, ' ')) set(state, "true");
    add_nodes(element, node.children, excluded);
  }
}

}  // namespace

std::string to_xml(const Snapshot& page, const std::vector<std::string>& excluded) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("RootWebArea");
  root.append_attribute("name") = text::for_xml(page.title).c_str();
  root.append_attribute("url") = text::for_xml(page.url).c_str();
  add_nodes(root, page.nodes, excluded);
  std::ostringstream out;
  document.save(out, " ", pugi::format_indent | pugi::format_no_declaration);
  return out.str();
}

}  // namespace tiller::wire
