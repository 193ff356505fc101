// The page source of UiAutomator2 or XCUITest, as elements with the roles and names of a web page's.
#pragma once

#include "core/types.hpp"

namespace tiller::appium {

struct Element {
  Node node;  ///< Without children. The role is "" for a mere container, or for text that its control has taken.
  std::string tag;
  std::string id;    ///< Android's resource-id, or iOS's name.
  std::string path;  ///< An XPath that finds it again, or nothing once it has changed.
  std::string text;  ///< Its own label, and those of all inside it.
  std::string placeholder;
  Rect box;
  bool is_visible = true;
  bool is_enabled = true;
  bool is_secret = false;
  bool is_focused = false;
  std::optional<bool> is_checked;
  std::size_t parent = 0;  ///< The first element is the root, and its own parent.
  std::size_t end = 0;     ///< The index after its last descendant.

  [[nodiscard]] bool is_field() const { return node.role == "textbox" || node.role == "searchbox"; }
  [[nodiscard]] bool is_listed() const { return is_visible && !node.role.empty(); }
  [[nodiscard]] bool is_control() const;
  [[nodiscard]] Point centre() const { return {box.x + box.width / 2, box.y + box.height / 2}; }
};

struct Source {
  std::string xml;
  std::string application;        ///< Its package, or its bundle id.
  std::vector<Element> elements;  ///< In the document's order.
};

/// Throws `browser` for what is not XML.
Source parse_source(std::string xml);
/// The indices of the elements that an XPath selects. Throws `invalid`.
std::vector<std::size_t> select_by_xpath(const Source& source, const std::string& path);

}  // namespace tiller::appium
