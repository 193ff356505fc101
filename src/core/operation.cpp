#include "core/operation.hpp"

#include "core/retry.hpp"
#include "io/url.hpp"

namespace tiller::core {
namespace {

Task<> dispatch(Operation& operation, const Command& command) {
  return std::visit(
      [&]<class Kind>(const Kind& action) -> Task<> {
        if constexpr (Kind::is_for_page) {
          return attempt(operation, action);
        } else {
          throw Error(Code::invalid, "{} is no command for a page", Kind::type);
        }
      },
      command.action);
}

Task<> attempt_afresh(Operation& operation, const Command& command) {
  operation.result.failure = FailureContext();
  try {
    co_await dispatch(operation, command);
  } catch (Obstacle& obstacle) {
    // An element that a locator found may be replaced before the action reaches it. The locator then finds the new one.
    const auto& target = operation.result.failure.target;
    obstacle.is_temporary |= obstacle.code() == Code::stale && target && target->query() != nullptr;
    throw;
  }
}

}  // namespace

Timeouts usual_timeouts(Platform platform) {
  // An app's server waits up to ten seconds for the app to be idle before each answer.
  return is_app(platform) ? Timeouts{.other = Millis(600'000)} : Timeouts();
}

Timeouts timeouts_for(const Command& command, const Options& options, Platform platform) {
  using namespace command;
  Timeouts timeouts = usual_timeouts(platform);
  timeouts.target = command.timeout.value_or(options.timeout);
  const bool is_navigation = command.is<Navigate, GoBack, GoForward, Reload, NewTab>();
  timeouts.navigation =
      is_navigation && command.timeout ? *command.timeout : std::max(timeouts.navigation, timeouts.target);
  if (const auto* typing = command.as<TypeKeys>())
    timeouts.other += Millis(typing->delay.value_or(0)) * std::ssize(typing->text);
  return timeouts;
}

Task<> Operation::execute(const Command& command) {
  if (command.target() == nullptr && command.conditions() == nullptr) co_return co_await dispatch(*this, command);
  is_check = command.conditions() != nullptr;
  FailureContext& failure = result.failure;
  const std::function<Task<>()> once = [this, &command] { return attempt_afresh(*this, command); };
  try {
    co_await retry(page, progress, once);
    co_return;
  } catch (const Obstacle& obstacle) {
    failure.obstacle = obstacle;
  }
  if (const Query* query = failure.has_no_match ? failure.target->query() : nullptr)
    failure.nearest = co_await page.nearest(*query, progress);
  throw Obstacle(*failure.obstacle);
}

Task<Handle> Operation::locate(const Locator& target, bool includes_hidden) {
  FailureContext& failure = result.failure;
  failure.target = target;
  failure.located.reset();
  const bool is_watched = environment.before_acting && !is_check;
  if (target.ref() != 0) {
    if (is_watched) co_await environment.before_acting(page, target.ref(), progress.limit());
    co_return Handle{target.ref(), false};
  }
  const FindOptions options{.includes_hidden = includes_hidden, .may_scroll = !is_check};
  Matches matches = co_await page.find(target, options, progress);
  if (matches.first.empty()) {
    failure.has_no_match = matches.hidden == 0;
    throw Obstacle(Code::not_found, failure.has_no_match ? "nothing matches" : "it is hidden", true);
  }
  if (matches.count > 1 && !target.takes_first) refuse_several(target, std::move(matches));
  result.matches = matches.count;
  failure.located = std::move(matches.first.front().node);
  if (is_watched) co_await environment.before_acting(page, failure.located->ref, progress.limit());
  co_return Handle{failure.located->ref, true};
}

Task<Handle> Operation::locate_attached(const Locator& target) {
  try {
    co_return co_await locate(target);
  } catch (const Obstacle& obstacle) {
    if (obstacle.code() != Code::not_found) throw;
  }
  const Locator any = target.with_hidden();
  co_return co_await locate(any);
}

void Operation::refuse_several(const Locator& target, Matches matches) const {
  result.failure.target = target;
  result.failure.located.reset();
  // A check waits for the page to come right, as does a caller who named a time.
  const bool may_pass = !matches.is_settled || has_own_timeout || is_check;
  result.failure.ambiguous = std::move(matches);
  throw Obstacle(Code::ambiguous, fmt::format("{} elements match", result.failure.ambiguous.count), may_pass);
}

Task<std::optional<Handle>> Operation::locate_if_given(const std::optional<Locator>& target) {
  if (!target) co_return std::nullopt;
  co_return co_await locate(*target);
}

Task<Matches> Operation::list(const Locator& target) const {
  const FindOptions options{.most = FindOptions::all, .is_for_check = true};
  const Locator drawn = target.then(Locator::HasProperty{"drawn", "true"});
  co_return co_await page.find(drawn, options, progress);
}

Evidence Operation::accept(const Acted& acted) const {
  result.typed_a_password = acted.is_secret;
  if (acted.evidence.is_contradicted()) {
    if (!acted.is_secret) result.failure.value = acted.value;
    throw Obstacle(Code::mismatch, acted.evidence.reason(), false);
  }
  result.targets = acted.targets;
  return acted.evidence;
}

void Operation::hide_passwords(const Command& command, const text::Strings& held) const {
  const std::string text = holds_secret ? "" : command.entered_text();
  const bool is_key = !holds_secret && command.is<command::PressKey, command::HoldKey>();
  result.typed_a_password = text.empty() ? is_key && result.typed_a_password : result.typed_a_password || !held.empty();
  if (result.typed_a_password) environment.secrets.add_password(text, Audience::reader);
  for (auto value = held.begin(); value != held.end(); ++value) {
    if (std::next(value) != held.end() && std::next(value)->starts_with(*value)) continue;
    // What is not all in the text may be just a beginning, which replies keep since it may be a word.
    environment.secrets.add_password(*value, text::contains(text, *value) ? Audience::reader : Audience::storage);
  }
}

std::string Operation::allowed_url(const std::string& address) const {
  const Options& options = environment.options;
  std::string url =
      io::complete_url(address, options.base_url.empty() ? page.url() : io::complete_url(options.base_url, ""));
  options.context.allowed_hosts.require(url);
  files.require_url(url);
  return url;
}

fs::path Operation::output_path(const std::optional<std::string>& named, const std::string& default_name) const {
  return named ? files.resolve(*named) : io::unused_path(environment.options.artifacts / default_name);
}

}  // namespace tiller::core
