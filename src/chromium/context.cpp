#include "chromium/context.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::chromium {
namespace {

/// "clipboard-read" is "clipboardReadWrite" here; most names only change their spelling.
std::vector<std::string> protocol_permissions(const std::vector<std::string>& names) {
  static const std::map<std::string, std::string> renamed{{"camera", "videoCapture"},
                                                          {"microphone", "audioCapture"},
                                                          {"clipboard-read", "clipboardReadWrite"},
                                                          {"clipboard-write", "clipboardSanitizedWrite"},
                                                          {"midi-sysex", "midiSysex"},
                                                          {"background-sync", "backgroundSync"},
                                                          {"storage-access", "storageAccess"},
                                                          {"local-fonts", "localFonts"},
                                                          {"local-network-access", "localNetworkAccess"},
                                                          {"accelerometer", "sensors"},
                                                          {"gyroscope", "sensors"},
                                                          {"magnetometer", "sensors"},
                                                          {"ambient-light-sensor", "sensors"},
                                                          {"payment-handler", "paymentHandler"},
                                                          {"screen-wake-lock", "wakeLockScreen"}};
  std::vector<std::string> permissions;
  permissions.reserve(names.size());
  for (const auto& name : names) permissions.push_back(renamed.contains(name) ? renamed.at(name) : name);
  return permissions;
}

constexpr cdp::network::Enable network_logging{.max_total_buffer_size = 4 << 20,
                                               .max_resource_buffer_size = 256 << 10,
                                               .max_post_data_size = web::Traffic::max_body};

constexpr int video_frame_rate = 15;

Error gone() { return {Code::stale, "its page is gone"}; }

}  // namespace

Context::Context(std::shared_ptr<Browser> browser, std::optional<std::string> id, ContextOptions options)
    : browser_(std::move(browser)),
      id_(std::move(id)),
      options_(std::move(options)),
      world_name_("tiller-" + text::random_hex(8)),
      scene_(options_.allowed_hosts, options_.files) {}

Context::~Context() {
  browser_->forget(this);
  leave();
  if (id_ && !is_closed_) browser_->session().send(cdp::target::DisposeBrowserContext{.browser_context_id = *id_});
  for (const auto& [session, target] : targets_) target->session.end(gone());
}

Task<> Context::configure(const Deadline& deadline) {
  const cdp::Session& session = browser_->session();
  if (browser_->has_guest()) {
    // Downloads go where they always do. An application may refuse even to tell of them.
    session.send(cdp::browser::SetDownloadBehavior{.behavior = "default", .events_enabled = true});
    co_return;
  }
  const auto downloading = session.send(cdp::browser::SetDownloadBehavior{.behavior = "allowAndName",
                                                                          .browser_context_id = id_,
                                                                          .download_path = options_.downloads.string(),
                                                                          .events_enabled = true});
  // A browser with a window lets a click copy; the headless shell must be told to.
  const auto copying = session.send(cdp::browser::SetPermission{{{"name", "clipboard-write"}}, "granted", id_});
  co_await downloading.get(deadline);
  co_await copying.get(deadline);
  if (options_.emulation.position) co_await allow_position().get(deadline);
  if (options_.permissions.empty()) co_return;
  text::Strings permissions = protocol_permissions(options_.permissions);
  if (options_.emulation.position) permissions.emplace_back("geolocation");
  permissions.emplace_back("clipboardSanitizedWrite");
  const auto granted = session.send(cdp::browser::GrantPermissions{permissions, id_});
  const auto failure = co_await io::failure_of(granted.get(deadline));
  if (failure) throw Error(failure->code() == Code::browser ? Code::invalid : failure->code(), failure->what());
}

Task<> Context::close(const Deadline& deadline) {
  is_closed_ = true;
  co_await io::failure_of(leave().get(deadline));
  // The browser answers when it begins to close a tab.
  while (browser_->has_guest() && !scene_.tabs().empty() && !scene_.loss && !deadline.has_passed())
    co_await scene_.changed.wait(deadline);
  if (id_) {
    const auto disposed = browser_->session().send(cdp::target::DisposeBrowserContext{.browser_context_id = *id_});
    co_await io::failure_of(disposed.get(deadline));
  }
  co_await browser_->close(deadline);
}

TargetPtr Context::target_of(const std::string& frame) const {
  for (const auto& [session, worker] : targets_) {
    if (worker->id == frame && !scene_.frame(frame)) return worker;
  }
  for (auto each = scene_.frame(frame); each; each = each->parent.lock()) {
    for (const auto& [session, target] : targets_) {
      if (target->id == each->id) return target;
    }
  }
  throw scene_.loss.value_or(gone());
}

Worlds Context::worlds_of(const std::string& frame) const {
  const auto found = worlds_.find(frame);
  if (found == worlds_.end()) throw scene_.loss.value_or(gone());
  return found->second;
}

std::vector<TargetPtr> Context::responsive_targets() const {
  std::vector<TargetPtr> found;
  for (const auto& [session, target] : targets_) {
    const web::TabPtr tab = scene_.tab(target->tab);
    if (!target->is_worker && tab && !tab->dialog && !tab->fault && !tab->main->is_navigating) found.push_back(target);
  }
  return found;
}

cdp::emulation::SetDeviceMetricsOverride Context::metrics() const {
  const Viewport& viewport = options_.viewport;
  return {.width = viewport.width,
          .height = viewport.height,
          .device_scale_factor = viewport.scale,
          .mobile = viewport.is_mobile};
}

Future<> Context::resize(const std::string& tab, int width, int height) {
  options_.viewport.width = width;
  options_.viewport.height = height;
  return target_of(tab)->session.send(metrics());
}

void Context::page_attached(const cdp::target::AttachedToTarget& event) {
  const auto& info = event.target_info;
  // A tab that the user opened from another long ago is no popup.
  const std::string opener = info.opener_id.value_or("");
  const web::TabPtr tab =
      scene_.tab_opened(info.target_id, !browser_->has_guest() || guest_tabs_.contains(opener) ? opener : "");
  if (!tab) {
    browser_->release(browser_->session(), event.session_id);
    if (!is_users(info.target_id)) browser_->session().send(cdp::target::CloseTarget{.target_id = info.target_id});
    guest_tabs_.erase(info.target_id);
    return;
  }
  tab->is_users = is_users(info.target_id);
  adopt(std::make_shared<Target>(browser_->connection(), event.session_id, info.target_id, info.target_id));
}

void Context::worker_attached(const cdp::target::AttachedToTarget& event, const std::string& tab) {
  const auto& info = event.target_info;
  const auto worker = std::make_shared<Target>(browser_->connection(), event.session_id, info.target_id, tab);
  targets_[event.session_id] = worker;
  cdp::Session& session = worker->session;
  worker->pauses_requests = info.type != "worker";
  worker->is_worker = true;
  answer_paused_requests(*worker);
  if (worker->pauses_requests) session.send(interception());
  // What a service worker fetches for a page is in the log already, as the page's request.
  if (info.type != "service_worker") {
    follow_traffic(*worker);
    session.send(network_logging);
  } else {
    session.send(cdp::network::Enable{0, 0, 0});  // Else it could not be taken offline.
  }
  std::ignore = send_emulation(*worker, options_.emulation);
  session.on<cdp::inspector::TargetReloadedAfterCrash>(
      [&session](const auto&) { session.send(cdp::runtime::RunIfWaitingForDebugger{}); });
  session.send(cdp::runtime::RunIfWaitingForDebugger{});
}

void Context::adopt(const TargetPtr& target) {
  targets_[target->session.id()] = target;
  cdp::Session& session = target->session;
  session.on<cdp::target::AttachedToTarget>([this, parent = target.get()](const auto& event) {
    const auto& info = event.target_info;
    if (info.type == "worker") return worker_attached(event, parent->tab);
    if (info.type != "iframe") {
      browser_->release(parent->session, event.session_id);
      return;
    }
    scene_.frame_attached(info.target_id, info.parent_frame_id.value_or(parent->id));
    scene_.frame_moved(info.target_id);
    adopt(std::make_shared<Target>(browser_->connection(), event.session_id, info.target_id, parent->tab));
  });
  session.on<cdp::target::DetachedFromTarget>([this](const auto& event) { detached(event.session_id); });
  session.on<cdp::inspector::TargetCrashed>([this, crashed = target.get()](const auto&) {
    if (crashed->id != crashed->tab) {
      scene_.publish(event::FrameCrashed(), scene_.tab_number_of(crashed->tab));
      drop_worlds([&](const Worlds& worlds) { return worlds.target.get() == crashed; });
      return;
    }
    const Error fault(Code::crashed,
                      "the page's process crashed, and what the page held is lost; navigate or reload opens a new one");
    scene_.tab_failed(crashed->tab, fault);
    crashed->session.end(fault);
  });
  follow_frames(*target);
  follow_worlds(*target);
  follow_traffic(*target);
  follow_sockets(*target);
  follow_console(*target);
  follow_prompts(*target);
  answer_paused_requests(*target);
  set_up(*target);
}

/// All in one flight, while the target is paused; the command that lets it run goes last.
void Context::set_up(Target& target) {
  const cdp::Session& session = target.session;
  const bool is_tab = target.id == target.tab;
  const auto watch = [&](const Future<>& reply, bool is_essential) {
    reply.on_ready([this, tab = target.tab, is_essential](const Future<>& ready) {
      try {
        ready.take();
      } catch (const Error& error) {
        // A target that has gone, or whose browser has, needs no setting up.
        if (error.code() == Code::browser) scene_.set_up_failed(tab, error, is_essential);
      }
    });
  };
  const auto require = [&](const auto& command) { watch(session.send(command), true); };
  const auto prefer = [&](const auto& command) { watch(session.send(command), false); };
  require(cdp::page::Enable{});
  watch(session.send(cdp::page::GetFrameTree{}).then([this](const cdp::page::GetFrameTree::Result& result) {
    add_frames(result.frame_tree);
    return Nothing();
  }),
        true);
  require(cdp::page::AddScriptToEvaluateOnNewDocument{.source = web::lineage_script, .run_immediately = true});
  require(cdp::page::AddScriptToEvaluateOnNewDocument{
      .source = web::runtime_script, .world_name = world_name_, .run_immediately = true});
  for (const auto& [script, tab] : scripts_) {
    if (!is_users(target.tab) && (tab.empty() || tab == target.tab))
      require(cdp::page::AddScriptToEvaluateOnNewDocument{.source = script, .run_immediately = true});
  }
  if (options_.records_video) {
    // The page cannot reach this world. Even so, the process of another site's frame is not given the secrets.
    const Json texts = is_tab ? options_.blurred_texts : text::Strings();
    require(
        cdp::page::AddScriptToEvaluateOnNewDocument{.source = fmt::format("tiller.blurSecrets({})", io::to_text(texts)),
                                                    .world_name = world_name_,
                                                    .run_immediately = true});
  }
  if (options_.on_input) {
    require(cdp::page::AddScriptToEvaluateOnNewDocument{
        .source = "tiller.recordInput()", .world_name = world_name_, .run_immediately = true});
  }
  require(cdp::runtime::Enable{});
  require(cdp::runtime::AddBinding{announcing_function, world_name_});
  prefer(cdp::log::Enable{});
  require(network_logging);
  // So that a body can be read after its page has gone. An application's browser may be too old for it.
  session.send(cdp::network::ConfigureDurableMessages{32 << 20, 8 << 20});
  if (options_.accepts_insecure_certificates) require(cdp::security::SetIgnoreCertificateErrors{.ignore = true});
  prefer(cdp::page::SetInterceptFileChooserDialog{.enabled = !options_.on_input});
  require(cdp::target::SetAutoAttach{.auto_attach = true, .wait_for_debugger_on_start = true, .flatten = true});
  require(interception());
  if (!options_.user_agent.empty()) require(cdp::emulation::SetUserAgentOverride{.user_agent = options_.user_agent});
  for (const Future<>& reply : send_emulation(target, options_.emulation)) watch(reply, true);
  if (!options_.headers.empty()) {
    Json headers = Json::object();
    for (const auto& [name, value] : options_.headers) headers[name] = value;
    require(cdp::network::SetExtraHTTPHeaders{.headers = headers});
  }
  if (is_tab) {
    if (!browser_->has_guest() || (!is_users(target.id) && options_.viewport != Viewport())) require(metrics());
    prefer(cdp::emulation::SetFocusEmulationEnabled{.enabled = true});
    // An application's browser may be too old for it.
    session.send(cdp::page::SetPrerenderingAllowed{.is_allowed = false});
    if (options_.viewport.has_touch) require(cdp::emulation::SetTouchEmulationEnabled{.enabled = true});
    if (options_.records_video)
      require(cdp::page::StartScreenRecording{options_.viewport.width, options_.viewport.height, video_frame_rate});
  }
  // A navigation sent before the renderer has taken all this would commit without its events.
  watch(session.send(cdp::runtime::RunIfWaitingForDebugger{}).then([this, id = target.id](Nothing) {
    scene_.tab_ready(id);
    return Nothing();
  }),
        true);
}

void Context::add_frames(const cdp::page::FrameTree& tree) {
  if (tree.frame.parent_id) scene_.frame_attached(tree.frame.id, *tree.frame.parent_id);
  // A guest comes to a tab that already shows something.
  if (browser_->has_guest() && !tree.frame.url.empty() && tree.frame.url != "about:blank")
    scene_.url_changed(tree.frame.id, tree.frame.url + tree.frame.url_fragment.value_or(""));
  // A document that is not fetched, such as a srcdoc, commits in its new process before anything listens there.
  const web::FramePtr known = tree.frame.parent_id ? scene_.frame(tree.frame.id) : nullptr;
  if (known && known->is_navigating && known->destination == tree.frame.url)
    scene_.navigation_committed(tree.frame.id, tree.frame.url, false);
  if (!tree.child_frames) return;
  for (const auto& child : *tree.child_frames) add_frames(child);
}

void Context::drop_worlds(const std::function<bool(const Worlds&)>& is_gone) {
  std::erase_if(worlds_, [&](const auto& entry) {
    if (!is_gone(entry.second)) return false;
    scene_.document_destroyed(entry.first);
    return true;
  });
}

void Context::detached(const std::string& session_id) {
  const auto entry = targets_.extract(session_id);
  if (entry.empty()) return browser_->connection().end_session(session_id, gone());
  const TargetPtr& target = entry.mapped();
  target->session.end(gone());
  drop_worlds([&](const Worlds& worlds) { return worlds.target == target; });
  if (!scene_.frame(target->id)) scene_.traffic.forget_frame(target->id);
  // A frame's target also goes when the frame moves back into its parent's process; the parent tells of a removal.
  if (target->id != target->tab) return;
  scene_.tab_closed(target->id);
  guest_tabs_.erase(target->id);
  std::vector<std::string> orphans;
  for (const auto& [session, other] : targets_) {
    if (other->tab == target->tab) orphans.push_back(session);
  }
  for (const auto& orphan : orphans) detached(orphan);
}

void Context::download_began(const cdp::browser::DownloadWillBegin& event) {
  // A popup that only downloads may have closed already.
  const bool is_ours = scene_.frame(event.frame_id) ||
                       std::ranges::any_of(scene_.traffic.requests(),
                                           [&](const auto& request) { return request.frame == event.frame_id; });
  if (is_ours && !browser_->has_guest()) web::prepare_downloads(options_.downloads);
  if (is_ours) scene_.download_started(event.guid, event.suggested_filename);
  // Not every build of Chromium closes such a popup by itself.
  if (const auto tab = scene_.tab(event.frame_id); tab && tab->is_blank_popup() && !tab->is_users) {
    browser_->session().send(cdp::target::CloseTarget{.target_id = event.frame_id});
    scene_.tab_closed(event.frame_id);
  }
}

void Context::download_progressed(const cdp::browser::DownloadProgress& event) {
  const auto found = scene_.downloads().find(event.guid);
  if (found == scene_.downloads().end()) return;
  const std::string name = found->second;
  if (event.state == "completed" && browser_->has_guest()) {
    std::error_code ignored;
    const tiller::event::DownloadEnded elsewhere{tiller::event::DownloadEnded::How::saved_remotely, name};
    const fs::path path = event.file_path.value_or("");
    scene_.download_ended(event.guid, fs::exists(path, ignored) ? web::saved_download(path, name) : elsewhere);
  } else if (event.state == "completed") {
    scene_.download_ended(event.guid, web::keep_download(options_.downloads / event.guid, name));
  } else if (event.state == "canceled") {
    scene_.download_ended(event.guid, {tiller::event::DownloadEnded::How::failed, name});
  } else if (event.received_bytes > max_download_bytes && !browser_->has_guest()) {
    browser_->session().send(cdp::browser::CancelDownload{.guid = event.guid, .browser_context_id = id_});
    scene_.download_ended(event.guid, {tiller::event::DownloadEnded::How::too_large, name});
  }
}

}  // namespace tiller::chromium
