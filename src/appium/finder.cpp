#include "appium/finder.hpp"

#include <algorithm>

#include "core/matching.hpp"
#include "io/text.hpp"

namespace tiller::appium {
namespace {

using core::Locator;
using core::Query;
using core::Strategy;
using Found = std::vector<const Element*>;

/// Only the best tier counts.
enum Tier : std::uint8_t { exact, loose, by_hint, partial, no_match };

bool has_words(const std::string& text, const std::string& part) {
  return core::shows(core::folded(text), core::folded(part), core::Whole::paths);
}

Tier tier_of(const Element& element, const std::string& wanted) {
  const std::string name = element.node.is_row() ? element.text : element.node.name;
  const std::string& hint = element.node.hint;
  const auto is_same = [&](const std::string& own) {
    return text::words(core::folded(own)) == text::words(core::folded(wanted));
  };
  if (name == wanted) return exact;
  if (text::words(wanted).empty()) return no_match;
  if (is_same(name)) return loose;
  if (is_same(hint)) return by_hint;
  if (element.node.value || element.is_checked)
    return core::is_named(name.empty() ? hint : name, wanted) ? partial : no_match;
  return has_words(name, wanted) || has_words(hint, wanted) ? partial : no_match;
}

bool has_role(const Element& element, const std::string& role) {
  const std::string& own = element.node.role;
  if (role == "field") return element.node.value.has_value();
  if (role == "toggle") return element.is_checked.has_value();
  if (role == "dropdown") return own == "combobox";
  if (role == "row" || role == "entry" || role == "datarow") return element.node.is_row();
  // Much that an app lets one tap is, by its class, only text.
  if (role == "any" || role == "control" || role == "labelled") return !own.empty();
  return own == role || (role == "button" && own == "link") || (role == "link" && own == "button");
}

Found by_name(const Screen& screen, const std::string& role, const std::optional<std::string>& name, Tier worst) {
  Found found;
  int best = no_match * 2;
  for (const Element& element : screen.source().elements) {
    const Tier tier = !has_role(element, role) ? no_match : name ? tier_of(element, *name) : exact;
    // A button goes before a title with the same words, and what shows before what does not.
    const int rank = tier * 2 + (element.is_control() || !name ? 0 : 1);
    if (tier > worst || (element.is_visible && rank > best)) continue;
    if (element.is_visible && rank < best) {
      std::erase_if(found, [](const Element* each) { return each->is_visible; });
      best = rank;
    }
    found.push_back(&element);
  }
  // "Backup email" is not what "Email" means while that one is merely off the screen.
  const auto is_partial = [&](const Element* each) { return name && tier_of(*each, *name) == partial; };
  if (!std::ranges::all_of(found, is_partial)) std::erase_if(found, is_partial);
  // A row matches by the text of what is in it, which is the better match.
  const Found all = found;
  if (name) {
    std::erase_if(found, [&](const Element* each) {
      const Element* const end = screen.source().elements.data() + each->end;
      return std::ranges::any_of(all, [&](const Element* other) { return other > each && other < end; });
    });
  }
  return found;
}

Found by_strategy(const Screen& screen, const Query& locator) {
  const Strategy by = locator.by;
  const auto& all = screen.source().elements;
  // "Email" may mean "Email address", but "Delete" must never mean "Delete account".
  // An app marks no message as a success or an error, so it must be quoted whole.
  if (by == Strategy::role && locator.value == "message") return by_name(screen, "any", locator.within, loose);
  if (by == Strategy::role)
    return by_name(
        screen, locator.value, locator.name,
        text::contains(" field toggle dropdown row listitem ", " " + locator.value + " ") ? partial : by_hint);
  if (by == Strategy::label || by == Strategy::placeholder) return by_name(screen, "field", locator.value, partial);
  if (by == Strategy::text) return by_name(screen, "any", locator.value, partial);
  if (by == Strategy::css)
    throw Error(Code::unsupported, "an app has no CSS; use a ref, role, text, label, id or xpath");
  Found found;
  if (by == Strategy::xpath) {
    for (const std::size_t index : select_by_xpath(screen.source(), locator.value)) found.push_back(&all.at(index));
    return found;
  }
  for (const Element& element : all) {
    const bool fits = by == Strategy::class_ || by == Strategy::tag
                          ? element.tag == locator.value
                          : element.id == locator.value || element.id.ends_with(":id/" + locator.value) ||
                                (by != Strategy::id && element.node.name == locator.value);
    if (fits) found.push_back(&element);
  }
  return found;
}

/// How many steps up the nearest thing is that holds the words, without leaving the element's row.
std::optional<int> distance_to(const Screen& screen, const Element& element, const std::string& within) {
  const auto& all = screen.source().elements;
  const Element* const row = screen.row_of(element);
  int steps = 0;
  for (const Element* each = &element; each != all.data(); each = &all[each->parent], ++steps) {
    if (has_words(each->text, within)) return steps;
    if (each == row) break;
  }
  return std::nullopt;
}

Match match_for(const Screen& screen, const Element& element) {
  const Element* const row = screen.row_of(element);
  return {screen.describe(element), row == nullptr ? "" : row->text};
}

Found by_record(const Screen& screen, const Query& query) {
  Found found;
  for (const Element& element : screen.source().elements) {
    if (element.is_listed() && element.node.role == query.value && element.node.label() == query.name.value_or("") &&
        (query.within.empty() || std::ranges::count(scopes_on(screen, element).texts, query.within) > 0)) {
      found.push_back(&element);
    }
  }
  return found;
}

Found by_query(const Screen& screen, const Query& query) {
  if (query.matching == core::Matching::recorded) return by_record(screen, query);
  Found found = by_strategy(screen, query);
  if (query.within.empty()) return found;
  std::map<int, Found> by_distance;
  for (const Element* each : found) {
    const auto distance = distance_to(screen, *each, query.within);
    // Rows that hold the words are all equally meant.
    if (distance) by_distance[screen.row_of(*each) == nullptr ? *distance : 0].push_back(each);
  }
  return by_distance.empty() ? Found() : by_distance.begin()->second;
}

}  // namespace

Matches find_on(const Screen& screen, const Locator& locator, FindOptions options) {
  const auto* query = std::get_if<Query>(&locator.steps.at(0));
  const auto* nth = std::get_if<Locator::Nth>(&locator.steps.back());
  if (query != nullptr && (query->by == Strategy::alt || query->by == Strategy::title))
    throw Error(Code::unsupported, "an app has no alt or title; use a label or a text");
  if (query == nullptr || locator.steps.size() > (nth == nullptr ? 1 : 2))
    throw Error(Code::unsupported, "in an app, a locator takes no filter and no other locator as its scope");
  Found found = by_query(screen, *query);
  Matches matches;
  if (!options.includes_hidden)
    matches.hidden = std::erase_if(found, [](const Element* each) { return !each->is_visible; });
  if (nth != nullptr) {
    const std::ptrdiff_t index = nth->index + (nth->index < 0 ? std::ssize(found) : 0);
    found = index >= 0 && index < std::ssize(found) ? Found{found[static_cast<std::size_t>(index)]} : Found();
  }
  for (const Element* each : found) {
    if (++matches.count > options.most) continue;
    matches.first.push_back(match_for(screen, *each));
    if (options.with_texts) matches.first.back().context = each->text;
  }
  return matches;
}

Scopes scopes_on(const Screen& screen, const Element& element) {
  const auto& all = screen.source().elements;
  const Element* const row = element.node.is_row() ? &element : screen.row_of(element);
  Scopes scopes{.is_in_row = row != nullptr};
  for (const Element* each = row != nullptr ? row + 1 : all.data();
       each != (row != nullptr ? all.data() + row->end : &element); ++each) {
    const bool counts = row != nullptr ? each != &element && each->node.role != "button" && each->node.role != "option"
                                       : all.data() + each->end > &element || each->node.role == "heading";
    if (counts && each->is_listed() && !each->node.name.empty()) scopes.texts.push_back(each->node.name);
  }
  return scopes;
}

std::vector<Match> nearest_on(const Screen& screen, const Query& query) {
  std::vector<Match> controls;
  text::Strings names;
  for (const Element& element : screen.source().elements) {
    if (!element.is_control() || !element.is_visible) continue;
    controls.push_back(match_for(screen, element));
    names.push_back(element.node.name.empty() ? element.node.hint : element.node.name);
  }
  std::vector<Match> nearest;
  while (!names.empty() && nearest.size() < 3) {
    const auto found = std::ranges::find(names, text::nearest(query.name.value_or(query.value), names));
    if (found == names.end()) break;
    const auto control = controls.begin() + (found - names.begin());
    nearest.push_back(*control);
    controls.erase(control);
    names.erase(found);
  }
  return nearest;
}

}  // namespace tiller::appium
