#include "firefox/browser.hpp"

#include "firefox/context.hpp"
#include "firefox/firefox_port.hpp"
#include "io/text.hpp"

namespace tiller::firefox {
namespace {

/// The first with browser.setClientWindowState.
constexpr int oldest_version = 151;

Json context_parameters(const ContextOptions& options) {
  Json parameters = Json::object();
  if (options.accepts_insecure_certificates) parameters["acceptInsecureCerts"] = true;
  if (options.proxy.empty()) return parameters;
  const std::size_t scheme_end = options.proxy.find("://");
  const std::string server = scheme_end == std::string::npos ? options.proxy : options.proxy.substr(scheme_end + 3);
  Json& proxy =
      parameters["proxy"] = {{"proxyType", "manual"}, {"noProxy", text::split_list(options.proxy_bypass, ',')}};
  proxy.update(options.proxy.starts_with("socks") ? Json{{"socksProxy", server}, {"socksVersion", 5}}
                                                  : Json{{"httpProxy", server}, {"sslProxy", server}});
  return parameters;
}

}  // namespace

Future<> done(const Future<Json>& reply) {
  return reply.then([](const Json&) { return Nothing(); });
}

Browser::Browser(std::unique_ptr<BrowserProcess> process, std::unique_ptr<io::Channel> channel)
    : process_(std::move(process)),
      connection_(std::move(channel),
                  {.on_event = [this](const std::string& method, const Json& params) { route(method, params); },
                   .on_closed =
                       [this] {
                         Error loss = web::browser_loss(true);
                         for (Context* context : contexts_) context->scene.browser_lost(loss);
                         return loss;
                       }}) {}

Task<std::shared_ptr<Browser>> Browser::launch(LaunchOptions options, const Deadline& deadline) {
  auto process = std::make_unique<BrowserProcess>(deadline.loop(), options);
  auto channel = co_await process->connect(deadline);
  const auto browser = std::make_shared<Browser>(std::move(process), std::move(channel));

  bidi::Connection& connection = browser->connection_;
  Json session;
  session["capabilities"]["alwaysMatch"]["unhandledPromptBehavior"] = {
      {"default", "ignore"}, {"beforeUnload", "accept"}, {"file", "dismiss"}};
  const Json granted = co_await connection.send("session.new", session).get(deadline);
  const std::string version = io::string_member(io::member(granted, "capabilities"), "browserVersion");
  if (text::to_number(version.substr(0, version.find('.'))).value_or(oldest_version) < oldest_version)
    throw Error::unavailable(Code::browser,
                             fmt::format("this Firefox is {}, and tiller needs {} or later", version, oldest_version));
  const auto ready =
      io::all_of({done(connection.send("session.subscribe", {{"events", Context::followed_events()}})),
                  // Or a window would ask for the password, and nobody would answer.
                  done(connection.send("network.addIntercept", {{"phases", Json::array({"authRequired"})}}))});
  co_await ready.get(deadline);
  co_return browser;
}

Task<std::unique_ptr<web::Port>> Browser::open_context(const ContextOptions& options, const Deadline& deadline) {
  const bool uses_profile = process_->has_lasting_profile();
  if (!options.proxy.empty() && (uses_profile || options.allowed_hosts.is_restricted()))
    throw Error(Code::unsupported, "a proxy cannot be used with a profile or TILLER_ALLOWED_HOSTS");
  if (uses_profile && options.accepts_insecure_certificates)
    throw Error(Code::unsupported, "on Firefox, acceptInsecureCerts cannot be used with a profile");
  if (options.viewport.has_touch || options.viewport.is_mobile)
    throw Error(Code::unsupported, "device emulation is not available on Firefox");
  std::string id = "default";
  if (!uses_profile) {
    const Json created =
        co_await connection_.send("browser.createUserContext", context_parameters(options)).get(deadline);
    id = io::string_member(created, "userContext");
  }
  const auto context = std::make_shared<Context>(shared_from_this(), id, options);
  contexts_.push_back(context.get());
  co_await context->configure(deadline);
  co_return make_port(context, deadline.loop());
}

Task<> Browser::close(const Deadline& deadline) {
  if (!process_->has_lasting_profile()) co_return;
  connection_.send("browser.close", Json::object());
  co_await process_->await_exit(deadline);
}

Task<> Browser::confirm_alive(const Deadline& deadline) {
  const auto status = connection_.send("session.status", Json::object());
  const Deadline limit = deadline.within(web::longest_silence);
  co_await status.wait(limit);
  if (status.is_ready() || deadline.has_passed()) co_return;
  connection_.close();
  process_->kill();
}

Future<> Browser::pause_requests() {
  if (std::exchange(pauses_requests_, true)) return io::all_of({});
  return done(connection_.send("network.addIntercept", {{"phases", Json::array({"beforeRequestSent"})}}));
}

void Browser::route(const std::string& method, const Json& params) {
  const std::string frame = io::string_member(params.contains("source") ? params["source"] : params, "context");
  const bool is_new = method == "browsingContext.contextCreated";
  for (Context* context : contexts_) {
    if (context->knows(is_new ? io::string_member(params, "parent") : frame) ||
        (is_new && context->id() == io::string_member(params, "userContext")))
      return context->receive(method, frame, params);
  }
  if (!io::flag_member(params, "isBlocked")) return;
  Json request = {{"request", io::member(io::member(params, "request"), "request")}};
  if (method == "network.authRequired") request["action"] = "cancel";

  connection_.send(method == "network.authRequired" ? "network.continueWithAuth" : "network.continueRequest", request);
}

}  // namespace tiller::firefox
