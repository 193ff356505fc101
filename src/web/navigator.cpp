#include "web/navigator.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr Millis ping_patience{2000};

/// The plain words for the commonest network errors.
std::string explain(const std::string& reason) {
  const auto is = [&](const char* name) { return text::contains(reason, name); };
  if (is("NAME_NOT_RESOLVED") || is("UNKNOWN_HOST")) return fmt::format("there is no such host ({})", reason);
  if (is("CONNECTION_REFUSED")) return fmt::format("nothing listens there ({})", reason);
  if (is("INVALID_AUTH_CREDENTIALS"))
    return "it asks for HTTP authentication; give navigate the right username and password";
  if (is("SSL_PROTOCOL_ERROR")) return fmt::format("it does not speak HTTPS; try http:// ({})", reason);
  return reason;
}

}  // namespace

Task<> Navigator::discard(TabPtr tab, const Deadline& deadline) {
  const Deadline limit = deadline.renewed(Millis(5000));
  view_.port().close_tab(tab->id());
  for (bool in_time = true; in_time && !tab->is_closed && !view_.scene().loss;)
    in_time = co_await view_.scene().changed.wait(limit);
  view_.scene().tab_closed(tab->id());
}

Task<bool> Navigator::replace_tab_if_stuck(const Deadline& deadline) {
  const TabPtr tab = view_.tab();
  if (tab->dialog) {
    view_.scene().report(Event(Event::Kind::dialog, "dismissed a " + tab->dialog->type, tab->dialog->message));
    view_.scene().dialog_closed(tab->id());
    co_await io::failure_of(view_.port().answer_dialog(tab->id(), false, "").get(deadline));
  }
  if (tab->main->is_navigating) view_.port().stop_loading(tab->id());
  const DocumentPtr document = tab->main->document;
  if (document && !tab->fault && !document->is_unresponsive) {
    const Deadline soon = deadline.renewed(ping_patience);
    co_await io::failure_of(view_.ask(document, "title", Json::object(), soon));
    deadline.throw_if_cancelled();
  }
  if (!tab->fault && !tab->dialog && !(document && document->is_unresponsive)) co_return false;
  // Closed first, or the new tab could share the stuck process.
  co_await discard(tab, deadline);
  co_await settler_.open_tab(deadline);
  view_.scene().report(Event(
      Event::Kind::tab,
      fmt::format("tab {} had crashed or was stuck, and tab {} replaces it; its history and sessionStorage are lost",
                  tab->number, view_.tab()->number)));
  co_return true;
}

Task<> Navigator::navigate(const std::string& url, const Deadline& deadline) {
  co_await replace_tab_if_stuck(deadline);
  const TabPtr tab = view_.tab();
  settler_.begin(nullptr);
  const Deadline limit = view_.guarded(deadline.renewed(view_.navigation_limit));
  std::string reason;
  try {
    reason = co_await view_.port().navigate(tab->id(), url).get(limit, url);
  } catch (const Error& error) {
    if (tab->dialog && error.code() == Code::dialog) co_return;
    view_.port().stop_loading(tab->id());
    tab->main->is_navigating = false;
    if (error.code() == Code::browser) throw Error(Code::navigation, "cannot open {}: it is not a valid address", url);
    if (error.code() != Code::timeout) throw;
    throw Error(Code::timeout, "{} did not answer in {} ms", url, view_.navigation_limit.count());
  }
  const auto failure = co_await io::failure_of(settler_.settle(deadline));
  const bool shows_server_error = tab->main->status >= 400 && !text::contains(reason, "AUTH");
  if (failure && (reason.empty() || failure->code() != Code::navigation)) throw Error(*failure);
  if (!reason.empty() && !shows_server_error)
    throw Error(Code::navigation, "cannot open {}: {}", text::shorten(url, 200), explain(reason));
}

Task<> Navigator::traverse(int steps, const Deadline& deadline) {
  const std::string url = view_.tab()->main->url;
  const bool was_replaced = co_await replace_tab_if_stuck(deadline);
  if (was_replaced && steps == 0) co_return co_await navigate(url, deadline);
  settler_.begin(nullptr);
  const FramePtr main = view_.tab()->main;
  main->asked_to_go = Clock::now();
  const bool moved = co_await view_.port().traverse(main->id, steps, deadline);
  if (!moved) {
    main->asked_to_go.reset();
    throw Error(Code::navigation, "this tab has no page to go {} to", steps < 0 ? "back" : "forward");
  }
  co_await settler_.settle(deadline);
}

Task<std::vector<TabInfo>> Navigator::tabs(const Deadline& deadline) {
  std::vector<TabInfo> listed;
  std::vector<std::optional<Question>> titles;
  for (const TabPtr& tab : view_.scene().tabs()) {
    listed.push_back({tab->number, tab->main->url, "", tab == view_.tab()});
    const DocumentPtr& document = tab->main->document;
    titles.emplace_back();
    if (document && !tab->dialog && !tab->fault) titles.back() = view_.post(document, "title", Json::object());
  }
  const Deadline soon = deadline.within(ping_patience);
  for (std::size_t index = 0; index < listed.size(); ++index) {
    const auto& question = titles[index];
    if (!question) continue;
    try {
      const std::string reply = co_await question->reply.get(soon);
      listed[index].title = io::string_member(io::parse_json(reply, "the page's answer"), "value");
    } catch (const Error&) {
      deadline.throw_if_cancelled();
    }
  }
  co_return listed;
}

TabPtr Navigator::tab_numbered(int number) const {
  const auto& all = view_.scene().tabs();
  const auto found = std::ranges::find(all, number, &Tab::number);
  if (found != all.end()) return *found;
  text::Strings numbers;
  for (const auto& tab : all) numbers.push_back(std::to_string(tab->number));
  throw Error(Code::not_found, "there is no tab {}; the tabs are {}", number, text::join(numbers, ", "));
}

Task<> Navigator::switch_tab(int number, const Deadline& deadline) {
  view_.show(tab_numbered(number));
  co_await io::failure_of(view_.port().activate(view_.tab()->id()).get(deadline));
}

Task<> Navigator::close_tab(int number, const Deadline& deadline) {
  const TabPtr tab = number == 0 ? view_.tab() : tab_numbered(number);
  co_await discard(tab, deadline);
  co_await settler_.follow_tabs(deadline);
}

}  // namespace tiller::web
