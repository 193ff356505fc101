// The world around a context's pages. The protocol sets it for one target at a time.
#include "chromium/context.hpp"
#include "io/text.hpp"

namespace tiller::chromium {
namespace {

/// The locale and the time zone belong to a process. The first of its targets sets them, and the others are refused.
Future<> for_its_process(const Future<>& reply) {
  Future<> outcome;
  reply.on_ready([outcome](const Future<>& ready) {
    try {
      ready.take();
    } catch (const Error& error) {
      if (!text::contains(error.what(), "already in effect")) return outcome.reject(std::current_exception());
    }
    outcome.resolve({});
  });
  return outcome;
}

void take(const Emulation& changes, Emulation& kept) {
  const auto take_each = [&](auto... members) {
    ((kept.*members = changes.*members ? changes.*members : kept.*members), ...);
  };
  take_each(&Emulation::locale, &Emulation::timezone, &Emulation::position, &Emulation::color_scheme,
            &Emulation::is_offline, &Emulation::media, &Emulation::reduced_motion, &Emulation::network,
            &Emulation::cpu_slowdown);
}

}  // namespace

std::vector<Future<>> Context::send_emulation(const Target& target, const Emulation& wanted) const {
  using namespace cdp::emulation;
  const cdp::Session& session = target.session;
  std::vector<Future<>> replies;
  // One command sets several of these, so what is not being changed is sent again.
  const Emulation& kept = options_.emulation;
  if (wanted.is_offline || wanted.network) {
    const Throttling speed = kept.network.value_or(Throttling());
    replies.push_back(session.send(cdp::network::EmulateNetworkConditions{
        kept.is_offline.value_or(false), speed.latency_ms, speed.bytes_down, speed.bytes_up}));
  }
  if (target.is_worker) return {};
  if (wanted.timezone) replies.push_back(for_its_process(session.send(SetTimezoneOverride{*wanted.timezone})));
  if (wanted.locale) replies.push_back(for_its_process(session.send(SetLocaleOverride{wanted.locale})));
  if (wanted.locale || wanted.device)
    replies.push_back(session.send(SetUserAgentOverride{options_.user_agent, kept.locale}));
  if (wanted.device && target.id == target.tab && !is_users(target.tab)) {
    replies.push_back(session.send(metrics()));
    replies.push_back(session.send(SetTouchEmulationEnabled{options_.viewport.has_touch}));
  }
  const auto own = tab_emulations_.find(scene_.tab_number_of(target.tab));
  const Emulation& media = own == tab_emulations_.end() ? kept : own->second;
  if (wanted.color_scheme || wanted.media || wanted.reduced_motion || &media != &kept) {
    const Json scheme = {{"name", "prefers-color-scheme"},
                         {"value", media.color_scheme ? core::name_of(*media.color_scheme) : ""}};
    const Json motion = {{"name", "prefers-reduced-motion"}, {"value", media.reduced_motion.value_or("")}};
    replies.push_back(session.send(SetEmulatedMedia{Json::array({scheme, motion}), media.media}));
  }
  if (wanted.cpu_slowdown) replies.push_back(session.send(SetCPUThrottlingRate{*wanted.cpu_slowdown}));
  if (const auto& position = wanted.position; position && target.id == target.tab)
    replies.push_back(
        session.send(SetGeolocationOverride{position->latitude, position->longitude, position->accuracy}));
  return replies;
}

Future<> Context::allow_position() const {
  return browser_->session().send(cdp::browser::SetPermission{{{"name", "geolocation"}}, "granted", id_});
}

/// A tab that is stuck or has crashed must not hold up the others, but a refusal is the caller's to know.
Task<> Context::await_targets(std::vector<Future<>> replies, const Deadline& deadline) {
  const Deadline soon = deadline.within(Millis(2000));
  for (const auto& reply : replies) {
    const auto failure = co_await io::failure_of(reply.get(soon));
    if (failure && (failure->code() == Code::browser || failure->code() == Code::cancelled)) throw Error(*failure);
  }
}

Task<> Context::emulate(Emulation changes, const Deadline& deadline) {
  if (changes.position && browser_->has_guest())
    throw Error(Code::unsupported, "a position would need a permission in the user's own browser");
  std::erase_if(tab_emulations_, [&](const auto& own) {
    return std::ranges::none_of(scene_.tabs(), [&](const web::TabPtr& tab) { return tab->number == own.first; });
  });
  const auto before = std::pair(options_, tab_emulations_);
  if (changes.tab == 0) take(changes, options_.emulation);
  if (changes.tab != 0) tab_emulations_.try_emplace(changes.tab, options_.emulation);
  for (auto& [tab, own] : tab_emulations_) {
    if (changes.tab == 0 || changes.tab == tab) take(changes, own);
  }
  if (changes.device) {
    options_.viewport = changes.device->viewport;
    options_.user_agent = changes.device->user_agent;
  }
  std::vector<Future<>> replies;
  if (changes.position) replies.push_back(allow_position());
  for (const auto& [session, target] : targets_)
    std::ranges::move(send_emulation(*target, changes), std::back_inserter(replies));
  const auto failure = co_await io::failure_of(await_targets(std::move(replies), deadline));
  if (!failure) co_return;
  std::tie(options_, tab_emulations_) = before;
  throw Error(failure->code() == Code::browser ? Code::invalid : failure->code(), failure->what());
}

Task<> Context::add_script(std::string script, std::string tab, const Deadline& deadline) {
  const cdp::page::AddScriptToEvaluateOnNewDocument command{.source =
                                                                scripts_.emplace_back(std::move(script), tab).first};
  std::vector<Future<>> replies;
  for (const auto& [session, target] : targets_) {
    if (!target->is_worker && !is_users(target->tab) && (tab.empty() || tab == target->tab))
      replies.push_back(target->session.send(command));
  }
  return await_targets(std::move(replies), deadline);
}

}  // namespace tiller::chromium
