// Translates WebDriver BiDi's events for the Scene, and answers the requests that it pauses.
#include <algorithm>

#include "firefox/context.hpp"
#include "io/text.hpp"
#include "io/url.hpp"
#include "web/console.hpp"

namespace tiller::firefox {
namespace {

using io::member;
using io::string_member;

std::string request_id(const Json& params) { return string_member(member(params, "request"), "request"); }

/// Firefox tells of what an <object> or an <embed> loads as a navigation of the frame that holds it.
bool is_for_embedding(const Json& params) {
  const std::string destination = string_member(member(params, "request"), "destination");
  return destination == "object" || destination == "embed";
}

/// In the words that Chromium has for them.
std::string request_type(const Json& params) {
  const Json& request = member(params, "request");
  const std::string initiator = string_member(request, "initiatorType");
  const std::string destination = string_member(request, "destination");
  if (!member(params, "navigation").is_null() && !is_for_embedding(params)) return "Document";
  if (initiator == "fetch") return "Fetch";
  if (initiator == "xmlhttprequest") return "XHR";
  return destination == "script"  ? "Script"
         : destination == "style" ? "Stylesheet"
         : destination == "image" ? "Image"
                                  : "Other";
}

io::Headers headers_of(const Json& message) {
  io::Headers headers;
  for (const Json& header : member(message, "headers"))
    headers.emplace_back(string_member(header, "name"), string_member(member(header, "value"), "value"));
  return headers;
}

/// A logged value, as deep as Firefox has described it.
std::string written(const Json& remote, bool is_argument) {
  const std::string type = string_member(remote, "type");
  const Json& value = member(remote, "value");
  if (!value.is_array()) {
    return value.is_null() || value.is_object() ? type
           : type == "string" && !is_argument   ? io::to_text(value)
                                                : io::to_plain_text(value);
  }
  text::Strings parts;
  for (const Json& each : value) {
    const bool is_member = each.is_array() && each.size() == 2;
    parts.push_back(!is_member ? written(each, false)
                               : (each[0].is_string() ? io::to_plain_text(each[0]) : written(each[0], false)) + ": " +
                                     written(each[1], false));
  }
  return type == "object" || type == "map" ? "{" + text::join(parts, ", ") + "}" : "[" + text::join(parts, ", ") + "]";
}

std::string download_id(const Json& params) {
  return string_member(params, "download") + string_member(params, "navigation") + string_member(params, "url");
}

}  // namespace

const std::map<std::string, Context::Handler>& Context::handlers() {
  static const std::map<std::string, Handler> table{{"browsingContext.contextCreated", &Context::frame_created},
                                                    {"browsingContext.contextDestroyed", &Context::frame_destroyed},
                                                    {"browsingContext.navigationStarted", &Context::navigation_started},
                                                    {"browsingContext.navigationFailed", &Context::navigation_ended},
                                                    {"browsingContext.load", &Context::navigation_ended},
                                                    {"browsingContext.fragmentNavigated", &Context::url_changed},
                                                    {"browsingContext.historyUpdated", &Context::url_changed},
                                                    {"browsingContext.downloadWillBegin", &Context::download_began},
                                                    {"browsingContext.downloadEnd", &Context::download_ended},
                                                    {"browsingContext.userPromptOpened", &Context::prompt_opened},
                                                    {"browsingContext.userPromptClosed", &Context::prompt_closed},
                                                    {"input.fileDialogOpened", &Context::chooser_opened},
                                                    {"log.entryAdded", &Context::logged},
                                                    {"network.authRequired", &Context::authenticate},
                                                    {"network.beforeRequestSent", &Context::request_started},
                                                    {"network.responseStarted", &Context::request_answered},
                                                    {"network.responseCompleted", &Context::request_ended},
                                                    {"network.fetchError", &Context::request_ended},
                                                    {"script.message", &Context::lifecycle_reported}};
  return table;
}

std::vector<std::string> Context::followed_events() {
  std::vector<std::string> names;
  for (const auto& entry : handlers()) names.push_back(entry.first);
  return names;
}

void Context::receive(const std::string& method, const std::string& frame, const Json& params) {
  if (const auto found = handlers().find(method); found != handlers().end()) (this->*found->second)(frame, params);
}

std::string Context::tab_of(std::string frame) const {
  while (knows(frame) && !frames_.at(frame).parent.empty()) frame = frames_.at(frame).parent;
  return frame;
}

void Context::frame_created(const std::string& frame, const Json& params) {
  const std::string parent = frames_[frame].parent = string_member(params, "parent");
  if (!parent.empty()) return scene.frame_attached(frame, parent);
  if (!scene.tab_opened(frame, tab_of(string_member(params, "originalOpener")))) {
    send("browsingContext.close", {{"context", frame}});
    return;
  }
  frames_[frame].window = string_member(params, "clientWindow");
  fit_window(frames_[frame].window).on_ready([this, frame, alive = std::weak_ptr(scene.tab(frame))](const Future<>&) {
    if (!alive.expired()) scene.tab_ready(frame);
  });
}

void Context::frame_destroyed(const std::string& frame, const Json& params) {
  // Only the topmost of the frames that go together has an event.
  for (const Json& child : member(params, "children")) frame_destroyed(string_member(child, "context"), child);
  frames_.erase(frame);
  scene.tab_closed(frame);
  scene.frame_detached(frame);
  browser_->connection().abandon(frame, Error(Code::stale, "its page is gone"));
}

void Context::lifecycle_reported(const std::string& frame, const Json& params) {
  const Json message = io::try_parse_json(string_member(member(params, "data"), "value")).value_or(Json());
  const std::string kind = string_member(message, "kind");
  const std::string url = string_member(message, "url");
  if (kind == "popup") return scene.popup_announced();
  if (kind == "leaving") return scene.navigation_requested(frame, url);
  if (kind != "ready") return scene.announced(tab_of(frame), message);

  FrameState& state = frames_.at(frame);
  state.mark = string_member(message, "mark");
  scene.frame_attached(frame, state.parent);
  const web::FramePtr shown = scene.frame(frame);
  if (!shown) return;
  // The empty document that a frame starts with is not where it is going.
  const bool is_initial = url.empty() || (url == "about:blank" && shown->destination != url);
  const std::string uri = string_member(message, "documentUri");
  if (!is_initial) {
    const bool was_refused = !std::exchange(state.refused_request, "").empty();
    scene.navigation_committed(frame, url, was_refused || (uri.starts_with("about:") && uri != url));
  }
  scene.document_created(frame);
}

void Context::navigation_started(const std::string& frame, const Json& params) {
  frames_.at(frame).navigation = string_member(params, "navigation");
  scene.navigation_started(frame, string_member(params, "url"));
}

void Context::navigation_ended(const std::string& frame, const Json& params) {
  if (frames_.at(frame).navigation != string_member(params, "navigation")) return;
  // A frame's first page of the same origin takes over its empty window, and so is never reported as a new document.
  if (const web::FramePtr shown = scene.frame(frame); shown && shown->url.empty())
    scene.url_changed(frame, string_member(params, "url"));
  scene.navigation_abandoned(frame);
  // A popup that has loaded nothing is about to become a download, which Firefox tells of later.
  if (const auto tab = scene.tab(frame); tab && tab->is_blank_popup()) scene.navigation_requested(frame, "");
}

void Context::url_changed(const std::string& frame, const Json& params) {
  scene.url_changed(frame, string_member(params, "url"));
}

void Context::download_began(const std::string& frame, const Json& params) {
  web::prepare_downloads(options_.downloads);
  scene.download_started(download_id(params), string_member(params, "suggestedFilename"));
  if (member(params, "navigation").is_null()) return;
  scene.traffic.forget_frame(frame);
  scene.navigation_abandoned(frame);
  if (const auto tab = scene.tab(frame); tab && tab->is_blank_popup()) {
    send("browsingContext.close", {{"context", frame}});
    scene.tab_closed(frame);
  }
}

void Context::download_ended(const std::string& /*frame*/, const Json& params) {
  const std::string id = download_id(params);
  const std::string path = string_member(params, "filepath");
  if (scene.downloads().contains(id)) scene.download_ended(id, web::saved_download(path, scene.downloads().at(id)));
}

void Context::prompt_opened(const std::string& frame, const Json& params) {
  const core::Dialog dialog{string_member(params, "type"), string_member(params, "message"),
                            string_member(params, "defaultValue")};
  if (scene.dialog_opened(tab_of(frame), dialog) && string_member(params, "handler") == "ignore")
    send("browsingContext.handleUserPrompt", {{"context", tab_of(frame)}, {"accept", true}});
}

void Context::prompt_closed(const std::string& frame, const Json& /*params*/) { scene.dialog_closed(tab_of(frame)); }

void Context::chooser_opened(const std::string& frame, const Json& params) {
  scene.chooser_opened(
      {frame, string_member(member(params, "element"), "sharedId"), io::flag_member(params, "multiple")});
}

void Context::logged(const std::string& frame, const Json& params) {
  const std::string method = string_member(params, "method");
  const std::string level = string_member(params, "level");
  LoggedMessage message;
  message.level = level == "warn" ? "warning" : method == "log" ? "log" : level;
  message.text = "Uncaught " + string_member(params, "text");
  message.is_uncaught = method.empty();
  if (!message.is_uncaught) {
    text::Strings arguments;
    for (const Json& argument : member(params, "args")) arguments.push_back(written(argument, true));
    // Firefox describes an error only in its text of the whole message.
    const bool has_error = std::ranges::count(arguments, "error") > 0;
    message.text = has_error ? string_member(params, "text") : web::format_message(arguments);
  }
  message.frame = frame;
  for (const Json& call : member(member(params, "stackTrace"), "callFrames")) {
    if (text::contains(string_member(call, "url"), "://"))
      message.stack.push_back({string_member(call, "functionName"), string_member(call, "url"),
                               static_cast<int>(io::number_member(call, "lineNumber")) + 1});
  }
  scene.logged(std::move(message));
}

void Context::request_started(const std::string& frame, const Json& params) {
  const Json& request = member(params, "request");
  const io::Headers headers = headers_of(request);
  NetworkEntry entry{.method = string_member(request, "method"),
                     .url = string_member(request, "url"),
                     .type = request_type(params),
                     .request_headers = headers};
  entry.lacks_request_body = io::number_member(request, "bodySize") > 0;
  if (!entry.url.starts_with("data:") && !entry.url.starts_with("chrome:"))
    scene.request_started(request_id(params), frame, entry);
  if (is_for_embedding(params) && frames_.at(frame).navigation == string_member(params, "navigation"))
    scene.navigation_stopped(frame);
  if (!io::flag_member(params, "isBlocked")) return;
  const core::PausedRequest paused{.method = entry.method,
                                   .url = entry.url,
                                   .headers = headers,
                                   .tab = scene.tab_number_of(frame),
                                   .is_navigation = entry.type == "Document" || is_for_embedding(params),
                                   .type = entry.type,
                                   .lacks_body = entry.lacks_request_body,
                                   .id = request_id(params)};
  scene.interception.decide(paused, [held = weak_from_this(), frame, id = request_id(params),
                                     is_document = entry.type == "Document"](core::RouteAnswer answer) {
    if (const auto self = held.lock()) self->answer_paused(frame, id, is_document, std::move(answer));
  });
}

void Context::answer_paused(const std::string& frame, const std::string& request, bool is_document,
                            core::RouteAnswer answer) {
  using Kind = core::RouteAnswer::Kind;
  if (answer.kind != Kind::fulfill && answer.kind != Kind::resume && is_document && knows(frame)) {
    // Firefox would drop the navigation without a word, so an empty page stands in for its error page.
    answer = {.headers = {{"content-type", "text/html"}}};
    scene.request_ended(frames_.at(frame).refused_request = request, "NS_ERROR_ABORT", false);
  }
  Json headers = Json::array();
  for (const auto& [name, value] : answer.request_headers.value_or(answer.headers))
    headers.push_back({{"name", name}, {"value", bidi::string_value(value)}});
  if (answer.kind != Kind::fulfill) {
    Json params = {{"request", request}};
    if (answer.request_headers) {
      params["headers"] = headers;
      scene.traffic.note_wire_headers(request, web::Traffic::Side::request, *answer.request_headers);
    }
    if (answer.url) params["url"] = *answer.url;
    if (answer.method) params["method"] = *answer.method;
    if (answer.request_body) params["body"] = {{"type", "base64"}, {"value", text::to_base64(*answer.request_body)}};
    send(answer.kind == Kind::resume ? "network.continueRequest" : "network.failRequest", params);
    return;
  }
  send("network.provideResponse", {{"request", request},
                                   {"statusCode", answer.status},
                                   {"headers", headers},
                                   {"body", {{"type", "base64"}, {"value", text::to_base64(answer.body)}}}});
}

void Context::request_answered(const std::string& /*frame*/, const Json& params) {
  const int status = static_cast<int>(io::number_member(member(params, "response"), "status"));
  scene.traffic.note_response_headers(request_id(params), headers_of(member(params, "response")));
  // A challenge that will be answered is no failure.
  if (status != 401 || scene.interception.credentials().empty())
    scene.request_answered(request_id(params), status, string_member(member(params, "response"), "statusText"));
}

void Context::request_ended(const std::string& frame, const Json& params) {
  if (frames_.at(frame).refused_request == request_id(params)) return;
  const std::string failure = string_member(params, "errorText");
  const int status = static_cast<int>(io::number_member(member(params, "response"), "status"));
  if (status == 401)
    scene.request_answered(request_id(params), status, string_member(member(params, "response"), "statusText"));
  scene.request_ended(request_id(params), failure, failure == "NS_BINDING_ABORTED");
  if (request_type(params) == "Document" && (status == 204 || status == 205)) scene.navigation_abandoned(frame);
}

void Context::authenticate(const std::string& /*frame*/, const Json& params) {
  const auto url = io::parse_url(string_member(member(params, "request"), "url"));
  const bool is_proxy = io::number_member(member(params, "response"), "status") == 407;
  const std::string origin = is_proxy || !url ? "" : url->origin();
  Json answer = {{"request", request_id(params)}, {"action", "cancel"}};
  if (const Credentials* found = scene.interception.credentials_for(request_id(params), origin)) {
    answer["action"] = "provideCredentials";
    answer["credentials"] = {{"type", "password"}, {"username", found->username}, {"password", found->password}};
  }
  send("network.continueWithAuth", answer);
}

}  // namespace tiller::firefox
