#include "ops/step.hpp"

#include "io/url.hpp"

namespace tiller::ops {
namespace {

constexpr Millis shortest_attempt{3000};

}  // namespace

const Deadline& Step::attempt_limit() {
  return attempt_limit_.emplace(deadline.renewed(std::max(deadline.remaining(), shortest_attempt)));
}

Task<Handle> Step::locate(const Target& target) {
  current_target_ = &target;
  has_no_match_ = false;
  located_.clear();
  if (target.ref != 0) co_return Handle{target.ref, false};
  const Matches matches = co_await surface().find(target.locator, attempt_limit());
  if (matches.first.empty()) {
    has_no_match_ = matches.hidden == 0;
    throw Obstacle(Code::not_found, has_no_match_ ? "nothing matches" : "it is hidden", true);
  }
  if (matches.count > 1 && !target.takes_first()) {
    throw Obstacle(Code::ambiguous,
                   fmt::format("{} elements match; say which row or section, or use a ref:{}", matches.count,
                               render_matches(matches.first, matches.count)),
                   true);
  }
  if (matches.count > 1) other_matches_ = fmt::format(" (the first of {} matches)", matches.count);
  located_ = identify(matches.first.front().node);
  co_return Handle{matches.first.front().node.ref, true};
}

Task<std::optional<Handle>> Step::locate_if_given() {
  if (!operation.target()) co_return std::nullopt;
  co_return co_await locate(operation.first_target());
}

Task<std::string> Step::explain(const Obstacle& obstacle, std::string_view verb) {
  std::string text = render_obstacle(obstacle);

  if (current_target_ == nullptr) co_return text;
  text = fmt::format("cannot {} {}: {}", verb, located_.empty() ? current_target_->describe() : located_, text);
  if (!has_no_match_) co_return text;
  const std::vector<Match> nearest = co_await surface().nearest(current_target_->locator, attempt_limit());
  co_return nearest.empty() ? text : fmt::format("{}; the nearest are:{}", text, render_matches(nearest, 0));
}

Task<> Step::persist(std::string_view verb, Attempt attempt) {
  for (;;) {
    std::optional<Obstacle> obstacle;
    try {
      co_await attempt(*this);
      co_return;
    } catch (const Obstacle& met) {
      obstacle = met;
    }
    // An element that a locator found may be replaced before the action reaches it; the locator then finds the new one.
    const bool may_be_found_again =
        obstacle->code() == Code::stale && current_target_ != nullptr && current_target_->ref == 0;
    if (!(obstacle->passing || may_be_found_again) || deadline.has_passed()) {
      const std::string message = co_await explain(*obstacle, verb);
      throw Error(obstacle->code(), message);
    }
    co_await surface().await_change(deadline);
  }
}

void Step::acted_on(std::string_view done, const Node& node) {
  result.line = fmt::format("{} {}{}", done, identify(node), other_matches_);
  result.targets = {node};
}

std::string Step::reachable_url(const std::string& address) const {
  const DriverOptions& options = driver.options();
  std::string url =
      io::complete_url(address, options.base_url.empty() ? driver.url() : io::complete_url(options.base_url, ""));
  options.surface.allowed_hosts.require(url);
  options.surface.files.require_url(url);
  return url;
}

fs::path Step::output_path(std::string_view field, const std::string& default_name) const {
  return operation.has(field) ? driver.options().surface.files.resolve(operation.text(field))
                              : driver.new_artifact(default_name);
}

}  // namespace tiller::ops
