// expect and wait_for. Each kind of condition has one examine(), which fills in its finding.
#include <algorithm>

#include "core/matching.hpp"
#include "core/operation.hpp"
#include "io/future.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {
namespace {

using namespace condition;

bool fits(std::string_view actual, const Text& wanted) {
  return wanted.is_exact || wanted.text.empty() ? text::squeeze(actual) == text::squeeze(wanted.text)
                                                : shows(actual, wanted.text);
}

bool fits(const ShownText& actual, const Text& wanted) {
  return fits(actual.written, wanted) || (!actual.drawn.empty() && fits(actual.drawn, wanted));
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
    case State::selected: return element.node.has_state("selected");
    case State::expanded: return element.node.has_state("expanded");
    case State::collapsed: return !element.node.has_state("expanded");
    case State::invalid: return element.node.has_state("invalid");
  }
  return false;
}

Task<Matches> visible_matches(Operation& operation, const Locator& target) {
  if (target.ref() == 0) co_return co_await operation.page.find(target, FindOptions(), operation.progress);
  Matches matches;
  try {
    const ElementState element = co_await operation.page.inspect(target.ref(), operation.progress);
    matches.count = element.is_visible ? 1 : 0;
  } catch (const Obstacle& obstacle) {
    if (obstacle.code() != Code::stale) throw;
  }
  co_return matches;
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
  finding.holds = fits(page, test.wanted);
  if (!finding.holds) finding.seen = std::move(page.written);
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
    finding.holds = url == whole || url == whole + "/" || io::percent_decode(url) == whole;
  } else {
    finding.holds = text::contains(wanted, "*") ? text::fits_pattern(url, wanted)
                                                : shows(url, wanted) || shows(io::percent_decode(url), wanted);
  }
  co_return;
}

Task<> examine(Operation& operation, const Presence& test, Finding& finding) {
  Matches matches = co_await visible_matches(operation, test.target);
  if (test.needs_one && matches.count > 1) operation.refuse_several(test.target, std::move(matches));
  finding.number = static_cast<double>(matches.count);
  finding.holds = (matches.count > 0) == test.is_visible;
}

Task<> examine(Operation& operation, const Count& test, Finding& finding) {
  const Matches matches = co_await visible_matches(operation, test.target);
  finding.number = static_cast<double>(matches.count);
  finding.holds = std::cmp_equal(matches.count, test.count);
}

Task<> examine(Operation& operation, const InState& test, Finding& finding) {
  const ElementState element = co_await element_for(operation, test.target, finding);
  // Or "is not checked" would pass for anything at all.
  if ((test.state == State::checked || test.state == State::unchecked) && !element.is_checked)
    throw Obstacle(Code::mismatch, "it is no checkbox, radio button or switch", true);
  finding.holds = is_in_state(element, test.state);
}

Task<> examine(Operation& operation, const ElementText& test, Finding& finding) {
  const ElementState element = co_await element_for(operation, test.target, finding);
  finding.seen = element.text.written;
  finding.holds = fits(element.text, test.wanted);
}

Task<> examine(Operation& operation, const ElementTexts& test, Finding& finding) {
  const FindOptions options{.most = FindOptions::all, .with_texts = true};
  const Matches matches = co_await operation.page.find(test.target, options, operation.progress);
  for (const Match& match : matches.first) finding.texts.push_back(text::squeeze(match.context));
  finding.holds = std::ranges::equal(finding.texts, test.texts, {}, {}, text::squeeze);
}

Task<> examine(Operation& operation, const Value& test, Finding& finding) {
  const ElementState element = co_await element_for(operation, test.target, finding);
  // Or "does not have the value" would pass for anything at all.
  if (!element.value) throw Obstacle(Code::mismatch, "it is no field, and has no value", true);
  finding.is_secret = element.is_secret && element.value;
  if (!element.is_secret) finding.seen = element.value;
  finding.holds = element.value == test.value;
}

Task<> examine(Operation& operation, const Attribute& test, Finding& finding) {
  BrowserPage& page = operation.page.in_browser("an attribute");
  const ElementState element = co_await element_for(operation, test.target, finding);
  finding.seen = co_await page.attribute(element.node.ref, test.name, operation.progress);
  finding.holds = finding.seen == test.value;
}

Task<> examine(Operation& operation, const LooksLike& test, Finding& finding) {
  const fs::path baseline = operation.files.resolve(test.baseline);
  const Deadline& limit = operation.progress.limit();
  const auto target = co_await operation.locate_if_given(test.target);
  PictureRequest request;
  request.capture.ref = target ? target->ref : 0;
  const Picture picture = co_await take_picture(operation.page, operation.environment, request, operation.progress);
  if (!fs::exists(baseline)) {
    co_await write_picture(picture, baseline, limit);
    throw Error(Code::mismatch, "there was no baseline, so this screenshot became {}; look at it, and run again",
                baseline.string());
  }
  const auto comparing = io::offload(limit.loop(), [actual = picture.base64, baseline] {
    return compare_images(io::Image::decode(text::from_base64(actual)), io::Image::decode(io::read_file(baseline)));
  });
  const Comparison comparison = co_await comparing.get(limit, "comparing the pictures");
  std::get<LooksLike>(finding.condition.test).baseline = baseline.string();
  finding.number = comparison.share_changed;
  finding.holds = comparison.share_changed <= test.tolerance;
  if (finding.holds) co_return;
  finding.seen = (operation.environment.options.artifacts / (baseline.stem().string() + "-diff.png")).string();
  io::write_file(*finding.seen, comparison.diff_png);
}

const Exchange& last_exchange(const Operation& operation) {
  if (operation.environment.exchanges.empty())
    throw Error(Code::invalid, "there is no response to check: make an http_request first");
  return operation.environment.exchanges.back();
}

Task<> examine(Operation& operation, const Status& test, Finding& finding) {
  const Exchange& exchange = last_exchange(operation);
  finding.number = exchange.entry.status;
  finding.seen = io::to_plain_text(exchange.body);
  finding.holds = exchange.entry.status == test.status;
  co_return;
}

Task<> examine(Operation& operation, const FieldExists& test, Finding& finding) {
  const Json& body = last_exchange(operation).body;
  const Json* value = field_at(body, test.path);
  finding.holds = value != nullptr;
  finding.seen = io::to_plain_text(finding.holds ? *value : body);
  co_return;
}

/// A field that is missing has no value to differ from another, so it fails a negated check too.
const Json& existing_field(Operation& operation, const std::string& path, Finding& finding) {
  const Json& body = last_exchange(operation).body;
  const Json* value = field_at(body, path);
  finding.seen = io::to_plain_text(value == nullptr ? body : *value);
  if (value != nullptr) return *value;
  operation.result.failure.unmet = Finding{.condition = {FieldExists{path}}, .seen = finding.seen};
  throw Obstacle(Code::mismatch, "the response has no such field", false);
}

Task<> examine(Operation& operation, const FieldText& test, Finding& finding) {
  finding.holds = fits(io::to_plain_text(existing_field(operation, test.path, finding)), test.wanted);
  co_return;
}

Task<> examine(Operation& operation, const FieldCount& test, Finding& finding) {
  const Json& value = existing_field(operation, test.path, finding);
  finding.holds = value.is_array() && std::cmp_equal(value.size(), test.count);
  co_return;
}

Task<> examine(Operation& operation, const FieldValue& test, Finding& finding) {
  const Json& value = existing_field(operation, test.path, finding);
  finding.holds = finding.seen == test.value || (!value.is_string() && io::try_parse_json(test.value) == value);
  co_return;
}

Task<> examine_any(Operation& operation, const Condition& condition, Finding& finding) {
  return std::visit([&](const auto& test) { return examine(operation, test, finding); }, condition.test);
}

Task<> check(Operation& operation, const std::vector<Condition>& conditions, Code code) {
  if (conditions.empty()) throw Error(Code::invalid, "a check needs a condition");
  outcome::Checked checked;
  for (const Condition& condition : conditions) {
    Finding finding{.condition = condition};
    co_await examine_any(operation, condition, finding);
    if (finding.holds == condition.negated) {
      operation.result.failure.unmet = std::move(finding);
      // A response will not change by waiting.
      throw Obstacle(code, "a condition does not hold", !condition.is_about_response());
    }
    checked.findings.push_back(std::move(finding));
  }
  operation.result.outcome = std::move(checked);
}

}  // namespace

Task<> attempt(Operation& operation, const command::Expect& command) {
  return check(operation, command.conditions, Code::mismatch);
}

Task<> attempt(Operation& operation, const command::WaitFor& command) {
  return check(operation, command.conditions, Code::timeout);
}

}  // namespace tiller::core
