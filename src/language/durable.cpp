#include "language/durable.hpp"

#include <algorithm>

#include "io/url.hpp"
#include "language/page_view.hpp"
#include "store/replay_cache.hpp"

namespace tiller::language {
namespace {

struct Element {
  const Node* node;
  const Node* row;         // The nearest row or card around it.
  text::Strings sections;  // The names of what holds it, and the heading and the text before it.
};

struct Fields {
  const char* ref;
  const char* by;
  const char* value;
  const char* within;
  const char* index;
};
constexpr std::array<Fields, 2> target_fields{
    {{"ref", "by", "value", "within", "index"},
     {"targetRef", "targetBy", "targetValue", "targetWithin", "targetIndex"}}};

void collect(const Nodes& nodes, const Node* row, text::Strings sections, std::vector<Element>& elements) {
  const std::size_t inherited = sections.size();
  for (const Node& node : nodes) {
    if (node.role == "heading") {
      sections.resize(inherited);
      sections.push_back(node.name);
    }
    if (node.ref != 0) elements.push_back({&node, ops::is_row(node) ? &node : row, sections});
    if (node.children.empty()) continue;
    text::Strings inner = sections;
    if (!node.name.empty()) inner.push_back(node.name);
    collect(node.children, ops::is_row(node) ? &node : row, std::move(inner), elements);
  }
}

std::vector<Element> elements_of(const Page& page) {
  std::vector<Element> elements;
  collect(page.nodes, nullptr, {}, elements);
  return elements;
}

std::string label_of(const Node& node) { return ops::role_value(node.role, node.name.empty() ? node.hint : node.name); }

text::Strings scopes_of(const Element& element) {
  if (element.row == nullptr) return element.sections;
  text::Strings scopes;
  for_each_node(element.row->children, [&](const Node& node) {
    if (&node != element.node && !node.name.empty() && node.role != "button" && node.role != "option")
      scopes.push_back(node.name);
  });
  return scopes;
}

std::vector<Ref> matching(const std::vector<Element>& elements, const std::string& label, const std::string& within) {
  std::vector<Ref> refs;
  for (const Element& element : elements) {
    if (label_of(*element.node) != label) continue;
    if (within.empty() || std::ranges::count(scopes_of(element), within) > 0) refs.push_back(element.node->ref);
  }
  return refs;
}

/// Returns whether the goal itself says which element this is.
bool describe_target(const std::vector<Element>& elements, const Element& element, std::string_view goal,
                     const Fields& fields, Json& stored) {
  const std::string label = label_of(*element.node);
  stored[fields.by] = "role";
  stored[fields.value] = label;
  const auto twins = matching(elements, label, "");
  const auto scopes = scopes_of(element);
  for (const auto& scope : scopes) {
    if (!mentions(goal, scope) || matching(elements, label, scope).size() != 1) continue;
    stored[fields.within] = scope;
    return true;
  }
  // The only "Remove" today may be in another product's row tomorrow.
  if (twins.size() == 1)
    return element.row == nullptr || scopes.empty() ||
           (mentions(goal, element.node->name) && element.node->role != "button");
  stored[fields.index] = std::ranges::find(twins, element.node->ref) - twins.begin();
  return false;
}

}  // namespace

Json to_durable(const ops::Operation& operation, const Page& page, std::string_view goal) {
  const auto elements = elements_of(page);
  Json stored = operation.json();
  bool is_named_by_goal = !is_about_the_whole_page(goal);
  for (const Fields& fields : target_fields) {
    if (!operation.has(fields.ref)) continue;
    const Ref ref = ops::parse_ref(operation.text(fields.ref));
    const auto element = std::ranges::find(elements, ref, [](const Element& each) { return each.node->ref; });
    if (element == elements.end()) throw Error(Code::stale, "e{} is no longer on the page", ref);
    stored.erase(fields.ref);
    is_named_by_goal &= describe_target(elements, *element, goal, fields, stored);
  }
  // Text that the goal does not spell out was worked out from the page.
  const std::string typed = operation.text("text");
  is_named_by_goal &= text::words(typed).empty() || mentions(goal, typed);
  // Servers on loopback change their ports from run to run.
  const std::string origin = io::parse_url(page.url).value_or(io::Url()).origin();
  if (operation.text("url").starts_with(origin + "/")) stored["url"] = operation.text("url").substr(origin.size());
  stored["page"] = store::url_pattern(page.url);
  if (!is_named_by_goal) stored["fingerprint"] = fingerprint(page);
  return stored;
}

ops::Operation from_durable(const Json& stored, const Page& page) {
  if (io::string_member(stored, "page") != store::url_pattern(page.url))
    throw Error(Code::stale, "it was recorded on {}", io::string_member(stored, "page"));
  if (stored.contains("fingerprint") && stored["fingerprint"] != fingerprint(page))
    throw Error(Code::stale, "it depends on what the page says, which has changed");
  const auto elements = elements_of(page);
  Json json = stored;
  for (const Fields& fields : target_fields) {
    if (!stored.contains(fields.by)) continue;
    const std::string label = io::string_member(stored, fields.value);
    const std::string within = io::string_member(stored, fields.within);
    const auto refs = matching(elements, label, within);
    const auto index = static_cast<std::size_t>(std::clamp(io::number_member(stored, fields.index), 0.0, 1e9));
    if (stored.contains(fields.index) ? index >= refs.size() : refs.size() != 1) {
      throw Error(Code::stale, "{}{} now matches {}", label, within.empty() ? "" : " within " + ops::quote(within),
                  text::counted(refs.size(), "element"));
    }
    for (const auto* field : {fields.by, fields.value, fields.within, fields.index}) json.erase(field);
    json[fields.ref] = fmt::format("e{}", refs[index]);
  }
  json.erase("page");
  json.erase("fingerprint");
  return ops::Operation(json);
}

}  // namespace tiller::language
