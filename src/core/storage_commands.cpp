// Commands about cookies and storage: one site's items, and the whole saved state.
#include "core/cookies.hpp"
#include "core/operation.hpp"
#include "core/saved_state.hpp"
#include "io/text.hpp"

namespace tiller::core {
namespace {

using StoredItem = outcome::StorageListed::Item;

void require_own_profile(const Operation& operation, std::string_view type) {
  if (operation.environment.options.context.attaches)
    throw Error(Code::blocked, "{} would reach all of the user's logins, and is refused in an attached browser", type);
}

io::Url site_of(const Operation& operation) {
  const auto url = io::parse_url(operation.page.url());
  if (!url || !operation.page.load_failure().empty())
    throw Error(Code::invalid, "cookies and storage belong to a site; navigate to one first");
  return *url;
}

Task<std::vector<StoredItem>> items_in(Operation& operation, Storage area, std::optional<std::string> wanted) {
  const io::Url site = site_of(operation);
  std::vector<StoredItem> items;
  if (area == Storage::cookie) {
    const std::vector<Cookie> cookies = co_await operation.context.in_browser("cookies").cookies(operation.progress);
    for (const Cookie& cookie : cookies) {
      if (belongs_to(cookie, site) && cookie.name == wanted.value_or(cookie.name))
        items.push_back({area, cookie.name, cookie.value, cookie});
    }
    co_return items;
  }
  BrowserPage& page = operation.page.in_browser("storage");
  const text::Strings keys = co_await page.stored_keys(area == Storage::session, operation.progress);
  for (const std::string& key : keys) {
    if (key != wanted.value_or(key)) continue;
    const auto value = co_await page.stored(area == Storage::session, key, operation.progress);
    if (value) items.push_back({area, key, *value});
  }
  co_return items;
}

}  // namespace

Task<> attempt(Operation& operation, const command::GetStorage& command) {
  outcome::StorageListed listed{.cursor = command.cursor.value_or(0)};
  for (int each = 0; each < std::ssize(names_of(Storage())); ++each) {
    const auto area = static_cast<Storage>(each);
    if (area != command.storage.value_or(area)) continue;
    const std::vector<StoredItem> items = co_await items_in(operation, area, command.key);
    listed.items.insert(listed.items.end(), items.begin(), items.end());
  }
  operation.result.outcome = std::move(listed);
}

Task<> attempt(Operation& operation, const command::SetStorage& command) {
  operation.environment.secrets.learn_from("", {{command.key, command.text}});
  const std::vector<StoredItem> before = co_await items_in(operation, command.storage, command.key);
  if (command.storage == Storage::cookie) {
    if (command.key.find_first_of(";= \t\r\n") != std::string::npos ||
        command.text.find_first_of(";\r\n") != std::string::npos)
      throw Error(Code::invalid,
                  "a cookie cannot hold a semicolon or a line break, nor its name = or a space; encode it");
    // One that is there keeps its domain, its path and its flags.
    const io::Url site = site_of(operation);
    std::vector<Cookie> cookies;
    for (const StoredItem& item : before) cookies.push_back(item.cookie.value_or(Cookie()));
    if (cookie_header(cookies, site).empty())
      cookies.push_back({.name = command.key,
                         .domain = site.host,
                         .path = "/",
                         .is_secure = command.key.starts_with("__") && site.scheme == "https"});
    for (Cookie& cookie : cookies) cookie.value = command.text;
    co_await operation.context.in_browser("cookies").set_cookies(cookies, operation.progress);
  } else {
    co_await operation.page.in_browser("storage").store(command.storage == Storage::session, command.key, command.text,
                                                        operation.progress);
  }
  const std::vector<StoredItem> after = co_await items_in(operation, command.storage, command.key);
  if (after.empty() || after.front().value != command.text)
    throw Error(Code::mismatch, "the browser did not keep that value");
  operation.result.outcome = outcome::StorageChanged{command.storage, command.key};
}

Task<> attempt(Operation& operation, const command::ClearStorage& command) {
  const std::vector<StoredItem> items = co_await items_in(operation, command.storage, command.key);
  const std::optional<std::string> nothing;
  for (const StoredItem& item : items) {
    if (item.cookie) {
      std::vector<Cookie> expired(1, *item.cookie);
      expired.front().expires = 1;
      co_await operation.context.in_browser("cookies").set_cookies(expired, operation.progress);
    } else {
      co_await operation.page.in_browser("storage").store(item.area == Storage::session, item.key, nothing,
                                                          operation.progress);
    }
  }
  const std::vector<StoredItem> left = co_await items_in(operation, command.storage, command.key);
  if (!left.empty()) throw Error(Code::mismatch, "{} is still there", io::to_text(left.front().key));
  operation.result.outcome = outcome::StorageChanged{command.storage, std::nullopt, items.size()};
}

Task<> attempt(Operation& operation, const command::SaveState& command) {
  require_own_profile(operation, "save_state");
  const fs::path path = operation.output_path(command.path, "state.json");
  const SavedState state = co_await capture_state(operation.context.in_browser("reading cookies"), operation.progress);
  write_saved_state(path, state);
  operation.result.outcome = outcome::StateMoved{state.cookies.size(), state.origins.size(), path, state.left_out};
}

Task<> attempt(Operation& operation, const command::LoadState& command) {
  require_own_profile(operation, "load_state");
  SavedState state = read_saved_state(operation.files.resolve(command.path));
  co_await restore_state(operation.context.in_browser("setting cookies"), state,
                         operation.environment.options.context.allowed_hosts, operation.progress);
  operation.result.outcome =
      outcome::StateMoved{state.cookies.size(), state.origins.size(), std::nullopt, state.left_out};
}

}  // namespace tiller::core
