#include "api/handles.hpp"
#include "core/saved_state.hpp"

namespace tiller {
namespace {

using api::Needs;
using api::Turn;
using Seconds = std::chrono::duration<double>;

Task<Page> open_page(Turn& turn) {
  core::BrowserContext& context = turn.open.context();
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  const core::PagePtr page = co_await context.open_page(progress);
  co_return api::to_page(turn.target, page);
}

Task<std::vector<Cookie>> read_cookies(Turn& turn) {
  core::BrowserContext& context = turn.open.context();
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  const std::vector<core::Cookie> stored = co_await context.cookies(progress);
  std::vector<Cookie> cookies;
  for (const core::Cookie& each : stored) {
    Cookie& cookie = cookies.emplace_back();
    cookie = {each.name,      each.value,    "", each.domain, each.path, std::nullopt, each.is_http_only,
              each.is_secure, each.same_site};
    if (each.expires > 0)
      cookie.expires.emplace(std::chrono::duration_cast<std::chrono::system_clock::duration>(Seconds(each.expires)));
  }
  co_return cookies;
}

Task<> restore(Turn& turn, core::SavedState state) {
  core::BrowserContext& context = turn.open.context();
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  co_await core::restore_state(context, state, turn.driver.options().context.allowed_hosts, progress);
}

Task<> save(Turn& turn, fs::path file) {
  core::BrowserContext& context = turn.open.context();
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  const core::SavedState state = co_await core::capture_state(context, progress);
  core::write_saved_state(file, state);
}

}  // namespace

Page Context::new_page() const { return api::call<Page>(*target_, {}, open_page, Needs::context); }

std::vector<Page> Context::pages() const {
  const auto list = [](Turn& turn) {
    std::vector<Page> open;
    for (const core::PagePtr& page : turn.open.context().pages()) open.push_back(api::to_page(turn.target, page));
    return api::ready(std::move(open));
  };
  return api::call<std::vector<Page>>(*target_, {}, list, Needs::context);
}

void Context::route(const std::string& pattern, RouteHandler handler) const {
  api::call<void>(
      *target_, {}, [&](Turn& turn) { return api::add_route(turn, pattern, std::move(handler)); }, Needs::context);
}
void Context::unroute(const std::string& pattern) const {
  api::call<void>(*target_, {}, [&](Turn& turn) { return api::remove_route(turn, pattern); }, Needs::context);
}

std::vector<Cookie> Context::cookies() const {
  return api::call<std::vector<Cookie>>(*target_, {}, read_cookies, Needs::context);
}

void Context::add_cookies(const std::vector<Cookie>& cookies) const {
  core::SavedState state;
  for (const Cookie& each : cookies) {
    if (each.url.empty() && each.domain.empty()) throw Failure("invalid", "a cookie needs a url or a domain");
    const double expires = each.expires ? std::max(Seconds(each.expires->time_since_epoch()).count(), 1.0) : -1;
    state.cookies.push_back({each.name, each.value, each.url, each.domain, each.path, expires, each.http_only,
                             each.secure, each.same_site});
  }
  api::call<void>(*target_, {}, [&](Turn& turn) { return restore(turn, state); }, Needs::context);
}

void Context::save_state(const std::filesystem::path& file) const {
  api::call<void>(*target_, {}, [&](Turn& turn) { return save(turn, fs::absolute(file)); }, Needs::context);
}
void Context::load_state(const std::filesystem::path& file) const {
  api::call<void>(
      *target_, {}, [&](Turn& turn) { return restore(turn, core::read_saved_state(file)); }, Needs::context);
}

void Context::save_cache() const {
  const auto write = [](Turn& turn) {
    turn.open.session.agent.cache().save();
    return api::ready();
  };
  api::call<void>(*target_, {}, write, Needs::context);
}

void Context::close() const {
  if (target_->shared->engine.is_running())
    target_->shared->engine.call<void>(
        [&](const Deadline&) { return api::close_context(*target_->shared, target_->context); });
}

}  // namespace tiller
