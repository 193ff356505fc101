#include "core/saved_state.hpp"

namespace tiller::core {
namespace {

constexpr int state_version = 1;

std::string text_member(const Json& object, std::string_view key) {
  const Json& value = io::member(object, key);
  return value.is_null() ? "" : io::to_plain_text(value);
}

}  // namespace

Task<SavedState> capture_state(BrowserContext& context, Progress& progress) {
  SavedState state;
  state.cookies = co_await context.cookies(progress);
  state.origins = co_await context.local_storage(progress);
  co_return state;
}

Task<> restore_state(BrowserContext& context, SavedState& state, const AllowedHosts& hosts, Progress& progress) {
  std::erase_if(state.origins, [&](const OriginStorage& each) {
    return !each.origin.starts_with("http") || !hosts.allows(each.origin);
  });
  if (!state.cookies.empty()) co_await context.set_cookies(state.cookies, progress);
  co_await context.set_local_storage(state.origins, progress);
}

Cookie read_cookie(const Json& json) {
  const double expires = io::number_member(json, "expires");
  return {.name = text_member(json, "name"),
          .value = text_member(json, "value"),
          .url = io::string_member(json, "url"),
          .domain = io::string_member(json, "domain"),
          .path = io::string_member(json, "path"),
          .expires = expires > 0 ? expires : -1,
          .is_http_only = io::flag_member(json, "httpOnly"),
          .is_secure = io::flag_member(json, "secure"),
          .same_site = io::string_member(json, "sameSite")};
}

SavedState read_saved_state(const fs::path& path) {
  const Json json = io::parse_json(io::read_text_file(path), path.string());
  const Json& cookies = io::member(json, "cookies");
  const Json& origins = io::member(json, "origins");
  if (!cookies.is_array() && !origins.is_array())
    throw Error(Code::invalid, R"({} is no saved state: it has neither "cookies" nor "origins")", path.string());
  if (io::number_member(json, "version") > state_version)
    throw Error(Code::invalid, "{} was saved by a newer tiller", path.string());
  SavedState state;
  for (const Json& cookie : cookies) state.cookies.push_back(read_cookie(cookie));
  for (const Json& entry : origins) {
    OriginStorage& storage = state.origins.emplace_back();
    storage.origin = io::string_member(entry, "origin");
    for (const Json& item : io::member(entry, "localStorage"))
      storage.items.emplace_back(text_member(item, "name"), text_member(item, "value"));
  }
  return state;
}

void write_saved_state(const fs::path& path, const SavedState& state) {
  Json json = {{"version", state_version}, {"cookies", Json::array()}, {"origins", Json::array()}};
  for (const Cookie& cookie : state.cookies) {
    json["cookies"].push_back({{"name", cookie.name},
                               {"value", cookie.value},
                               {"domain", cookie.domain},
                               {"path", cookie.path},
                               {"expires", cookie.expires > 0 ? Json(cookie.expires) : Json(-1)},
                               {"httpOnly", cookie.is_http_only},
                               {"secure", cookie.is_secure},
                               {"sameSite", cookie.same_site.empty() ? "Lax" : cookie.same_site}});
  }
  for (const OriginStorage& storage : state.origins) {
    Json items = Json::array();
    for (const auto& [name, value] : storage.items) items.push_back({{"name", name}, {"value", value}});
    json["origins"].push_back({{"origin", storage.origin}, {"localStorage", std::move(items)}});
  }
  io::write_file(path, io::to_text(json, 2) + "\n", io::Readers::owner);
}

}  // namespace tiller::core
