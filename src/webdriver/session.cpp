#include "webdriver/session.hpp"

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::webdriver {
namespace {

/// Appium ends a session after 60 idle seconds, unless it is told another limit.
constexpr Millis usual_idle_limit{60'000};
constexpr Millis parting_limit{10'000};

Code code_for(const std::string& name) {
  static const std::map<std::string, Code> codes{{"no such element", Code::not_found},
                                                 {"stale element reference", Code::stale},
                                                 {"invalid session id", Code::crashed},
                                                 {"invalid argument", Code::invalid},
                                                 {"invalid selector", Code::invalid},
                                                 {"invalid element state", Code::disabled},
                                                 {"element not interactable", Code::covered},
                                                 {"unknown command", Code::unsupported},
                                                 {"unknown method", Code::unsupported},
                                                 {"unsupported operation", Code::unsupported},
                                                 {"unexpected alert open", Code::dialog},
                                                 {"no such alert", Code::dialog},
                                                 {"timeout", Code::timeout}};
  return codes.contains(name) ? codes.at(name) : Code::browser;
}

Error no_session(const std::string& server, const Error& cause) {
  return Error::unavailable(Code::browser,
                            fmt::format("{} gave no session: {}", without_credentials(server), cause.what()));
}

Task<Json> exchange(io::HttpClient& http, const char* method, std::string url, Json body, const Deadline& deadline) {
  io::HttpRequest request;
  request.method = method;
  request.url = without_credentials(url);
  add_credentials(url, request.headers);
  request.max_response_bytes = std::size_t{64} << 20U;
  // A grid refuses any other type, even for a DELETE with no body.
  request.headers.emplace_back("Content-Type", "application/json; charset=utf-8");
  if (!body.is_null()) request.body = io::to_text(body);
  const io::HttpResponse response = co_await http.send(std::move(request), deadline);
  Json answer = io::try_parse_json(response.body).value_or(Json());
  if (!answer.contains("value"))
    throw OtherServer(
        Error(Code::browser, "it does not speak WebDriver: it answered {} with no value", response.status));
  if (response.is_success()) co_return std::move(answer["value"]);
  throw Refusal(io::string_member(answer["value"], "error"), io::string_member(answer["value"], "message"));
}

}  // namespace

std::string without_credentials(const std::string& url) {
  const std::size_t scheme_end = url.find("://");
  if (scheme_end == std::string::npos) return url;
  const std::size_t start = scheme_end + 3;
  const std::size_t mark = url.rfind('@', url.find('/', start));
  return mark == std::string::npos || mark < start ? url : url.substr(0, start) + url.substr(mark + 1);
}

void add_credentials(const std::string& url, io::Headers& headers) {
  const std::size_t length = url.size() - without_credentials(url).size();
  if (length == 0) return;
  const std::string written = url.substr(url.find("://") + 3, length - 1);
  headers.emplace_back("Authorization", "Basic " + text::to_base64(io::percent_decode(written)));
}

Refusal::Refusal(const std::string& name, const std::string& message)
    : Error(code_for(name), text::shorten(message.empty() ? name : message.substr(0, message.find('\n')), 400)) {}

Session::Session(io::HttpClient& http, io::Loop& loop, std::string url, Json capabilities)
    : http_(http), loop_(loop), url_(std::move(url)), capabilities_(std::move(capabilities)) {}

Task<std::shared_ptr<Session>> Session::create(io::HttpClient& http, std::string server, Json capabilities,
                                               const Deadline& deadline) {
  while (server.ends_with('/')) server.pop_back();
  Json body;
  body["capabilities"] = {{"alwaysMatch", std::move(capabilities)}, {"firstMatch", Json::array({Json::object()})}};
  // The server may grant a session to a caller that has left, so the request outlasts the caller a little.
  const auto giving_up = std::make_shared<Cancellation>();
  const Deadline own = Deadline(deadline.loop()).cancelled_by(giving_up);
  io::TaskGroup tasks;
  const auto asking = tasks.start(exchange(http, "POST", server + "/session", std::move(body), own));
  const auto interruption = co_await io::failure_of(asking.wait(deadline));
  const Deadline a_little(deadline.loop(), parting_limit);
  co_await asking.wait(a_little);
  giving_up->cancel(Error(Code::timeout, "it did not answer in time"));
  const Deadline unbounded(deadline.loop());
  co_await asking.wait(unbounded);

  Json granted;
  try {
    granted = asking.take();
    if (io::string_member(granted, "sessionId").empty()) throw Error(Code::browser, "its answer names none");
  } catch (const OtherServer& error) {
    throw OtherServer(no_session(server, error));
  } catch (const Error& error) {
    deadline.throw_if_cancelled();
    throw no_session(server, error);
  }
  const auto session = std::make_shared<Session>(
      http, deadline.loop(), server + "/session/" + io::percent_encode(io::string_member(granted, "sessionId")),
      io::member(granted, "capabilities"));
  if (interruption) {
    co_await session->release(deadline);
    throw Error(*interruption);
  }
  session->keep_alive();
  co_return session;
}

Task<Json> Session::call(const char* method, std::string path, Json body, const Deadline& deadline) {
  if (loss_) throw Error(*loss_);
  try {
    Json value = co_await exchange(http_, method, url_ + path, std::move(body), deadline);
    unanswered_ = 0;
    co_return value;
  } catch (const Error& error) {
    if (error.code() != Code::crashed && error.code() != Code::navigation) throw;
    // A network may fail for a moment.
    constexpr int most_unanswered = 3;
    if (error.code() == Code::navigation && ++unanswered_ < most_unanswered) throw Error(Code::browser, error.what());
    loss_ = Error(Code::crashed, "the server's session is lost, with all its state: {}", std::string(error.what()));
    throw Error(*loss_);
  }
}

void Session::keep_alive() {
  if (loss_ || released_->is_cancelled()) return;
  const double seconds = std::max(io::number_member(capabilities_, "newCommandTimeout"),
                                  io::number_member(capabilities_, "appium:newCommandTimeout"));
  const Millis asked(static_cast<std::int64_t>(std::min(seconds, 3600.0) * 1000));
  const Millis limit = asked > Millis(0) ? std::min(asked, usual_idle_limit) : usual_idle_limit;
  next_ping_ = loop_.at(Clock::now() + limit / 3, [this] { pinging_.start(ping()); });
}

Task<> Session::ping() {
  const Deadline limit = Deadline(loop_, parting_limit).cancelled_by(released_);
  // It touches no page, so it dismisses no dialog.
  co_await io::failure_of(get("/timeouts", limit));
  keep_alive();
}

Task<> Session::release(const Deadline& deadline) {
  if (released_->is_cancelled()) co_return;
  released_->cancel(Error(Code::cancelled, "the session was released"));
  next_ping_.reset();
  const Deadline limit(deadline.loop(), parting_limit);
  co_await pinging_.join(limit);
  co_await io::failure_of(exchange(http_, "DELETE", url_, nullptr, limit));
}

}  // namespace tiller::webdriver
