#include "chromium/browser.hpp"

#include "chromium/chromium_port.hpp"
#include "chromium/context.hpp"
#include "io/text.hpp"

namespace tiller::chromium {
namespace {

/// Hosts that are not allowed are sent to a proxy that cannot exist. The network service then holds the line for
/// everything that a page can start: redirects, frames, workers and WebSockets.
constexpr const char* dead_proxy = "http://127.0.0.1:0";

cdp::target::CreateBrowserContext context_command(const ContextOptions& options) {
  cdp::target::CreateBrowserContext command{.dispose_on_detach = true};
  if (options.allowed_hosts.is_restricted()) {
    command.proxy_server = dead_proxy;
    command.proxy_bypass_list = "<-loopback>;" + text::join(options.allowed_hosts.patterns(), ";");
  } else if (!options.proxy.empty()) {
    command.proxy_server = options.proxy;
    command.proxy_bypass_list = "<-loopback>;" + text::replace_all(options.proxy_bypass, ",", ";");
  }
  return command;
}

}  // namespace

Browser::Browser(std::unique_ptr<BrowserProcess> process, std::unique_ptr<io::Channel> channel)
    : process_(std::move(process)), connection_(std::move(channel)), session_(connection_, "") {
  connection_.on_closed([this](const std::string& /*reason*/) {
    Error loss = web::browser_loss(process_ != nullptr);
    for (Context* context : contexts_) context->scene().browser_lost(loss);
    return loss;
  });
  session_.on<cdp::target::AttachedToTarget>([this](const auto& event) { route_attachment(event); });
  session_.on<cdp::target::DetachedFromTarget>([this](const auto& event) {
    for (Context* context : contexts_) context->detached(event.session_id);
  });
  session_.on<cdp::target::TargetCreated>([this](const auto& event) {
    for (Context* context : contexts_) context->follow_popup(event.target_info);
  });
  session_.on<cdp::browser::DownloadWillBegin>([this](const auto& event) {
    for (Context* context : contexts_) context->download_began(event);
  });
  session_.on<cdp::browser::DownloadProgress>([this](const auto& event) {
    for (Context* context : contexts_) context->download_progressed(event);
  });
}

Task<std::shared_ptr<Browser>> Browser::start(std::unique_ptr<BrowserProcess> process,
                                              std::unique_ptr<io::Channel> channel, const Deadline& deadline,
                                              Role role) {
  auto browser = std::make_shared<Browser>(std::move(process), std::move(channel));
  browser->role_ = role;
  // Attaching to everything would pause the user's new tabs, and wait for the frozen ones.
  const auto attaching = role == Role::guest
                             ? browser->session_.send(cdp::target::SetDiscoverTargets{true})
                             : browser->session_.send(cdp::target::SetAutoAttach{
                                   .auto_attach = true, .wait_for_debugger_on_start = true, .flatten = true});
  const auto version = browser->session_.send(cdp::browser::GetVersion{});
  try {
    // An application may give any name as the product, but V8's version is a tenth of Chromium's.
    const auto versions = co_await version.get(deadline);
    const std::string& engine = versions.js_version;
    browser->is_old_ = text::to_number(engine.substr(0, engine.find('.', engine.find('.') + 1))).value_or(99) < 11.7;
    browser->is_mac_ = text::contains(versions.user_agent, "Macintosh");
    co_await attaching.get(deadline);
    co_return browser;
  } catch (const Error& error) {
    if (error.code() == Code::cancelled) throw;
    if (!browser->process_)
      throw Error::unavailable(Code::browser, fmt::format("that is not a browser's CDP endpoint: {}", error.what()));
  }
  const Deadline last_words = deadline.within(Millis(200));
  co_await browser->process_->await_exit(last_words);
  throw browser->process_->start_failure();
}

Task<std::shared_ptr<Browser>> Browser::launch(LaunchOptions options, const Deadline& deadline) {
  auto process = std::make_unique<BrowserProcess>(deadline.loop(), options);
  auto channel = co_await process->connect(deadline);
  co_return co_await start(std::move(process), std::move(channel), deadline);
}

Task<std::unique_ptr<web::Port>> Browser::open_context(const ContextOptions& options, const Deadline& deadline) {
  const bool uses_profile = has_guest() || (process_ && process_->has_lasting_profile());
  const bool has_proxy = !options.proxy.empty();
  if (options.allowed_hosts.is_restricted() ? has_proxy || uses_profile : has_proxy && uses_profile) {
    throw Error(Code::unsupported, "only one of a proxy, a profile and TILLER_ALLOWED_HOSTS can be used at a time");
  }
  std::optional<std::string> id;
  if (!uses_profile) {
    const auto created = session_.send(context_command(options));
    auto result = co_await created.get(deadline);
    id = std::move(result.browser_context_id);
  }
  auto context = std::make_unique<Context>(shared_from_this(), id, options);
  contexts_.push_back(context.get());
  co_await context->configure(deadline);
  co_return make_port(std::move(context));
}

Task<> Browser::close(const Deadline& deadline) {
  if (lease_) co_await lease_->release(deadline);
  if (!process_ || !process_->has_lasting_profile()) co_return;
  session_.send(cdp::browser::Close{});
  co_await process_->await_exit(deadline);
}

Task<> Browser::confirm_alive(const Deadline& deadline) {
  const auto version = session_.send(cdp::browser::GetVersion{});
  const Deadline limit = deadline.within(web::longest_silence);
  co_await version.wait(limit);
  if (version.is_ready() || deadline.has_passed()) co_return;
  connection_.close("it does not answer");
  if (process_) process_->kill();
}

void Browser::forget(const Context* context) { std::erase(contexts_, context); }

bool Browser::is_guests(const std::string& tab) const {
  return std::ranges::any_of(contexts_, [&](Context* each) { return each->scene().tab(tab) || each->expects(tab); });
}

void Browser::release(const cdp::Session& parent, const std::string& session_id) {
  // A service or shared worker takes the command only once its thread has started. Detaching before the reply would
  // drop the command, and leave the worker paused for ever.
  std::string params;
  cdp::encode(params, cdp::target::DetachFromTarget{.session_id = session_id});
  connection_.send(session_id, cdp::runtime::RunIfWaitingForDebugger::method_name, "{}")
      .on_ready([this, parent_id = parent.id(), params](const Future<Json>&) {
        connection_.send(parent_id, cdp::target::DetachFromTarget::method_name, params);
      });
}

void Browser::route_attachment(const cdp::target::AttachedToTarget& event) {
  for (Context* context : contexts_) {
    const auto& info = event.target_info;
    if (has_guest() ? !context->expects(info.target_id) : context->id() && context->id() != info.browser_context_id)
      continue;
    if (info.type == "page") return context->page_attached(event);
    if (info.type == "service_worker" || info.type == "shared_worker") return context->worker_attached(event, "");
  }
  release(session_, event.session_id);
}

}  // namespace tiller::chromium
