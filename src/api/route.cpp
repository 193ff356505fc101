#include <atomic>
#include <mutex>

#include "api/handles.hpp"

namespace tiller {

using Answer = core::RouteAnswer;

struct detail::PausedRoute {
  PausedRoute(std::weak_ptr<api::Shared> owner, const core::PausedRequest& paused, core::Route::Respond way_back)
      : shared(std::move(owner)),
        request{paused.method, paused.url, api::by_name(paused.headers), paused.body},
        lacks_body(paused.lacks_body),
        id(paused.id),
        respond(std::move(way_back)) {}
  ~PausedRoute() { try_answer(std::move(last_resort)); }
  PausedRoute(const PausedRoute&) = delete;
  PausedRoute& operator=(const PausedRoute&) = delete;

  bool try_answer(Answer answer) {
    if (is_answered.exchange(true)) return false;
    if (const auto alive = shared.lock())
      alive->engine.loop.post([way_back = std::move(respond), answer = std::move(answer)] { way_back(answer); });
    return true;
  }

  void answer_once(Answer answer) {
    try {
      answer.require_valid();
    } catch (const Error&) {
      api::rethrow_as_failure();
    }
    if (!try_answer(std::move(answer))) throw Failure("invalid", "the request has been answered already");
  }

  void set_last_resort(Answer answer) {
    const std::scoped_lock lock(mutex);
    last_resort = std::move(answer);
  }

  std::weak_ptr<api::Shared> shared;
  std::weak_ptr<api::OpenContext> context;
  Request request;
  bool lacks_body;
  std::string id;
  core::Route::Respond respond;
  std::atomic<bool> is_answered = false;
  std::mutex mutex;
  Answer last_resort{Answer::Kind::resume};  ///< For when it is dropped. A request that was fetched must not go again.
};

namespace {

Task<io::HttpResponse> fetch_in(std::weak_ptr<api::OpenContext> context, io::HttpRequest request, std::string paused_id,
                                const Deadline& deadline) {
  const auto open = context.lock();
  if (!open) throw Error(Code::stale, "the context has been closed");
  co_return co_await open->session.driver.fetch(std::move(request), std::move(paused_id), open->guarded(deadline));
}

Answer answer_with(const Response& response) {
  return {.status = response.status, .headers = api::to_lines(response.headers), .body = response.body};
}

}  // namespace

const Request& Route::request() const { return paused_->request; }
void Route::abort() const { paused_->answer_once({Answer::Kind::abort}); }

void Route::resume(const RequestChanges& changes) const {
  paused_->answer_once(
      {.kind = Answer::Kind::resume,
       .url = changes.url,
       .method = changes.method,
       .request_body = changes.body,
       .request_headers = changes.headers.empty() ? std::nullopt : std::optional(api::to_lines(changes.headers))});
}

Response Route::fetch() const {
  const auto shared = paused_->shared.lock();
  if (!shared) throw Failure("stale", "the browser has been closed");
  if (paused_->lacks_body)
    throw Failure("limit", "the browser does not give this request's body, so it cannot be sent again");
  const Request& own = paused_->request;
  const io::HttpRequest request{.method = own.method,
                                .url = own.url,
                                .headers = api::to_lines(own.headers),
                                .body = own.body,
                                .follows_redirects = true};
  paused_->set_last_resort({Answer::Kind::abort});
  const io::HttpResponse got = shared->engine.call_for_handler<io::HttpResponse>(
      [&](const Deadline& deadline) { return fetch_in(paused_->context, request, paused_->id, deadline); });
  Response response{got.status, got.body, api::by_name(got.headers)};
  // These describe the body as it travelled.
  for (const char* name : {"content-encoding", "content-length", "transfer-encoding"}) response.headers.erase(name);
  paused_->set_last_resort(answer_with(response));
  return response;
}

void Route::fulfill(const Response& response) const {
  Answer answer = answer_with(response);
  if (io::header_value(answer.headers, "content-type").empty()) {
    const bool is_json = io::try_parse_json(response.body).value_or(Json()).is_structured();
    answer.headers.emplace_back("content-type", is_json ? "application/json" : "text/html; charset=utf-8");
  }
  paused_->answer_once(std::move(answer));
}

std::map<std::string, std::string> api::by_name(const io::Headers& headers) {
  std::map<std::string, std::string> named;
  for (const auto& [name, value] : headers) {
    const auto [entry, is_new] = named.try_emplace(text::lower(name), value);
    // A cookie may hold a comma.
    if (!is_new) entry->second += (entry->first == "set-cookie" ? "\n" : ", ") + value;
  }
  return named;
}

io::Headers api::to_lines(const std::map<std::string, std::string>& headers) {
  io::Headers lines;
  for (const auto& [name, value] : headers) {
    for (const std::string& line :
         text::lower(name) == "set-cookie" ? text::split_list(value, '\n') : text::Strings{value})
      lines.emplace_back(name, line);
  }
  return lines;
}

Task<> api::add_route(Turn& turn, std::string pattern, RouteHandler handler) {
  if (!handler) throw Error(Code::invalid, "a route needs a handler");
  core::Route route{.pattern = core::whole_route_pattern(pattern), .tab = turn.page ? turn.page->number() : 0};
  route.handler = [&engine = turn.target.shared->engine, shared = std::weak_ptr(turn.target.shared),
                   context = turn.target.context, own = std::make_shared<RouteHandler>(std::move(handler))](
                      const core::PausedRequest& request, core::Route::Respond respond) {
    const auto paused = std::make_shared<detail::PausedRoute>(shared, request, std::move(respond));
    paused->context = context;
    engine.run_handler([own, paused] { (*own)(Access::make_route(paused)); },
                       [paused] { paused->try_answer({Answer::Kind::abort}); });
  };
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  co_await turn.open.context().add_route(std::move(route), progress);
}

Task<> api::remove_route(Turn& turn, std::string pattern) {
  core::Progress progress = turn.driver.reading_progress(turn.deadline);
  co_await turn.open.context().remove_routes(core::whole_route_pattern(pattern), turn.page ? turn.page->number() : 0,
                                             progress);
}

}  // namespace tiller
