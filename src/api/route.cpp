#include <atomic>

#include "api/handles.hpp"

namespace tiller {

using Answer = core::RouteAnswer;

struct detail::PausedRoute {
  PausedRoute(std::weak_ptr<api::Shared> owner, const core::PausedRequest& paused, core::Route::Respond way_back)
      : shared(std::move(owner)), request{paused.method, paused.url, {}, paused.body}, respond(std::move(way_back)) {
    for (const auto& [name, value] : paused.headers) request.headers[text::lower(name)] = value;
  }
  ~PausedRoute() { try_answer({Answer::Kind::resume}); }
  PausedRoute(const PausedRoute&) = delete;
  PausedRoute& operator=(const PausedRoute&) = delete;

  bool try_answer(Answer answer) {
    if (is_answered.exchange(true)) return false;
    if (const auto alive = shared.lock())
      alive->engine.loop.post([way_back = std::move(respond), answer = std::move(answer)] { way_back(answer); });
    return true;
  }

  void answer_once(Answer answer) {
    if (!try_answer(std::move(answer))) throw Failure("invalid", "the request has been answered already");
  }

  std::weak_ptr<api::Shared> shared;
  std::weak_ptr<api::OpenContext> context;
  Request request;
  core::Route::Respond respond;
  std::atomic<bool> is_answered = false;
};

namespace {

/// The browser would refuse a bad one, and leave the request waiting for ever.
void require_valid(const std::map<std::string, std::string>& headers) {
  try {
    for (const auto& [name, value] : headers) io::require_valid_header(name, value);
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
}

Task<io::HttpResponse> fetch_in(std::weak_ptr<api::OpenContext> context, io::HttpRequest request,
                                const Deadline& deadline) {
  const auto open = context.lock();
  if (!open) throw Error(Code::stale, "the context has been closed");
  co_return co_await open->session.driver.fetch(std::move(request), open->guarded(deadline));
}

}  // namespace

const Request& Route::request() const { return paused_->request; }
void Route::abort() const { paused_->answer_once({Answer::Kind::abort}); }

void Route::resume(const RequestChanges& changes) const {
  require_valid(changes.headers);
  paused_->answer_once({.kind = Answer::Kind::resume,
                        .headers = {changes.headers.begin(), changes.headers.end()},
                        .url = changes.url,
                        .method = changes.method,
                        .request_body = changes.body});
}

Response Route::fetch() const {
  const auto shared = paused_->shared.lock();
  if (!shared) throw Failure("stale", "the browser has been closed");
  const Request& own = paused_->request;
  const io::HttpRequest request{.method = own.method,
                                .url = own.url,
                                .headers = {own.headers.begin(), own.headers.end()},
                                .body = own.body,
                                .follows_redirects = true};
  const io::HttpResponse got = shared->engine.call_for_handler<io::HttpResponse>(
      [&](const Deadline& deadline) { return fetch_in(paused_->context, request, deadline); });
  Response response{got.status, got.body};
  for (const auto& [name, value] : got.headers) {
    if (name != "content-encoding" && name != "content-length" && name != "transfer-encoding")
      response.headers[name] = value;
  }
  return response;
}

void Route::fulfill(const Response& response) const {
  if (response.status < 200 || response.status > 599) throw Failure("invalid", "a status is from 200 to 599");
  require_valid(response.headers);
  Answer answer{
      .status = response.status, .headers = {response.headers.begin(), response.headers.end()}, .body = response.body};
  if (io::header_value(answer.headers, "content-type").empty()) {
    const bool is_json = io::try_parse_json(response.body).value_or(Json()).is_structured();
    answer.headers.emplace_back("content-type", is_json ? "application/json" : "text/html; charset=utf-8");
  }
  paused_->answer_once(std::move(answer));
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
