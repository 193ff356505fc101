#include "web/traffic.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "settings/credentials.hpp"

namespace tiller::web {

Traffic::Request* Traffic::find(const std::string& id) {
  const auto found =
      std::find_if(requests_.rbegin(), requests_.rend(), [&](const Request& each) { return each.id == id; });
  return found == requests_.rend() ? nullptr : &*found;
}

void Traffic::start(const std::string& id, const std::string& frame, NetworkEntry entry) {
  if (entry.url.starts_with("data:") && entry.type != "Document") return;
  ++activity_;
  Request* redirected = find(id);
  if (redirected != nullptr) {
    redirected->has_ended = redirected->is_committed = true;
    redirected->entry.failure = "redirected";
  }
  std::erase_if(entry.credentials, [](const auto& header) { return !is_credential_name(header.first); });
  entry.url = text::shorten(entry.url, max_text);
  entry.request_body = text::shorten(entry.request_body, max_text);
  const bool is_code = entry.type == "Script" || entry.type == "Stylesheet";
  // A worker's script has no frame, and its end is told to the worker's own session.
  const bool is_awaited = is_code && !frame.empty() && !entry.url.starts_with("blob:");
  awaited_so_far_ += is_awaited ? 1 : 0;
  requests_.push_back({.id = id, .frame = frame, .entry = std::move(entry), .is_awaited = is_awaited});
  while (requests_.size() > most_logged && forget_one()) {
  }
}

/// A flood must not push out a request that has failed, or yet may. Nor may failures push out all that is new.
bool Traffic::forget_one() {
  const auto recent = requests_.end() - most_logged / 2;
  const auto uneventful = std::find_if(requests_.begin(), recent, [](const Request& each) {
    return each.has_ended && each.entry.status > 0 && each.entry.status < 400;
  });
  const auto ended = std::find_if(requests_.begin(), recent, [](const Request& each) { return each.has_ended; });
  if (ended == recent && requests_.size() <= most_under_way) return false;
  requests_.erase(uneventful != recent ? uneventful : ended != recent ? ended : requests_.begin());
  return true;
}

const Traffic::Request* Traffic::answer(const std::string& id, int status) {
  Request* request = find(id);
  if (request != nullptr) request->entry.status = status;
  return request;
}

const Traffic::Request* Traffic::end(const std::string& id, const std::string& failure) {
  Request* request = find(id);
  if (request == nullptr) return nullptr;
  request->has_ended = true;
  request->entry.took = Clock::now() - request->entry.started;
  NetworkEntry& entry = request->entry;
  const bool breaks_policy =
      !failure.empty() && entry.type == "Document" && !allowed_hosts_.navigation.allows(entry.url);
  entry.was_blocked = breaks_policy || (!failure.empty() && !allowed_hosts_.allows(entry.url));
  entry.failure = breaks_policy       ? "blocked by the navigationPolicy"
                  : entry.was_blocked ? "blocked by TILLER_ALLOWED_HOSTS"
                                      : failure;
  return request;
}

void Traffic::note_charset(const std::string& id) {
  if (Request* request = find(id)) request->declares_charset = true;
}

void Traffic::note_header(const std::string& id, std::string_view name, const std::string& value) {
  if (Request* request = text::lower(name) == "refresh" ? find(id) : nullptr) request->entry.refresh = value;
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
    return !each.has_ended && entry.status == 0 && entry.started >= action_began_ &&
           (entry.type == "XHR" || entry.type == "Fetch");
  });
}

void Traffic::begin_action() {
  action_began_ = Clock::now();
  for (Request& request : requests_) request.is_awaited = false;
}

void Traffic::log(event::ConsoleMessage entry) {
  ++activity_;
  entry.text = text::shorten(entry.text, max_text);
  console_.push_back(std::move(entry));
  if (console_.size() <= most_logged) return;
  // Chatter must not push out the error that a check would ask about.
  const auto chatter = std::ranges::find_if(console_, [](const auto& each) { return each.level != "error"; });
  console_.erase(chatter == console_.end() ? console_.begin() : chatter);
}

bool Traffic::is_fetching_document(const std::string& frame) const {
  return std::ranges::any_of(requests_, [&](const Request& each) {
    return !each.has_ended && !each.is_committed && each.frame == frame && each.entry.type == "Document";
  });
}

std::string Traffic::awaited() const {
  const auto found =
      std::ranges::find_if(requests_, [](const Request& each) { return each.is_awaited && !each.has_ended; });
  return found == requests_.end() ? "" : found->entry.url;
}

}  // namespace tiller::web
