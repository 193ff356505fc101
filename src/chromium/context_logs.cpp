// Tells the Scene of a session's requests and console messages.
#include "chromium/context.hpp"
#include "web/console.hpp"

namespace tiller::chromium {
namespace {

using cdp::runtime::RemoteObject;
using Side = web::Traffic::Side;

/// The browser keeps what was logged, and so the objects in it, until it is told to let go.
constexpr int logs_between_discards = 200;
constexpr std::size_t deepest_stack = 30;

io::Headers to_headers(const Json& object) {
  io::Headers headers;
  for (const auto& [name, value] : object.items()) {
    // A repeated header comes with its values on separate lines.
    const text::Strings lines = text::split_list(io::to_plain_text(value), '\n');
    for (const std::string& line : lines.empty() ? text::Strings{""} : lines) headers.emplace_back(name, line);
  }
  return headers;
}

/// Less the calls that have no file, such as tiller's own.
Stack to_stack(const std::optional<cdp::runtime::StackTrace>& trace) {
  Stack stack;
  for (std::size_t at = 0; trace && at < std::min(trace->call_frames.size(), deepest_stack); ++at) {
    const cdp::runtime::CallFrame& call = trace->call_frames[at];
    if (!call.url.empty())
      stack.push_back({call.function_name, call.url, call.line_number + 1, call.column_number + 1});
  }
  return stack;
}

/// The browser's description of an object as it was logged, which is one level deep. Sets `is_partial` if that shows.
std::string text_of_preview(const Json& preview, bool& is_partial) {
  const std::string kind = io::string_member(preview, "subtype");
  const bool is_list = kind == "array" || kind == "typedarray";
  text::Strings parts;
  for (const Json& property : io::member(preview, "properties")) {
    const std::string type = io::string_member(property, "type");
    const std::string value = io::string_member(property, "value");
    is_partial |= (type == "object" && value != "null") || text::contains(value, "…");
    parts.push_back((is_list ? "" : io::string_member(property, "name") + ": ") + (type == "string" ? io::to_text(value)
                                                                                   : value.empty()  ? type
                                                                                                    : value));
  }
  if (io::flag_member(preview, "overflow")) parts.emplace_back("…");
  is_partial |= io::flag_member(preview, "overflow") || preview.contains("entries");
  const std::string name = io::string_member(preview, "description");
  return is_list ? "[" + text::join(parts, ", ") + "]"
                 : (name == "Object" ? "{" : name + " {") + text::join(parts, ", ") + "}";
}

/// An error's own stack says where it came from, and so takes the place of the message's.
std::string text_of(const RemoteObject& object, LoggedMessage& message) {
  const std::string kind = object.subtype.value_or("");
  if (object.preview && kind != "error" && kind != "node" && kind != "date" && kind != "regexp") {
    bool is_partial = false;
    std::string text = text_of_preview(*object.preview, is_partial);
    if (is_partial && object.object_id) message.objects.push_back(*object.object_id);
    return text;
  }
  std::string text = kind == "null" ? kind
                     : object.value ? io::to_plain_text(*object.value)
                                    : object.description.value_or(object.type);
  if (Stack own = take_stack(text); !own.empty()) message.stack = std::move(own);
  return text;
}

LoggedMessage message_of(const Target& target, const std::string& level,
                         const std::optional<cdp::runtime::StackTrace>& trace) {
  LoggedMessage message;
  message.level = level == "assert" ? "error" : level;
  message.frame = target.is_worker ? target.tab : target.id;
  message.stack = to_stack(trace);
  return message;
}

}  // namespace

std::optional<std::string> Context::body_of(const cdp::network::Request& request) {
  if (!request.post_data_entries)
    return request.post_data || request.has_post_data != true ? std::optional(request.post_data.value_or(""))
                                                              : std::nullopt;
  // `post_data` is text, and has lost whatever was not UTF-8.
  std::string body;
  for (const auto& part : *request.post_data_entries) {
    if (!part.bytes) return std::nullopt;
    body += text::from_base64(*part.bytes);
  }
  return body;
}

void Context::follow_traffic(Target& target) {
  using namespace cdp::network;
  cdp::Session& session = target.session;
  web::Traffic& traffic = scene_.traffic;
  session.on<RequestWillBeSent>([this, &target, &traffic](RequestWillBeSent event) {
    if (const auto& redirect = event.redirect_response) {
      traffic.note_response_headers(event.request_id, to_headers(redirect->headers));
      traffic.answer(event.request_id, redirect->status, redirect->status_text);
    }
    // A worker's own script has no loader, and its end is told to the worker's session, if that ever starts.
    const std::string owner = !scene_.frame(target.id)  ? target.id
                              : event.loader_id.empty() ? ""
                                                        : event.frame_id.value_or("");
    NetworkEntry entry{.method = std::move(event.request.method),
                       .url = std::move(event.request.url),
                       .type = event.type.value_or("Other"),
                       .request_headers = to_headers(event.request.headers)};
    const std::optional<std::string> body = body_of(event.request);
    entry.request_body = body.value_or(event.request.post_data.value_or(""));
    entry.lacks_request_body = !body;
    if (entry.is_call()) entry.stack = to_stack(event.initiator.stack);
    scene_.request_started(event.request_id, owner, std::move(entry));
  });
  session.on<RequestWillBeSentExtraInfo>([&traffic](const auto& event) {
    traffic.note_wire_headers(event.request_id, Side::request, to_headers(event.headers));
  });
  session.on<ResponseReceivedExtraInfo>([&traffic](const auto& event) {
    traffic.note_wire_headers(event.request_id, Side::response, to_headers(event.headers));
  });
  session.on<ResponseReceived>([this, &traffic](const auto& event) {
    const Response& response = event.response;
    if (!response.charset.value_or("").empty() || text::contains(response.mime_type, "json"))
      traffic.note_charset(event.request_id);
    Transport transport{response.protocol.value_or(""), response.remote_ip_address.value_or(""),
                        response.remote_port.value_or(0), response.from_service_worker.value_or(false)};
    for (const char* name : {"issuer", "protocol", "subjectName", "validFrom", "validTo"}) {
      if (response.security_details) transport.certificate[name] = io::member(*response.security_details, name);
    }
    traffic.note_transport(event.request_id, std::move(transport));
    traffic.note_response_headers(event.request_id, to_headers(response.headers));
    scene_.request_answered(event.request_id, response.status, response.status_text);
  });
  session.on<LoadingFinished>([this](const auto& event) { scene_.request_ended(event.request_id, "", false); });
  session.on<LoadingFailed>([this](const auto& event) {
    scene_.request_ended(event.request_id, event.error_text.empty() ? "blocked by the browser" : event.error_text,
                         event.canceled.value_or(false));
  });
}

void Context::follow_sockets(Target& target) {
  using namespace cdp::network;
  cdp::Session& session = target.session;
  web::Traffic& traffic = scene_.traffic;
  const auto noting = [&traffic](bool was_sent) {
    return [&traffic, was_sent](const auto& event) {
      traffic.note_socket_message(event.request_id,
                                  {was_sent, event.response.opcode == 1 ? event.response.payload_data : "(binary)"});
    };
  };
  session.on<WebSocketCreated>([&traffic](const auto& event) {
    traffic.start(event.request_id, "", {.method = "GET", .url = event.url, .type = "WebSocket"});
  });
  session.on<WebSocketHandshakeResponseReceived>([&traffic](const auto& event) {
    traffic.answer(event.request_id, event.response.status);
    traffic.note_response_headers(event.request_id, to_headers(event.response.headers));
  });
  session.on<WebSocketFrameSent>(noting(true));
  session.on<WebSocketFrameReceived>(noting(false));
  session.on<WebSocketFrameError>([&traffic](const auto& event) {
    traffic.end(event.request_id, event.error_message.empty() ? "failed" : event.error_message);
  });
  session.on<WebSocketClosed>([&traffic](const auto& event) { traffic.end(event.request_id, ""); });
}

void Context::follow_console(Target& target) {
  cdp::Session& session = target.session;
  session.on<cdp::runtime::ConsoleAPICalled>([this, &target](const auto& event) {
    LoggedMessage message = message_of(target, event.type, event.stack_trace);
    text::Strings arguments;
    for (const auto& argument : event.args) arguments.push_back(text_of(argument, message));
    message.text = web::format_message(arguments);
    scene_.logged(std::move(message));
    if (++target.logged % logs_between_discards == 0) target.session.send(cdp::runtime::DiscardConsoleEntries{});
  });
  session.on<cdp::runtime::ExceptionThrown>([this, &target](const auto& event) {
    const cdp::runtime::ExceptionDetails& details = event.exception_details;
    LoggedMessage message = message_of(target, "error", details.stack_trace);
    message.text = details.exception ? "Uncaught " + text_of(*details.exception, message) : details.text;
    message.is_uncaught = true;
    // A script that does not compile has no calls.
    if (message.stack.empty() && details.url)
      message.stack.push_back({"", *details.url, details.line_number + 1, details.column_number + 1});
    scene_.logged(std::move(message));
  });
  session.on<cdp::log::EntryAdded>([this, &target](const auto& event) {
    if (event.entry.source == "network" || event.entry.level == "verbose") return;
    LoggedMessage message = message_of(target, event.entry.level, event.entry.stack_trace);
    message.text = event.entry.text;
    scene_.logged(std::move(message));
  });
}

}  // namespace tiller::chromium
