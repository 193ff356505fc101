#include "firefox/firefox_port.hpp"

#include "core/saved_state.hpp"
#include "firefox/input.hpp"
#include "firefox/scripting.hpp"
#include "io/charset.hpp"
#include "io/task_group.hpp"
#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::firefox {
namespace {

constexpr Millis longest_typing{60'000};

std::string text_in(const Json& value) { return io::string_member(value, "value"); }
std::string data_in(const Json& reply) { return io::string_member(reply, "data"); }

core::Cookie as_stored_cookie(const Json& json) {
  core::Cookie cookie = core::read_cookie(json);
  cookie.value = text_in(io::member(json, "value"));
  cookie.expires = json.value("expiry", -1.0);
  cookie.same_site = cookie.same_site == "strict"                     ? "Strict"
                     : cookie.same_site == "none" && cookie.is_secure ? "None"
                                                                      : "Lax";
  return cookie;
}

Json as_cookie_parameter(const core::Cookie& cookie) {
  Json parameter = {
      {"name", cookie.name},
      {"value", bidi::string_value(cookie.value)},
      {"domain", cookie.domain.empty() ? io::parse_url(cookie.url).value_or(io::Url()).host : cookie.domain},
      {"httpOnly", cookie.is_http_only},
      {"secure", cookie.is_secure}};
  if (!cookie.path.empty()) parameter["path"] = cookie.path;
  if (!cookie.same_site.empty()) parameter["sameSite"] = text::lower(cookie.same_site);
  if (cookie.expires > 0) parameter["expiry"] = static_cast<std::int64_t>(cookie.expires);
  return parameter;
}

/// Firefox's name for what went wrong, or "" for a navigation that only left the page as it was.
std::string navigation_failure(const bidi::ProtocolError& error) {
  const std::size_t start = error.words.find("NS_");
  if (text::contains(error.words, "valid absolute URL")) throw error;
  if (text::contains(error.words, "NS_BINDING_") || text::contains(error.words, "aborted")) return {};
  return start == std::string::npos ? error.words : error.words.substr(start);
}

class FirefoxPort final : public web::Port {
 public:
  FirefoxPort(std::shared_ptr<Context> context, io::Loop& loop) : context_(std::move(context)), loop_(loop) {}

  [[nodiscard]] core::Platform platform() const override { return core::Platform::firefox; }
  [[nodiscard]] Millis popup_delay() const override { return Millis(2000); }
  [[nodiscard]] bool is_mac() const override { return io::on_mac; }
  web::Scene& scene() override { return context_->scene; }

  Task<> close(const Deadline& deadline) override { return context_->close(deadline); }
  Task<> confirm_alive(const Deadline& deadline) override { return context_->browser().confirm_alive(deadline); }

  Future<std::string> call(const std::string& frame, std::string_view method, const Json& arguments) override {
    return call_in_runtime(*context_, frame, "tiller",
                           Json::array({bidi::string_value(method), bidi::string_value(io::to_text(arguments))}))
        .then(text_in);
  }

  void request_runtime(const std::string& frame) override { context_->install_runtime(frame); }

  Task<std::string> identify_owner(std::string frame, std::string parent, const Deadline& deadline) override {
    return identify_frame_owner(*context_, std::move(frame), std::move(parent), deadline);
  }

  Task<> reveal_closed_roots(std::vector<std::string> frames, const Deadline& deadline) override {
    for (const auto& frame : frames) co_await reveal_closed_roots_in(*context_, frame, deadline);
  }

  Task<Json> evaluate(std::string frame, std::string script, std::uint32_t element, const Deadline& deadline) override {
    return evaluate_script(*context_, std::move(frame), std::move(script), element, deadline);
  }

  Future<> mouse(const std::string& tab, const std::vector<web::MouseEvent>& events) override {
    return send_mouse(*context_, tab, events);
  }

  Future<> keys(const std::string& frame, const std::vector<web::KeyEvent>& events) override {
    return typing_.start(send_keys(context_, frame, events, Deadline(loop_, longest_typing)));
  }

  Task<> await_native_drag(std::string /*tab*/, const Deadline& /*deadline*/) override {
    throw Error(Code::unsupported, "the browser's own drag and drop is not available on Firefox");
  }

  Task<> set_files(std::string frame, std::uint32_t input, std::vector<std::string> paths,
                   const Deadline& deadline) override {
    const Json element = co_await reference_to(*context_, frame, input).get(deadline);
    const web::FileChooser chooser{frame, io::string_member(element, "sharedId")};
    co_await answer_chooser(chooser, std::move(paths), deadline);
  }

  Task<> answer_chooser(web::FileChooser chooser, std::vector<std::string> paths, const Deadline& deadline) override {
    const auto setting =
        send("input.setFiles", chooser.frame, {{"element", {{"sharedId", chooser.input}}}, {"files", paths}});
    co_await setting.get(deadline);
  }

  Future<> answer_dialog(const std::string& tab, bool accept, const std::string& text) override {
    return done(send("browsingContext.handleUserPrompt", tab, {{"accept", accept}, {"userText", text}}));
  }

  Future<std::string> navigate(const std::string& tab, const std::string& url) override {
    // A local page can show any other file in a frame, and BiDi cannot pause that request.
    const auto starts_with = [&](const char* scheme) { return text::lower(url).starts_with(scheme); };
    const bool is_web = starts_with("http:") || starts_with("https:") || starts_with("data:") || url == "about:blank";
    if (!is_web && context_->options().files.is_restricted())
      throw Error(Code::unsupported, "over MCP and HTTP, Firefox opens only http:, https: and data: addresses");
    grant_permissions(url);
    scene().navigation_requested(tab, url);
    const Future<std::string> failure;
    send("browsingContext.navigate", tab, {{"url", url}, {"wait", "none"}})
        .on_ready([failure](const Future<Json>& reply) {
          failure.settle_with([&] {
            try {
              reply.take();
              return std::string();
            } catch (const bidi::ProtocolError& error) {
              return navigation_failure(error);
            }
          });
        });
    return failure;
  }

  Task<bool> traverse(std::string tab, int steps, const Deadline& deadline) override {
    const auto going = steps == 0 ? send("browsingContext.reload", tab, {{"wait", "none"}})
                                  : send("browsingContext.traverseHistory", tab, {{"delta", steps}});
    try {
      co_await going.get(deadline);
    } catch (const bidi::ProtocolError& error) {
      if (text::contains(text::lower(error.words), "history entry")) co_return false;
      throw;
    }
    co_return true;
  }

  void stop_loading(const std::string& tab) override {
    context_->send("script.evaluate", {{"expression", "window.stop()"},
                                       {"target", {{"context", tab}, {"sandbox", Context::sandbox}}},
                                       {"awaitPromise", false}});
  }

  /// A window, because a tab that is not in front gets few animation frames and no focus.
  Task<std::string> open_tab(const Deadline& deadline) override {
    return context_->send("browsingContext.create", {{"type", "window"}, {"userContext", context_->id()}})
        .then([](const Json& reply) { return io::string_member(reply, "context"); })
        .get(deadline);
  }

  Future<> close_tab(const std::string& tab) override { return done(send("browsingContext.close", tab)); }
  Future<> activate(const std::string& tab) override { return done(send("browsingContext.activate", tab)); }
  Future<> resize(const std::string& /*tab*/, int width, int height) override {
    return context_->resize(width, height);
  }

  Future<std::string> capture(const std::string& tab, std::optional<Rect> clip, std::optional<Point> scrolled_to,
                              bool as_jpeg) override {
    // What overflows to the left of a right-to-left page is outside Firefox's "document".
    Json params = {{"origin", clip && !scrolled_to ? "document" : "viewport"}};
    const Point origin = scrolled_to.value_or(Point{0, 0});
    if (as_jpeg) params["format"] = {{"type", "image/jpeg"}, {"quality", 0.8}};
    if (clip)
      params["clip"] = {{"type", "box"},
                        {"x", clip->x - origin.x},
                        {"y", clip->y - origin.y},
                        {"width", clip->width},
                        {"height", clip->height}};
    return send("browsingContext.captureScreenshot", tab, params).then(data_in);
  }

  Future<std::string> print_pdf(const std::string& tab) override {
    return send("browsingContext.print", tab, {{"background", true}}).then(data_in);
  }

  Future<> load_library(const std::string& frame, const char* script) override {
    const Json target = {{"context", frame}, {"sandbox", Context::sandbox}};
    return done(
        context_->send("script.evaluate",
                       {{"expression", fmt::format("{}\n;0", script)}, {"target", target}, {"awaitPromise", false}}));
  }

  Future<Body> response_body(const web::Traffic::Request& request) override {
    return context_->send("network.getData", {{"request", request.entry.id}, {"dataType", "response"}})
        .then([](const Json& reply) {
          const Json& bytes = io::member(reply, "bytes");
          if (io::string_member(bytes, "type") == "string") return Body{text_in(bytes), true};
          // Firefox sends text this way too, unless it knows its type.
          const std::string content = text::from_base64(text_in(bytes));
          return Body{content, content.find('\0') == std::string::npos && io::convert_text(content, "UTF-8", "UTF-8")};
        });
  }

  /// Firefox says that it has paused such a request, and lets the worker answer it all the same.
  Task<> require_routable(const Deadline& deadline) override {
    const std::vector<web::TabPtr> tabs = scene().tabs();
    for (const web::TabPtr& tab : tabs) {
      if (!tab->main->document || tab->main->is_navigating || tab->dialog || tab->fault) continue;
      const Deadline limit = deadline.within(Millis(1000));
      Json is_controlled;
      try {
        const auto asking =
            call_in_runtime(*context_, tab->id(), "() => Boolean(navigator.serviceWorker?.controller)", Json::array());
        is_controlled = co_await asking.get(limit);
      } catch (const Error&) {
        deadline.throw_if_cancelled();  // A page that is busy or leaving must not keep others from being mocked.
      }
      if (io::flag_member(is_controlled, "value"))
        throw core::unsupported("mocking the requests of a page that a service worker controls", platform());
    }
  }

  Task<> apply_interception(const Deadline& deadline) override {
    co_await context_->apply_interception().get(deadline);
  }

  Future<Json> send_cdp(const std::string& /*tab*/, const std::string& /*method*/, const Json& /*params*/) override {
    throw Error(Code::unsupported, "Firefox does not speak the Chrome DevTools Protocol");
  }

  Task<> emulate(Emulation changes, const Deadline& deadline) override {
    return context_->emulate(std::move(changes), deadline);
  }
  Task<> add_script(std::string script, std::string tab, const Deadline& deadline) override {
    return context_->add_script(std::move(script), std::move(tab), deadline);
  }

  Future<std::vector<core::Cookie>> cookies() override {
    return context_->send("storage.getCookies", {{"partition", partition()}}).then([](const Json& reply) {
      std::vector<core::Cookie> stored;
      for (const Json& cookie : io::member(reply, "cookies")) stored.push_back(as_stored_cookie(cookie));
      return stored;
    });
  }

  Future<> set_cookies(const std::vector<core::Cookie>& cookies) override {
    std::vector<Future<>> replies;
    for (const core::Cookie& cookie : cookies) {
      Json place = partition();
      if (!cookie.partition.empty()) place["sourceOrigin"] = cookie.partition;
      replies.push_back(
          done(context_->send("storage.setCookie", {{"cookie", as_cookie_parameter(cookie)}, {"partition", place}})));
    }
    return io::all_of(replies);
  }

 private:
  [[nodiscard]] Json partition() const { return {{"type", "storageKey"}, {"userContext", context_->id()}}; }

  Future<Json> send(std::string_view method, const std::string& frame, Json params = Json::object()) {
    params["context"] = frame;
    return context_->send(method, params);
  }

  /// BiDi grants them only to one origin at a time.
  void grant_permissions(const std::string& url) {
    const auto parsed = io::parse_url(url);
    if (!parsed) return;
    for (const auto& name : context_->options().permissions) {
      context_->send("permissions.setPermission", {{"descriptor", {{"name", name}}},
                                                   {"state", "granted"},
                                                   {"origin", parsed->origin()},
                                                   {"userContext", context_->id()}});
    }
  }

  std::shared_ptr<Context> context_;
  io::Loop& loop_;
  io::TaskGroup typing_;
};

}  // namespace

std::unique_ptr<web::Port> make_port(std::shared_ptr<Context> context, io::Loop& loop) {
  return std::make_unique<FirefoxPort>(std::move(context), loop);
}

}  // namespace tiller::firefox
