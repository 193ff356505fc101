#include "web/web_context.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "web/navigator.hpp"
#include "web/source_map.hpp"
#include "web/tabs.hpp"
#include "web/web_page.hpp"

namespace tiller::web {
namespace {

constexpr std::size_t most_bodies = 20;
constexpr std::string_view storage_path = "/.tiller-storage";
constexpr Millis title_timeout{2000};
constexpr Millis detail_timeout{1000};
/// Apart from the numbers of tiller's own.
constexpr int first_users_tab = 1001;

/// Where session storage waits, in local storage, for the first tab that comes to its origin.
constexpr std::string_view seed_key = "tiller:session-storage";

std::string storage_script(const Json& given) {
  return fmt::format("({})(JSON.parse({}), '{}', location.pathname !== '{}')", storage_function,
                     io::to_text(io::to_text(given)), seed_key, storage_path);
}

/// Runs before a page's own scripts, which so never see the key. A later logout is not undone, since it is taken once.
std::string seeding_script() {
  return fmt::format(
      "if (window === top && origin !== 'null' && location.pathname !== '{1}') {{"
      "for (const {{ name, value }} of JSON.parse(localStorage.getItem('{0}') ?? '[]')) sessionStorage.setItem(name, "
      "value);"
      "localStorage.removeItem('{0}'); }}",
      seed_key, storage_path);
}

Task<> run_quietly(Port& port, std::string frame, std::string script, Deadline deadline) {
  try {
    co_await port.evaluate(frame, script, 0, deadline);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the frame has gone, and its calls with it
  }
}

class WebContext final : public core::BrowserContext {
 public:
  WebContext(std::unique_ptr<Port> port, const ContextOptions& options)
      : state_{std::move(port), Refs(options.first_ref), options.follows_new_tabs, !options.keeps_real_time()} {}

  Task<> start(const ContextOptions& options, const Deadline& deadline) {
    Progress progress(deadline, core::Timeouts());
    scene().shares_clipboard_with_user = options.attaches;
    scene().interception.host_headers = options.host_headers;
    if (!options.host_headers.empty()) co_await port().apply_interception(deadline);
    if (options.proxy_credentials) co_await add_credentials(*options.proxy_credentials, progress);
    if (!options.cookies.empty()) co_await set_cookies(options.cookies, progress);
  }

  [[nodiscard]] core::Platform platform() const override { return port().platform(); }
  [[nodiscard]] std::optional<Error> loss() const override { return scene().loss; }
  Task<> confirm_alive(const Deadline& deadline) override { return port().confirm_alive(deadline); }
  [[nodiscard]] Ref next_ref() const override { return state_.refs.next(); }
  io::Observers<core::Event>& events() override { return scene().events; }
  Task<> close(const Deadline& deadline) override { return port().close(deadline); }

  std::vector<core::PagePtr> pages() override {
    std::erase_if(pages_, [](const auto& page) { return page->is_closed(); });
    std::vector<core::PagePtr> open;
    for (const TabPtr& tab : scene().tabs()) open.push_back(page_for(tab));
    return open;
  }

  Task<core::PagePtr> open_page(Progress& progress) override {
    const TabPtr tab = co_await open_tab(state_, progress);
    co_return page_for(tab);
  }

  Task<core::PagePtr> take_page(int number, Progress& progress) override {
    if (number < first_users_tab || number - first_users_tab >= std::ssize(users_tabs_)) co_return nullptr;
    const std::string id = users_tabs_[static_cast<std::size_t>(number - first_users_tab)];
    TabPtr tab = scene().tab(id);
    if (!tab) tab = co_await take_tab(state_, id, progress);
    co_return page_for(tab);
  }

  Task<std::vector<TabInfo>> describe_pages(Progress& progress) override {
    const std::vector<TabPtr> tabs = scene().tabs();
    std::vector<TabInfo> listed;
    std::vector<std::optional<PendingCall>> titles;
    for (const TabPtr& tab : tabs) {
      listed.push_back({tab->number, tab->main->url});
      titles.emplace_back();
      if (tab->main->document && !tab->dialog && !tab->fault)
        titles.back() = View(state_, tab).post(tab->main->document, runtime::Title());
    }
    const Deadline soon = progress.within(title_timeout);
    for (std::size_t index = 0; index < tabs.size(); ++index) {
      const View view(state_, tabs[index]);
      try {
        if (titles[index]) listed[index].title = co_await view.answer<std::string>(*titles[index], soon);
      } catch (const Error&) {
        progress.throw_if_cancelled();
      }
    }
    const std::vector<UsersTab> others = co_await port().users_tabs(progress.limit());
    for (const UsersTab& tab : others) {
      const auto place = std::ranges::find(users_tabs_, tab.id) - users_tabs_.begin();
      if (place == std::ssize(users_tabs_)) users_tabs_.push_back(tab.id);
      listed.push_back({first_users_tab + static_cast<int>(place), tab.url, tab.title, true});
    }
    co_return listed;
  }

  [[nodiscard]] std::vector<LoggedMessage> console() const override {
    const auto& entries = scene().traffic.console();
    return {entries.begin(), entries.end()};
  }
  void clear_console() override { scene().traffic.clear_console(); }

  Task<std::string> expand(const LoggedMessage& message, Progress& progress) override {
    text::Strings parts;
    const Deadline soon = progress.within(detail_timeout);
    for (const std::string& object : message.objects) {
      if (port().debugger() == nullptr || !is_responsive(message.tab)) break;
      try {
        std::string part = co_await port().debugger()->expand(message.frame, object, soon);
        parts.push_back(std::move(part));
      } catch (const Error&) {  // The browser keeps logged objects only for a while.
        progress.throw_if_cancelled();
      }
    }
    co_return text::join(parts, " ");
  }

  Task<> find_sources(std::vector<CodePlace*> places, Progress& progress) override {
    std::erase_if(places, [](const CodePlace* place) { return place->url.empty(); });
    for (CodePlace* place : places) place->is_library = is_library_file(place->url);
    if (!places.empty() && port().debugger() != nullptr)
      co_await port().debugger()->find_sources(places, progress.limit());
  }

  Task<std::optional<Body>> response_body(std::string request_id, Progress& progress) override {
    if (auto own = scene().traffic.own_body(request_id)) co_return own;
    const auto& requests = scene().traffic.requests();
    const auto found =
        std::find_if(requests.rbegin(), requests.rend(), [&](const auto& each) { return each.entry.id == request_id; });
    const Deadline soon = progress.within(detail_timeout);
    try {
      if (found != requests.rend()) co_return co_await port().response_body(*found).get(soon);
    } catch (const Error&) {  // The browser keeps bodies only for a while.
      progress.throw_if_cancelled();
    }
    co_return std::nullopt;
  }

  Task<std::vector<NetworkEntry>> network(std::string url_part, bool with_bodies, Progress& progress) override {
    std::vector<NetworkEntry> entries;
    for (const Traffic::Request& request : scene().traffic.requests()) {
      if (text::contains(request.entry.url, url_part)) entries.push_back(request.entry);
    }
    Progress soon(progress.within(detail_timeout), progress.timeouts());
    std::size_t bodies = 0;
    for (auto entry = entries.rbegin(); with_bodies && bodies < most_bodies && entry != entries.rend(); ++entry) {
      if (!entry->has_ended || !entry->is_call() || entry->is_redirect()) continue;
      ++bodies;
      const std::optional<Body> body = co_await response_body(entry->id, soon);
      if (body) entry->response_body = body->is_text ? text::shorten(body->bytes, Traffic::max_text) : "(binary)";
    }
    co_return entries;
  }

  Task<> add_route(core::Route route, Progress& progress) override {
    co_await port().require_routable(progress.limit());
    scene().interception.add(std::move(route));
    co_await port().apply_interception(progress.limit());
  }
  Task<> remove_routes(std::string pattern, int tab, Progress& progress) override {
    scene().interception.remove_routes(pattern, tab);
    return port().apply_interception(progress.limit());
  }
  Task<std::size_t> remove_mocks(std::optional<std::string> pattern, Progress& progress) override {
    const std::size_t count = scene().interception.remove_mocks(pattern);
    co_await port().apply_interception(progress.limit());
    co_return count;
  }
  Task<> add_credentials(Credentials credentials, Progress& progress) override {
    scene().interception.add(std::move(credentials));
    return port().apply_interception(progress.limit());
  }

  Task<> emulate(Emulation changes, Progress& progress) override {
    co_await port().emulate(std::move(changes), progress.limit());
    // Pages hear of a change with their next frame.
    for (const auto& page : responsive_pages()) co_await page->evaluate_in_frames("0", 2, progress);
  }

  Task<> set_clock(Millis time, Millis advance, Progress& progress) override {
    if (std::ranges::any_of(scene().tabs(), &Tab::is_users))
      throw Error(Code::blocked, "a tab of the user's has been taken, and its clock could not be put back");
    const auto setting = [&](Millis by) {
      return fmt::format("({})({}, {})", clock_function, time.count(), by.count());
    };
    co_await port().add_script(setting(Millis(0)), "", progress.limit());
    const std::string script = setting(advance);
    for (const auto& page : responsive_pages()) co_await page->evaluate_in_frames(script, 0, progress);
  }

  Task<std::vector<std::string>> take_videos(Progress& progress) override {
    std::vector<std::string> videos;
    for (const TabPtr& tab : std::vector(scene().tabs())) {
      if (tab->fault) continue;
      std::string video = co_await port().take_video(tab->id(), progress.limit());
      videos.push_back(std::move(video));
    }
    co_return videos;
  }

  Task<std::vector<core::Cookie>> cookies(Progress& progress) override {
    return port().cookies().get(progress.limit());
  }
  Task<> set_cookies(std::vector<core::Cookie> cookies, Progress& progress) override {
    co_await port().set_cookies(cookies).get(progress.limit());
  }

  Task<std::vector<core::OriginStorage>> storage(Progress& progress) override {
    std::vector<core::OriginStorage> origins;
    const auto visited = scene().origins;
    for (const auto& origin : visited) {
      const Json read = co_await evaluate_at(origin, storage_script(nullptr), progress);
      const Json content = io::parse_json(io::to_plain_text(read), "the storage of " + origin);
      if (content.size() > 1 || !io::member(content, "localStorage").empty()) origins.push_back({origin, content});
    }
    co_return origins;
  }

  Task<> set_storage(std::vector<core::OriginStorage> origins, Progress& progress) override {
    for (const core::OriginStorage& storage : origins) {
      if (storage.content.contains("sessionStorage") && !std::exchange(seeds_sessions_, true))
        co_await port().add_script(seeding_script(), "", progress.limit());
      co_await evaluate_at(storage.origin, storage_script(storage.content), progress);
    }
  }

  Feeds& feeds() override { return scene().traffic.feeds; }

  Task<> add_script(std::string script, int tab, bool now, Progress& progress) override {
    const auto own = std::ranges::find(scene().tabs(), tab, &Tab::number);
    if (tab != 0 && (own == scene().tabs().end() || (*own)->is_users))
      throw Error(Code::blocked, "that tab is closed or is the user's, and takes no script");
    const std::string id = tab == 0 ? "" : (*own)->id();
    co_await port().add_script(script, id, progress.limit());
    for (const auto& page : responsive_pages()) {
      if (now && (tab == 0 || page->number() == tab)) co_await page->evaluate_in_frames(script, 0, progress);
    }
  }

  void tell(int tab, const std::string& script, io::Loop& loop) override {
    const auto own = std::ranges::find(scene().tabs(), tab, &Tab::number);
    for (const FramePtr& frame : own == scene().tabs().end() ? std::vector<FramePtr>() : (*own)->frames())
      state_.tidying.start(run_quietly(port(), frame->id, script, Deadline(loop, detail_timeout)));
  }

  [[nodiscard]] core::Requester requester_of(const std::string& request_id) const override {
    return scene().requester_of(request_id);
  }

  void share_credentials(Secrets& secrets) override {
    for (NetworkEntry& entry : scene().traffic.take_unshared()) {
      // Each cookie is learned by itself, when something is about to be stored.
      std::erase_if(entry.request_headers, [](const auto& header) { return text::lower(header.first) == "cookie"; });
      secrets.learn_from(entry.url + "\n" + entry.request_body, entry.request_headers);
    }
  }

 private:
  [[nodiscard]] Port& port() const { return *state_.port; }
  [[nodiscard]] Scene& scene() const { return port().scene(); }

  [[nodiscard]] bool is_responsive(int tab) const {
    return std::ranges::any_of(
        scene().tabs(), [&](const TabPtr& each) { return each->number == tab && !each->dialog && !each->fault; });
  }

  /// The oldest wins, since a page that replaces its stuck tab must stay that tab's page.
  std::shared_ptr<WebPage> page_for(const TabPtr& tab) {
    const auto known = std::ranges::find(pages_, tab, &WebPage::tab);
    return known != pages_.end() ? *known : pages_.emplace_back(std::make_shared<WebPage>(state_, tab));
  }

  std::vector<std::shared_ptr<WebPage>> responsive_pages() {
    std::vector<std::shared_ptr<WebPage>> found;
    for (const TabPtr& tab : scene().tabs()) {
      if (!tab->dialog && !tab->fault) found.push_back(page_for(tab));
    }
    return found;
  }

  /// Runs a script in an origin: in a tab that is there, or else from an empty page in a tab of its own.
  Task<Json> evaluate_at(std::string origin, std::string script, Progress& progress) {
    // The newest first, since a login may end in a tab that it opened.
    for (const TabPtr& tab : std::vector(scene().tabs().rbegin(), scene().tabs().rend())) {
      const Frame& main = *tab->main;
      if (main.url.starts_with(origin + "/") && main.failure.empty() && main.document &&
          !main.document->is_unresponsive && !main.is_navigating && !tab->dialog && !tab->fault) {
        co_return co_await port().evaluate(tab->id(), script, 0, progress.limit());
      }
    }
    core::Route empty_page{.pattern = origin + std::string(storage_path)};
    empty_page.answer.headers.emplace_back("content-type", "text/html");
    TabPtr scratch;
    Json value;
    std::optional<Error> failure;
    try {
      scene().interception.add(empty_page);
      co_await port().apply_interception(progress.limit());
      scratch = co_await open_tab(state_, progress);
      scratch->is_announced = false;
      View view(state_, scratch);
      co_await navigate(view, empty_page.pattern, progress);
      value = co_await port().evaluate(scratch->id(), script, 0, progress.limit());
    } catch (const Error& error) {
      failure = error;
    }
    const Deadline tidying(progress.limit().loop(), Millis(5000));
    if (scratch) co_await close_tab(state_, scratch, tidying);
    scene().interception.remove_routes(empty_page.pattern, 0);
    co_await port().apply_interception(tidying);
    if (failure) throw Error(*failure);
    co_return value;
  }

  ContextState state_;
  bool seeds_sessions_ = false;
  std::vector<std::shared_ptr<WebPage>> pages_;
  std::vector<std::string> users_tabs_;  // Their ids, in the order of their numbers.
};

}  // namespace

Task<std::unique_ptr<core::Context>> open_context(std::unique_ptr<Port> port, const ContextOptions& options,
                                                  const Deadline& deadline) {
  auto context = std::make_unique<WebContext>(std::move(port), options);
  const auto failure = co_await io::failure_of(context->start(options, deadline));
  if (failure) {
    const Deadline tidying(deadline.loop(), Millis(2000));
    co_await context->close(tidying);
    throw Error(*failure);
  }
  co_return context;
}

}  // namespace tiller::web
