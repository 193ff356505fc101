#include "web/navigator.hpp"

#include "io/text.hpp"
#include "web/action.hpp"
#include "web/tabs.hpp"

namespace tiller::web {
namespace {

constexpr Millis ping_timeout{2000};

/// The plain words for the commonest of the browser's network errors.
std::string explain(const std::string& reason) {
  const auto is = [&](const char* name) { return text::contains(reason, name); };
  if (is("NAME_NOT_RESOLVED") || is("UNKNOWN_HOST")) return fmt::format("there is no such host ({})", reason);
  if (is("CONNECTION_REFUSED")) return fmt::format("nothing listens there ({})", reason);
  if (is("INVALID_AUTH_CREDENTIALS"))
    return "it asks for HTTP authentication; give navigate the right username and password";
  if (is("SSL_PROTOCOL_ERROR")) return fmt::format("it does not speak HTTPS; try http:// ({})", reason);
  return reason;
}

/// Page.navigate hangs on a stuck page, and only closing its tab always frees it. Returns whether it did.
Task<bool> replace_tab_if_stuck(View& view, Progress& progress) {
  const TabPtr tab = view.tab();
  if (tab->dialog) {
    view.publish(event::DialogAnswered{*tab->dialog, false});
    view.scene().dialog_closed(tab->id());
    const Deadline limit = progress.for_answer();
    co_await io::failure_of(view.port().answer_dialog(tab->id(), false, "").get(limit));
  }
  if (tab->main->is_navigating) view.port().stop_loading(tab->id());
  const DocumentPtr document = tab->main->document;
  if (document && !tab->fault && !document->is_unresponsive) {
    co_await io::failure_of(view.ask(document, runtime::Title(), progress.within(ping_timeout)));
    progress.throw_if_cancelled();
  }
  if (!tab->fault && !tab->dialog && !(document && document->is_unresponsive)) co_return false;
  // Closed first, or the new tab could share the stuck process.
  tab->is_announced = false;
  tab->is_being_replaced = true;
  const Subscription replacing(tab.get(), [](Tab* old) { old->is_being_replaced = false; });
  // Stopped halfway, this would lose the tab without a word, so a cancellation takes effect only afterwards.
  Progress to_the_end(Deadline(progress.limit().loop()), progress.timeouts());
  co_await close_tab(view.state(), tab, to_the_end.limit());
  const TabPtr fresh = co_await open_tab(view.state(), to_the_end);
  view = View(view.state(), fresh);
  view.scene().interception.move_routes(tab->number, fresh->number);
  view.publish(event::TabChanged{event::TabChanged::What::replaced, tab->number, fresh->number});
  progress.throw_if_cancelled();
  co_return true;
}

/// A navigation that the caller asked for, unlike one that a click began, is stopped when its time is up.
void stop_navigation(const View& view) {
  view.port().stop_loading(view.tab()->id());
  view.scene().navigation_stopped(view.tab()->id());
}

Task<> settle_or_stop(Action& action) {
  const auto failure = co_await io::failure_of(action.settle());
  if (!failure) co_return;
  if (failure->code() == Code::timeout && action.view.tab()->main->is_navigating) stop_navigation(action.view);
  throw Error(*failure);
}

/// For a navigation that has settled, and brought the tab to nothing new.
Error stayed(const View& view, const std::string& where) {
  if (view.tab()->dialog)
    return {Code::dialog, "the page asks before it lets the tab go {}; answer with handle_dialog", where};
  return {Code::navigation, "the tab did not go {}: the server sent no page, or the page kept it from leaving", where};
}

}  // namespace

Task<Arrival> navigate(View& view, std::string url, Progress& progress) {
  co_await replace_tab_if_stuck(view, progress);
  const TabPtr tab = view.tab();
  Action action(view, progress);
  action.begin(nullptr);
  const int arrivals = tab->main->arrivals;
  const int downloads = view.scene().downloads_started();
  const Deadline limit = view.guarded(progress.within(progress.timeouts().navigation));
  std::string reason;
  try {
    const Subscription logged = progress.awaiting(core::Wait::For::navigation);
    reason = co_await view.port().navigate(tab->id(), url).get(limit, url);
  } catch (const Error& error) {
    if (!tab->dialog || error.code() != Code::dialog) {
      stop_navigation(view);
      if (error.code() == Code::browser) throw Error(Code::navigation, "cannot open {}: {}", url, error.what());
      if (error.code() != Code::timeout) throw;
      throw Error(Code::timeout, "{} did not answer in {} ms", url, progress.timeouts().navigation.count());
    }
  }
  const auto failure = co_await io::failure_of(settle_or_stop(action));
  const bool shows_server_error = tab->main->status >= 400 && !text::contains(reason, "AUTH");
  if (failure && (reason.empty() || failure->code() != Code::navigation)) throw Error(*failure);
  if (!reason.empty() && !shows_server_error)
    throw Error(Code::navigation, "cannot open {}: {}", text::shorten(url, 200), explain(reason));
  const bool has_arrived = tab->main->arrivals != arrivals || tab->is_closed;
  if (!has_arrived && view.scene().downloads_started() == downloads)
    throw stayed(view, "to " + text::shorten(url, 200));
  co_return Arrival{Evidence::confirmed(Evidence::Observation::page_reacted), !has_arrived};
}

Task<Acted> traverse(View& view, int steps, Progress& progress) {
  const std::string url = view.tab()->main->url;
  const bool was_replaced = co_await replace_tab_if_stuck(view, progress);
  if (was_replaced && steps == 0) {
    const Arrival arrival = co_await navigate(view, url, progress);
    co_return Acted{arrival.evidence};
  }
  const int arrivals = view.tab()->arrivals;
  Action action(view, progress);
  action.begin(nullptr);
  view.scene().navigation_requested(view.tab()->id(), url);
  const Deadline limit = progress.for_answer();
  if (steps == 0 && view.tab()->main->was_posted) view.publish(event::PostedAgain{url});
  const int sent_before = progress.inputs_sent();
  progress.begin_input();
  const bool moved = co_await view.port().traverse(view.tab()->id(), steps, limit);
  progress.confirm_input();
  if (!moved) {
    progress.withdraw_input(sent_before);
    view.scene().forget_announcements(*view.tab());
    throw Error(Code::navigation, "this tab has no page to go {} to", steps < 0 ? "back" : "forward");
  }
  co_await settle_or_stop(action);
  if (view.tab()->arrivals == arrivals)
    throw stayed(view, steps < 0 ? "back" : steps > 0 ? "forward" : "to its address again");
  co_return Acted{Evidence::confirmed(Evidence::Observation::page_reacted)};
}

}  // namespace tiller::web
