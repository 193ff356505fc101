#include "web/view.hpp"

#include "io/text.hpp"

namespace tiller::web {
namespace {

constexpr Millis child_frame_patience{1500};
constexpr Millis runtime_patience{100};

Obstacle page_gone() { return {Code::stale, "its page is gone", true}; }

}  // namespace

Json argument(const char* name, Json value) {
  Json arguments = Json::object();
  arguments[name] = std::move(value);
  return arguments;
}

Json target_arguments(const Place& place, bool just_found) {
  Json arguments = argument("id", place.id);
  arguments["found"] = just_found;
  return arguments;
}

FramePtr frame_of(const DocumentPtr& document) {
  auto frame = document->frame.lock();
  if (!frame || document->is_gone()) throw page_gone();
  return frame;
}

Error unresponsive_page() {
  return {Code::timeout, "the page does not answer: a script in it may be stuck; navigate gets out"};
}

View::View(std::unique_ptr<Port> port, Ref first_ref) : port_(std::move(port)), refs_(first_ref) {}

Task<DocumentPtr> View::main_document(const Deadline& deadline) {
  const Deadline limit = guarded(deadline);
  const FramePtr frame = tab_->main;
  limit.throw_if_cancelled();
  while (frame->is_navigating || !frame->document) {
    const Deadline soon = limit.within(runtime_patience);
    const bool moved = co_await scene().changed.wait(soon);
    if (limit.has_passed()) {
      if (!frame->is_navigating) throw unresponsive_page();
      throw Error(Code::timeout, "the page is still on its way to {}; navigate gets out",
                  text::shorten(frame->destination, 200));
    }
    if (!moved && !frame->is_navigating) port_->request_runtime(frame->id);
  }
  co_return frame->document;
}

Place View::place_of(Ref ref) const {
  Place place = refs_.place_of(ref);
  if (const auto holder = frame_of(place.document)->tab.lock(); holder && holder != tab_) {
    throw Obstacle(Code::stale, fmt::format("it is in tab {}; use switch_tab", holder->number), false);
  }
  return place;
}

Question View::post(const DocumentPtr& document, std::string_view method, const Json& arguments) const {
  const auto frame = document->frame.lock();
  if (!frame || document->is_gone()) return {document, {}};
  const auto reply = port_->call(frame->id, method, arguments).then([held = std::weak_ptr(document)](std::string text) {
    if (const auto answered = held.lock()) answered->is_unresponsive = false;
    return text;
  });
  return {document, reply};
}

Task<Json> View::answer(Question question, const Deadline& deadline) {
  const Deadline limit = guarded(deadline).cancelled_by(question.document->life);
  const auto interruption = co_await io::failure_of(question.reply.wait(limit));
  std::string text;
  try {
    if (interruption && (interruption->code() == Code::cancelled || !question.reply.is_ready()))
      throw Error(*interruption);
    if (!question.reply.is_ready()) {
      question.document->is_unresponsive = true;
      throw unresponsive_page();
    }
    text = question.reply.take();
  } catch (const Error& error) {
    if (error.code() == Code::stale) throw page_gone();
    throw;
  }
  co_return unpack(question.document, text);
}

Json View::unpack(const DocumentPtr& document, const std::string& text) {
  Json reply = io::parse_json(text, "the page's answer");
  refs_.extend(document, static_cast<std::uint32_t>(io::number_member(reply, "lastId")));
  if (!reply.contains("failure")) return std::move(reply["value"]);
  Json& failure = reply["failure"];
  Obstacle obstacle(code_named(io::string_member(failure, "code")), io::string_member(failure, "reason"),
                    io::flag_member(failure, "passing"));
  if (failure.contains("subject")) obstacle.subject = decode_node(*document, failure["subject"]);
  obstacle.related = decode_nodes(*document, failure["related"]);
  throw Obstacle(std::move(obstacle));
}

Task<std::vector<Answer>> View::gather(std::vector<Question> questions, Millis child_patience,
                                       const Deadline& deadline) {
  std::vector<Answer> answers;
  const Deadline child_limit = deadline.renewed(child_patience);
  for (const Question& question : questions) {
    const bool is_main = &question == questions.data();
    try {
      Json value = co_await answer(question, is_main ? deadline : child_limit);
      answers.emplace_back().document = question.document;
      answers.back().value = std::move(value);
    } catch (const Error& error) {
      if (is_main || error.code() == Code::invalid) throw;
      guarded(deadline).throw_if_cancelled();
    }
  }
  co_return answers;
}

Task<std::vector<Answer>> View::ask_all(std::string_view method, Json arguments, const Deadline& deadline) {
  for (;;) {
    const DocumentPtr main = co_await main_document(deadline);
    std::vector<Question> questions;
    questions.push_back(post(main, method, arguments));
    for (const auto& frame : tab_->frames()) {
      if (frame == tab_->main || frame->is_navigating) continue;
      if (!frame->document) port_->request_runtime(frame->id);
      if (frame->document && !frame->document->is_unresponsive)
        questions.push_back(post(frame->document, method, arguments));
    }
    try {
      co_return co_await gather(std::move(questions), child_frame_patience, deadline);
    } catch (const Obstacle& obstacle) {
      if (obstacle.code() != Code::stale || !obstacle.passing || deadline.has_passed()) throw;
    }
    // The page went away under the question. Its successor can answer, once the scene has heard of it.
    const Deadline soon = deadline.within(runtime_patience);
    if (!main->is_gone()) co_await scene().changed.wait(soon);
  }
}

void View::tell_others(const DocumentPtr& skipped, std::string_view method) const {
  for (const auto& frame : tab_->frames()) {
    if (frame->document && frame->document != skipped && !frame->document->is_unresponsive)
      port_->call(frame->id, method, Json::object());
  }
}

Task<Place> View::owner_of(FramePtr frame, const Deadline& deadline) {
  if (frame->owner == 0) {
    const FramePtr parent = frame->parent.lock();
    const DocumentPtr document = parent ? parent->document : nullptr;
    if (!document) throw page_gone();
    const Deadline limit = guarded(deadline);
    const std::string text = co_await port_->identify_owner(frame->id, parent->id, limit);
    const auto id = unpack(document, text).get<std::uint32_t>();
    frame->owner = Refs::ref_of(*document, id);
  }
  co_return refs_.place_of(frame->owner);
}

Task<> View::deliver(Future<> input, const Deadline& deadline) const {
  const TabPtr receiver = tab_;
  const Deadline limit = guarded(deadline.renewed(std::max(deadline.remaining(), Millis(5000))));
  const auto failure = co_await io::failure_of(input.get(limit));
  deadline.throw_if_cancelled();
  if (!failure || receiver->dialog || failure->code() == Code::stale) co_return;
  if (failure->code() != Code::timeout) throw Error(*failure);
  if (receiver->main->document) receiver->main->document->is_unresponsive = true;
  throw unresponsive_page();
}

Node View::decode_node(const Document& document, Json& wire) {
  if (wire.is_string()) return {.role = "text", .name = std::move(wire.get_ref<std::string&>())};
  auto& members = wire.get_ref<Json::array_t&>();
  const auto take = [&](std::size_t index) {
    return index < members.size() && members[index].is_string() ? std::move(members[index].get_ref<std::string&>())
                                                                : std::string();
  };
  Node node{.role = take(0),
            .name = take(2),
            .states = take(4),
            .hint = take(6),
            .children = decode_nodes(document, members.at(1)),
            .within = take(7)};
  if (members.size() > 3) node.ref = Refs::ref_of(document, members[3].get<std::uint32_t>());
  if (members.size() > 5 && members[5].is_string()) node.value = take(5);
  return node;
}

Nodes View::decode_nodes(const Document& document, Json& wire) {
  Nodes nodes;
  if (!wire.is_array()) return nodes;
  nodes.reserve(wire.size());
  for (Json& item : wire) nodes.push_back(decode_node(document, item));
  return nodes;
}

}  // namespace tiller::web
