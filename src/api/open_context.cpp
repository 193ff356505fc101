#include "api/open_context.hpp"

#include <algorithm>

#include "api/handles.hpp"

namespace tiller::api {
namespace {

/// Most programs never ask for them.
constexpr std::size_t most_arrivals_kept = 1000;
constexpr int most_dialogs_in_a_row = 100;

template <class Arrival>
void keep(std::deque<Arrival>& arrivals, const Arrival& arrival) {
  arrivals.push_back(arrival);
  if (arrivals.size() > most_arrivals_kept) arrivals.pop_front();
}

}  // namespace

Task<> OpenContext::open(const Deadline& deadline) {
  core::Context* const opened = co_await session.driver.context(deadline);
  context_ = &opened->in_browser("a Context or a Page");
  listening_ = {opened->events().subscribe([this](const core::Event& event) { receive(event); }),
                context_->feeds().requests.subscribe([this](RequestStage, const NetworkEntry&) { arrived_.notify(); }),
                context_->feeds().calls.subscribe([this](const event::FunctionCalled& call) { answer_call(call); })};
}

void OpenContext::answer_call(const event::FunctionCalled& call) {
  const auto found = exposed.find({call.tab, call.name});
  if (found == exposed.end()) return;
  const auto settle = [&loop = engine_.loop, held = weak_from_this(), call](const Json& value, bool has_failed) {
    loop.post([&loop, held, tab = call.tab, script = core::answer_to_call(call, value, has_failed)] {
      if (const auto self = held.lock(); self && self->session.driver.has_context(self->context_))
        self->context_->tell(tab, script, loop);
    });
  };
  engine_.run_handler([settle, function = found->second,
                       call] { settle(Access::to_json(function(Value::parse(call.arguments))), false); },
                      [settle] { settle("the exposed function threw", true); });
}

Task<NetworkEntry> OpenContext::next_request(int tab, std::string pattern, Clock::time_point began, bool needs_end,
                                             const Deadline& deadline) {
  for (;;) {
    core::Progress progress = session.driver.reading_progress(deadline);
    const std::vector<NetworkEntry> requests = co_await context().network("", false, progress);
    const auto found = std::ranges::find_if(requests, [&](const NetworkEntry& each) {
      return each.tab == tab && each.started >= began && (!needs_end || each.has_ended || each.status > 0) &&
             (text::fits_pattern(each.url, pattern) ||
              text::fits_pattern(each.url.substr(0, each.url.find('?')), pattern));
    });
    if (found != requests.end()) co_return *found;
    const bool in_time = co_await arrived_.wait(deadline);
    if (!in_time)
      throw Error(Code::timeout, "no {} that matches {} came in time", needs_end ? "response" : "request", pattern);
  }
}

Task<> OpenContext::close() {
  closing_->cancel(Error(Code::stale, "the context has been closed"));
  const Deadline unbounded(engine_.loop);
  const Subscription turn = co_await session.driver.take_turn(unbounded);
  listening_.clear();
  exposed.clear();
  dialog_handlers_.clear();
  co_await session.driver.close(unbounded);
  // Closing is often a destructor's work, which cannot throw.
  for (const std::string& problem : session.driver.recorder().recordings().problems)
    fmt::print(stderr, "tiller: warning: {}\n", problem);
}

core::BrowserContext& OpenContext::context() {
  // A step in plain language can close the session, or start another browser.
  if (!session.driver.has_context(context_)) throw Error(Code::stale, "the context has been closed");
  if (const auto loss = context_->loss()) throw Error(*loss);
  return *context_;
}

void OpenContext::set_dialog_handler(const core::PagePtr& page, DialogHandler handler) {
  std::erase_if(dialog_handlers_, [](const auto& entry) { return entry.first.expired(); });
  dialog_handlers_[page] = std::move(handler);
}

DialogHandler OpenContext::dialog_handler_of(int tab) const {
  for (const auto& [held, handler] : dialog_handlers_) {
    if (const core::PagePtr page = held.lock(); page && page->number() == tab) return handler;
  }
  return nullptr;
}

void OpenContext::receive(const core::Event& event) {
  const auto* change = event.as<event::TabChanged>();
  if (change != nullptr && change->what == event::TabChanged::What::opened) keep(popups_, *change);
  if (const auto* download = event.as<event::DownloadEnded>()) keep(downloads_, *download);
  arrived_.notify();

  const DialogHandler handler = dialog_handler_of(event.tab);
  if (!handler) return;
  if (event.as<event::DialogOpened>() != nullptr)
    engine_.tasks.start(answer_between_calls(shared_from_this(), event.tab));
  if (const auto* answered = event.as<event::DialogAnswered>())
    engine_.run_handler([handler, dialog = to_dialog(answered->dialog, session.driver.secrets())] { handler(dialog); },
                        [] {});
}

Task<> OpenContext::answer_between_calls(std::shared_ptr<OpenContext> self, int tab) {
  const Deadline deadline = self->guarded(Deadline(self->engine_.loop)).cancelled_by(self->engine_.stopping);
  // The event comes from inside the scene, which must finish with it first.
  const Future<> later;
  self->engine_.loop.post([later] { later.resolve({}); });
  co_await later.wait(deadline);
  const Subscription turn = co_await self->session.driver.take_turn(deadline);
  co_await self->answer_dialogs(driver::Tabs::numbered(self->context(), tab), deadline);
}

Task<bool> OpenContext::answer_dialogs(core::PagePtr page, const Deadline& deadline) {
  int answered = 0;
  for (DialogHandler handler; page->dialog() && (handler = dialog_handler_of(page->number())); ++answered) {
    if (answered == most_dialogs_in_a_row)
      throw Error(Code::dialog, "the page keeps opening dialogs; use navigate to leave it");
    const Future<DialogAnswer> deciding;
    const auto decide = [&loop = engine_.loop, deciding](const DialogAnswer& answer) {
      loop.post([deciding, answer] { deciding.resolve(answer); });
    };
    engine_.run_handler(
        [decide, handler, dialog = to_dialog(*page->dialog(), session.driver.secrets())] { decide(handler(dialog)); },
        [decide] { decide(DialogAnswer::dismiss()); });
    const DialogAnswer answer = co_await deciding.get(deadline);
    session.driver.pin(page);
    const core::Command answering{command::HandleDialog{answer.accepts, answer.text}};
    const wire::Report report = co_await session.driver.try_run(answering, deadline, driver::Origin::tiller);
    if (report.error) throw Error(*report.error);
  }
  co_return answered > 0;
}

Task<core::PagePtr> OpenContext::next_popup(core::PagePtr opener, const Deadline& deadline) {
  for (;;) {
    // A tab that the browser gives no opener, as after a Control-click, counts for any page.
    const auto found = std::ranges::find_if(
        popups_, [&](const auto& each) { return each.other == opener->number() || each.other == 0; });
    if (found != popups_.end()) {
      const int tab = found->tab;
      popups_.erase(found);
      const std::vector<core::PagePtr> pages = context().pages();
      const auto popup = std::ranges::find(pages, tab, &core::Page::number);
      co_return popup == pages.end() ? nullptr : *popup;
    }
    const bool in_time = co_await arrived_.wait(deadline);
    if (!in_time) throw Error(Code::timeout, "the page opened no popup in time");
  }
}

Task<event::DownloadEnded> OpenContext::next_download(const Deadline& deadline) {
  while (downloads_.empty()) {
    const bool in_time = co_await arrived_.wait(deadline);
    if (!in_time) throw Error(Code::timeout, "no download ended in time");
  }
  const event::DownloadEnded download = downloads_.front();
  downloads_.pop_front();
  co_return download;
}

}  // namespace tiller::api
