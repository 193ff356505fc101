// Lets the page choose among the readings of a sentence's words.
#include <algorithm>

#include "language/agent.hpp"
#include "language/grammar/grammar.hpp"
#include "wire/targets.hpp"

namespace tiller::language {
namespace {

bool is_about_dialog(const core::Command& reading) {
  return reading.conditions() != nullptr && reading.conditions()->front().as<condition::DialogShown>() != nullptr;
}

}  // namespace

Task<Matches> Agent::matches_now(const core::Locator& target, const Deadline& deadline, FindOptions options) {
  const core::PagePtr page = co_await driver_.page(deadline);
  core::Progress progress = driver_.reading_progress(deadline);
  co_return co_await page->find(target, options, progress);
}

Task<std::vector<core::Command>> Agent::fitting_now(const Literal& literal, const Deadline& deadline) {
  std::vector<core::Command> readings = literal.others;
  readings.push_back(literal);
  std::vector<core::Command> fitting;
  std::optional<Ref> element;
  for (const core::Command& reading : readings) {
    if (is_about_dialog(reading) && driver_.has_dialog()) fitting.push_back(reading);
    if (reading.target() == nullptr || (driver_.open_dialog() && !fitting.empty())) continue;
    const Matches matches = co_await matches_now(*reading.target(), deadline);
    if (matches.count == 0) continue;
    const Ref own = matches.first.front().node.ref;
    if (element && own != element) {
      throw Error(Code::ambiguous, "those words match both {} and {}; add a noun, such as \"checkbox\" or \"field\"",
                  wire::describe(*fitting.front().target()), wire::describe(*reading.target()));
    }
    if (!std::exchange(element, own)) fitting.push_back(reading);
  }
  co_return fitting;
}

Task<std::vector<core::Command>> Agent::readings_to_run(const Literal& literal, const Deadline& deadline) {
  std::vector<core::Command> usual(1, literal);
  if (literal.others.empty()) co_return usual;
  const bool is_check = literal.conditions() != nullptr;
  const Deadline limit = deadline.within(literal.timeout.value_or(driver_.options().timeout));
  for (;;) {
    std::vector<core::Command> fitting = co_await fitting_now(literal, deadline);
    if (!fitting.empty()) co_return fitting;
    // A key needs no target, and so is what is left when no control has its name.
    if (!is_check && literal.others.back().target() == nullptr) co_return literal.others;
    if (limit.has_passed()) usual.front().timeout = Millis(0);
    if (limit.has_passed() || expects_absence(literal)) co_return usual;
    co_await await_change(limit);
  }
}

Task<bool> Agent::is_needless(const Literal& literal, const Deadline& deadline) {
  if (!literal.unless) co_return false;
  core::Command check = *literal.unless;
  check.timeout = Millis(0);
  const wire::Report report = co_await driver_.try_run(check, deadline, driver::Origin::tiller);
  co_return report.is_ok();
}

}  // namespace tiller::language
