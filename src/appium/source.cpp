#include "appium/source.hpp"

#include <algorithm>
#include <map>
#include <pugixml.hpp>

#include "io/text.hpp"

namespace tiller::appium {
namespace {

constexpr std::string_view ios_prefix = "XCUIElementType";
constexpr int deepest = 200;

std::string attribute(const pugi::xml_node& node, const char* name) { return node.attribute(name).value(); }
bool is(const pugi::xml_node& node, const char* name, std::string_view value) { return attribute(node, name) == value; }

std::string first_of(std::initializer_list<std::string> texts) {
  const auto* found = std::ranges::find_if(texts, [](const std::string& each) { return !text::trim(each).empty(); });
  return found == texts.end() ? "" : text::squeeze(*found);
}

std::string android_role(const pugi::xml_node& node, bool has_label) {
  // By the end of the class's name, which subclasses keep.
  static const std::vector<std::pair<std::string_view, const char*>> roles{{"EditText", "textbox"},
                                                                           {"AutoCompleteTextView", "textbox"},
                                                                           {"Field", "textbox"},
                                                                           {"CheckBox", "checkbox"},
                                                                           {"CheckedTextView", "checkbox"},
                                                                           {"RadioButton", "radio"},
                                                                           {"Switch", "switch"},
                                                                           {"SwitchCompat", "switch"},
                                                                           {"ToggleButton", "switch"},
                                                                           {"Spinner", "combobox"},
                                                                           {"SeekBar", "slider"},
                                                                           {"ProgressBar", "progressbar"},
                                                                           {"Button", "button"},
                                                                           {"ListView", "list"},
                                                                           {"GridView", "list"},
                                                                           {"RecyclerView", "list"}};
  const std::string kind = first_of({attribute(node, "class"), node.name()});
  for (const auto& [ending, role] : roles) {
    if (kind.ends_with(ending)) return role;
  }
  if (is(node, "checkable", "true")) return "checkbox";
  if (is(node, "scrollable", "true")) return "region";
  if (is(node, "clickable", "true")) return "button";
  return !has_label ? "" : kind.ends_with("ImageView") ? "img" : "text";
}

std::string ios_role(std::string_view kind, bool has_label) {
  static const std::map<std::string_view, const char*> roles{{"Button", "button"},
                                                             {"Link", "link"},
                                                             {"TextField", "textbox"},
                                                             {"SecureTextField", "textbox"},
                                                             {"TextView", "textbox"},
                                                             {"SearchField", "searchbox"},
                                                             {"Switch", "switch"},
                                                             {"Toggle", "switch"},
                                                             {"Slider", "slider"},
                                                             {"PickerWheel", "combobox"},
                                                             {"Cell", "listitem"},
                                                             {"Table", "list"},
                                                             {"CollectionView", "list"},
                                                             {"ScrollView", "region"},
                                                             {"Alert", "dialog"},
                                                             {"Sheet", "dialog"},
                                                             {"NavigationBar", "navigation"},
                                                             {"TabBar", "tablist"},
                                                             {"ActivityIndicator", "progressbar"}};
  if (roles.contains(kind)) return roles.at(kind);
  return !has_label || kind == "Application" ? "" : kind == "Image" ? "img" : "text";
}

Rect box_of(const pugi::xml_node& node) {
  const auto number = [&](const char* name, const char* other) {
    return node.attribute(name).as_double(node.attribute(other).as_double());
  };
  if (!node.attribute("bounds"))
    return {number("x", "left"), number("y", "top"), number("width", ""), number("height", "")};
  std::vector<double> edges;
  for (const auto& part :
       text::split(text::replace_all(text::replace_all(attribute(node, "bounds"), "[", ""), "]", ","), ','))
    edges.push_back(text::to_number(part).value_or(0));
  edges.resize(4);
  return {edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]};
}

void read_android(const pugi::xml_node& node, Element& element) {
  const std::string shown = first_of({attribute(node, "text"), node.child_value()});
  const std::string description = first_of({attribute(node, "content-desc"), attribute(node, "label")});
  const std::string& hint = element.placeholder = attribute(node, "hint");
  element.id = first_of({attribute(node, "resource-id"), attribute(node, "id")});
  element.node.role = android_role(node, !first_of({shown, description}).empty());
  element.node.name = element.is_field() ? first_of({description, hint}) : first_of({shown, description});
  if (!element.is_field() && description != element.node.name) element.node.hint = description;
  // An empty field gives its hint as its text.
  const bool shows_hint = node.attribute("showing-hint").as_bool(attribute(node, "text") == hint);
  if (element.is_field()) element.node.value = shows_hint ? "" : attribute(node, "text");
  if (element.node.role == "slider") {
    element.node.value = shown;
    element.node.name = description;
    element.node.hint.clear();
  }
  element.is_secret = is(node, "password", "true");
  if (element.node.role == "checkbox" || element.node.role == "radio" || element.node.role == "switch")
    element.is_checked = is(node, "checked", "true");
}

void read_ios(const pugi::xml_node& node, Element& element) {
  const std::string kind = element.tag.substr(ios_prefix.size());
  const std::string label = attribute(node, "label");
  const std::string value = attribute(node, "value");
  const std::string& placeholder = element.placeholder = attribute(node, "placeholderValue");
  element.id = attribute(node, "name");
  // A container's label only repeats what is in it.
  const bool is_leaf = !node.first_child() || is(node, "accessible", "true");
  element.node.role = ios_role(kind, is_leaf && !first_of({label, kind == "StaticText" ? value : ""}).empty());
  if (!element.node.role.empty()) element.node.name = first_of({kind == "StaticText" ? value : "", label, placeholder});
  element.is_secret = kind == "SecureTextField";
  if (element.node.role == "switch") element.is_checked = value == "1";
  if (element.is_field() || kind == "Slider" || kind == "PickerWheel")
    element.node.value = value == placeholder ? "" : value;
}

std::string xpath_literal(const std::string& text) {
  if (!text::contains(text, "'")) return "'" + text + "'";
  return "concat('" + text::replace_all(text, "'", "', \"'\", '") + "')";
}

class Reader {
 public:
  explicit Reader(Source& source) : source_(source) {}

  void read(const pugi::xml_node& node, std::size_t parent, bool is_hidden, int depth) {
    if (depth > deepest) throw Error(Code::limit, "the screen is nested more than {} deep", deepest);
    const std::size_t index = source_.elements.size();
    source_.elements.push_back(describe(node));
    source_.elements[index].parent = parent;
    is_hidden |= is(node, "displayed", "false") || source_.elements[index].tag == "XCUIElementTypeKeyboard";
    // iOS calls a container invisible even when what is in it shows.
    source_.elements[index].is_visible = !is_hidden && !is(node, "visible", "false");
    if (source_.application.empty())
      source_.application = first_of({attribute(node, "package"), attribute(node, "bundleId")});
    for (const pugi::xml_node& child : node.children()) {
      if (child.type() == pugi::node_element) read(child, index, is_hidden, depth + 1);
    }
    finish(index);
  }

 private:
  Element describe(const pugi::xml_node& node) {
    Element element{.tag = node.name(), .box = box_of(node)};
    (element.tag.starts_with(ios_prefix) ? read_ios : read_android)(node, element);
    element.is_enabled = !is(node, "enabled", "false");
    element.is_focused = is(node, "focused", "true");
    text::Strings states;
    if (element.is_checked == true) states.emplace_back("checked");
    const bool is_selected = is(node, "selected", "true") || text::contains(attribute(node, "traits"), "Selected") ||
                             (element.tag == "XCUIElementTypeButton" && is(node, "value", "1"));
    if (is_selected && element.is_control()) states.emplace_back("selected");
    if (!element.is_enabled && element.is_control()) states.emplace_back("disabled");
    if (element.is_secret) {
      states.emplace_back("password");
      if (!element.node.value.value_or("").empty()) element.node.value = "***";
    }
    element.node.states = text::join(states, " ");

    text::Strings tests;
    for (const char* name : {"resource-id", "id", "name", "label", "content-desc", "text"}) {
      const bool is_typed = element.node.value && std::string_view(name) == "text";
      if (!attribute(node, name).empty() && !is_typed)
        tests.push_back(fmt::format("@{}={}", name, xpath_literal(attribute(node, name))));
    }
    // Counted among the elements that pass the same tests, whatever else those have.
    const std::string selector = "//" + element.tag + (tests.empty() ? "" : "[" + text::join(tests, " and ") + "]");
    auto& matching = matches_[selector];
    if (matching.empty()) {
      for (const auto& each : node.select_nodes(selector.c_str())) matching.push_back(each.node());
    }
    element.path = fmt::format("({})[{}]", selector, std::ranges::find(matching, node) - matching.begin() + 1);
    return element;
  }

  /// Gathers the text inside an element, and lets a control that holds nothing else take it as its name.
  void finish(std::size_t index) {
    auto& all = source_.elements;
    Element& element = all[index];
    element.end = all.size();
    const std::span inside = std::span(all).subspan(index + 1);
    text::Strings texts;
    for (const Element& each : inside) {
      if (each.is_visible && !each.node.role.empty() && !each.node.name.empty() && each.node.name != element.node.name)
        texts.push_back(each.node.name);
    }
    const std::string inner = text::join(texts, " ");
    element.text = text::squeeze((element.node.role.empty() ? "" : element.node.name) + " " + inner);
    const bool holds_controls = std::ranges::any_of(inside, &Element::is_control);
    const bool is_row = index > 0 && all[element.parent].node.role == "list" && !inside.empty();
    if (element.node.role == "button" && holds_controls) element.node.role = "item";
    if (is_row && (element.node.role.empty() || element.node.role == "item")) element.node.role = "listitem";
    if (element.is_control() && !holds_controls && !inside.empty()) {
      if (element.node.role == "combobox" && !element.node.value) element.node.value = inner;
      if (element.node.role != "combobox") element.node.name = element.text;
      for (Element& each : inside) each.node.role.clear();
    }
    if (element.is_control() && element.node.name.empty() && element.node.hint.empty())
      element.node.hint = element.id.substr(element.id.rfind('/') + 1);
  }

  Source& source_;
  std::map<std::string, std::vector<pugi::xml_node>> matches_;
};

void load(pugi::xml_document& document, const std::string& xml) {
  const auto result = document.load_string(xml.c_str());
  if (!result) throw Error(Code::browser, "the page source is not XML: {}", std::string(result.description()));
}

}  // namespace

bool Element::is_control() const {
  return text::contains(" button link textbox searchbox checkbox radio switch combobox slider ", " " + node.role + " ");
}

Source parse_source(std::string xml) {
  Source source{.xml = std::move(xml)};
  pugi::xml_document document;
  load(document, source.xml);
  try {
    Reader(source).read(document.document_element(), 0, false, 0);
  } catch (const pugi::xpath_exception&) {
    throw Error(Code::browser, "the page source has an element whose name XPath cannot hold");
  }
  return source;
}

std::vector<std::size_t> select_by_xpath(const Source& source, const std::string& path) {
  pugi::xml_document document;
  load(document, source.xml);
  try {
    pugi::xpath_node_set all = document.select_nodes("//*");
    all.sort();
    std::vector<std::size_t> indices;
    for (const auto& selected : document.select_nodes(path.c_str())) {
      const auto* found = std::find(all.begin(), all.end(), selected);
      if (found != all.end()) indices.push_back(static_cast<std::size_t>(found - all.begin()));
    }
    std::ranges::sort(indices);
    return indices;
  } catch (const pugi::xpath_exception&) {
    throw Error(Code::invalid, "\"{}\" is not an XPath expression that selects elements", path);
  }
}

}  // namespace tiller::appium
