#include "cdp/connection.hpp"

#include "io/log.hpp"
#include "io/text.hpp"
#include "io/trace.hpp"

namespace tiller::cdp {
namespace {

Code code_for(const std::string& message) {
  const std::string words = text::lower(message);
  for (const auto* sign : {"context was destroyed", "cannot find context", "contextid not found", "navigated or closed",
                           "promise was collected", "session with given id not found"}) {
    if (text::contains(words, sign)) return Code::stale;
  }
  return text::contains(words, "target crashed") ? Code::crashed : Code::browser;
}

Future<Json> rejected(const Error& reason) {
  const Future<Json> future;
  future.reject(std::make_exception_ptr(reason));
  return future;
}

}  // namespace

ProtocolError::ProtocolError(std::string_view method, const std::string& message)
    : Error(code_for(message), "the browser refused {}: {}", method, message), words(message) {}

Connection::Connection(std::unique_ptr<io::Channel> channel) : channel_(std::move(channel)) {
  channel_->listen({.on_message = [this](const std::string& text) { receive(text); },
                    .on_closed = [this](const std::string& reason) { close(reason); }});
}

Future<Json> Connection::send(const std::string& session, std::string_view method, const std::string& params) {
  if (closed_) return rejected(*closed_);
  const int id = ++last_id_;
  const Pending& pending = pending_[id] = {.session = session, .method = std::string(method), .sent_at = Clock::now()};
  const Future<Json> reply = pending.reply;
  io::trace::sent();
  channel_->send(session.empty() ? fmt::format(R"({{"id":{},"method":"{}","params":{}}})", id, method, params)
                                 : fmt::format(R"({{"id":{},"method":"{}","sessionId":"{}","params":{}}})", id, method,
                                               session, params));
  return reply;
}

void Connection::subscribe(const std::string& session, EventHandler handler) {
  handlers_[session] = std::make_shared<EventHandler>(std::move(handler));
}

void Connection::end_session(const std::string& session, const Error& reason) {
  handlers_.erase(session);
  std::vector<Future<Json>> orphans;
  std::erase_if(pending_, [&](const auto& entry) {
    if (entry.second.session == session) orphans.push_back(entry.second.reply);
    return entry.second.session == session;
  });
  for (const auto& orphan : orphans) orphan.reject(std::make_exception_ptr(reason));
}

void Connection::receive(const std::string& text) {
  if (closed_) return;
  constexpr std::string_view reply_start = R"({"id":)";
  const bool is_reply = text.starts_with(reply_start);
  Json message;
  std::exception_ptr unreadable;
  try {
    message = io::parse_json(text, "the browser's answer");
  } catch (const Error&) {
    // Skipping a reply would strand its caller, so its id is read from the start of the text.
    if (!is_reply) return;
    unreadable = std::current_exception();
    message["id"] = text::to_number(text.substr(reply_start.size(), text.find(',') - reply_start.size())).value_or(0);
  }

  if (!message.contains("id")) {
    const auto found = handlers_.find(io::string_member(message, "sessionId"));
    if (found == handlers_.end() || !message.is_object()) return;
    const auto handler = found->second;  // It may end its own session.
    try {
      const std::string method = io::string_member(message, "method");
      (*handler)(method, message["params"]);
    } catch (const Json::exception& error) {
      close(fmt::format("it sent an event that cannot be read: {}", error.what()));
    }
    return;
  }
  auto entry = pending_.extract(static_cast<int>(io::number_member(message, "id")));
  if (entry.empty()) return;
  const Pending& pending = entry.mapped();
  io::trace::answered(pending.method, pending.sent_at);
  if (unreadable) {
    pending.reply.reject(unreadable);
  } else if (const Json& error = io::member(message, "error"); !error.is_null()) {
    tiller::log::at(tiller::log::Level::debug, "the browser refused {}", pending.method);
    pending.reply.reject(std::make_exception_ptr(ProtocolError(pending.method, io::string_member(error, "message"))));
  } else {
    pending.reply.resolve(std::move(message["result"]));
  }
}

void Connection::close(const std::string& reason) {
  if (closed_) return;
  closed_ = Error(Code::crashed, "the browser went away: {}", reason);
  if (explain_closing_) closed_ = explain_closing_(reason);
  for (const auto& [id, pending] : std::exchange(pending_, {})) pending.reply.reject(std::make_exception_ptr(*closed_));
}

Session::Session(Connection& connection, std::string id) : connection_(connection), id_(std::move(id)) {
  connection_.subscribe(id_, [handlers = handlers_](std::string_view method, Json& params) {
    if (const auto found = handlers->find(method); found != handlers->end()) found->second(params);
  });
}

Session::~Session() { end(Error(Code::stale, "its tab or frame has closed")); }

void Session::end(const Error& reason) {
  if (ended_) return;
  ended_ = reason;
  connection_.end_session(id_, reason);
}

Future<Json> Session::send_raw(std::string_view method, const std::string& params) const {
  return ended_ ? rejected(*ended_) : connection_.send(id_, method, params);
}

}  // namespace tiller::cdp
