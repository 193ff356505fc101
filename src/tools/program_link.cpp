#include "tools/program_link.hpp"

namespace tiller::tools {
namespace {

/// A program that never calls again must not make these grow without end.
constexpr std::size_t most_news = 20'000;

Json news_of(const core::Event& happened) {
  if (const auto* dialog = happened.as<event::DialogAnswered>())
    return {
        {"kind", "dialog"}, {"tab", happened.tab}, {"type", dialog->dialog.type}, {"message", dialog->dialog.message}};
  if (const auto* change = happened.as<event::TabChanged>();
      change != nullptr && change->what == event::TabChanged::What::opened)
    return {{"kind", "page"}, {"tab", change->tab}, {"opener", change->other}};
  if (const auto* download = happened.as<event::DownloadEnded>())
    return {{"kind", "download"},
            {"tab", happened.tab},
            {"name", download->name},
            {"path", download->path.string()},
            {"isSaved", download->how == event::DownloadEnded::How::saved}};
  if (happened.as<event::FileChooserOpened>() != nullptr) return {{"kind", "filechooser"}, {"tab", happened.tab}};
  return nullptr;
}

Json news_of(RequestStage stage, const NetworkEntry& entry) {
  Json news = {{"tab", entry.tab}, {"id", entry.id}};
  if (stage == RequestStage::started)
    news.update({{"kind", "request"},
                 {"method", entry.method},
                 {"url", entry.url},
                 {"type", entry.type},
                 {"isForTab", entry.is_for_tab},
                 {"headers", to_pairs(entry.request_headers)},
                 {"body", entry.lacks_request_body ? Json() : Json(text::to_base64(entry.request_body))}});
  if (stage == RequestStage::answered)
    news.update({{"kind", "response"},
                 {"status", entry.status},
                 {"statusText", entry.status_text},
                 {"headers", to_pairs(entry.response_headers)}});
  if (const auto& transport = entry.transport; transport && stage == RequestStage::answered)
    news["transport"] = {{"protocol", transport->protocol},
                         {"ipAddress", transport->address},
                         {"port", transport->port},
                         {"isFromServiceWorker", transport->is_from_service_worker},
                         {"certificate", transport->certificate}};
  // By now the browser has told the headers that it added, such as cookies.
  if (stage != RequestStage::started) news["sentHeaders"] = to_pairs(entry.request_headers);
  if (stage == RequestStage::ended) news.update({{"kind", "end"}, {"failure", entry.failure}});
  return news;
}

}  // namespace

Json to_pairs(const io::Headers& headers) {
  Json pairs = Json::array();
  for (const auto& [name, value] : headers) pairs.push_back(Json::array({name, value}));
  return pairs;
}

ProgramLink::ProgramLink(core::BrowserContext& context_to_follow, const Secrets& secrets)
    : context(context_to_follow), secrets_(secrets) {
  Feeds& feeds = context.feeds();
  listening_ = {
      context.events().subscribe([this](const core::Event& happened) {
        add(happened.as<event::DialogOpened>() != nullptr ? Json{{"kind", "asking"}, {"tab", happened.tab}}
                                                          : news_of(happened));
      }),
      feeds.requests.subscribe([this](RequestStage stage, const NetworkEntry& entry) { add(news_of(stage, entry)); }),
      feeds.console.subscribe([this](const LoggedMessage& message) {
        add({{"kind", "console"},
             {"tab", message.tab},
             {"level", message.level},
             {"text", message.text},
             {"isUncaught", message.is_uncaught}});
      }),
      feeds.calls.subscribe([this](const event::FunctionCalled& call) {
        add({{"kind", "call"}, {"tab", call.tab}, {"name", call.name}, {"id", call.id}, {"arguments", call.arguments}},
            true);
      })};
}

void ProgramLink::add(Json news, bool is_urgent) {
  if (news.is_null() || (news_.size() >= most_news && !is_urgent)) return;
  // A paused request goes on with what the program gives back, and so it must be told the truth.
  if (news["kind"] != "route") secrets_.redact_all(news, Audience::program);
  news_.push_back(std::move(news));
  has_urgent_news_ |= is_urgent;
  told_.notify();
}

Json ProgramLink::take_news() {
  has_urgent_news_ = false;
  return std::exchange(news_, Json::array());
}

Task<Json> ProgramLink::await_news(bool any, Deadline deadline) {
  for (bool in_time = true; in_time && !is_closed && !has_urgent_news_ && !(any && !news_.empty());)
    in_time = co_await told_.wait(deadline);
  co_return take_news();
}

core::Route ProgramLink::route_for(int tab) {
  core::Route route{.pattern = "**", .tab = tab, .is_last_resort = true};
  route.handler = [this, alive = std::weak_ptr(lives_)](const core::PausedRequest& request,
                                                        core::Route::Respond respond) {
    if (alive.expired()) return respond({core::RouteAnswer::Kind::abort});
    paused_[++last_route_] = std::move(respond);
    add({{"kind", "route"},
         {"tab", request.tab},
         {"route", last_route_},
         {"id", request.id},
         {"method", request.method},
         {"url", request.url},
         {"type", request.is_navigation ? "Document" : request.type},
         {"headers", to_pairs(request.headers)},
         {"body", request.lacks_body ? Json() : Json(text::to_base64(request.body))}},
        true);
  };
  return route;
}

void ProgramLink::answer(int route, core::RouteAnswer answer) {
  answer.require_valid();
  auto paused = paused_.extract(route);
  if (paused.empty()) throw Error(Code::invalid, "the request has been answered already");
  paused.mapped()(std::move(answer));
}

void ProgramLink::close() {
  is_closed = true;
  listening_.clear();
  told_.notify();
}

}  // namespace tiller::tools
