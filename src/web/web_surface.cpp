#include "web/web_surface.hpp"

#include "io/text.hpp"
#include "web/camera.hpp"
#include "web/chooser.hpp"
#include "web/navigator.hpp"

namespace tiller::web {
namespace {

constexpr Millis longest_pause{100};
constexpr std::size_t most_bodies = 20;
constexpr std::string_view storage_path = "/.tiller-storage";

class WebSurface final : public Surface {
 public:
  WebSurface(std::unique_ptr<Port> port, const SurfaceOptions& options)
      : view_(std::move(port), options.first_ref), settler_(view_, options.follows_new_tabs) {}

  Task<> start(const SurfaceOptions& options, const Deadline& deadline) {
    if (options.proxy_credentials) co_await add_credentials(*options.proxy_credentials, deadline);
    if (!options.cookies.empty()) co_await set_cookies(options.cookies, deadline);
    co_await settler_.open_tab(deadline);
  }

  [[nodiscard]] std::string platform() const override { return view_.port().name(); }
  [[nodiscard]] std::optional<Error> loss() const override { return view_.scene().loss; }
  [[nodiscard]] std::string url() const override { return view_.tab()->main->url; }
  [[nodiscard]] Ref next_ref() const override { return view_.next_ref(); }
  Task<> close(const Deadline& deadline) override { return view_.port().close(deadline); }

  Task<> catch_up(Millis navigation_limit, const Deadline& deadline) override {
    view_.navigation_limit = navigation_limit;
    co_await settler_.follow_tabs(deadline);
  }

  Task<Page> read(Ref under, Reading reading, const Deadline& deadline) override {
    return reader_.read(under, reading, deadline);
  }
  Task<Changes> changes(const Deadline& deadline) override { return reader_.changes(deadline); }
  Task<Matches> find(const Locator& locator, const Deadline& deadline) override {
    return reader_.find(locator, deadline);
  }
  Task<std::vector<Match>> nearest(const Locator& locator, const Deadline& deadline) override {
    return reader_.nearest(locator, deadline);
  }
  Task<ElementState> inspect(Ref ref, const Deadline& deadline) override { return reader_.inspect(ref, deadline); }
  Task<ShownText> text(const Deadline& deadline) override { return reader_.text(deadline); }

  Task<std::string> title(const Deadline& deadline) override {
    const std::vector<Answer> answers = co_await view_.ask_all("title", Json::object(), deadline);
    co_return io::to_plain_text(answers.front().value);
  }

  Task<> await_change(const Deadline& deadline) override {
    co_await settler_.follow_tabs(deadline);
    const Deadline pause = deadline.within(longest_pause);
    const DocumentPtr document = view_.tab()->main->document;
    if (!document) co_return co_await pause.passing();
    // The next attempt meets whatever fault ends this wait.
    const Deadline limit = deadline.renewed(Millis(2000));
    const auto failure =
        co_await io::failure_of(view_.ask(document, "untilChange", argument("ms", pause.remaining().count()), limit));
    if (failure && !document->is_gone()) co_await pause.passing();
  }

  Task<Capture> capture(const CaptureRequest& request, const Deadline& deadline) override {
    return capture_tab(view_, reader_, pointer_, request, deadline);
  }

  Task<Node> point_at(Handle target, Gesture gesture, const Deadline& deadline) override {
    return pointer_.point_at(target, gesture, deadline);
  }
  Task<> click_at(Point point, bool in_page, const Deadline& deadline) override {
    return pointer_.click_at(point, in_page, deadline);
  }
  Task<Nodes> drag(Handle source, Handle destination, const Deadline& deadline) override {
    return pointer_.drag(source, destination, deadline);
  }
  Task<Entered> fill(Handle target, const std::string& text, bool is_secret, const Deadline& deadline) override {
    return typist_.fill(target, text, is_secret, deadline);
  }
  Task<bool> type(const std::string& text, bool is_secret, const Deadline& deadline) override {
    return typist_.type(text, is_secret, deadline);
  }
  Task<> press(const std::string& chord, std::optional<Handle> target, const Deadline& deadline) override {
    return typist_.press(chord, target, deadline);
  }
  Task<Entered> choose(Handle target, const std::vector<std::string>& options, const Deadline& deadline) override {
    return chooser_.choose(target, options, deadline);
  }
  Task<Node> upload(Handle target, const std::vector<std::string>& paths, const Deadline& deadline) override {
    return chooser_.upload(target, paths, deadline);
  }

  Task<ScrollPosition> scroll(std::optional<Handle> target, const std::string& direction, double amount,
                              const Deadline& deadline) override {
    const Place place = co_await place_or_page(target, deadline);
    Json arguments = target_arguments(place, !target || target->just_found);
    arguments["direction"] = direction;
    arguments["amount"] = amount;
    const Json position = co_await view_.ask(place.document, "scroll", arguments, deadline);
    settler_.begin(place.document);
    co_await settler_.settle(deadline, 2);
    co_return ScrollPosition{io::number_member(position, "at"), io::number_member(position, "end")};
  }

  Task<Event> answer_dialog(bool accept, const std::optional<std::string>& text, const Deadline& deadline) override {
    const TabPtr tab = view_.tab();
    if (!tab->dialog) throw Error(Code::dialog, "no dialog is open; alerts are accepted as they come");
    const Dialog dialog = *tab->dialog;
    // The action that opened it goes on, so no new one begins. The next dialog may open before the reply comes.
    view_.scene().dialog_closed(tab->id());
    co_await view_.deliver(view_.port().answer_dialog(tab->id(), accept, text.value_or(dialog.default_text)), deadline);
    co_await settler_.settle(deadline);
    co_return Event(Event::Kind::dialog, dialog.type, dialog.message);
  }

  Task<> navigate(const std::string& url, const Deadline& deadline) override {
    return navigator_.navigate(url, deadline);
  }
  Task<> traverse(int steps, const Deadline& deadline) override { return navigator_.traverse(steps, deadline); }
  Task<std::vector<TabInfo>> tabs(const Deadline& deadline) override { return navigator_.tabs(deadline); }
  Task<> switch_tab(int number, const Deadline& deadline) override { return navigator_.switch_tab(number, deadline); }
  Task<> close_tab(int number, const Deadline& deadline) override { return navigator_.close_tab(number, deadline); }

  Task<int> open_tab(const Deadline& deadline) override {
    co_await settler_.open_tab(deadline);
    co_return view_.tab()->number;
  }

  Task<> resize(int width, int height, const Deadline& deadline) override {
    settler_.begin(nullptr);
    co_await view_.deliver(view_.port().resize(view_.tab()->id(), width, height), deadline);
    co_await settler_.settle(deadline, 2);
  }

  Task<Json> evaluate(const std::string& script, std::optional<Handle> argument, const Deadline& deadline) override {
    const Place place = co_await place_or_page(argument, deadline);
    const Deadline limit = view_.guarded(deadline);
    limit.throw_if_cancelled();
    settler_.begin(nullptr);
    Json value;
    try {
      value = co_await view_.port().evaluate(frame_of(place.document)->id, script, place.id, limit);
    } catch (const Error& error) {
      // The script opened a dialog or left the page, which the reply will say.
      if (error.code() != Code::stale && !view_.tab()->dialog) throw;
    }
    co_await settler_.settle(deadline);
    co_return value;
  }

  Task<std::string> print_pdf(const Deadline& deadline) override {
    co_await view_.main_document(deadline);
    const Deadline limit = view_.guarded(deadline);
    const std::string encoded = co_await view_.port().print_pdf(view_.tab()->id()).get(limit);
    co_return text::from_base64(encoded);
  }

  [[nodiscard]] std::vector<ConsoleEntry> console() const override {
    const auto& entries = view_.scene().traffic.console();
    return {entries.begin(), entries.end()};
  }

  Task<std::vector<NetworkEntry>> network(bool with_bodies, const Deadline& deadline) override {
    auto requests = view_.scene().traffic.requests();
    const Deadline soon = deadline.within(Millis(1000));
    std::size_t bodies = 0;
    for (auto request = requests.rbegin(); with_bodies && bodies < most_bodies && request != requests.rend();
         ++request) {
      if (!request->has_ended || (request->entry.type != "XHR" && request->entry.type != "Fetch")) continue;
      ++bodies;
      try {
        const std::string body = co_await view_.port().response_body(*request).get(soon);
        request->entry.response_body = text::shorten(body, Traffic::max_text);
      } catch (const Error&) {  // The browser keeps bodies only for a while.
        deadline.throw_if_cancelled();
      }
    }
    std::vector<NetworkEntry> entries;
    entries.reserve(requests.size());
    for (auto& request : requests) entries.push_back(std::move(request.entry));
    co_return entries;
  }

  Task<> add_route(const Route& route, const Deadline& deadline) override {
    routes_.push_back(route);
    return view_.port().intercept(routes_, credentials_, deadline);
  }

  Task<> add_credentials(const Credentials& credentials, const Deadline& deadline) override {
    credentials_.push_back(credentials);
    return view_.port().intercept(routes_, credentials_, deadline);
  }

  Task<Json> cookies(const Deadline& deadline) override { return view_.port().cookies().get(deadline); }
  Task<> set_cookies(const Json& cookies, const Deadline& deadline) override {
    co_await view_.port().set_cookies(cookies).get(deadline);
  }

  Task<Json> local_storage(const Deadline& deadline) override {
    Json origins = Json::array();
    const auto visited = view_.scene().origins;
    for (const auto& origin : visited) {
      const char* script = "Object.entries(localStorage).map(([name, value]) => ({ name, value }))";
      Json items = co_await evaluate_at(origin, script, deadline);
      if (items.empty()) continue;
      origins.push_back(argument("origin", origin));
      origins.back()["localStorage"] = std::move(items);
    }
    co_return origins;
  }

  Task<> set_local_storage(const Json& origins, const Deadline& deadline) override {
    for (const Json& entry : origins) {
      const std::string items = io::to_text(io::member(entry, "localStorage"));
      const std::string script =
          fmt::format("({} ?? []).forEach(item => localStorage.setItem(item.name, item.value))", items);
      co_await evaluate_at(io::string_member(entry, "origin"), script, deadline);
    }
  }

 private:
  Task<Place> place_or_page(std::optional<Handle> target, const Deadline& deadline) {
    if (target) co_return view_.place_of(target->ref);
    Place place;
    place.document = co_await view_.main_document(deadline);
    co_return place;
  }

  /// Runs a script in an origin, from an empty page in a tab of its own unless the current page is there.
  Task<Json> evaluate_at(std::string origin, std::string script, const Deadline& deadline) {
    if (url().starts_with(origin + "/"))
      co_return co_await view_.port().evaluate(view_.tab()->id(), script, 0, deadline);
    std::vector<Route> routes = routes_;
    routes.emplace_back().pattern = origin + std::string(storage_path);
    routes.back().headers.emplace_back("content-type", "text/html");
    const TabPtr current = view_.tab();
    co_await view_.port().intercept(routes, credentials_, deadline);
    co_await settler_.open_tab(deadline);
    const TabPtr scratch = view_.tab();
    Json value;
    std::optional<Error> failure;
    try {
      co_await navigator_.navigate(routes.back().pattern, deadline);
      value = co_await view_.port().evaluate(scratch->id(), script, 0, deadline);
    } catch (const Error& error) {
      failure = error;
    }
    view_.show(current);
    const Deadline tidying(deadline.loop(), Millis(5000));
    co_await navigator_.discard(scratch, tidying);
    co_await view_.port().intercept(routes_, credentials_, tidying);
    if (failure) throw Error(*failure);
    co_return value;
  }

  View view_;
  Settler settler_;
  Reader reader_{view_};
  Pointer pointer_{view_, settler_};
  Typist typist_{view_, settler_, pointer_};
  Chooser chooser_{view_, settler_, pointer_, typist_};
  Navigator navigator_{view_, settler_};
  std::vector<Route> routes_;
  std::vector<Credentials> credentials_;
};

}  // namespace

Task<std::unique_ptr<Surface>> open_surface(std::unique_ptr<Port> port, const SurfaceOptions& options,
                                            const Deadline& deadline) {
  auto surface = std::make_unique<WebSurface>(std::move(port), options);
  const auto failure = co_await io::failure_of(surface->start(options, deadline));
  if (failure) {
    const Deadline tidying(deadline.loop(), Millis(2000));
    co_await surface->close(tidying);
    throw Error(*failure);
  }
  co_return surface;
}

}  // namespace tiller::web
