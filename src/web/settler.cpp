#include "web/settler.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "web/settling.hpp"

namespace tiller::web {
namespace {

/// For a runtime's answer to arrive once its own bound has passed.
constexpr Millis answer_margin{5000};
constexpr Millis child_answer_margin{500};

std::uint64_t serial_of(const DocumentPtr& document) { return document ? document->serial : 0; }

bool can_answer(const Frame& frame) {
  return frame.document && !frame.document->is_unresponsive && !frame.is_navigating;
}

class Settler {
 public:
  Settler(const Baseline& baseline, int frames, Progress& progress)
      : baseline_(baseline), progress_(progress), frames_(frames), last_tab_(baseline.last_tab) {}

  /// A popup goes before its opener, which it may block with a dialog.
  Task<Witness> run(View view) {
    std::vector<View> unsettled{view};
    for (int popups = 0; !unsettled.empty();) {
      if (const TabPtr popup = new_popup(view)) {
        last_tab_ = popup->number;
        if (++popups <= Settling::most_documents) unsettled.emplace_back(view.state(), popup);
        if (popups > Settling::most_documents) last_tab_ = std::numeric_limits<int>::max();
      }
      const View watched = unsettled.back();
      co_await settle_tab(watched);
      if (watched.tab()->dialog) break;
      if (!new_popup(view)) unsettled.pop_back();
    }
    // A popup that closes itself has usually handed its result to its opener.
    if (const auto opener = view.tab()->is_closed ? opener_of(view) : std::nullopt) co_await settle_tab(*opener);
    co_return witness_;
  }

 private:
  [[nodiscard]] TabPtr new_popup(const View& view) const {
    const auto& tabs = view.scene().tabs();
    return view.state().awaits_popups && !tabs.empty() && tabs.back()->number > last_tab_ ? tabs.back() : nullptr;
  }

  [[nodiscard]] std::optional<event::StillPending> browser_work(const View& view) const {
    using Work = event::StillPending;
    for (const auto& [id, name] : view.scene().downloads()) {
      if (!baseline_.downloads.contains(id)) return Work{Work::Kind::download, name};
    }
    for (const auto& frame : view.tab()->frames()) {
      if (frame->is_arriving() && !baseline_.navigations.contains({frame->id, frame->destination}))
        return Work{Work::Kind::frame, frame->destination};
    }
    const std::string code = view.scene().traffic.awaited();
    return code.empty() ? std::nullopt : std::optional(Work{Work::Kind::request, code});
  }

  [[nodiscard]] Settling::Facts facts_of(const View& view) const {
    const Tab& tab = *view.tab();
    const auto is_fresh = [](const FramePtr& frame) { return can_answer(*frame) && !frame->document->has_settled; };
    return {.document = serial_of(tab.main->document),
            .is_ready = tab.is_ready,
            .is_navigating = tab.main->is_navigating,
            .expects_event = view.scene().expects_event(tab),
            .has_fresh_frame = std::ranges::any_of(tab.frames(), is_fresh),
            .code_requests = view.scene().traffic.awaited_so_far(),
            .browser_work = browser_work(view),
            .announcement_time =
                Settling::announcement_timeout + (tab.is_blank_popup() ? view.port().popup_delay() : Millis(0))};
  }

  Task<Settling::Round> ask_documents(const View& view, Millis time) {
    const Deadline limit = progress_.within(std::max(time + answer_margin, progress_.for_target().remaining()));
    const DocumentPtr main = co_await view.main_document(limit);
    runtime::Settle method{static_cast<double>(time.count()), std::exchange(frames_, 0),
                           view.state().finishes_animations};
    method.tails = view.scene().tails.tails();
    method.workers = view.scene().tails.workers();
    std::vector<PendingCall> calls;
    std::vector<DocumentPtr> asked;
    for (const auto& frame : view.tab()->frames()) {
      if (frame->document != main && !can_answer(*frame)) continue;
      method.refresh_header = frame->refresh;
      calls.push_back(view.post(asked.emplace_back(frame->document), method));
      // Else a frame whose every answer is an error would be asked until the time was up.
      if (frame->document != main) frame->document->has_settled = true;
    }
    const auto answers = co_await view.gather<runtime::Settled>(std::move(calls), time + child_answer_margin, limit);
    Settling::Round round;
    round.work_may_have_spread = std::ranges::any_of(asked, &Document::is_gone);
    for (const auto& [document, settled] : answers) {
      // Verdicts rise with what they explain: a guard that blocked the press is why another never saw it.
      witness_.verdict = std::max(witness_.verdict, settled.verdict);
      witness_.events.insert(settled.events.begin(), settled.events.end());
      if (document == main) due_ = settled.due;
      round.pending.insert(round.pending.end(), settled.pending.begin(), settled.pending.end());
      round.work_may_have_spread |= answers.size() > 1 && settled.was_active;
      document->has_tails = settled.has_tails;
      view.scene().document_settled(*document, settled.downloads);
    }
    co_return round;
  }

  /// Returns whether there is more to do.
  Task<bool> take_step(const View& view, Settling& settling) {
    using Kind = Settling::Step::Kind;
    view.guarded(progress_.limit()).throw_if_cancelled();
    const Settling::Step step = settling.next(facts_of(view), Clock::now());
    const Millis time = std::max(Millis(0), std::chrono::ceil<Millis>(step.until - Clock::now()));
    if (step.kind == Kind::done) co_return false;
    if (step.kind == Kind::navigation_overdue || progress_.limit().has_passed()) {
      if (!view.tab()->main->is_navigating) throw unresponsive_page();
      throw Error(Code::timeout, "{} did not answer in {} ms", text::shorten(view.tab()->main->destination, 200),
                  progress_.timeouts().navigation.count());
    }
    const Subscription logged = progress_.awaiting(step.kind == Kind::wait_for_commit ? core::Wait::For::navigation
                                                                                      : core::Wait::For::settling);
    if (step.kind == Kind::forget_announcements) {
      view.scene().forget_announcements(*view.tab());
    } else if (step.kind == Kind::ask) {
      Settling::Round round = co_await ask_documents(view, time);
      settling.answered(std::move(round));
    } else {
      const Deadline until = view.guarded(progress_.within(time));
      co_await view.scene().changed.wait(until);
    }
    co_return true;
  }

  Task<> settle_tab(const View& view) {
    const TabPtr& tab = view.tab();
    Settling settling(progress_.timeouts(), baseline_.document, Clock::now());
    for (bool goes_on = true; goes_on;) {
      if (tab->is_closed || new_popup(view)) co_return;
      try {
        goes_on = co_await take_step(view, settling);
      } catch (const Error& error) {
        progress_.throw_if_cancelled();
        if (tab->dialog) co_return;
        if (error.code() != Code::stale) throw;
      }
    }
    for (event::StillPending work : settling.pending()) {
      work.is_call = view.scene().traffic.awaits_call();
      view.publish(work);
    }
    if (const auto due = std::exchange(due_, std::nullopt))
      view.publish(event::StillDue{due->is_refresh, Millis(static_cast<Millis::rep>(due->ms))});
    const Frame& main = *tab->main;
    if (!main.failure.empty() && serial_of(main.document) != baseline_.document) {
      throw Error(main.was_blocked ? Code::blocked : Code::navigation, "cannot open {}: {}",
                  text::shorten(main.url, 200), main.failure);
    }
  }

  const Baseline& baseline_;
  Progress& progress_;
  int frames_;
  int last_tab_;
  std::optional<runtime::Due> due_;
  Witness witness_;
};

}  // namespace

Baseline::Baseline(const View& view)
    : document(serial_of(view.tab()->main->document)),
      last_tab(view.scene().last_tab_number()),
      arrivals(view.tab()->arrivals) {
  for (const auto& [id, name] : view.scene().downloads()) downloads.insert(id);
  for (const auto& frame : view.tab()->frames()) {
    if (frame->is_arriving()) navigations.emplace(frame->id, frame->destination);
  }
}

std::optional<View> opener_of(const View& view) {
  for (const TabPtr& tab : view.scene().tabs()) {
    if (tab->number == view.tab()->opener && !tab->dialog && !tab->fault) return View(view.state(), tab);
  }
  return std::nullopt;
}

Task<> await_tails(View view, bool all, Progress& progress) {
  const runtime::AwaitTails waiting{all};
  for (const FramePtr& frame : view.tab()->frames()) {
    const DocumentPtr document = frame->document;
    if (!document || !document->has_tails) continue;
    const Subscription logged = progress.awaiting(core::Wait::For::settling);
    // The operation itself meets whatever fault ends this wait.
    co_await io::failure_of(view.ask(document, waiting, progress.within(answer_margin)));
    progress.throw_if_cancelled();
    document->has_tails = !all;
  }
}

Task<Witness> settle(View view, const Baseline& baseline, int frames, Progress& progress) {
  Settler settler(baseline, frames, progress);
  co_return co_await settler.run(view);
}

}  // namespace tiller::web
