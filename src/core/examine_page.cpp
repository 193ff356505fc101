#include <algorithm>

#include "core/examine.hpp"
#include "core/matching.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {

using namespace condition;

namespace {

Obstacle unread_frame() { return {Code::timeout, "a frame could not be read, so it may be in there", true}; }

/// "paid" is not shown by "Unpaid". Nor is it absent, since the page may only have left out a space.
bool text_fits(const ShownText& actual, const Text& wanted, const Finding& finding) {
  const auto fits_as = [&](Whole whole) {
    return fits(actual.written, wanted, whole) || (!actual.drawn.empty() && fits(actual.drawn, wanted, whole));
  };
  if (!fits_as(Whole::identifiers)) return false;
  if (finding.condition.negated || finding.is_secret || fits_as(Whole::words)) return true;
  throw Obstacle(Code::mismatch,
                 fmt::format("{} is shown only as a part of a longer word or number", io::to_text(wanted.text)), true);
}

/// Pages often show these states by style alone, so their lack counts only on an element that would say so.
bool exposes_state(const ElementState& element, State state) {
  const std::string& role = element.node.role;
  if (state == State::expanded || state == State::collapsed)
    return role == "combobox" || element.node.has_state("collapsed") || element.node.has_state("expanded");
  return state != State::selected || element.is_checked || role == "tab" || role == "option" || role == "treeitem" ||
         role == "row" || role == "gridcell";
}

bool is_in_state(const ElementState& element, State state) {
  switch (state) {
    case State::visible: return element.is_visible;
    case State::hidden: return !element.is_visible;
    case State::enabled: return element.is_enabled;
    case State::disabled: return !element.is_enabled;
    case State::checked: return !element.is_mixed && element.is_checked == true;
    case State::unchecked: return !element.is_mixed && element.is_checked == false;
    case State::focused: return element.is_focused;
    case State::editable: return element.is_enabled && !element.is_read_only && element.value;
    case State::selected:
      return element.node.has_state("selected") || element.node.has_state("current") || element.is_checked == true;
    case State::expanded: return element.node.has_state("expanded");
    case State::collapsed: return !element.node.has_state("expanded") && exposes_state(element, State::expanded);
    case State::invalid: return element.node.has_state("invalid");
  }
  return false;
}

/// "Total: $5" is the value "$5" under the label "total".
std::string after_label(const std::string& shown, const Locator& target) {
  const Query* query = target.query();
  if (query == nullptr || query->value != "labelled" || !query->name) return shown;
  const std::size_t colon = shown.find(':');
  const bool is_label = colon != std::string::npos && text::words(shown.substr(0, colon)) == text::words(*query->name);
  return is_label ? shown.substr(colon + 1) : shown;
}

/// Less the query and the anchor, unless `wanted` has them. "#/orders" is a route, and no anchor.
std::string place_in(std::string url, const std::string& wanted) {
  const std::size_t anchor = std::min(url.find('#'), url.size());
  const bool is_route = url.compare(anchor, 2, "#/") == 0 || url.compare(anchor, 2, "#!") == 0;
  if (!text::contains(wanted, "#") && (!is_route || url.size() == anchor + 2)) url.erase(anchor);
  for (std::size_t at = 0; !text::contains(wanted, "?") && (at = url.find('?')) != std::string::npos;)
    url.erase(at, url.find('#', at) - at);
  return url;
}

}  // namespace

bool is_within_bound(std::size_t found, int wanted, Bound bound) {
  return bound == Bound::at_least  ? std::cmp_greater_equal(found, wanted)
         : bound == Bound::at_most ? std::cmp_less_equal(found, wanted)
                                   : std::cmp_equal(found, wanted);
}

Task<Matches> visible_matches(Operation& operation, const Locator& target, FindOptions options) {
  options.is_for_check = true;
  if (target.ref() == 0) co_return co_await operation.page.find(target, options, operation.progress);
  Matches matches;
  try {
    const ElementState element = co_await operation.page.inspect(target.ref(), operation.progress);
    matches.count = element.is_visible ? 1 : 0;
  } catch (const Obstacle& obstacle) {
    if (obstacle.code() != Code::stale || obstacle.is_elsewhere) throw;
  }
  co_return matches;
}

void require_whole_search(Operation& operation, const Locator& target, const Matches& matches, const Finding& finding) {
  if (finding.holds == finding.condition.negated) return;
  if (!matches.lacks_frame && (matches.count > 0 || matches.doubt.empty())) return;
  operation.result.failure.target = target;
  throw matches.lacks_frame ? unread_frame()
                            : Obstacle(Code::ambiguous, "nothing matches, but " + matches.doubt, false);
}

Task<ElementState> element_for(Operation& operation, const Locator& target, Finding& finding) {
  const Handle handle = co_await operation.locate(target);
  ElementState element = co_await operation.page.inspect(handle.ref, operation.progress);
  operation.result.targets = {element.node};
  finding.element = element.node;
  co_return element;
}

Task<> examine(Operation& operation, const PageText& test, Finding& finding) {
  ShownText page = co_await operation.page.text(operation.progress);
  finding.holds = text_fits(page, test.wanted, finding);
  if (!finding.holds && test.counts_names) {
    const Locator named = Locator::of(Query{.value = "any", .name = test.wanted.text});
    const FindOptions options{.with_texts = true};
    const Matches matches = co_await visible_matches(operation, named, options);
    // An icon stands for its name. Beside other words, a label for screen readers is not seen, but nor is it gone.
    finding.holds = std::ranges::any_of(matches.first, [&](const Match& match) {
      const std::string drawn = text::squeeze(match.context);
      const bool has_letters = std::ranges::any_of(drawn, [](unsigned char each) { return std::isalnum(each) != 0; });
      const bool is_icon = text::characters(drawn).size() <= 2 && !has_letters && matches.doubt.empty();
      return (is_icon || finding.condition.negated) && match.node.role != "element" &&
             plain(match.node.name) == plain(test.wanted.text);
    });
  }
  if (!finding.holds && test.counts_names && !is_app(operation.context.platform())) {
    const Locator selected = Locator::of(Query{.value = "selected", .name = test.wanted.text});
    const Matches matches = co_await visible_matches(operation, selected);
    finding.holds = matches.count > 0;
  }
  if (!finding.holds && test.counts_names) {
    const Query prompt{.by = Strategy::placeholder, .value = test.wanted.text, .matching = Matching::exact};
    const Locator prompted = Locator::of(prompt);
    const Matches matches = co_await visible_matches(operation, prompted);
    finding.holds = std::ranges::any_of(matches.first, [](const Match& match) { return !match.node.value; });
  }
  if (finding.holds) co_return;
  if (page.lacks_frame && finding.condition.negated) throw unread_frame();
  finding.is_in_field = shows(page.in_fields, test.wanted.text);
  finding.seen = std::move(page.written);
}

Task<> examine(Operation& operation, const Order& test, Finding& finding) {
  const ShownText page = co_await operation.page.text(operation.progress);
  const std::string whole = plain(page.written);
  std::multimap<std::size_t, std::string> places;
  for (const std::string& each : test.texts) {
    const auto place_from = [&](std::size_t from) {
      return find_shown(whole, plain(each), from, Whole::words, page.written);
    };
    const std::size_t at = place_from(0);
    // With a text missing or shown twice, there is no one order to hold or to fail.
    if (at == std::string::npos || place_from(at + 1) != std::string::npos) {
      throw Obstacle(Code::mismatch,
                     fmt::format("the page shows {} {}, so its place in the order is not clear", io::to_text(each),
                                 at == std::string::npos ? "nowhere" : "more than once"),
                     true);
    }
    places.emplace(at, each);
  }
  for (const auto& [at, each] : places) finding.texts.push_back(each);
  finding.holds = finding.texts == test.texts;
}

Task<> examine(Operation& operation, const Title& test, Finding& finding) {
  finding.seen = co_await operation.page.in_browser("a page title").title(operation.progress);
  finding.holds = fits(*finding.seen, test.wanted);
}

Task<> examine(Operation& operation, const Url& test, Finding& finding) {
  const std::string& url = finding.seen.emplace(operation.page.url());
  const std::string& wanted = test.wanted.text;
  if (test.wanted.is_exact) {
    const std::string whole = io::complete_url(wanted, url);
    const std::string own = test.is_place ? place_in(url, wanted) : url;
    finding.holds = own == whole || own == whole + "/" || io::percent_decode(own) == whole ||
                    (test.is_place && text::fits_pattern(own, whole));
  } else {
    finding.holds = text::contains(wanted, "*")
                        ? text::fits_pattern(url, wanted)
                        : shows(url, wanted, Whole::numbers) || shows(io::percent_decode(url), wanted, Whole::numbers);
  }
  if (finding.holds && test.is_redirect && !operation.page.was_redirected() &&
      !operation.environment.stay.has_led_to(url)) {
    if (!finding.condition.negated)
      throw Obstacle(Code::mismatch, "the page is at that address, but nothing redirected it there", true);
    finding.holds = false;
  }
  co_return;
}

Task<> examine(Operation& operation, const FitsPattern& test, Finding& finding) {
  BrowserPage& page = operation.page.in_browser("a regular expression");
  text::Strings readings;
  if (test.subject == FitsPattern::Subject::url) {
    // It may be written for the whole address, from the path on, or for the path alone.
    const std::string url = page.url();
    const std::string rest = url.substr(std::min(url.find('/', url.find("//") + 2), url.size()));
    readings = {url, rest, rest.substr(0, rest.find_first_of("?#"))};
  } else if (test.subject == FitsPattern::Subject::title) {
    std::string title = co_await page.title(operation.progress);
    readings.push_back(std::move(title));
  } else {
    ShownText shown;
    if (test.target) {
      ElementState element = co_await element_for(operation, *test.target, finding);
      if (element.is_secret) throw Obstacle(Code::blocked, "that field holds a secret, which is not read", false);
      shown = std::move(element.text);
    } else {
      shown = co_await page.text(operation.progress);
    }
    if (shown.lacks_frame && finding.condition.negated) throw unread_frame();
    readings = {shown.written, text::squeeze(shown.written)};
    if (!shown.drawn.empty()) readings.push_back(text::squeeze(shown.drawn));
  }
  finding.seen = readings.front();
  for (const std::string& reading : readings) {
    if (!finding.holds)
      finding.holds = co_await page.fits_pattern(test.value, std::nullopt, reading, operation.progress);
  }
}

Task<> examine(Operation& operation, const DialogShown& test, Finding& finding) {
  std::vector<Dialog> dialogs = test.is_open ? std::vector<Dialog>() : operation.environment.alerts;
  if (const auto open = operation.page.dialog()) dialogs.assign(1, *open);
  if (dialogs.empty() && test.wanted) throw Obstacle(Code::mismatch, "the page has raised no dialog", true);
  for (const Dialog& dialog : dialogs) {
    finding.texts.push_back(dialog.message);
    finding.holds |= !test.wanted || fits(dialog.message, *test.wanted);
  }
  co_return;
}

Task<> examine(Operation& operation, const Presence& test, Finding& finding) {
  const Locator shown =
      test.target.wants_hidden() ? test.target.then(Locator::HasProperty{"visible", "true"}) : test.target;
  Matches matches = co_await visible_matches(operation, shown);
  if (test.needs_one && matches.count > 1) operation.refuse_several(test.target, std::move(matches));
  if (matches.count > 0 && matches.first.front().node.role == "img" && !matches.doubt.empty())
    throw Obstacle(Code::mismatch, matches.doubt, true);
  finding.number = static_cast<double>(matches.count);
  finding.holds = (matches.count > 0) == test.is_visible;
  if (matches.count == 0) require_whole_search(operation, test.target, matches, finding);
}

Task<> examine(Operation& operation, const Count& test, Finding& finding) {
  const Matches matches = co_await visible_matches(operation, test.target);
  finding.number = static_cast<double>(matches.count);
  finding.holds = is_within_bound(matches.count, test.count, test.bound);
  if (matches.count > 0 && !matches.doubt.empty() && !(finding.holds && test.bound == Bound::at_least))
    throw Obstacle(Code::ambiguous, matches.doubt, true);
  require_whole_search(operation, test.target, matches, finding);
}

Task<> examine(Operation& operation, const InState& test, Finding& finding) {
  const ElementState element = co_await element_for(operation, test.target, finding);
  // Or "is not checked" would pass for anything at all.
  if ((test.state == State::checked || test.state == State::unchecked) && !element.is_checked)
    throw Obstacle(Code::mismatch, "it is not a checkbox, radio button or switch", true);
  finding.holds = is_in_state(element, test.state);
  if (finding.condition.negated && !finding.holds && !exposes_state(element, test.state))
    throw Obstacle(Code::mismatch, "it does not report that state; check a text or a class instead", true);
}

Task<> examine(Operation& operation, const ElementText& test, Finding& finding) {
  ElementState element = co_await element_for(operation, test.target, finding);
  finding.is_secret = element.is_secret && element.value;
  if (finding.is_secret) element.text.written = *element.value;
  if (!finding.is_secret) finding.seen = element.text.written;
  finding.holds = text_fits(element.text, test.wanted, finding) ||
                  fits(after_label(element.text.written, test.target), test.wanted);
  if (finding.holds) co_return;
  const bool is_choice = element.value && (element.node.role == "combobox" || element.node.role == "listbox");
  if (is_choice && finding.condition.negated && !test.wanted.is_exact)
    throw Obstacle(Code::mismatch, "its text is only the chosen option; check its value, or look for the option",
                   false);
  finding.is_in_field = shows(element.text.in_fields, test.wanted.text);
  if (element.text.lacks_frame && finding.condition.negated)
    throw Obstacle(Code::mismatch,
                   "it holds a frame, whose text is not part of its own text; check the page, or the frame's elements",
                   false);
}

Task<> examine(Operation& operation, const Value& test, Finding& finding) {
  const ElementState element = co_await element_for(operation, test.target, finding);
  // Or "does not have the value" would pass for anything at all.
  if (!element.value) throw Obstacle(Code::mismatch, "it is not a field, and has no value", true);
  finding.is_secret = element.is_secret && element.value;
  if (!element.is_secret) finding.seen = element.value;
  finding.holds = element.value == test.value;
  // One of several choices is not the whole value, but neither is it unchosen.
  if (finding.condition.negated && (element.node.role == "listbox" || element.node.role == "combobox"))
    finding.holds = text::contains(", " + *element.value + ", ", ", " + test.value + ", ");
}

Task<> examine(Operation& operation, const Attribute& test, Finding& finding) {
  BrowserPage& page = operation.page.in_browser("an attribute");
  const ElementState element = co_await element_for(operation, test.target, finding);
  finding.seen = co_await page.attribute(element.node.ref, test.name, operation.progress);
  finding.holds = finding.seen.has_value();
  if (!finding.seen || !test.wanted) co_return;
  const std::string& wanted = test.wanted->text;
  finding.holds = test.wanted->is_exact  ? finding.seen == wanted
                  : test.name == "class" ? text::contains(" " + text::squeeze(*finding.seen) + " ", " " + wanted + " ")
                                         : shows(*finding.seen, wanted, Whole::numbers);
}

}  // namespace tiller::core
