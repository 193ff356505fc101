#include "bidi/connection.hpp"

#include "io/log.hpp"
#include "io/text.hpp"
#include "io/trace.hpp"

namespace tiller::bidi {
namespace {

Code code_for(const std::string& name, const std::string& message) {
  const bool is_gone = name == "no such frame" || name == "no such node" || name == "no such handle" ||
                       text::contains(message, "destroyed before query") || text::contains(message, "iscarded");
  return is_gone ? Code::stale : Code::browser;
}

}  // namespace

ProtocolError::ProtocolError(std::string_view method, const std::string& name, const std::string& message)
    : Error(code_for(name, message), "the browser refused {}: {}", method, message.empty() ? name : message),
      words(message) {}

Json string_value(std::string_view text) { return {{"type", "string"}, {"value", text}}; }

Connection::Connection(std::unique_ptr<io::Channel> channel, Listener listener)
    : channel_(std::move(channel)), listener_(std::move(listener)) {
  channel_->listen({.on_message = [this](const std::string& text) { receive(text); },
                    .on_closed = [this](const std::string& /*reason*/) { close(); }});
}

void Connection::close() {
  if (closed_) return;
  closed_ = listener_.on_closed();
  for (const auto& [id, pending] : std::exchange(pending_, {})) pending.reply.reject(std::make_exception_ptr(*closed_));
}

Future<Json> Connection::send(std::string_view method, const Json& params) {
  const Future<Json> reply;
  if (closed_) {
    reply.reject(std::make_exception_ptr(*closed_));
    return reply;
  }
  pending_[++last_id_] = {method, io::string_member(params, "context"), Clock::now(), reply};
  io::trace::sent();
  channel_->send(fmt::format(R"({{"id":{},"method":"{}","params":{}}})", last_id_, method, io::to_text(params)));
  return reply;
}

void Connection::abandon(const std::string& context, const Error& reason) {
  std::vector<Future<Json>> orphans;
  std::erase_if(pending_, [&](const auto& entry) {
    if (entry.second.context == context) orphans.push_back(entry.second.reply);
    return entry.second.context == context;
  });
  for (const auto& orphan : orphans) orphan.reject(std::make_exception_ptr(reason));
}

void Connection::receive(const std::string& text) {
  Json message = io::try_parse_json(text).value_or(Json());
  if (message.is_null() && !text.starts_with(R"({"type":"event")")) {
    // Skipping a reply would strand its caller, so its id is read from the start of the text.
    const std::size_t start = text.find(R"("id":)");
    if (start == std::string::npos) return;
    const auto id = text::to_number(text.substr(start + 5, text.find_first_of(",}", start) - start - 5));
    message = {{"id", id.value_or(0)}, {"message", "its answer cannot be read"}};
  }
  const std::string type = io::string_member(message, "type");
  if (type == "event") return listener_.on_event(io::string_member(message, "method"), io::member(message, "params"));
  auto entry = pending_.extract(static_cast<int>(io::number_member(message, "id")));
  if (entry.empty()) return;
  const Pending& pending = entry.mapped();
  io::trace::answered(pending.method, pending.sent_at);
  if (type == "success") return pending.reply.resolve(std::move(message["result"]));
  log::at(log::Level::debug, "the browser refused {}", pending.method);
  pending.reply.reject(std::make_exception_ptr(
      ProtocolError(pending.method, io::string_member(message, "error"), io::string_member(message, "message"))));
}

}  // namespace tiller::bidi
