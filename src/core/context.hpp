// Pages that share cookies, storage and routes; or one session with an app. None of its pages is "the current one".
#pragma once

#include "core/page.hpp"
#include "io/observers.hpp"
#include "settings/secrets.hpp"

namespace tiller::core {

class BrowserContext;

class Context {
 public:
  virtual ~Context() = default;

  [[nodiscard]] virtual Platform platform() const = 0;
  /// Why the context can no longer be used, if so.
  [[nodiscard]] virtual std::optional<Error> loss() const = 0;
  /// After a failure: learns whether the whole browser has gone, which loss() then says.
  virtual Task<> confirm_alive(const Deadline& /*deadline*/) { co_return; }
  /// No element has had this ref, or any later one.
  [[nodiscard]] virtual Ref next_ref() const = 0;
  /// Those that are open, oldest first. A page must not be used once its context is gone.
  virtual std::vector<PagePtr> pages() = 0;
  virtual io::Observers<Event>& events() = 0;
  /// Throws `unsupported`, naming `feature`, in an app.
  virtual BrowserContext& in_browser(std::string_view feature) = 0;
  virtual Task<> close(const Deadline& deadline) = 0;
};

/// What only a browser's context can do.
class BrowserContext : public Context {
 public:
  BrowserContext& in_browser(std::string_view /*feature*/) final { return *this; }

  virtual Task<PagePtr> open_page(Progress& progress) = 0;
  /// Null unless describe_pages() has given that number to a tab of the user's.
  virtual Task<PagePtr> take_page(int number, Progress& progress) = 0;
  /// The title of each of pages(), or "" for one that does not answer at once; then the tabs of an attached browser's
  /// user.
  virtual Task<std::vector<TabInfo>> describe_pages(Progress& progress) = 0;
  [[nodiscard]] virtual std::vector<LoggedMessage> console() const = 0;
  virtual void clear_console() = 0;
  /// The message's `objects`, written out; "" when they have gone.
  virtual Task<std::string> expand(const LoggedMessage& message, Progress& progress) = 0;
  /// Traces places in the open pages' code through their source maps, where the browser can.
  virtual Task<> find_sources(std::vector<CodePlace*> places, Progress& progress) = 0;
  /// Nothing when the browser no longer has it.
  virtual Task<std::optional<Body>> response_body(std::string request_id, Progress& progress) = 0;
  /// The requests whose address has that part.
  virtual Task<std::vector<NetworkEntry>> network(std::string url_part, bool with_bodies, Progress& progress) = 0;

  virtual Feeds& feeds() = 0;
  /// Runs it before the own scripts of the later documents of that tab, or with 0 of every tab; and in the open ones
  /// too if it is for `now`.
  virtual Task<> add_script(std::string script, int tab, bool now, Progress& progress) = 0;
  /// Runs it in each frame of the tab, beside whatever action is under way there. Does not wait, and cannot fail.
  virtual void tell(int tab, const std::string& script, io::Loop& loop) = 0;

  /// Teaches `secrets` the credentials in the requests that have started since the last call.
  virtual void share_credentials(Secrets& secrets) = 0;

  /// Of the request with that id, as far as it is known.
  [[nodiscard]] virtual Requester requester_of(const std::string& request_id) const = 0;
  /// A later route wins.
  virtual Task<> add_route(Route route, Progress& progress) = 0;
  /// Those with that pattern and tab.
  virtual Task<> remove_routes(std::string pattern, int tab, Progress& progress) = 0;
  /// Removes the mocks: all, or those with that pattern. Gives how many there were.
  virtual Task<std::size_t> remove_mocks(std::optional<std::string> pattern, Progress& progress) = 0;
  virtual Task<> add_credentials(Credentials credentials, Progress& progress) = 0;

  /// For every tab and frame, now and later.
  virtual Task<> emulate(Emulation changes, Progress& progress) = 0;
  /// Runs the timers of the `advance` that leads up to `time`, which is since 1970, and fixes the date there.
  virtual Task<> set_clock(Millis time, Millis advance, Progress& progress) = 0;
  /// Ends the recording of each open tab, and gives them as MP4.
  virtual Task<std::vector<std::string>> take_videos(Progress& progress) = 0;

  virtual Task<std::vector<Cookie>> cookies(Progress& progress) = 0;
  virtual Task<> set_cookies(std::vector<Cookie> cookies, Progress& progress) = 0;
  /// Of the origins that its pages have visited.
  virtual Task<std::vector<OriginStorage>> storage(Progress& progress) = 0;
  virtual Task<> set_storage(std::vector<OriginStorage> origins, Progress& progress) = 0;
};

/// Opens contexts, and owns what they share, such as a browser process.
class Platforms {
 public:
  virtual ~Platforms() = default;
  /// A browser's context starts without a page, unless it is a lasting profile's.
  virtual Task<std::unique_ptr<Context>> open(const ContextOptions& options, const Deadline& deadline) = 0;
};

/// The error for something that a platform lacks.
inline Error unsupported(std::string_view feature, Platform platform) {
  return {Code::unsupported, "{} is not available on {}", feature, name_of(platform)};
}

}  // namespace tiller::core
