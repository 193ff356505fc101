#include <algorithm>

#include "io/url.hpp"
#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

/// One condition of a check: whether it holds, what it asks, and what was there.
struct Finding {
  bool holds = false;
  std::string claim;
  std::string seen;
};

class Findings {
 public:
  void add(bool holds, std::string claim, std::string seen) {
    all_.push_back({holds, std::move(claim), std::move(seen)});
  }

  /// With `not`, each condition must fail. Throws a passing Obstacle unless the check is met.
  void conclude(Step& step, bool may_change = true) const {
    const bool is_negated = step.operation.flag("not");
    text::Strings claims;
    step.leave_target();
    for (const Finding& finding : all_) {
      claims.push_back(fmt::format(fmt::runtime(finding.claim), is_negated ? "not " : ""));
      if (finding.holds != is_negated) continue;
      throw Obstacle(step.operation.type() == "wait_for" ? Code::timeout : Code::mismatch,
                     fmt::format("expected {}{}{}", claims.back(), finding.seen.empty() ? "" : ", but ", finding.seen),
                     may_change);
    }
    step.result.line = "found " + text::join(claims, " and ");
  }

 private:
  std::vector<Finding> all_;
};

/// "SUBJECT {}to PREDICATE", where "not" may go.
std::string claim(std::string_view subject, std::string_view predicate) {
  const auto literal = [](std::string_view text) {
    return text::replace_all(text::replace_all(text, "{", "{{"), "}", "}}");
  };
  return fmt::format("{} {{}}to {}", literal(subject), literal(predicate));
}

bool fits(const Operation& operation, std::string_view actual, std::string_view wanted) {
  return operation.flag("exact") || wanted.empty() ? text::squeeze(actual) == text::squeeze(wanted)
                                                   : shows(actual, wanted);
}

bool fits(const Operation& operation, const ShownText& actual, std::string_view wanted) {
  return fits(operation, actual.written, wanted) || (!actual.drawn.empty() && fits(operation, actual.drawn, wanted));
}

std::string verb(const Operation& operation, std::string_view loosely, std::string_view field) {
  return fmt::format("{} {}", operation.flag("exact") ? "be" : loosely, quote(operation.text(field)));
}

/// The line of the page that has most in common with what was wanted.
std::string closest_line(const std::string& page, const std::string& wanted) {
  const auto words = text::words(wanted);
  const auto score = [&](const std::string& line) {
    const std::string lowered = text::lower(line);
    return std::ranges::count_if(words, [&](const auto& word) { return text::contains(lowered, word); });
  };
  const auto lines = text::split_list(page, '\n');
  const auto best = std::ranges::max_element(lines, {}, score);
  if (best == lines.end()) return "it shows no text";
  return score(*best) > 0 ? "it shows " + quote(*best, 160) : "it begins " + quote(text::squeeze(page), 160);
}

bool has_state(const ElementState& element, const std::string& state) {
  if (state == "visible" || state == "hidden") return element.is_visible == (state == "visible");
  if (state == "enabled" || state == "disabled") return element.is_enabled == (state == "enabled");
  if (state == "checked" || state == "unchecked")
    return !element.is_mixed && element.is_checked == (state == "checked");
  if (state == "focused") return element.is_focused;
  if (state == "editable") return element.is_enabled && !element.is_read_only && element.value;
  const auto states = text::split_list(element.node.states, ' ');
  if (state == "collapsed") return std::ranges::find(states, "expanded") == states.end();
  return std::ranges::find(states, state) != states.end();
}

Task<> examine_presence(Step& step, Findings& findings, bool by_count) {
  const Operation& operation = step.operation;
  const Target& target = operation.first_target();
  std::size_t count = 0;
  if (target.ref == 0) {
    const Matches matches = co_await step.surface().find(target.locator, step.attempt_limit());
    count = matches.count;
  } else {
    try {
      const ElementState element = co_await step.surface().inspect(target.ref, step.attempt_limit());
      count = element.is_visible ? 1 : 0;
    } catch (const Obstacle& obstacle) {
      if (obstacle.code() != Code::stale) throw;
    }
  }
  const std::string seen =
      count == 0 ? "none is visible" : fmt::format("{} {} visible", count, count == 1 ? "is" : "are");
  const std::string state = operation.has("state") ? operation.text("state") : "visible";
  if (by_count)
    findings.add(std::cmp_equal(count, operation.integer("count")),
                 claim(target.describe(), fmt::format("match {}", operation.integer("count"))), seen);
  if (!by_count) findings.add((count > 0) == (state == "visible"), claim(target.describe(), "be " + state), seen);
}

Task<> examine_element(Step& step, Findings& findings) {
  const Operation& operation = step.operation;
  const std::string state = operation.text("state");
  const bool is_about_presence = state.empty() || state == "visible" || state == "hidden";
  const bool is_about_content = operation.has("text") || operation.has("hasValue");
  if (operation.has("count")) co_await examine_presence(step, findings, true);
  const bool asks_presence =
      is_about_presence &&
      (!state.empty() || !(is_about_content || operation.has("count") || operation.has("baseline")));
  if (asks_presence) co_await examine_presence(step, findings, false);
  if (is_about_presence && !is_about_content) co_return;

  const Handle handle = co_await step.locate(operation.first_target());
  const ElementState element = co_await step.surface().inspect(handle.ref, step.attempt_limit());
  const std::string subject = identify(element.node);
  step.result.targets = {element.node};
  if (!is_about_presence)
    findings.add(has_state(element, state), claim(subject, "be " + state), "it is " + describe(element.node));
  if (operation.has("text"))
    findings.add(fits(operation, element.text, operation.text("text")), claim(subject, verb(operation, "show", "text")),
                 "it shows " + quote(element.text.written));
  if (operation.has("hasValue")) {
    const std::string seen = !element.value      ? "it has no value"
                             : element.is_secret ? ""
                                                 : "its value is " + quote(*element.value);
    const std::string wanted = operation.text("hasValue");
    findings.add(element.value == wanted,
                 claim(subject, "have the value " + (element.is_secret ? "given" : quote(wanted))), seen);
  }
}

Task<> examine_baseline(Step& step, Findings& findings) {
  const fs::path baseline = step.driver.options().surface.files.resolve(step.operation.text("baseline"));
  const auto target = co_await step.locate_if_given();
  PictureRequest request;
  request.capture.ref = target ? target->ref : 0;
  const Picture picture = co_await step.driver.screenshot(request, step.deadline);
  if (!fs::exists(baseline)) {
    co_await write_picture(picture, baseline, step.deadline);
    throw Error(Code::mismatch, "there was no baseline, so this screenshot became {}; look at it, and run again",
                baseline.string());
  }
  const auto comparing = io::offload(step.deadline.loop(), [actual = picture.base64, baseline] {
    return compare_images(io::Image::decode(text::from_base64(actual)), io::Image::decode(io::read_file(baseline)));
  });
  const Deadline limit = step.deadline.renewed(Millis(30'000));
  const Comparison comparison = co_await comparing.get(limit, "comparing the pictures");
  const bool is_alike = comparison.share_changed <= step.operation.number("tolerance");
  const fs::path diff = step.driver.options().artifacts / (baseline.stem().string() + "-diff.png");
  if (!is_alike) io::write_file(diff, comparison.diff_png);
  findings.add(
      is_alike, claim("the screenshot", "match " + baseline.string()),
      is_alike ? ""
               : fmt::format("{:.2f}% of its pixels differ; see {}", 100 * comparison.share_changed, diff.string()));
}

void examine_response(Step& step, Findings& findings) {
  const Operation& operation = step.operation;
  if (step.driver.exchanges.empty())
    throw Error(Code::invalid, "there is no response to check: make an http_request first");
  const Json& response = step.driver.exchanges.back().response;
  const Json& body = io::member(response, "body");
  const int status = step.driver.exchanges.back().entry.status;
  if (operation.has("status")) {
    findings.add(status == operation.integer("status"),
                 claim("the status", fmt::format("be {}", operation.integer("status"))),
                 fmt::format("it is {}, with the body {}", status, quote(io::to_plain_text(body))));
  }
  if (!operation.has("field")) return;
  const Json* value = field_at(body, operation.text("field"));
  const std::string subject = "the response's " + quote(operation.text("field"));
  const std::string actual = value == nullptr ? "" : io::to_plain_text(*value);
  const std::string seen =
      value == nullptr ? "the body has no such field: " + quote(io::to_plain_text(body)) : "it is " + quote(actual);
  const bool compares = operation.has("hasValue") || operation.has("text") || operation.has("count");
  if (value == nullptr && compares) throw Error(Code::mismatch, "expected {} to exist, but {}", subject, seen);
  if (!compares) findings.add(value != nullptr, claim(subject, "exist"), seen);
  if (operation.has("text"))
    findings.add(shows(actual, operation.text("text")), claim(subject, verb(operation, "contain", "text")), seen);
  if (operation.has("count"))
    findings.add(value->is_array() && std::cmp_equal(value->size(), operation.integer("count")),
                 claim(subject, fmt::format("have {} items", operation.integer("count"))), seen);
  if (operation.has("hasValue")) {
    const std::string wanted = operation.text("hasValue");
    findings.add(actual == wanted || (!value->is_string() && io::try_parse_json(wanted) == *value),
                 claim(subject, "be " + quote(wanted)), seen);
  }
}

void examine_url(Step& step, Findings& findings) {
  const Operation& operation = step.operation;
  const std::string url = step.surface().url();
  const std::string wanted = operation.text("url");
  bool holds = text::contains(wanted, "*") ? text::fits_pattern(url, wanted)
                                           : shows(url, wanted) || shows(io::percent_decode(url), wanted);
  if (operation.flag("exact")) {
    const std::string whole = io::complete_url(wanted, url);
    holds = url == whole || url == whole + "/" || io::percent_decode(url) == whole;
  }
  findings.add(holds, claim("the URL", verb(operation, "contain", "url")), "it is " + quote(url));
}

Task<> try_expectation(Step& step) {
  const Operation& operation = step.operation;
  Findings findings;
  if (operation.has("status") || operation.has("field")) {
    examine_response(step, findings);
    findings.conclude(step, false);
    co_return;
  }
  if (operation.has("url")) examine_url(step, findings);
  if (operation.has("title")) {
    const std::string title = co_await step.surface().title(step.attempt_limit());
    findings.add(fits(operation, title, operation.text("title")),
                 claim("the title", verb(operation, "contain", "title")), "it is " + quote(title));
  }
  if (operation.target()) {
    co_await examine_element(step, findings);
  } else if (operation.has("text")) {
    const ShownText page = co_await step.surface().text(step.attempt_limit());
    const std::string wanted = operation.text("text");
    const bool holds = fits(operation, page, wanted);
    // Secrets go before the text is cut, which could leave half of one.
    findings.add(
        holds, claim("the page", verb(operation, "show", "text")),
        holds != operation.flag("not") ? "" : closest_line(step.driver.secrets().redact(page.written), wanted));
  }
  if (operation.has("baseline")) co_await examine_baseline(step, findings);
  findings.conclude(step);
}

Task<> expect(Step& step) { return step.persist("check", try_expectation); }

Task<> try_finding(Step& step) {
  const Handle target = co_await step.locate(step.operation.first_target());
  const ElementState element = co_await step.surface().inspect(target.ref, step.attempt_limit());
  step.acted_on("found", element.node);
  step.result.value = fmt::format("e{}", target.ref);
  if (step.operation.type() == "find_element") co_return;
  const std::string text = element.value && !element.is_secret ? *element.value
                           : element.text.drawn.empty()        ? element.text.written
                                                               : element.text.drawn;
  step.result.value = text;
  step.acted_on("read", element.node);
  if (element.node.name == text::squeeze(text))
    step.result.line = fmt::format("read {} [e{}]", element.node.role, target.ref);
  step.result.line += ": " + quote(step.driver.secrets().redact(text), 20'000);
}

}  // namespace

std::span<const Handler> check_handlers() {
  static constexpr auto handlers = std::to_array<Handler>({
      {"expect", expect},
      {"wait_for", expect},
      {"find_element", [](Step& step) { return step.persist("find", try_finding); }},
      {"get_element_text", [](Step& step) { return step.persist("read", try_finding); }},
  });
  return handlers;
}

bool shows(std::string_view text, std::string_view part) {
  const std::string whole = text::squeeze(text);
  const std::string wanted = text::squeeze(part);
  const auto is_digit_at = [&](std::size_t at) { return at < whole.size() && text::is_digit(whole[at]); };
  for (std::size_t at = whole.find(wanted); !wanted.empty() && at != std::string::npos;
       at = whole.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    const bool extends_left =
        is_digit_at(at) &&
        (is_digit_at(at - 1) || (is_digit_at(at - 2) && (whole[at - 1] == ',' || whole[at - 1] == '.')));
    if (!extends_left && !(is_digit_at(end - 1) && is_digit_at(end))) return true;
  }
  return false;
}

const Json* field_at(const Json& json, std::string_view path) {
  const Json* value = &json;
  for (const auto& key : text::split_list(text::replace_all(text::replace_all(path, "[", "."), "]", ""), '.')) {
    const double index = text::to_number(key).value_or(-1);
    if (value->is_object() && value->contains(key)) {
      value = &(*value)[key];
    } else if (value->is_array() && index >= 0 && index < static_cast<double>(value->size())) {
      value = &(*value)[static_cast<std::size_t>(index)];
    } else if (key != "$") {
      return nullptr;
    }
  }
  return value;
}

}  // namespace tiller::ops
