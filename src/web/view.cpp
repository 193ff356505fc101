#include "web/view.hpp"

#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr Millis runtime_timeout{100};

Obstacle page_gone() { return {Code::stale, "its page is gone", true}; }

}  // namespace

FramePtr frame_of(const DocumentPtr& document) {
  auto frame = document->frame.lock();
  if (!frame || document->is_gone()) throw page_gone();
  return frame;
}

Error unresponsive_page() {
  return {Code::timeout, "the page does not answer: a script in it may be stuck; use navigate to leave it"};
}

Task<DocumentPtr> View::main_document(Deadline deadline) const {
  const Deadline limit = guarded(deadline);
  const FramePtr frame = tab_->main;
  limit.throw_if_cancelled();
  while (frame->is_navigating || !frame->document) {
    const Deadline soon = limit.within(runtime_timeout);
    const bool moved = co_await scene().changed.wait(soon);
    if (limit.has_passed()) {
      if (!frame->is_navigating) throw unresponsive_page();
      throw Error(Code::timeout, "the page is still on its way to {}; use navigate to leave it",
                  text::shorten(frame->destination, 200));
    }
    if (!moved && !frame->is_navigating) port().request_runtime(frame->id);
  }
  co_return frame->document;
}

Task<std::vector<DocumentPtr>> View::documents(Deadline deadline) const {
  std::vector<DocumentPtr> found(1);
  found.front() = co_await main_document(deadline);
  for (const auto& frame : tab_->frames()) {
    if (frame == tab_->main || frame->is_navigating) continue;
    if (!frame->document) port().request_runtime(frame->id);
    if (frame->document && !frame->document->is_unresponsive) found.push_back(frame->document);
  }
  co_return found;
}

Place View::place_of(Ref ref) const {
  Place place = state_->refs.place_of(ref);
  if (const auto holder = frame_of(place.document)->tab.lock(); holder && holder != tab_) {
    Obstacle obstacle(Code::stale, fmt::format("it is in tab {}; use switch_tab", holder->number), false);
    obstacle.is_elsewhere = true;
    throw Obstacle(std::move(obstacle));
  }
  return place;
}

Task<Place> View::place_or_page(std::optional<Handle> target, Progress& progress) const {
  if (target) co_return place_of(target->ref);
  Place place;
  place.document = co_await main_document(progress.for_answer());
  co_return place;
}

PendingCall View::unsent(const DocumentPtr& document) { return {document}; }

PendingCall View::post(const DocumentPtr& document, std::string_view method, const Json& arguments) const {
  const auto frame = document->frame.lock();
  if (!frame || document->is_gone()) return {document, method};
  const auto reply = port().call(frame->id, method, arguments).then([held = std::weak_ptr(document)](std::string text) {
    if (const auto answered = held.lock()) answered->is_unresponsive = false;
    return text;
  });
  return {document, method, reply};
}

Task<Json> View::receive(PendingCall call, Deadline deadline) const {
  const Deadline limit = guarded(deadline).cancelled_by(call.document->life);
  const auto interruption = co_await io::failure_of(call.reply.wait(limit));
  std::string text;
  try {
    if (interruption && (interruption->code() == Code::cancelled || !call.reply.is_ready())) throw Error(*interruption);
    if (!call.reply.is_ready()) {
      call.document->is_unresponsive = true;
      throw unresponsive_page();
    }
    text = call.reply.take();
  } catch (const Error& error) {
    if (error.code() == Code::stale) throw page_gone();
    throw;
  }
  co_return unpack(call.document, call.method, text);
}

Json View::unpack(const DocumentPtr& document, std::string_view method, const std::string& text) const {
  Json reply = io::parse_json(text, "the page's answer");
  state_->refs.extend(document, static_cast<std::uint32_t>(io::number_member(reply, "lastId")));
  if (!reply.contains("failure")) return std::move(reply["value"]);
  auto failure = decoded<runtime::Failure>(reply["failure"], *document, method);
  Refusal refusal(code_named(failure.code), failure.reason, failure.is_temporary);
  refusal.subject = std::move(failure.subject);
  refusal.related = std::move(failure.related);
  refusal.retreat = failure.retreat;
  throw Refusal(std::move(refusal));
}

Task<std::vector<Answer<Json>>> View::receive_all(std::vector<PendingCall> calls, Millis child_timeout,
                                                  Deadline deadline) const {
  std::vector<Answer<Json>> answers;
  const Deadline child_limit = deadline.within(child_timeout);
  for (const PendingCall& call : calls) {
    const bool is_first = &call == calls.data();
    try {
      Json value = co_await receive(call, is_first ? deadline : child_limit);
      answers.emplace_back().document = call.document;
      answers.back().value = std::move(value);
    } catch (const Error& error) {
      if (is_first || error.code() == Code::invalid) throw;
      guarded(deadline).throw_if_cancelled();
    }
  }
  co_return answers;
}

Task<> View::await_successor(Obstacle obstacle, Deadline deadline) const {
  if (obstacle.code() != Code::stale || !obstacle.is_temporary || deadline.has_passed() || tab_->is_closed)
    throw Obstacle(std::move(obstacle));
  // The browser may fail the call before it says that the document has gone.
  const Deadline soon = deadline.within(runtime_timeout);
  if (tab_->main->document && tab_->main->document->has_settled) co_await scene().changed.wait(soon);
}

Task<std::vector<Answer<Json>>> View::ask_all(std::string_view method, Json arguments, Deadline deadline) const {
  for (;;) {
    const std::vector<DocumentPtr> asked = co_await documents(deadline);
    std::vector<PendingCall> calls;
    for (const DocumentPtr& document : asked) calls.push_back(post(document, method, arguments));
    std::optional<Obstacle> met;
    try {
      co_return co_await receive_all(std::move(calls), child_frame_timeout, deadline);
    } catch (const Obstacle& obstacle) {
      met = obstacle;
    }
    co_await await_successor(*met, deadline);
  }
}

void View::tell_all(std::string_view method, const Json& arguments, const DocumentPtr& skipped) const {
  for (const auto& frame : tab_->frames()) {
    if (frame->document && frame->document != skipped && !frame->document->is_unresponsive)
      port().call(frame->id, method, arguments);
  }
}

Task<Place> View::owner_of(FramePtr frame, Deadline deadline) const {
  if (frame->owner == 0) {
    const FramePtr parent = frame->parent.lock();
    const DocumentPtr document = parent ? parent->document : nullptr;
    if (!document) throw page_gone();
    const Deadline limit = guarded(deadline);
    const std::string text = co_await port().identify_owner(frame->id, parent->id, limit);
    Json id = unpack(document, "identify", text);
    frame->owner = Refs::ref_of(*document, decoded<std::uint32_t>(id, *document, "identify"));
  }
  co_return state_->refs.place_of(frame->owner);
}

}  // namespace tiller::web
