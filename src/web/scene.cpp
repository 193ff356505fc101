#include "web/scene.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::web {
namespace {

constexpr std::size_t max_events_of_a_kind = 5;
constexpr std::size_t max_origins = 100;

void end_document(Frame& frame) {
  if (const auto document = std::exchange(frame.document, nullptr)) {
    document->life->cancel(Error(Code::stale, "its page is gone"));
  }
}

void stop_navigating(Frame& frame) {
  frame.is_navigating = false;
  frame.asked_to_go.reset();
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

Event describe_open(const Dialog& dialog) {
  return {Event::Kind::dialog, fmt::format("a {} is open; answer it with handle_dialog", dialog.type), dialog.message};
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
  if (!opener.empty()) --popups_due;
  if (frame(id)) return tab(id);
  if (tabs_.size() >= max_tabs) {
    report({Event::Kind::tab, fmt::format("a new tab was closed: the limit is {}", max_tabs)});
    return nullptr;
  }
  auto opened = std::make_shared<Tab>();
  opened->number = ++last_tab_number_;
  opened->opener = tab(opener);
  opened->main = frames_[id] = std::make_shared<Frame>(Frame{.id = id, .tab = opened, .url = "about:blank"});
  if (!opener.empty()) opened->main->asked_to_go = Clock::now();
  tabs_.push_back(opened);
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

void Scene::browser_lost(const Error& reason) {
  loss = reason;
  for (const auto& each : tabs_) tab_failed(each->id(), reason);
  changed.notify();
}

void Scene::popup_announced() {
  ++popups_due;
  changed.notify();
}

void Scene::frame_attached(const std::string& id, const std::string& parent) {
  const auto holder = frame(parent);
  if (!holder || frame(id)) return;
  holder->children.push_back(frames_[id] =
                                 std::make_shared<Frame>(Frame{.id = id, .tab = holder->tab, .parent = holder}));
  changed.notify();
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
  holder->document = std::make_shared<Document>(Document{.frame = holder});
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
  stop_navigating(*arrived);
  remove_children(*arrived);
  const NetworkEntry request = traffic.commit(frame_id);
  arrived->url = url;
  arrived->status = request.status;
  arrived->failure = !is_error_page || request.status >= 400 ? ""
                     : request.failure.empty()               ? "it could not be loaded"
                                                             : request.failure;
  const auto parsed = url.starts_with("http") && !is_error_page ? io::parse_url(url) : std::nullopt;
  if (parsed && arrived->parent.expired() && origins.size() < max_origins) origins.insert(parsed->origin());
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
    moved->url = url;
    moved->asked_to_go.reset();
    navigation_abandoned(frame_id);
  }
}

void Scene::request_started(const std::string& id, const std::string& frame_id, NetworkEntry entry) {
  if (entry.type == "Document") navigation_started(frame_id, entry.url);
  traffic.start(id, frame_id, std::move(entry));
}

void Scene::request_answered(const std::string& id, int status) {
  if (auto failure = traffic.answer(id, status)) report(std::move(*failure));
}

void Scene::request_ended(const std::string& id, const std::string& failure, bool was_cancelled) {
  const Traffic::Request* request = traffic.end(id, failure);
  changed.notify();
  if (request == nullptr || failure.empty()) return;
  if (!was_cancelled && request->entry.status < 400) report(Traffic::describe_failure(request->entry));
  if (was_cancelled && request->entry.type == "Document") {
    // A navigation that was answered with content and then dropped has become a download.
    if (request->entry.status == 200) ++downloads_due;
    navigation_abandoned(request->frame);
  }
}

bool Scene::dialog_opened(const std::string& tab_id, Dialog dialog) {
  const auto holder = tab(tab_id);
  if (!holder || holder->fault) return false;
  if (dialog.type == "alert" || dialog.type == "beforeunload") {
    if (++holder->alerts > max_alerts) {
      tab_failed(tab_id, Error(Code::dialog, "the page keeps opening alerts; navigate gets out"));
      return false;
    }
    report({Event::Kind::dialog, dialog.type == "alert" ? "accepted an alert" : "accepted a beforeunload warning",
            dialog.message});
    return true;
  }
  interrupt(*holder, Error(Code::dialog, "a {} is open; answer it with handle_dialog", dialog.type));
  holder->dialog = std::move(dialog);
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
  --downloads_due;
  downloads[id] = name;
  changed.notify();
}

void Scene::download_ended(const std::string& id, Event outcome) {
  downloads.erase(id);
  report(std::move(outcome));
  changed.notify();
}

void Scene::chooser_opened(FileChooser opened) {
  chooser = std::move(opened);
  changed.notify();
}

void Scene::logged(ConsoleEntry entry) {
  if (entry.level == "error")
    report({Event::Kind::console_error, "", entry.text.substr(0, entry.text.find("\n    at "))});
  traffic.log(std::move(entry));
}

void Scene::report(Event event) {
  if (std::ranges::find(events_, event) != events_.end()) return;
  if (static_cast<std::size_t>(std::ranges::count(events_, event.kind, &Event::kind)) < max_events_of_a_kind) {
    events_.push_back(std::move(event));
  } else {
    ++dropped_events_;
  }
}

std::vector<Event> Scene::take_events() {
  if (const std::size_t dropped = std::exchange(dropped_events_, 0); dropped > 0) {
    events_.push_back(
        {Event::Kind::note, fmt::format("{} more such; see get_console, get_network or list_tabs", dropped)});
  }
  return std::exchange(events_, {});
}

void Scene::begin_action() {
  popups_due = 0;
  downloads_due = 0;
  chooser.reset();
  traffic.begin_action();
  for (const auto& each : tabs_) each->alerts = 0;
}

}  // namespace tiller::web
