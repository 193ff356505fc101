#include "http/server.hpp"

#include "http/execute.hpp"
#include "http/mcp_endpoint.hpp"
#include "io/url.hpp"

namespace tiller::http {
namespace {

std::string bracketed(const std::string& host) { return text::contains(host, ":") ? "[" + host + "]" : host; }

bool is_loopback(const std::string& url) {
  const auto parsed = io::parse_url(url);
  return parsed && parsed->is_loopback();
}

/// Takes as long wherever the first difference is.
bool is_same_secret(std::string_view given, std::string_view wanted) {
  std::size_t difference = given.size() ^ wanted.size();
  for (std::size_t index = 0; index < given.size(); ++index)
    difference |= static_cast<unsigned char>(given[index] ^ wanted[index % wanted.size()]);
  return difference == 0;
}

std::optional<io::HttpResponse> screen(const io::HttpExchange& request, const Settings& settings, bool is_local) {
  const std::string host = io::header_value(request.headers, "Host");
  const std::string origin = io::header_value(request.headers, "Origin");
  // A page could otherwise reach a local server, by a form or by pointing its own name at 127.0.0.1. That includes
  // the pages that tiller itself opens, on whatever port.
  if (is_local && !is_loopback("http://" + host)) return io::error_response(403, "that Host is not this server");
  if (!origin.empty() && origin != "http://" + host) return io::error_response(403, "that Origin is not this server");
  if (!settings.server_token.empty() &&
      !is_same_secret(io::header_value(request.headers, "Authorization"), "Bearer " + settings.server_token)) {
    io::HttpResponse refusal = io::error_response(401, "send the server's token as Authorization: Bearer TOKEN");
    refusal.headers.emplace_back("WWW-Authenticate", "Bearer");
    return refusal;
  }
  if (request.path != "/execute" && request.path != "/mcp")
    return io::error_response(404, "there are only /execute and /mcp");
  if (request.method == "POST" || (request.method == "DELETE" && request.path == "/mcp")) return std::nullopt;
  io::HttpResponse refusal = io::error_response(405, "Method not allowed");
  refusal.headers.emplace_back("Allow", request.path == "/mcp" ? "POST, DELETE" : "POST");
  return refusal;
}

Task<> answer(Task<> work, std::shared_ptr<io::HttpExchange> exchange) {
  const auto failure = co_await io::failure_of(std::move(work));
  if (failure) exchange->respond(io::error_response(failure->code() == Code::cancelled ? 503 : 500, failure->what()));
}

}  // namespace

Task<> serve(session::Workspace& workspace, std::shared_ptr<Cancellation> stop,
             std::function<void(const std::string& url)> announce) {
  const Settings& settings = workspace.settings;
  const std::string address = "http://" + bracketed(settings.server_host);
  const bool is_local = is_loopback(address);
  if (!is_local && settings.server_token.empty())
    throw Error(Code::invalid, "anyone who can reach {} could drive the browser; set TILLER_SERVER_TOKEN", address);

  const Deadline running = Deadline(workspace.loop).cancelled_by(std::move(stop));
  Executor executor(workspace);
  McpEndpoint mcp(workspace);
  io::TaskGroup answers;
  const auto handle = [&](const std::shared_ptr<io::HttpExchange>& exchange) {
    Task<> work = exchange->path == "/mcp" ? mcp.answer(exchange) : executor.answer(exchange, running);
    answers.start(answer(std::move(work), exchange));
  };
  {
    const io::HttpServer server(
        workspace.loop, {.host = settings.server_host,
                         .port = settings.server_port,
                         .max_body_bytes = mcp::max_message_bytes,
                         .screen = [&](const io::HttpExchange& each) { return screen(each, settings, is_local); },
                         .handle = handle});
    announce(fmt::format("{}:{}", address, server.port()));
    co_await io::failure_of(running.passing());
  }
  co_await mcp.close();
  const Deadline unbounded(workspace.loop);
  co_await answers.join(unbounded);
}

}  // namespace tiller::http
