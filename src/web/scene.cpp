#include "web/scene.hpp"

#include <algorithm>

#include "core/read_back.hpp"
#include "io/log.hpp"
#include "io/url.hpp"

namespace tiller::web {
namespace {

using Change = event::TabChanged;

/// Only ever compared. Each loop has a thread, and browsers, of its own.
thread_local const Scene* last_copier = nullptr;

void end_document(Frame& frame) {
  if (const auto document = std::exchange(frame.document, nullptr)) {
    document->life->cancel(Error(Code::stale, "its page is gone"));
  }
}

void stop_navigating(Frame& frame) {
  frame.is_navigating = false;
  frame.asked_to_go.reset();
}

event::RequestFailed failure_of(const NetworkEntry& entry) {
  return {entry.method, entry.url, entry.status, entry.failure,
          entry.type == "XHR" || entry.type == "Fetch" || entry.type == "Document"};
}

void note_arrival(Frame& frame) {
  ++frame.arrivals;
  if (const auto tab = frame.tab.lock()) ++tab->arrivals;
}

void interrupt(Tab& tab, const Error& reason) {
  tab.interruption->cancel(reason);
  tab.interruption = std::make_shared<Cancellation>();
  tab.interruption->cancel(reason);
}

}  // namespace

std::vector<FramePtr> Tab::frames() const {
  std::vector<FramePtr> all{main};
  for (std::size_t next = 0; next < all.size(); ++next) {
    const FramePtr frame = all[next];
    all.insert(all.end(), frame->children.begin(), frame->children.end());
  }
  return all;
}

FramePtr Scene::frame(const std::string& id) const {
  const auto found = frames_.find(id);
  return found == frames_.end() ? nullptr : found->second;
}

TabPtr Scene::tab(const std::string& id) const {
  const auto found = std::ranges::find(tabs_, id, &Tab::id);
  return found == tabs_.end() ? nullptr : *found;
}

TabPtr Scene::tab_opened(const std::string& id, const std::string& opener) {
  changed.notify();
  if (!opener.empty()) --popups_due_;
  if (frame(id)) return tab(id);
  if (tabs_.size() >= max_tabs) {
    publish(Change{Change::What::refused, 0, max_tabs});
    return nullptr;
  }
  auto opened = std::make_shared<Tab>();
  opened->number = ++last_tab_number_;
  opened->opener = tab_number_of(opener);
  opened->main = frames_[id] = std::make_shared<Frame>(Frame{.id = id, .tab = opened, .url = "about:blank"});
  if (!opener.empty()) opened->main->asked_to_go = Clock::now();
  tabs_.push_back(opened);
  if (!opener.empty() || own_tabs_due_ == 0)
    publish(Change{Change::What::opened, opened->number, opened->opener}, opened->number);
  return opened;
}

void Scene::tab_ready(const std::string& id) {
  if (const auto found = tab(id)) found->is_ready = true;
  changed.notify();
}

void Scene::tab_closed(const std::string& id) {
  const auto closed = tab(id);
  if (!closed) return;
  closed->is_closed = true;
  closed->dialog.reset();
  interrupt(*closed, Error(Code::stale, "its tab has closed"));
  remove_frame(closed->main);
  std::erase(tabs_, closed);
  if (closed->is_announced) publish(Change{Change::What::closed, closed->number}, closed->number);
  changed.notify();
}

void Scene::tab_failed(const std::string& id, const Error& fault) {
  const auto failed = tab(id);
  if (!failed) return;
  failed->fault = fault;
  failed->dialog.reset();
  interrupt(*failed, fault);
  changed.notify();
}

void Scene::set_up_failed(const std::string& id, const Error& reason, bool is_essential) {
  const auto failed = tab(id);
  if (!failed) return;
  log::at(log::Level::warning, "a command that sets up tab {} failed", failed->number);
  if (is_essential && !failed->is_ready && own_tabs_due_ > 0 && failed->opener == 0) {
    if (!failed->set_up_failure) failed->set_up_failure = reason;
    changed.notify();
  } else {
    publish(event::SetUpFailed{reason.what()}, failed->number);
  }
}

void Scene::browser_lost(const Error& reason) {
  log::at(log::Level::error, "the browser has gone");
  loss = reason;
  for (const auto& each : tabs_) tab_failed(each->id(), reason);
  changed.notify();
}

void Scene::popup_announced() {
  ++popups_due_;
  changed.notify();
}

void Scene::frame_attached(const std::string& id, const std::string& parent) {
  const auto holder = frame(parent);
  if (!holder || frame(id)) return;
  holder->children.push_back(frames_[id] =
                                 std::make_shared<Frame>(Frame{.id = id, .tab = holder->tab, .parent = holder}));
  changed.notify();
}

void Scene::frame_moved(const std::string& id) {
  if (const auto moved = frame(id)) moved->awaits_document = true;
}

void Scene::frame_detached(const std::string& id) {
  const auto detached = frame(id);
  const auto parent = detached ? detached->parent.lock() : nullptr;
  if (!parent) return;
  std::erase(parent->children, detached);
  remove_frame(detached);
  changed.notify();
}

void Scene::remove_frame(const FramePtr& frame) {
  remove_children(*frame);
  end_document(*frame);
  stop_navigating(*frame);
  frame->is_detached = true;
  traffic.forget_frame(frame->id);
  frames_.erase(frame->id);
}

void Scene::remove_children(Frame& frame) {
  for (const auto& child : std::exchange(frame.children, {})) remove_frame(child);
}

void Scene::document_created(const std::string& frame_id) {
  const auto holder = frame(frame_id);
  if (!holder) return;
  end_document(*holder);
  holder->document = std::make_shared<Document>(Document{.frame = holder, .serial = ++last_document_});
  holder->awaits_document = false;
  changed.notify();
}

void Scene::document_destroyed(const std::string& frame_id) {
  if (const auto holder = frame(frame_id)) end_document(*holder);
  changed.notify();
}

void Scene::navigation_requested(const std::string& frame_id, const std::string& url) {
  const auto going = frame(frame_id);
  if (!going || going->is_navigating || url.starts_with("javascript:")) return;
  going->asked_to_go = Clock::now();
  changed.notify();
}

void Scene::navigation_started(const std::string& frame_id, const std::string& url) {
  const auto going = frame(frame_id);
  if (!going) return;
  going->asked_to_go.reset();
  going->is_navigating = true;
  going->destination = url;
  changed.notify();
}

void Scene::navigation_committed(const std::string& frame_id, const std::string& url, bool is_error_page) {
  const auto arrived = frame(frame_id);
  if (!arrived) return;
  note_arrival(*arrived);
  stop_navigating(*arrived);
  remove_children(*arrived);
  const NetworkEntry request = traffic.commit(frame_id);
  arrived->awaits_document = !arrived->document && !arrived->parent.expired();
  arrived->url = url;
  arrived->status = request.status;
  arrived->was_redirected = request.follows_redirect;
  arrived->refresh = io::header_value(request.response_headers, "refresh");
  arrived->loaded_at = Clock::now();
  traffic.leave_document(arrived->parent.expired() ? tab_number_of(frame_id) : -1, frame_id);
  arrived->was_posted = request.method == "POST";
  arrived->failure = !is_error_page || request.status >= 400 ? ""
                     : request.failure.empty()               ? "it could not be loaded"
                                                             : request.failure;
  arrived->was_blocked = request.was_blocked;
  // A page that was fetched ahead, or that a service worker gave, comes with no request to refuse.
  if (const auto holder = arrived->tab.lock();
      holder && !is_error_page && url.starts_with("http") && !interception.policy().allows(url))
    tab_failed(holder->id(),
               Error(Code::blocked,
                     "the page went to an address that the navigationPolicy does not allow; use navigate to leave it"));
  const auto parsed = url.starts_with("http") && !is_error_page ? io::parse_url(url) : std::nullopt;
  if (parsed && arrived->parent.expired()) origins.insert(parsed->origin());
  changed.notify();
}

void Scene::navigation_abandoned(const std::string& frame_id) {
  // The document that is being left also says that it has stopped loading.
  if (const auto stayed = frame(frame_id); stayed && !traffic.is_fetching_document(frame_id))
    stayed->is_navigating = false;
  changed.notify();
}

void Scene::url_changed(const std::string& frame_id, const std::string& url) {
  if (const auto moved = frame(frame_id)) {
    note_arrival(*moved);
    // A page may tidy its own address as it starts, but the view that an action leads to came with no status.
    const auto path_of = [](const std::string& address) { return address.substr(0, address.find_first_of("?#")); };
    if (moved->document && moved->document->has_settled && path_of(moved->url) != path_of(url)) moved->status = 0;
    moved->url = url;
    moved->asked_to_go.reset();
    navigation_abandoned(frame_id);
  }
}

void Scene::request_started(const std::string& id, const std::string& frame_id, NetworkEntry entry) {
  if (entry.type == "Document") navigation_started(frame_id, entry.url);
  entry.tab = tab_number_of(frame_id);
  if (const auto own = frame(frame_id)) entry.is_for_tab = own->parent.expired();
  traffic.start(id, frame_id, std::move(entry));
}

void Scene::request_answered(const std::string& id, int status, std::string status_text) {
  const Traffic::Request* request = traffic.answer(id, status, std::move(status_text));
  if (request != nullptr && status >= 400 && !request->entry.url.ends_with("/favicon.ico"))
    publish(failure_of(request->entry), tab_number_of(request->frame));
}

void Scene::request_ended(const std::string& id, const std::string& failure, bool was_cancelled) {
  const Traffic::Request* request = traffic.end(id, failure);
  changed.notify();
  if (request == nullptr || failure.empty()) return;
  if (!was_cancelled && request->entry.status < 400) publish(failure_of(request->entry), tab_number_of(request->frame));
  if (was_cancelled && request->entry.type == "Document") {
    // A navigation that was answered with content and then dropped has become a download.
    if (request->entry.status == 200) ++downloads_due_;
    navigation_abandoned(request->frame);
  }
}

bool Scene::dialog_opened(const std::string& tab_id, core::Dialog dialog) {
  const auto holder = tab(tab_id);
  if (!holder || holder->fault) return false;
  if (dialog.type == "alert" || (dialog.type == "beforeunload" && !holder->is_users)) {
    if (++holder->alerts > max_alerts) {
      tab_failed(tab_id, Error(Code::dialog, "the page keeps opening alerts; use navigate to leave it"));
      return false;
    }
    publish(event::DialogAnswered{dialog}, holder->number);
    return true;
  }
  interrupt(*holder, Error(Code::dialog, "a {} is open; answer it with handle_dialog", dialog.type));
  holder->dialog = dialog;
  publish(event::DialogOpened{std::move(dialog)}, holder->number);
  changed.notify();
  return false;
}

void Scene::dialog_closed(const std::string& tab_id) {
  const auto holder = tab(tab_id);
  if (!holder || !holder->dialog) return;
  holder->dialog.reset();
  holder->interruption = std::make_shared<Cancellation>();
  changed.notify();
}

void Scene::download_started(const std::string& id, const std::string& name) {
  --downloads_due_;
  ++downloads_started_;
  downloads_[id] = name;
  changed.notify();
}

void Scene::download_ended(const std::string& id, event::DownloadEnded outcome) {
  downloads_.erase(id);
  publish(std::move(outcome));
  changed.notify();
}

void Scene::chooser_opened(FileChooser opened) {
  chooser_ = std::move(opened);
  changed.notify();
}

void Scene::logged(LoggedMessage message) {
  message.tab = tab_number_of(message.frame);
  publish(event::ConsoleMessage{message.level, message.text});
  traffic.log(std::move(message));
}

void Scene::announced(const std::string& tab_id, const Json& message) {
  const auto member = [&](std::string_view name) { return io::string_member(message, name); };
  if (member("kind") == "copied") {
    last_copied = member("text");
    last_copier = this;
  }
  if (member("kind") == "flash") publish(event::ShownBriefly{member("text")}, tab_number_of(tab_id));
  if (member("kind") == "password") publish(event::PasswordTyped{member("value")}, tab_number_of(tab_id));
  if (member("kind") == "request") {
    using enum core::CredentialsMode;
    const std::string mode = member("credentials");
    const auto credentials = mode == "omit" ? omit : mode == "include" ? include : same_origin;
    traffic.expect_call(
        member("url"),
        {.credentials = credentials, .origin = member("origin"), .follows_redirects = member("redirect") == "follow"});
  }
  if (member("kind") == "call") {
    const Json call = io::try_parse_json(member("text")).value_or(Json());
    traffic.feeds.calls.publish({tab_number_of(tab_id), io::string_member(call, "name"),
                                 io::string_member(call, "call"), io::to_text(io::member(call, "args"))});
  }
  if (member("kind") == "trial") tails.begin_trial(traffic.activity());
  if (member("kind") == "verdict")
    tails.judge(member("source"), member("tail"), message.value("isWorker", true), traffic.activity());
  if (member("kind") != "corrected") return;
  const event::FieldCorrected field{member("name"), member("was"), member("now")};
  if (field.was == field.now || !core::took_text(field.was, "", field.now)) publish(field, tab_number_of(tab_id));
}

bool Scene::owns_clipboard() const { return shares_clipboard_with_user || (last_copied && last_copier == this); }

Subscription Scene::expect_own_tab() {
  ++own_tabs_due_;
  return {this, [](Scene* scene) { --scene->own_tabs_due_; }};
}

void Scene::document_settled(Document& document, int downloads_announced) {
  document.has_settled = true;
  downloads_due_ += downloads_announced;
}

void Scene::navigation_stopped(const std::string& frame_id) {
  if (const auto stopped = frame(frame_id)) stop_navigating(*stopped);
}

void Scene::forget_announcements(const Tab& tab) {
  popups_due_ = std::min(popups_due_, 0);
  downloads_due_ = std::min(downloads_due_, 0);
  for (const auto& each : tab.frames()) each->asked_to_go.reset();
}

bool Scene::expects_event(const Tab& tab) const {
  return popups_due_ > 0 || downloads_due_ > 0 ||
         std::ranges::any_of(tab.frames(), [](const FramePtr& each) { return each->asked_to_go.has_value(); });
}

int Scene::tab_number_of(const std::string& frame_id) const {
  const auto found = frame(frame_id);
  const auto holder = found ? found->tab.lock() : nullptr;
  return holder ? holder->number : 0;
}

core::Requester Scene::requester_of(const std::string& request_id) const {
  const auto& requests = traffic.requests();
  const auto request =
      std::find_if(requests.rbegin(), requests.rend(), [&](const auto& each) { return each.entry.id == request_id; });
  if (request == requests.rend()) return {};
  core::Requester requester = request->requester;
  const auto note_pages = [&](FramePtr lowest) {
    for (; lowest; lowest = lowest->parent.lock()) {
      if (!lowest->url.empty() && !lowest->url.starts_with("about:")) requester.pages.push_back(lowest->url);
    }
  };
  note_pages(frame(request->frame));
  if (request->entry.type != "Document") return requester;
  requester.credentials = core::CredentialsMode::include;
  requester.navigates_tab = request->entry.is_for_tab;
  // A new window's first page is asked for by its opener.
  if (const TabPtr own = tab(request->frame); own && own->is_blank_popup()) {
    const auto opener = std::ranges::find(tabs_, own->opener, &Tab::number);
    if (opener != tabs_.end()) note_pages((*opener)->main);
  }
  return requester;
}

void Scene::begin_action() {
  popups_due_ = 0;
  downloads_due_ = 0;
  chooser_.reset();
  traffic.begin_action();
  for (const auto& each : tabs_) each->alerts = 0;
}

}  // namespace tiller::web
