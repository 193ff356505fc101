#include "firefox/context.hpp"

namespace tiller::firefox {
namespace {

constexpr int largest_kept_body = 256 << 10;

Json as_preload(std::string_view script) { return {{"functionDeclaration", fmt::format("() => {{\n{}}}", script)}}; }

/// A frame's first real document may reuse the global of its initial empty one, and with it that one's runtime.
Json runtime_installation() {
  static const std::string function = fmt::format(
      "announce => {{ if (globalThis.tillerDocument === document) return; globalThis.tillerDocument = document;"
      "globalThis.tillerAnnounce = announce; delete globalThis.tiller;\n{}{}}}",
      web::runtime_script, lifecycle_script);
  const Json channel = {{"type", "channel"}, {"value", {{"channel", Context::sandbox}}}};
  return {{"functionDeclaration", function}, {"arguments", Json::array({channel})}};
}

}  // namespace

Context::Context(std::shared_ptr<Browser> browser, std::string id, ContextOptions options)
    : scene(options.allowed_hosts), browser_(std::move(browser)), id_(std::move(id)), options_(std::move(options)) {}

Context::~Context() {
  browser_->forget(this);
  if (is_closed_ || id_ == "default") return;
  dispose();
  send("browser.removeUserContext", {{"userContext", id_}});
}

Json Context::for_context(Json params) const {
  params["userContexts"] = Json::array({id_});
  return params;
}

Future<> Context::set(std::string_view method, const char* name, Json value) {
  return done(send(method, for_context({{name, std::move(value)}})));
}

Task<> Context::configure(const Deadline& deadline) {
  Json runtime = runtime_installation();
  runtime["sandbox"] = sandbox;
  const std::array scripts{send("script.addPreloadScript", for_context(as_preload(web::lineage_script))),
                           send("script.addPreloadScript", for_context(runtime))};
  const auto collector =
      send("network.addDataCollector",
           for_context({{"dataTypes", Json::array({"response"})}, {"maxEncodedDataSize", largest_kept_body}}));
  std::vector<Future<>> replies{resize(options_.viewport.width, options_.viewport.height)};
  replies.push_back(set("browser.setDownloadBehavior", "downloadBehavior",
                        {{"type", "allowed"}, {"destinationFolder", options_.downloads.string()}}));
  if (!options_.user_agent.empty())
    replies.push_back(set("emulation.setUserAgentOverride", "userAgent", options_.user_agent));
  Json headers = Json::array();
  for (const auto& [name, value] : options_.headers)
    headers.push_back({{"name", name}, {"value", bidi::string_value(value)}});
  if (!headers.empty()) replies.push_back(set("network.setExtraHeaders", "headers", headers));
  // The proxy would hold them back too, but this way a reply can say why.
  if (options_.allowed_hosts.is_restricted() || options_.allowed_hosts.navigation.is_set())
    replies.push_back(browser_->pause_requests());

  for (const auto& script : scripts) {
    Json added = co_await script.get(deadline);
    undoing_.emplace_back("script.removePreloadScript", std::move(added));
  }
  Json added = co_await collector.get(deadline);
  undoing_.emplace_back("network.removeDataCollector", std::move(added));
  co_await io::all_of(replies).get(deadline);
  if (options_.records_video) throw core::unsupported("video", core::Platform::firefox);
  co_await emulate(options_.emulation, deadline);
}

Task<> Context::emulate(Emulation changes, const Deadline& deadline) {
  if (changes.position) throw core::unsupported("a position", core::Platform::firefox);
  if (changes.color_scheme) throw core::unsupported("a colour scheme", core::Platform::firefox);
  if (changes.device || changes.media || changes.reduced_motion || changes.network || changes.cpu_slowdown)
    throw core::unsupported("emulating a device, a medium, reduced motion or a speed", core::Platform::firefox);
  std::vector<Future<>> replies;
  if (changes.locale) replies.push_back(set("emulation.setLocaleOverride", "locale", *changes.locale));
  if (changes.timezone) replies.push_back(set("emulation.setTimezoneOverride", "timezone", *changes.timezone));
  if (changes.is_offline)
    replies.push_back(set("emulation.setNetworkConditions", "networkConditions",
                          *changes.is_offline ? Json{{"type", "offline"}} : Json()));
  co_await io::all_of(replies).get(deadline);
}

Task<> Context::add_script(std::string script, std::string tab, const Deadline& deadline) {
  Json params = as_preload(script + "\n");
  if (!tab.empty()) params["contexts"] = Json::array({tab});
  const auto adding = send("script.addPreloadScript", tab.empty() ? for_context(params) : params);
  Json added = co_await adding.get(deadline);
  undoing_.emplace_back("script.removePreloadScript", std::move(added));
}

void Context::dispose() {
  for (const auto& [method, params] : std::exchange(undoing_, {})) send(method, params);
}

Task<> Context::close(const Deadline& deadline) {
  is_closed_ = true;
  if (id_ == "default") co_return co_await browser_->close(deadline);
  dispose();
  const auto removed = send("browser.removeUserContext", {{"userContext", id_}});
  co_await io::failure_of(removed.get(deadline));
}

std::string Context::mark_of(const std::string& frame) const {
  const auto found = frames_.find(frame);
  if (found == frames_.end() || found->second.mark.empty())
    throw scene.loss.value_or(Error(Code::stale, "its page is gone"));
  return found->second.mark;
}

void Context::install_runtime(const std::string& frame) {
  Json call = runtime_installation();
  call["target"] = {{"context", frame}, {"sandbox", sandbox}};
  call["awaitPromise"] = false;
  send("script.callFunction", call);
}

/// Input reaches only the part of the viewport that is inside its window, below the toolbars.
Future<> Context::fit_window(const std::string& window) {
  return done(send("browser.setClientWindowState", {{"clientWindow", window},
                                                    {"state", "normal"},
                                                    {"width", options_.viewport.width + 20},
                                                    {"height", options_.viewport.height + 160}}));
}

Future<> Context::resize(int width, int height) {
  options_.viewport.width = width;
  options_.viewport.height = height;
  std::vector<Future<>> replies;
  for (const auto& tab : scene.tabs()) replies.push_back(fit_window(frames_[tab->id()].window));
  replies.push_back(
      done(send("browsingContext.setViewport", for_context({{"viewport", {{"width", width}, {"height", height}}},
                                                            {"devicePixelRatio", options_.viewport.scale}}))));
  return io::all_of(replies);
}

Future<> Context::apply_interception() {
  return scene.interception.routes().empty() && scene.interception.host_headers.empty() ? io::all_of({})
                                                                                        : browser_->pause_requests();
}

}  // namespace tiller::firefox
