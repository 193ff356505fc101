#include "mcp/server.hpp"

#include <algorithm>

#include "io/url.hpp"

namespace tiller::mcp {
namespace {

constexpr int an_hour_in_ms = 3'600'000;
constexpr std::size_t largest_batch = 100;

constexpr const char* instructions =
    "Start with act: navigate. Its reply lists the page with refs such as [e12]; act on those, several operations a "
    "call. Replies show what changed, so a snapshot is rarely needed.";

constexpr const char* advice_on_sharing =
    " Other clients may be using this server: call start_driver first, and give its driver_id to every call.";
/// The pytest plug-in's client.
constexpr std::string_view own_client = "tiller-pytest";
constexpr const char* roots_request = "tiller-roots";
constexpr Millis roots_timeout{2000};

enum RpcCode : std::int16_t {
  unparsable = -32700,
  invalid_request = -32600,
  unknown_method = -32601,
  invalid_params = -32602,
  unsupported_version = -32022
};

class RpcError : public std::runtime_error {
 public:
  RpcError(RpcCode kind, const std::string& message) : std::runtime_error(message), code(kind) {}
  RpcCode code;
  std::string requested_version;
};

Json failure(const Json& id, const RpcError& error) {
  Json response = {
      {"jsonrpc", "2.0"}, {"id", id}, {"error", {{"code", static_cast<int>(error.code)}, {"message", error.what()}}}};
  if (error.code == unsupported_version)
    response["error"]["data"] = {{"supported", {modern_revision}}, {"requested", error.requested_version}};
  return response;
}

Json server_info() { return {{"name", "tiller"}, {"version", TILLER_VERSION}}; }
Json capabilities() { return {{"tools", Json::object()}}; }

/// The modern revision has no handshake: each request says so itself.
bool is_modern(const std::string& method, const Json& params) {
  const Json& meta = io::member(params, "_meta");
  if (method == "initialize" || (io::member(meta, version_key).is_null() && method != "server/discover")) return false;
  const std::string version = io::string_member(meta, version_key);
  if (!version.empty() && version != modern_revision) {
    RpcError error(unsupported_version, "unsupported protocol version");
    error.requested_version = version;
    throw RpcError(error);
  }
  if (version.empty() || !io::member(meta, "io.modelcontextprotocol/clientCapabilities").is_object()) {
    throw RpcError(
        invalid_params,
        "_meta needs io.modelcontextprotocol/protocolVersion and io.modelcontextprotocol/clientCapabilities");
  }
  return true;
}

Json content_of(tools::Reply reply) {
  Json result = {{"content", Json::array()}};
  if (!reply.image_base64.empty())
    result["content"].push_back(
        {{"type", "image"}, {"mimeType", reply.mime_type}, {"data", std::move(reply.image_base64)}});
  result["content"].insert(result["content"].begin(), Json{{"type", "text"}, {"text", std::move(reply.text)}});
  if (reply.is_error) result["isError"] = true;
  return result;
}

/// The id of a message that could not be parsed, if it comes before the parameters, so that its sender is not left
/// waiting.
Json id_near_start(const std::string& text) {
  const std::string start = text.substr(0, std::min<std::size_t>(text.find("\"params\""), 300));
  const std::size_t colon = start.find(':', start.find("\"id\""));
  if (colon == std::string::npos) return nullptr;
  const Json id =
      io::try_parse_json(start.substr(colon + 1, start.find_first_of(",}", colon) - colon - 1)).value_or(Json());
  return id.is_string() || id.is_number_integer() ? id : Json();
}

}  // namespace

void Server::receive(const std::string& text) {
  if (text::trim(text).empty()) return;
  try {
    received_.start(answer(io::parse_json(text, "the message"), {.send = send_}));
  } catch (const Error& error) {
    send_(in_clients_form(error.code() == Code::limit
                              ? failure(id_near_start(text), RpcError(invalid_request, error.what()))
                              : failure(nullptr, RpcError(unparsable, error.what()))));
  }
}

void Server::receive_oversized(const std::string& start) {
  const RpcError error(invalid_request,
                       fmt::format("the message is over the limit of {} MiB", max_message_bytes >> 20U));
  send_(in_clients_form(failure(id_near_start(start), error)));
}

Task<> Server::answer(Json message, Caller caller) {
  ++unanswered_;
  const Subscription counted(this, [](Server* server) {
    --server->unanswered_;
    server->answered_.notify();
  });
  Json response;
  if (message.is_array() && !message.empty() && message.size() <= largest_batch) {
    for (Json& item : message) {
      Json part = co_await respond(std::move(item), caller);
      if (!part.is_null()) response.push_back(std::move(part));
    }
  } else {
    response = co_await respond(std::move(message), caller);
  }
  if (!response.is_null()) caller.send(in_clients_form(std::move(response)));
}

Json Server::in_clients_form(Json response) const {
  if (revision_ >= handshake_revisions.back() && response.is_object() && response["id"].is_null()) response.erase("id");
  return response;
}

/// Only over stdio, where the client is the user who started this process.
void Server::ask_for_roots() {
  if (!has_roots_ || !send_) return;
  roots_told_.emplace();
  send_({{"jsonrpc", "2.0"}, {"id", roots_request}, {"method", "roots/list"}});
}

void Server::take_roots(const Json& response) {
  if (!roots_told_ || io::member(response, "id") != roots_request) return;
  std::vector<fs::path> folders;
  for (const Json& root : io::member(io::member(response, "result"), "roots")) {
    const auto url = io::parse_url(io::string_member(root, "uri"));
    if (url && url->scheme == "file") folders.emplace_back(io::percent_decode(url->path));
  }
  toolbox_.workspace().files.set_clients_roots(folders);
  roots_told_->resolve({});
}

Task<Json> Server::respond(Json message, const Caller& caller) {
  const Json id = io::member(message, "id");
  const bool has_proper_id = id.is_string() || id.is_number_integer();
  const std::string method = io::string_member(message, "method");
  if (method.empty() && (message.contains("result") || message.contains("error"))) {
    take_roots(message);
    co_return nullptr;
  }
  if (method.empty() || io::member(message, "jsonrpc") != "2.0" || (message.contains("id") && !has_proper_id)) {
    co_return failure(
        has_proper_id ? id : Json(),
        RpcError(
            invalid_request,
            R"(a request is an object with "jsonrpc": "2.0", a method, and an id that is a string or an integer)"));
  }
  if (!has_proper_id) {
    const auto call = calls_.find(io::to_text(io::member(message["params"], "requestId")));
    if (method == "notifications/cancelled" && call != calls_.end())
      call->second->cancel(Error(Code::cancelled, "the call was cancelled"));
    if (method == "notifications/initialized" || method == "notifications/roots/list_changed") ask_for_roots();
    co_return nullptr;
  }
  try {
    const bool modern = is_modern(method, message["params"]);
    if (modern) revision_ = modern_revision;
    if (modern && method == "ping") throw RpcError(unknown_method, "this revision has no ping");
    Json result = co_await dispatch(method, id, std::move(message["params"]), caller);
    if (modern) {
      result["resultType"] = "complete";
      result["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
      if (method != "tools/call") result.update({{"ttlMs", an_hour_in_ms}, {"cacheScope", "public"}});
    }
    Json response = {{"jsonrpc", "2.0"}, {"id", id}};
    response["result"] = std::move(result);
    co_return response;
  } catch (const RpcError& error) {
    co_return failure(id, error);
  } catch (const Error&) {
    co_return nullptr;  // Cancelled.
  }
}

Task<Json> Server::dispatch(const std::string& method, const Json& id, Json params, const Caller& caller) {
  if (!params.is_null() && !params.is_object()) throw RpcError(invalid_params, "params must be an object");
  if (method == "tools/call") co_return co_await call_tool(id, std::move(params), caller);
  Json result = Json::object();
  if (method == "initialize") {
    const auto* asked = std::ranges::find(handshake_revisions, io::string_member(params, "protocolVersion"));
    revision_ = asked == handshake_revisions.end() ? handshake_revisions.back() : *asked;
    has_roots_ = io::member(params, "capabilities").contains("roots");
    toolbox_.serves_program = io::string_member(io::member(params, "clientInfo"), "name") == own_client;
    result = {{"protocolVersion", revision_},
              {"capabilities", capabilities()},
              {"serverInfo", server_info()},
              {"instructions", instructions}};
  } else if (method == "server/discover") {
    result = {{"supportedVersions", {modern_revision}},
              {"capabilities", capabilities()},
              {"instructions", fmt::format("{}{}", instructions, toolbox_.is_shared ? advice_on_sharing : "")}};
  } else if (method == "tools/list") {
    if (!io::member(params, "cursor").is_null())
      throw RpcError(invalid_params, "the list of tools has one page, and no cursor");
    result["tools"] = tools::Toolbox::listing();
  } else if (method != "ping") {
    throw RpcError(unknown_method, "unknown method: " + text::shorten(method, 100));
  }
  co_return result;
}

Task<Json> Server::call_tool(const Json& id, Json params, const Caller& caller) {
  const std::string name = io::string_member(params, "name");
  const tools::Tool* tool = tools::Toolbox::find(name);
  if (tool == nullptr) {
    text::Strings names;
    for (const Json& listed : tools::Toolbox::listing()) names.push_back(io::string_member(listed, "name"));
    throw RpcError(invalid_params, fmt::format("unknown tool \"{}\"; did you mean {}?", text::shorten(name, 100),
                                               text::nearest(name, names)));
  }
  const auto [call, is_new] = calls_.emplace(io::to_text(id), std::make_shared<Cancellation>());
  if (!is_new) throw RpcError(invalid_request, "a call with this id is under way");
  const Subscription registered(this, [entry = call](Server* server) { server->calls_.erase(entry); });

  std::function<void(const std::string&)> progress;
  if (const Json token = io::member(io::member(params, "_meta"), "progressToken"); !token.is_null()) {
    progress = [send = caller.send, token, count = std::make_shared<int>(0),
                cancellation = call->second](const std::string& message) {
      if (cancellation->is_cancelled()) return;
      send({{"jsonrpc", "2.0"},
            {"method", "notifications/progress"},
            {"params", {{"progressToken", token}, {"progress", ++*count}, {"message", text::shorten(message, 200)}}}});
    };
  }
  const Deadline deadline = Deadline(toolbox_.workspace().loop).cancelled_by(call->second).cancelled_by(caller.gone);
  if (const auto roots = roots_told_) {
    const Deadline soon = deadline.within(roots_timeout);
    co_await roots->wait(soon);
    roots->resolve({});
  }
  tools::Reply reply = co_await toolbox_.call(*tool, std::move(params["arguments"]), deadline, std::move(progress));
  co_return content_of(std::move(reply));
}

void Server::cancel_all() {
  for (const auto& [id, cancellation] : calls_) cancellation->cancel(Error(Code::cancelled, "the server is stopping"));
}

Task<> Server::finish(const Deadline& deadline) {
  while (unanswered_ > 0 && !deadline.has_passed()) {
    const auto stopped = co_await io::failure_of(answered_.wait(deadline));
    if (stopped) break;
  }
  const Deadline unbounded(deadline.loop());
  while (unanswered_ > 0) {
    cancel_all();
    const Deadline soon = unbounded.within(Millis(50));
    co_await answered_.wait(soon);
  }
}

}  // namespace tiller::mcp
