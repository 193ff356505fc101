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
  state.origins = co_await context.storage(progress);
  for (OriginStorage& storage : state.origins) {
    for (const Json& part : io::member(storage.content, "leftOut"))
      state.left_out.push_back(fmt::format("{} of {}", io::to_plain_text(part), storage.origin));
    storage.content.erase("leftOut");
  }
  co_return state;
}

Task<> restore_state(BrowserContext& context, SavedState& state, const AllowedHosts& hosts, Progress& progress) {
  std::erase_if(state.origins, [&](const OriginStorage& each) {
    const bool is_allowed = each.origin.starts_with("http") && hosts.allows(each.origin);
    if (!is_allowed)
      state.left_out.push_back(fmt::format("the storage of {}, which is not an allowed host", each.origin));
    return !is_allowed;
  });
  if (!state.cookies.empty()) co_await context.set_cookies(state.cookies, progress);
  co_await context.set_storage(state.origins, progress);
}

Task<> learn_credentials(BrowserContext& context, const std::vector<NetworkEntry>& requests, Secrets& secrets,
                         Progress& progress) {
  for (const NetworkEntry& request : requests) secrets.learn_from(request.response_body);
  const std::vector<Cookie> cookies = co_await context.cookies(progress);
  // A cookie that scripts may not read is a credential, whatever it is called.
  for (const Cookie& cookie : cookies)
    secrets.learn_from("", {{cookie.is_http_only ? "cookie" : cookie.name, cookie.value}});
}

Cookie read_cookie(const Json& json) {
  const double expires = io::number_member(json, "expires");
  const Json& partition = io::member(json, "partitionKey");  // An object to Chromium, and a site to Playwright.
  return {.name = text_member(json, "name"),
          .value = text_member(json, "value"),
          .url = io::string_member(json, "url"),
          .domain = io::string_member(json, "domain"),
          .path = io::string_member(json, "path"),
          .expires = expires > 0 ? expires : -1,
          .is_http_only = io::flag_member(json, "httpOnly"),
          .is_secure = io::flag_member(json, "secure"),
          .same_site = io::string_member(json, "sameSite"),
          .partition = partition.is_object() ? io::string_member(partition, "topLevelSite")
                                             : io::string_member(json, "partitionKey"),
          .is_cross_site = partition.is_object() ? io::flag_member(partition, "hasCrossSiteAncestor")
                                                 : io::member(json, "_crHasCrossSiteAncestor") != false};
}

SavedState read_saved_state(const fs::path& path) {
  const Json json = io::parse_json(io::read_text_file(path), path.string());
  const Json& cookies = io::member(json, "cookies");
  const Json& origins = io::member(json, "origins");
  if (!cookies.is_array() && !origins.is_array())
    throw Error(Code::invalid, R"({} is not a saved state: it has neither "cookies" nor "origins")", path.string());
  if (io::number_member(json, "version") > state_version)
    throw Error(Code::invalid, "{} was saved by a newer tiller", path.string());
  SavedState state;
  for (const Json& cookie : cookies) state.cookies.push_back(read_cookie(cookie));
  for (const Json& entry : origins) state.origins.push_back({io::string_member(entry, "origin"), entry});
  return state;
}

Json to_json(const Cookie& cookie) {
  Json json = {{"name", cookie.name},
               {"value", cookie.value},
               {"domain", cookie.domain},
               {"path", cookie.path},
               {"expires", cookie.expires > 0 ? Json(cookie.expires) : Json(-1)},
               {"httpOnly", cookie.is_http_only},
               {"secure", cookie.is_secure},
               {"sameSite", cookie.same_site.empty() ? "Lax" : cookie.same_site}};
  if (!cookie.partition.empty())
    json.update({{"partitionKey", cookie.partition}, {"_crHasCrossSiteAncestor", cookie.is_cross_site}});
  return json;
}

void write_saved_state(const fs::path& path, const SavedState& state) {
  Json json = {{"version", state_version}, {"cookies", Json::array()}, {"origins", Json::array()}};
  for (const Cookie& cookie : state.cookies) json["cookies"].push_back(to_json(cookie));
  for (const OriginStorage& storage : state.origins)
    json["origins"].emplace_back(Json{{"origin", storage.origin}}).update(storage.content);
  const Json there = fs::is_regular_file(path) ? io::try_parse_json(io::read_file(path)).value_or(Json()) : Json();
  if (!io::member(there, "cookies").is_array() || !io::member(there, "origins").is_array())
    io::require_replaceable(path, "saved state", {});
  io::write_file(path, io::to_text(json, 2) + "\n", io::Readers::owner);
}

}  // namespace tiller::core
