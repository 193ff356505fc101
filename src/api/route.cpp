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
  Request request;
  core::Route::Respond respond;
  std::atomic<bool> is_answered = false;
};

const Request& Route::request() const { return paused_->request; }
void Route::abort() const { paused_->answer_once({Answer::Kind::abort}); }
void Route::resume() const { paused_->answer_once({Answer::Kind::resume}); }

void Route::fulfill(const Response& response) const {
  // The browser would refuse these, and leave the request waiting for ever.
  if (response.status < 200 || response.status > 599) throw Failure("invalid", "a status is from 200 to 599");
  try {
    for (const auto& [name, value] : response.headers) io::require_valid_header(name, value);
  } catch (const Error&) {
    api::rethrow_as_failure();
  }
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
                   own = std::make_shared<RouteHandler>(std::move(handler))](const core::PausedRequest& request,
                                                                             core::Route::Respond respond) {
    const auto paused = std::make_shared<detail::PausedRoute>(shared, request, std::move(respond));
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
