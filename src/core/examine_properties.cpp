// The checks that only programs make: of any property, against texts and regular expressions.
#include <algorithm>

#include "core/examine.hpp"
#include "core/matching.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {

using namespace condition;

namespace {

Task<bool> is_as_expected(Operation& operation, const Property& test, const Json& value, Expected wanted,
                          bool is_denied) {
  using As = Expected::As;
  // Or "is not checked" would pass for anything at all.
  if (test.property == "checked" && value.is_null())
    throw Obstacle(Code::mismatch, "it is not a checkbox, radio button or switch", true);
  if (wanted.as == As::json) co_return nlohmann::json(value) == nlohmann::json::parse(wanted.text, nullptr, false);
  if (value.is_null()) co_return false;
  std::string actual = io::to_plain_text(value);
  const bool is_text = test.property == "text" || test.property == "content" || test.property == "title" ||
                       test.property == "inner_text" || test.property == "name" || test.property == "description";
  if (wanted.as == As::pattern) {
    BrowserPage& page = operation.page.in_browser("a regular expression");
    const bool fits = co_await page.fits_pattern(wanted.text, wanted.flags, actual, operation.progress);
    if (fits || !is_text) co_return fits;
    co_return co_await page.fits_pattern(wanted.text, wanted.flags, text::squeeze(actual), operation.progress);
  }
  if (test.property == "url") {
    const std::string& base = operation.environment.options.base_url;
    if (wanted.text.starts_with('/'))
      wanted.text = io::complete_url(wanted.text, base.empty() ? actual : io::complete_url(base, ""));
    if (actual == wanted.text + "/" && std::ranges::count(actual, '/') == 3) co_return true;
  }
  for (std::string* each : {&actual, &wanted.text}) {
    if (is_text) *each = plain(*each);
    if (text::contains(wanted.flags, "i")) *each = folded(*each);
  }
  if (wanted.as == As::whole) co_return actual == wanted.text;
  if (wanted.as == As::classes) {
    const std::string all = " " + text::squeeze(actual) + " ";
    co_return std::ranges::all_of(text::split_list(text::squeeze(wanted.text), ' '),
                                  [&](const std::string& name) { return text::contains(all, " " + name + " "); });
  }
  if (wanted.text.empty() || shows(actual, wanted.text)) co_return true;
  if (!text::contains(actual, wanted.text) || (test.is_list && !is_denied)) co_return false;
  throw Obstacle(Code::mismatch,
                 fmt::format("{} is shown only as a part of a longer word or number; to accept that, give a regular "
                             "expression",
                             io::to_text(wanted.text)),
                 true);
}

/// What a person sees needs an element that shows. What lies behind it does not.
bool needs_sight(const Property& test) { return test.property == "text"; }

Task<Json> values_of(Operation& operation, const Property& test, Finding& finding) {
  BrowserPage& page = operation.page.in_browser("a property");
  Json values = Json::array();
  if (!test.target) {
    std::string value = page.url();
    if (test.property == "title") value = co_await page.title(operation.progress);
    values.push_back(value);
    co_return values;
  }
  const std::string property = !needs_sight(test)          ? test.property
                               : finding.condition.negated ? "offered_texts"
                                                           : "texts";
  std::vector<Ref> refs;
  if (test.is_list && test.property != "values") {
    const Matches matches = co_await operation.list(*test.target);
    for (const Match& match : matches.first) refs.push_back(match.node.ref);
  } else {
    auto finding_it = needs_sight(test) ? operation.locate(*test.target) : operation.locate_attached(*test.target);
    const Handle handle = co_await finding_it;
    refs.push_back(handle.ref);
    finding.element = operation.result.failure.located;
  }
  for (const Ref ref : refs) {
    Json value = co_await read_property(operation, ref, property, test.name);
    if (test.property == "value" || test.name == "value" || test.name == "defaultValue") {
      const Json is_secret = co_await read_property(operation, ref, "secret", "");
      finding.is_secret |= is_secret == true;
    }
    if (test.property == "values") co_return value;
    values.push_back(std::move(value));
  }
  co_return values;
}

}  // namespace

Task<> examine(Operation& operation, const Property& test, Finding& finding) {
  const Json values = co_await values_of(operation, test, finding);
  Json seen = Json::array();
  std::size_t met = 0;
  for (const Json& value : values) {
    const Json readings = needs_sight(test) ? value : Json::array({value});
    seen.push_back(readings.front());
    bool fits = false;
    for (const Json& reading : readings) {
      if (fits || met == test.texts.size()) break;
      fits = co_await is_as_expected(operation, test, reading, test.texts[met], finding.condition.negated);
      if (fits) seen.back() = reading;
    }
    met += fits ? 1 : 0;
  }
  if (!finding.is_secret) finding.seen = io::to_text(test.is_list ? seen : seen.at(0));
  finding.holds = met == test.texts.size() && (test.allows_others || met == values.size());
}

Task<> examine(Operation& operation, const Attached& test, Finding& finding) {
  const Locator any = test.target.with_hidden();
  Matches matches;
  try {
    matches = co_await operation.page.find(any, FindOptions(), operation.progress);
    // A filter that excludes may exclude more with the hidden elements than without.
    if (matches.count == 0) matches = co_await operation.list(test.target);
  } catch (const Obstacle& obstacle) {
    if (any.ref() == 0 || obstacle.code() != Code::stale || obstacle.is_elsewhere) throw;
  }
  finding.number = static_cast<double>(matches.count);
  finding.holds = matches.count > 0;
}

}  // namespace tiller::core
