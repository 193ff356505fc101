#include "http/mcp_endpoint.hpp"

namespace tiller::http {
namespace {

using Exchange = std::shared_ptr<io::HttpExchange>;

enum RpcCode : std::int16_t {
  unparsable = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  header_mismatch = -32020
};

io::HttpResponse json_response(int status, const Json& body) {
  return {status, {{"Content-Type", "application/json"}}, io::to_text(body)};
}

io::HttpResponse refusal(int status, int code, const std::string& reason, const Json& message = {}) {
  Json body = {{"jsonrpc", "2.0"}, {"error", {{"code", code}, {"message", reason}}}};
  if (!io::member(message, "id").is_null()) body["id"] = message["id"];
  return json_response(status, body);
}

/// The modern revision repeats parts of a request in its headers, for proxies; the two must agree.
std::string mismatched_header(const io::Headers& headers, const Json& message) {
  const Json& params = io::member(message, "params");
  const std::string method = io::string_member(message, "method");
  if (!message.contains("id")) return {};
  if (io::header_value(headers, "MCP-Protocol-Version") !=
      io::string_member(io::member(params, "_meta"), mcp::version_key))
    return "MCP-Protocol-Version";
  if (io::header_value(headers, "Mcp-Method") != method) return "Mcp-Method";
  std::string name = io::header_value(headers, "Mcp-Name");
  constexpr std::string_view encoded = "=?base64?";
  if (name.starts_with(encoded) && name.substr(encoded.size()).ends_with("?="))
    name = text::from_base64(name.substr(encoded.size(), name.size() - encoded.size() - 2));
  if (method == "tools/call" && name != io::string_member(params, "name")) return "Mcp-Name";
  return {};
}

/// Answers with plain JSON, unless a notification comes first, which takes a stream of events.
class Answer {
 public:
  Answer(Exchange exchange, bool is_modern, io::Headers headers)
      : exchange_(std::move(exchange)), headers_(std::move(headers)), is_modern_(is_modern) {}

  void send(const Json& message) {
    if (!exchange_) return;
    const bool is_notification = message.contains("method");
    if (is_notification && !is_streaming_) {
      if (!text::contains(io::header_value(exchange_->headers, "Accept"), "text/event-stream")) return;
      begin_stream();
    }
    if (is_streaming_) {
      exchange_->write(fmt::format("event: message\ndata: {}\n\n", io::to_text(message)));
    } else {
      io::HttpResponse response = json_response(status_of(message), message);
      response.headers.insert(response.headers.end(), headers_.begin(), headers_.end());
      exchange_->respond(response);
    }
    if (!is_notification) exchange_.reset();
  }

  /// A notification has no response. Nor has a request that was cancelled, which gets a stream with nothing in it.
  void finish(bool is_request) {
    if (exchange_ && !is_streaming_ && is_request) begin_stream();
    if (exchange_ && !is_streaming_) exchange_->respond({202, headers_, ""});
    exchange_.reset();
  }

 private:
  void begin_stream() {
    headers_.insert(
        headers_.end(),
        {{"Content-Type", "text/event-stream"}, {"Cache-Control", "no-cache"}, {"X-Accel-Buffering", "no"}});
    exchange_->begin_stream({200, headers_, ""});
    is_streaming_ = true;
  }

  [[nodiscard]] int status_of(const Json& message) const {
    const Json& code = io::member(io::member(message, "error"), "code");
    if (code.is_null() || (!is_modern_ && code != invalid_request)) return 200;
    return code == unknown_method ? 404 : 400;
  }

  Exchange exchange_;
  io::Headers headers_;
  bool is_modern_;
  bool is_streaming_ = false;
};

Task<> relay(mcp::Server& server, Json message, std::shared_ptr<Answer> answer, std::shared_ptr<Cancellation> gone) {
  mcp::Server::Caller caller{[answer](const Json& each) { answer->send(each); }, std::move(gone)};
  const bool is_request = message.contains("id") && message.contains("method");
  co_await server.answer(std::move(message), std::move(caller));
  answer->finish(is_request);
}

}  // namespace

Task<> McpEndpoint::answer(Exchange exchange) {
  std::string id = io::header_value(exchange->headers, "Mcp-Session-Id");
  const std::string version = io::header_value(exchange->headers, "MCP-Protocol-Version");
  Json message;
  if (exchange->method == "POST") {
    try {
      message = io::parse_json(exchange->body, "the message");
    } catch (const Error& error) {
      co_return exchange->respond(refusal(400, unparsable, error.what()));
    }
    if (io::member(message, "method") == "initialize") {
      // A handshake that is going to be refused must not take up a session.
      const bool has_id = message["id"].is_string() || message["id"].is_number_integer();
      if (!has_id || message["jsonrpc"] != "2.0" || !(message["params"].is_null() || message["params"].is_object()))
        co_return exchange->respond(refusal(400, invalid_request, "that is not a JSON-RPC request", message));
      if (clients_.size() >= max_sessions)
        co_return exchange->respond(refusal(503, invalid_request, "there are too many sessions", message));
      id = text::random_hex(32);
      clients_[id] = std::make_shared<Client>(workspace_);
    } else if (version == mcp::modern_revision ||
               io::member(io::member(message, "params"), "_meta").contains(mcp::version_key)) {
      co_return co_await answer_modern(exchange, std::move(message));
    } else if (!version.empty() && std::ranges::count(mcp::handshake_revisions, version) == 0) {
      co_return exchange->respond(refusal(400, invalid_request, "unsupported MCP-Protocol-Version", message));
    }
  }
  if (id.empty())
    co_return exchange->respond(refusal(400, invalid_request, "send the Mcp-Session-Id that initialize gave", message));
  if (!clients_.contains(id))
    co_return exchange->respond(refusal(404, invalid_request, "that session has ended; initialize anew", message));
  if (exchange->method == "POST") co_return co_await answer_in_session(exchange, std::move(message), id);
  const Deadline unbounded(workspace_.loop);
  co_await end_session(id).wait(unbounded);
  exchange->respond({.status = 200});
}

Task<> McpEndpoint::answer_modern(Exchange exchange, Json message) {
  if (const std::string header = mismatched_header(exchange->headers, message); !header.empty()) {
    co_return exchange->respond(refusal(
        400, header_mismatch, fmt::format("the {} header is missing, or differs from the body", header), message));
  }
  // A server for each request, since different clients may use the same request ids.
  mcp::Server server(shared_tools_);
  modern_calls_.insert(&server);
  const Subscription listed(&server, [this](mcp::Server* ended) {
    modern_calls_.erase(ended);
    modern_call_ended_.notify();
  });
  const auto answer = std::make_shared<Answer>(exchange, true, io::Headers());
  co_await relay(server, std::move(message), answer, exchange->hung_up);
}

Task<> McpEndpoint::answer_in_session(Exchange exchange, Json message, std::string id) {
  const std::shared_ptr<Client> client = clients_.at(id);
  ++client->requests;
  client->expiry.reset();
  const auto answer = std::make_shared<Answer>(exchange, false, io::Headers{{"Mcp-Session-Id", id}});
  // In these revisions a connection that breaks cancels nothing.
  co_await relay(client->server, std::move(message), answer, std::make_shared<Cancellation>());
  if (--client->requests == 0 && clients_.contains(id))
    client->expiry = workspace_.loop.at(Clock::now() + longest_idle, [this, id] { end_session(id); });
}

Future<> McpEndpoint::end_session(const std::string& id) {
  return dismissals_.start(dismiss(std::move(clients_.extract(id).mapped())));
}

Task<> McpEndpoint::dismiss(std::shared_ptr<Client> client) {
  client->expiry.reset();
  const Deadline now(workspace_.loop, Millis(0));
  co_await client->server.finish(now);
  co_await client->tools.close();
}

Task<> McpEndpoint::close() {
  const Deadline unbounded(workspace_.loop);
  while (!clients_.empty()) end_session(std::string(clients_.begin()->first));
  for (mcp::Server* server : modern_calls_) server->cancel_all();
  while (!modern_calls_.empty()) co_await modern_call_ended_.wait(unbounded);
  co_await shared_tools_.close();
  co_await dismissals_.join(unbounded);
}

}  // namespace tiller::http
