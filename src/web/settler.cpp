#include "web/settler.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {
namespace {

/// The browser says nothing when it declines a navigation, a popup or a download.
constexpr Millis announcement_patience{300};
/// For the runtime's answer to arrive once its own bound has passed.
constexpr Millis answer_margin{5000};
constexpr int most_documents = 10;

}  // namespace

void Settler::begin(const DocumentPtr& begun) {
  Scene& scene = view_.scene();
  scene.begin_action();
  document_at_start_ = view_.tab()->main->document;
  earlier_work_.clear();
  for (const auto& [id, name] : scene.downloads) earlier_work_.push_back(id);
  for (const auto& frame : view_.tab()->frames()) {
    if (frame->is_navigating) earlier_work_.push_back(frame->id + frame->destination);
  }
  view_.tell_others(begun, "beginAction");
}

Task<> Settler::open_tab(const Deadline& deadline) {
  Scene& scene = view_.scene();
  if (scene.tabs().size() >= Scene::max_tabs)
    throw Error(Code::limit, "{} tabs are open, which is the limit", Scene::max_tabs);
  const Deadline limit = deadline.renewed(Millis(20'000));
  const std::string id = co_await view_.port().open_tab().get(limit);
  for (TabPtr tab = scene.tab(id); !tab || !(tab->is_ready || tab->fault); tab = scene.tab(id)) {
    if (scene.loss) throw Error(*scene.loss);
    const bool moved = co_await scene.changed.wait(limit);
    if (!moved) throw Error(Code::timeout, "the browser did not open a tab in time");
  }
  view_.show(scene.tab(id));
  last_known_tab_ = std::max(last_known_tab_, view_.tab()->number);
}

Task<bool> Settler::follow_tabs(const Deadline& deadline) {
  Scene& scene = view_.scene();
  const TabPtr before = view_.tab();
  for (const TabPtr& tab : scene.tabs()) {
    if (tab->number <= last_known_tab_) continue;
    last_known_tab_ = tab->number;
    scene.report(Event(Event::Kind::tab, fmt::format("tab {} opened", tab->number)));
    if (follows_new_tabs_) view_.show(tab);
  }
  if (view_.tab()->is_closed) {
    scene.report(Event(Event::Kind::tab, fmt::format("tab {} closed", view_.tab()->number)));
    const TabPtr opener = view_.tab()->opener.lock();
    if (scene.tabs().empty()) co_await open_tab(deadline);
    view_.show(opener && !opener->is_closed ? opener : scene.tabs().back());
  }
  if (view_.tab() == before) co_return false;
  view_.port().activate(view_.tab()->id());
  scene.report(Event(Event::Kind::note, fmt::format("tab {} is now current", view_.tab()->number)));
  co_return true;
}

std::string Settler::browser_work() const {
  const Scene& scene = view_.scene();
  const auto is_new = [&](const std::string& key) {
    return std::ranges::find(earlier_work_, key) == earlier_work_.end();
  };
  for (const auto& [id, name] : scene.downloads) {
    if (is_new(id)) return "download " + name;
  }
  for (const auto& frame : view_.tab()->frames()) {
    if (frame->is_navigating && is_new(frame->id + frame->destination)) return "frame " + frame->destination;
  }
  const std::string code = scene.traffic.awaited();
  return code.empty() ? "" : "request " + code;
}

bool Settler::expects_event() const {
  const Scene& scene = view_.scene();
  return scene.popups_due > 0 || scene.downloads_due > 0 || !view_.tab()->is_ready ||
         std::ranges::any_of(view_.tab()->frames(),
                             [](const FramePtr& frame) { return frame->asked_to_go.has_value(); });
}

Task<> Settler::await_commit(const Deadline& deadline) {
  Scene& scene = view_.scene();
  const Deadline soon = view_.guarded(deadline.renewed(announcement_patience));
  for (bool in_time = true; in_time && expects_event();) in_time = co_await scene.changed.wait(soon);
  scene.popups_due = std::min(scene.popups_due, 0);
  scene.downloads_due = std::min(scene.downloads_due, 0);
  for (const auto& frame : view_.tab()->frames()) frame->asked_to_go.reset();

  const FramePtr main = view_.tab()->main;
  const Deadline limit = view_.guarded(deadline.renewed(view_.navigation_limit));
  while (main->is_navigating) {
    const bool moved = co_await scene.changed.wait(limit);
    if (moved) continue;
    view_.port().stop_loading(main->id);
    main->is_navigating = false;
    throw Error(Code::timeout, "{} did not answer in {} ms", text::shorten(main->destination, 200),
                view_.navigation_limit.count());
  }
}

Task<bool> Settler::run_round(Progress& progress, const Deadline& deadline) {
  Scene& scene = view_.scene();
  const Deadline answer_limit = deadline.renewed(progress.limit.remaining() + answer_margin);
  const DocumentPtr main = co_await view_.main_document(answer_limit);
  Json arguments = argument("ms", progress.limit.remaining().count());
  arguments["frames"] = std::exchange(progress.frames, 0);
  const std::size_t code_requests = scene.traffic.awaited_so_far();
  std::vector<Question> questions;
  for (const auto& frame : view_.tab()->frames()) {
    const DocumentPtr& document = frame->document;
    if (document == main || (document && !document->is_unresponsive && !frame->is_navigating))
      questions.push_back(view_.post(document, "settle", arguments));
  }
  const std::vector<Answer> answers =
      co_await view_.gather(questions, progress.limit.remaining() + Millis(500), answer_limit);

  // Work that ends in one frame may start work in another, and a script that arrives may start more.
  bool is_quiet = scene.traffic.awaited_so_far() == code_requests;
  progress.pending.clear();
  for (const auto& [document, value] : answers) {
    const std::string verdict = io::string_member(value, "verdict");
    if (verdict == "missed" || verdict == "unseen") progress.verdict = Verdict::missed;
    for (const Json& work : io::member(value, "pending")) progress.pending.push_back(work.get<std::string>());
    scene.downloads_due += static_cast<int>(io::number_member(value, "downloads"));
    if (answers.size() > 1 && io::flag_member(value, "waited")) is_quiet = false;
    document->has_settled = true;
  }
  const Deadline limit = view_.guarded(progress.limit);
  for (bool in_time = true; in_time && !view_.tab()->main->is_navigating && !browser_work().empty();) {
    is_quiet = false;
    in_time = co_await scene.changed.wait(limit);
  }
  if (view_.tab()->main->is_navigating || main->is_gone() || expects_event()) co_return false;
  if (std::string work = browser_work(); !work.empty()) progress.pending.push_back(std::move(work));
  const auto is_fresh = [](const FramePtr& frame) {
    return frame->document && !frame->document->has_settled && !frame->document->is_unresponsive &&
           !frame->is_navigating;
  };
  co_return progress.limit.has_passed() || (is_quiet && std::ranges::none_of(view_.tab()->frames(), is_fresh));
}

Task<Verdict> Settler::settle(const Deadline& deadline, int frames) {
  Progress progress{.limit = deadline.renewed(patience), .frames = frames};
  DocumentPtr document = document_at_start_.lock();
  int documents = 0;
  int rounds_overdue = 0;
  for (bool is_quiet = false; !is_quiet && rounds_overdue < 2;) {
    co_await follow_tabs(deadline);
    const TabPtr tab = view_.tab();
    try {
      co_await await_commit(deadline);
      // Each new document gets its own time, up to a point: some pages reload for ever.
      if (std::exchange(document, tab->main->document) != tab->main->document && ++documents <= most_documents) {
        progress.limit = deadline.renewed(patience);
        rounds_overdue = 0;
      }
      is_quiet = co_await run_round(progress, deadline);
    } catch (const Error& error) {
      deadline.throw_if_cancelled();
      if (tab->dialog) co_return progress.verdict;
      if (error.code() != Code::stale) throw;
    }
    if (is_quiet && view_.scene().tabs().back()->number > last_known_tab_) is_quiet = false;
    if (progress.limit.has_passed()) ++rounds_overdue;
  }
  for (const auto& work : progress.pending) view_.scene().report(Event(Event::Kind::pending, "", work));

  const Frame& main = *view_.tab()->main;
  if (!main.failure.empty() && main.document != document_at_start_.lock()) {
    throw Error(main.failure.starts_with("blocked") ? Code::blocked : Code::navigation, "cannot open {}: {}",
                text::shorten(main.url, 200), main.failure);
  }
  co_return progress.verdict;
}

}  // namespace tiller::web
