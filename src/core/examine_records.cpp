#include <algorithm>

#include "core/cookies.hpp"
#include "core/examine.hpp"
#include "core/matching.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::core {

using namespace condition;

namespace {

constexpr std::uintmax_t largest_download_read = std::uintmax_t{64} << 20U;

const Exchange& last_exchange(const Operation& operation) {
  if (operation.environment.exchanges.empty())
    throw Error(Code::invalid, "there is no response to check: make an http_request first");
  const Exchange& last = operation.environment.exchanges.back();
  if (!last.entry.failure.empty())
    throw Error(Code::invalid, "there is no response to check: the last request failed with {}", last.entry.failure);
  return last;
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

/// "/api/cards" is in "/api/cards/7" and "/api/cards?a", but not in "/api/cardsets".
bool is_address_for(const std::string& url, const std::string& wanted) {
  if (text::contains(wanted, "*")) return text::fits_pattern(url, whole_route_pattern(wanted));
  for (std::size_t at = url.find(wanted); at != std::string::npos; at = url.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    if (end == url.size() || text::contains("/?&#=", url.substr(end, 1)) ||
        text::contains("/?&=", url.substr(end - 1, 1)))
      return true;
  }
  return false;
}

/// Data is compared as it is: its white space counts.
bool data_fits(const std::string& actual, const Text& wanted) {
  return wanted.is_exact ? actual == wanted.text
                         : find_shown(actual, wanted.text, 0, Whole::numbers) != std::string::npos;
}

}  // namespace

Task<> examine(Operation& operation, const Stored& test, Finding& finding) {
  std::optional<std::string> value;
  if (test.area == Storage::cookie) {
    const std::vector<Cookie> cookies = co_await operation.context.in_browser("a cookie").cookies(operation.progress);
    const io::Url url = io::parse_url(operation.page.url()).value_or(io::Url());
    for (const Cookie& cookie : cookies) {
      if (cookie.name == test.key && belongs_to(cookie, url)) value = cookie.value;
    }
  } else {
    value = co_await operation.page.in_browser("storage").stored(test.area == Storage::session, test.key,
                                                                 operation.progress);
  }
  if (!value && test.wanted)
    throw Obstacle(Code::mismatch, fmt::format("nothing is stored as {}", io::to_text(test.key)), true);
  finding.holds = value && (!test.wanted || data_fits(*value, *test.wanted));
  finding.is_secret = value && test.area == Storage::cookie;
  if (!finding.is_secret) finding.seen = value;
}

Task<> examine(Operation& operation, const ScriptValue& test, Finding& finding) {
  const text::Strings& allowed = operation.environment.options.operations;
  if (!allowed.empty() && std::ranges::count(allowed, command::Evaluate::type) == 0)
    throw Error(Code::blocked, "the operations setting does not allow evaluate, and so no check of a script");
  // A check's script only looks, so it is no input, and may run again.
  Progress looking(operation.progress.limit(), operation.progress.timeouts());
  const auto answer =
      co_await operation.page.in_browser("running a script").evaluate(test.script, std::nullopt, looking);
  if (!answer) throw Obstacle(Code::stale, "the page left, or opened a dialog, before the script returned", true);
  const Json& value = *answer;
  finding.seen = io::to_plain_text(value);
  if (!test.wanted && !value.is_boolean())
    throw Obstacle(Code::mismatch,
                   fmt::format("the script returned {}, which is neither true nor false", value.type_name()), true);
  const bool is_same_data = test.wanted && !value.is_string() && io::try_parse_json(test.wanted->text) == value;
  finding.holds = test.wanted ? is_same_data || data_fits(*finding.seen, *test.wanted) : value == true;
}

Task<> examine(Operation& operation, const ConsoleErrors& test, Finding& finding) {
  for (const auto& message : operation.context.in_browser("the console").console()) {
    if (message.level == "error") finding.texts.push_back(message.text);
  }
  finding.holds = std::cmp_equal(finding.texts.size(), test.count);
  co_return;
}

Task<> examine(Operation& operation, const PageStatus& test, Finding& finding) {
  const int status = operation.page.in_browser("a page's status").status();
  if (status == 0) throw Obstacle(Code::mismatch, "this page did not come with a status", true);
  finding.number = status;
  finding.holds = status == test.status;
  co_return;
}

Task<> examine(Operation& operation, const Requested& test, Finding& finding) {
  const auto requests = co_await operation.context.in_browser("requests").network("", false, operation.progress);
  for (const NetworkEntry& request : requests) {
    if (request.was_blocked || !is_address_for(request.url, test.path)) continue;
    finding.texts.push_back(request.method + " " + request.url);
    finding.number += test.method.empty() || text::equal_ignoring_case(request.method, test.method) ? 1 : 0;
  }
  finding.holds = test.count ? finding.number == *test.count : finding.number > 0;
  if (requests.size() >= most_logged && (test.count || !finding.holds) && finding.holds != finding.condition.negated)
    throw Obstacle(Code::limit, fmt::format("only the last {} requests are known", most_logged), false);
}

Task<> examine(Operation& operation, const Downloaded& test, Finding& finding) {
  const event::DownloadEnded* newest = nullptr;
  for (const auto& download : operation.environment.downloads) {
    finding.texts.push_back(download.name);
    if (text::fits_pattern(download.name, test.path)) newest = &download;
  }
  finding.holds = newest != nullptr;
  if (!test.wanted) co_return;
  if (newest == nullptr) throw Obstacle(Code::mismatch, "no such file has been downloaded", true);
  if (newest->bytes > largest_download_read) throw Obstacle(Code::limit, "the file is too large to check", false);
  finding.seen = io::decode_text(io::read_file(newest->path));
  finding.holds = fits(*finding.seen, *test.wanted, Whole::numbers);
}

Task<> examine(Operation& operation, const Status& test, Finding& finding) {
  const Environment& environment = operation.environment;
  const int of_page = operation.page.status();
  if (environment.exchanges.empty() && of_page != 0) {
    finding.number = of_page;
    finding.holds = of_page == test.status;
    co_return;
  }
  const Exchange& exchange = last_exchange(operation);
  if (environment.has_moved_on && of_page != 0 && (of_page == test.status) != (exchange.entry.status == test.status)) {
    throw Obstacle(Code::ambiguous,
                   fmt::format("the last request was answered with {}, and the page that came after it with {}",
                               exchange.entry.status, of_page),
                   false);
  }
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

Task<> examine(Operation& operation, const FieldText& test, Finding& finding) {
  finding.holds = fits(io::to_plain_text(existing_field(operation, test.path, finding)), test.wanted, Whole::numbers);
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

}  // namespace tiller::core
