#include "web/traffic.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::web {

Traffic::Request* Traffic::find(const std::string& id) {
  const auto found =
      std::find_if(requests_.rbegin(), requests_.rend(), [&](const Request& each) { return each.entry.id == id; });
  return found == requests_.rend() ? nullptr : &*found;
}

void Traffic::expect_call(std::string url, core::Requester requester) {
  if (expected_.size() == most_logged) expected_.pop_front();
  expected_.emplace_back(std::move(url), std::move(requester));
}

/// A call may never become a request. So where those that are expected differ, nothing says which one this is.
core::Requester Traffic::take_expected(const std::string& url) {
  const auto is_for_url = [&](const auto& each) { return each.first == url; };
  const auto oldest = std::ranges::find_if(expected_, is_for_url);
  if (oldest == expected_.end()) return {};
  const bool is_certain =
      std::ranges::all_of(expected_, [&](const auto& each) { return !is_for_url(each) || each == *oldest; });
  core::Requester requester = is_certain ? oldest->second : core::Requester();
  expected_.erase(oldest);
  if (!is_certain) std::erase_if(expected_, is_for_url);
  return requester;
}

void Traffic::start(const std::string& id, const std::string& frame, NetworkEntry entry) {
  if (entry.url.starts_with("data:") && entry.type != "Document") return;
  ++activity_;
  Request* redirected = find(id);
  if (redirected != nullptr) {
    redirected->entry.has_ended = redirected->is_committed = entry.follows_redirect = true;
    redirected->entry.took = Clock::now() - redirected->entry.started;
    redirected->entry.failure = "redirected";
    for (auto& body : own_bodies_) body.first = body.first == id ? "" : body.first;
    feeds.requests.publish(RequestStage::ended, redirected->entry);
  }
  core::Requester requester = redirected != nullptr ? redirected->requester
                              : entry.type == "Document" || entry.method == "OPTIONS"
                                  ? core::Requester()
                                  : take_expected(entry.url.substr(0, entry.url.find('#')));
  entry.id = id;
  entry.url = text::shorten(entry.url, max_text);
  entry.lacks_request_body |= entry.request_body.size() > max_body;
  if (entry.lacks_request_body) entry.request_body.clear();
  const bool is_code = entry.type == "Script" || entry.type == "Stylesheet";
  // A worker's script has no frame, and its end is told to the worker's own session.
  const bool is_awaited = is_code && !frame.empty() && !entry.url.starts_with("blob:");
  awaited_so_far_ += is_awaited ? 1 : 0;
  requests_.push_back(
      {.frame = frame, .entry = std::move(entry), .requester = std::move(requester), .is_awaited = is_awaited});
  for (const Side side : {Side::request, Side::response}) {
    if (auto early = early_headers_.extract({id, side})) note_wire_headers(id, side, std::move(early.mapped()));
  }
  feeds.requests.publish(RequestStage::started, requests_.back().entry);
  while (requests_.size() > most_logged && forget_one()) {
  }
}

/// A flood must not push out a request that has failed, or yet may. Nor may failures push out all that is new.
bool Traffic::forget_one() {
  const auto recent = requests_.end() - most_logged / 2;
  const auto uneventful = std::find_if(requests_.begin(), recent, [](const Request& each) {
    return each.entry.has_ended && each.entry.status > 0 && each.entry.status < 400;
  });
  const auto ended = std::find_if(requests_.begin(), recent, [](const Request& each) { return each.entry.has_ended; });
  if (ended == recent && requests_.size() <= most_under_way) return false;
  requests_.erase(uneventful != recent ? uneventful : ended != recent ? ended : requests_.begin());
  return true;
}

const Traffic::Request* Traffic::answer(const std::string& id, int status, std::string status_text) {
  Request* request = find(id);
  if (request == nullptr) return nullptr;
  request->entry.status = status;
  request->entry.status_text = std::move(status_text);
  feeds.requests.publish(RequestStage::answered, request->entry);
  return request;
}

const Traffic::Request* Traffic::end(const std::string& id, const std::string& failure) {
  Request* request = find(id);
  // A socket that has failed also closes.
  if (request == nullptr || (request->entry.type == "WebSocket" && request->entry.has_ended)) return nullptr;
  request->entry.has_ended = true;
  request->entry.took = Clock::now() - request->entry.started;
  NetworkEntry& entry = request->entry;
  const bool breaks_policy =
      !failure.empty() && entry.type == "Document" && !allowed_hosts_.navigation.allows(entry.url);
  entry.was_blocked = breaks_policy || (!failure.empty() && !allowed_hosts_.allows(entry.url));
  entry.failure = breaks_policy       ? "blocked by the navigationPolicy"
                  : entry.was_blocked ? "blocked by TILLER_ALLOWED_HOSTS"
                                      : failure;
  feeds.requests.publish(RequestStage::ended, entry);
  return request;
}

void Traffic::note_own_body(const std::string& id, const std::string& bytes) {
  constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  own_bytes_ += own_bodies_.emplace_front(id, bytes).second.size();
  while (own_bytes_ > most_bytes || own_bodies_.size() > most_logged) {
    own_bytes_ -= own_bodies_.back().second.size();
    own_bodies_.pop_back();
  }
}

std::optional<Body> Traffic::own_body(const std::string& id) const {
  const auto found = std::ranges::find(own_bodies_, id, &std::pair<std::string, std::string>::first);
  if (found == own_bodies_.end()) return std::nullopt;
  return Body{found->second, !text::contains(found->second, std::string_view("\0", 1))};
}

void Traffic::note_charset(const std::string& id) {
  if (Request* request = find(id)) request->declares_charset = true;
}

void Traffic::note_transport(const std::string& id, Transport transport) {
  if (Request* request = find(id)) request->entry.transport = std::move(transport);
}

void Traffic::note_response_headers(const std::string& id, io::Headers headers) {
  Request* request = find(id);
  if (request == nullptr) return;
  io::Headers& kept = request->entry.response_headers;
  std::erase_if(headers, [&](const auto& header) { return !io::header_value(kept, header.first).empty(); });
  kept.insert(kept.end(), headers.begin(), headers.end());
}

void Traffic::note_wire_headers(const std::string& id, Side side, io::Headers headers) {
  // Each step of a redirect is told of in its turn.
  const auto index = static_cast<std::size_t>(side);
  const auto request = std::ranges::find_if(
      requests_, [&](const Request& each) { return each.entry.id == id && !each.has_wire_headers.at(index); });
  if (request == requests_.end()) {
    if (early_headers_.size() == most_logged) early_headers_.clear();
    early_headers_[{id, side}] = std::move(headers);
    return;
  }
  request->has_wire_headers.at(index) = true;
  if (side == Side::request) {
    request->entry.request_headers = std::move(headers);
    return;
  }
  // A 304 has few of the headers with which the page is given the cached answer.
  io::Headers& kept = request->entry.response_headers;
  std::erase_if(kept, [&](const auto& header) { return !io::header_value(headers, header.first).empty(); });
  kept.insert(kept.end(), headers.begin(), headers.end());
}

void Traffic::note_socket_message(const std::string& id, SocketMessage message) {
  Request* socket = find(id);
  if (socket == nullptr) return;
  std::vector<SocketMessage>& messages = socket->entry.messages;
  if (++socket->entry.message_count > most_socket_messages) messages.erase(messages.begin());
  messages.push_back({message.was_sent, text::shorten(message.text, max_text)});
}

void Traffic::leave_document(int tab, const std::string& frame) {
  for (LoggedMessage& message : console_) message.is_earlier |= message.tab == tab;
  // The next document may have other code at the same addresses.
  for (Request& request : requests_) {
    if (request.frame == frame) request.entry.stack.clear();
  }
}

NetworkEntry Traffic::commit(const std::string& frame) {
  NetworkEntry shown;
  for (Request& request : requests_) {
    if (request.frame != frame) continue;
    request.is_awaited = false;
    if (request.entry.type == "Document" && !std::exchange(request.is_committed, true)) shown = request.entry;
  }
  return shown;
}

void Traffic::forget_frame(const std::string& frame) { commit(frame); }

std::vector<NetworkEntry> Traffic::take_unshared() {
  std::vector<NetworkEntry> entries;
  for (Request& request : requests_) {
    const std::string& type = request.entry.type;
    if (!std::exchange(request.was_shared, true) && (type == "XHR" || type == "Fetch" || type == "Document"))
      entries.push_back(request.entry);
  }
  return entries;
}

bool Traffic::awaits_call() const {
  return std::ranges::any_of(requests_, [&](const Request& each) {
    const NetworkEntry& entry = each.entry;
    return !each.entry.has_ended && entry.status == 0 && entry.started >= action_began_ &&
           (entry.type == "XHR" || entry.type == "Fetch");
  });
}

void Traffic::begin_action() {
  action_began_ = Clock::now();
  for (Request& request : requests_) request.is_awaited = false;
}

void Traffic::log(LoggedMessage entry) {
  ++activity_;
  entry.text = text::shorten(entry.text, max_text);
  feeds.console.publish(console_.emplace_back(std::move(entry)));
  if (console_.size() <= most_logged) return;
  // Chatter must not push out the error that a check would ask about.
  const auto chatter = std::ranges::find_if(console_, [](const auto& each) { return each.level != "error"; });
  console_.erase(chatter == console_.end() ? console_.begin() : chatter);
}

bool Traffic::is_fetching_document(const std::string& frame) const {
  return std::ranges::any_of(requests_, [&](const Request& each) {
    return !each.entry.has_ended && !each.is_committed && each.frame == frame && each.entry.type == "Document";
  });
}

std::string Traffic::awaited() const {
  const auto found =
      std::ranges::find_if(requests_, [](const Request& each) { return each.is_awaited && !each.entry.has_ended; });
  return found == requests_.end() ? "" : found->entry.url;
}

}  // namespace tiller::web
