#include "web/reader.hpp"

#include <algorithm>

namespace tiller::web {
namespace {

constexpr Millis frame_patience{1500};
constexpr std::size_t most_listed = 8;

const char* name_of(Reading reading) {
  return reading == Reading::seen ? "seen" : reading == Reading::searched ? "searched" : "unseen";
}

Json encode(const Locator& locator) {
  return {{"by", locator.by},
          {"value", locator.value},
          {"within", locator.within},
          {"role", locator.role},
          {"name", locator.name ? Json(*locator.name) : Json()},
          {"includeHidden", locator.includes_hidden}};
}

void append_matches(const Document& document, Json& wire, std::vector<Match>& matches) {
  for (Json& match : wire) {
    if (matches.size() < most_listed)
      matches.push_back({View::decode_node(document, match["node"]), io::string_member(match, "context")});
  }
}

ShownText decode_text(const Json& wire) {
  return {io::string_member(wire, "written"), io::string_member(wire, "drawn")};
}

std::vector<Node*> frame_nodes(Nodes& nodes) {
  std::vector<Node*> found;
  for_each_node(nodes, [&](Node& node) {
    if (node.role == "iframe") found.push_back(&node);
  });
  return found;
}

bool is_listed(const Nodes& nodes, Ref ref) {
  return std::ranges::any_of(nodes, [&](const Node& node) { return node.ref == ref || is_listed(node.children, ref); });
}

/// A single-page application has moved to another page, whose snapshot reads better than a diff against the last.
bool is_new_route(const std::string& url_before, const Changes& changes) {
  constexpr int many_nodes = 12;
  int changed = 0;
  for (const Delta& delta : changes.deltas) {
    for (const Nodes* nodes : {&delta.before, &delta.after}) for_each_node(*nodes, [&](const Node&) { ++changed; });
  }
  const auto route_of = [](const std::string& url) { return url.substr(0, url.find('?')); };
  return changed >= many_nodes && route_of(url_before) != route_of(changes.page.url);
}

Delta decode_delta(const Document& document, Json& wire) {
  Delta delta{.before = View::decode_nodes(document, wire["before"]),
              .after = View::decode_nodes(document, wire["after"])};
  if (!wire["context"].is_null()) delta.context = View::decode_node(document, wire["context"]);
  return delta;
}

}  // namespace

Page Reader::page_with(const Json& answer) const {
  const Frame& main = *view_.tab()->main;
  return {.url = main.url, .title = io::string_member(answer, "title"), .status = main.status};
}

Task<> Reader::reveal_closed_roots(const Deadline& deadline) {
  co_await view_.main_document(deadline);
  std::vector<std::string> frames;
  for (const auto& frame : view_.tab()->frames()) {
    const DocumentPtr& document = frame->document;
    if (document && !document->is_unresponsive && !frame->is_navigating &&
        !std::exchange(document->was_searched_for_closed_roots, true)) {
      frames.push_back(frame->id);
    }
  }
  if (frames.empty()) co_return;
  // Whatever keeps this from working will also show in the reading that follows.
  const Deadline limit = view_.guarded(deadline.within(frame_patience));
  co_await io::failure_of(view_.port().reveal_closed_roots(std::move(frames), limit));
}

Task<> Reader::fill_frames(FramePtr parent, Nodes& nodes, Reading reading, const Deadline& deadline) {
  const auto children = parent->children;
  const auto holders = children.empty() ? std::vector<Node*>() : frame_nodes(nodes);
  if (holders.empty()) co_return;
  // A frame that could not be read must not pass for an empty one.
  for (Node* holder : holders) holder->states = "busy";
  for (const auto& frame : children) {
    const Deadline limit = deadline.renewed(frame_patience);
    try {
      co_await view_.owner_of(frame, limit);
      const auto holder = std::ranges::find(holders, frame->owner, &Node::ref);
      const DocumentPtr document = frame->document;
      if (holder == holders.end() || !document || frame->is_navigating || document->is_unresponsive) continue;
      Node& node = **holder;
      Json answer = co_await view_.ask(document, "read", argument("reading", name_of(reading)), limit);
      node.children = View::decode_nodes(*document, answer["nodes"]);
      node.states.clear();
      co_await fill_frames(frame, node.children, reading, deadline);
    } catch (const Error&) {
      view_.guarded(deadline).throw_if_cancelled();
    }
  }
}

Task<Page> Reader::read(Ref under, Reading reading, const Deadline& deadline) {
  for (;;) {
    co_await reveal_closed_roots(deadline);
    Place place;
    if (under != 0) place = view_.place_of(under);
    if (under == 0) place.document = co_await view_.main_document(deadline);
    Json arguments = target_arguments(place);
    arguments["reading"] = name_of(reading);
    try {
      Json answer = co_await view_.ask(place.document, "read", arguments, deadline);
      Page page = page_with(answer);
      page.nodes = View::decode_nodes(*place.document, answer["nodes"]);
      co_await fill_frames(frame_of(place.document), page.nodes, reading, deadline);
      if (under == 0 && reading == Reading::seen) {
        last_shown_ = place.document;
        last_url_ = page.url;
      }
      co_return page;
    } catch (const Obstacle& obstacle) {
      if (under != 0 || !obstacle.passing || deadline.has_passed()) throw;
    }
  }
}

Task<bool> Reader::is_shown(FramePtr frame, const Deadline& deadline) {
  const Deadline limit = deadline.renewed(frame_patience);
  try {
    for (; frame && !frame->parent.expired(); frame = frame->parent.lock()) {
      const Place owner = co_await view_.owner_of(frame, limit);
      const Json is_in_view = co_await view_.ask(owner.document, "isInView", target_arguments(owner), limit);
      if (is_in_view != true) co_return false;
    }
  } catch (const Error&) {
    view_.guarded(deadline).throw_if_cancelled();
    co_return false;
  }
  co_return frame != nullptr;
}

Task<std::vector<Answer>> Reader::ask_shown(std::string_view method, Json arguments, const Deadline& deadline) {
  co_await reveal_closed_roots(deadline);
  std::vector<Answer> answers = co_await view_.ask_all(method, std::move(arguments), deadline);
  std::vector<Answer> shown;
  for (Answer& answer : answers) {
    const bool counts = co_await is_shown(answer.document->frame.lock(), deadline);
    if (counts || shown.empty()) shown.push_back(std::move(answer));
  }
  co_return shown;
}

Task<> Reader::read_changes(Changes& changes, const Deadline& deadline) {
  const DocumentPtr main = co_await view_.main_document(deadline);
  if (main != last_shown_.lock()) {
    changes.page = co_await read(0, Reading::seen, deadline);
    changes.is_new_page = true;
    view_.tell_others(nullptr, "endAction");
    co_return;
  }
  co_await reveal_closed_roots(deadline);
  std::vector<Answer> answers = co_await view_.ask_all("changes", Json::object(), deadline);
  changes.page = page_with(answers.front().value);
  for (Answer& answer : answers) {
    const FramePtr frame = answer.document->frame.lock();
    for (const Json& flash : answer.value["flashes"])
      view_.scene().report(Event(Event::Kind::flash, "", flash.get<std::string>()));
    if (!frame || answer.value["deltas"].empty()) continue;
    const bool counts = co_await is_shown(frame, deadline);
    // A frame that has just appeared was read whole along with its holder.
    const auto holds_frame = [&](const Delta& delta) { return is_listed(delta.after, frame->owner); };
    if (!counts || (frame->owner != 0 && std::ranges::any_of(changes.deltas, holds_frame))) continue;
    for (Json& wire : answer.value["deltas"]) {
      Delta delta = decode_delta(*answer.document, wire);
      if (!delta.context && frame->owner != 0) {
        delta.context.emplace().role = "iframe";
        delta.context->ref = frame->owner;
      }
      co_await fill_frames(frame, delta.after, Reading::seen, deadline);
      changes.deltas.push_back(std::move(delta));
    }
  }
  const std::string url_before = std::exchange(last_url_, changes.page.url);
  changes.url_changed = url_before != changes.page.url;
  if (is_new_route(url_before, changes)) {
    changes.deltas.clear();
    changes.page = co_await read(0, Reading::seen, deadline);
    changes.is_new_page = true;
    changes.url_changed = false;
  }
}

Task<Changes> Reader::changes(const Deadline& deadline) {
  Changes changes;
  const TabPtr tab = view_.tab();
  const bool is_stuck = tab->main->document && tab->main->document->is_unresponsive;
  changes.was_read = !tab->dialog && !tab->fault && !is_stuck && !tab->main->is_navigating;
  if (changes.was_read) {
    const auto failure = co_await io::failure_of(read_changes(changes, deadline));
    deadline.throw_if_cancelled();
    changes.was_read = !failure;
    if (failure && !tab->dialog) view_.scene().report(Event(Event::Kind::note, failure->describe()));
  }
  if (view_.scene().chooser) {
    view_.scene().chooser.reset();
    view_.scene().report(
        Event(Event::Kind::file_chooser, "this opens a file chooser; use upload_file on the same element"));
  }
  changes.events = view_.scene().take_events();
  if (tab->dialog) changes.events.push_back(describe_open(*tab->dialog));
  co_return changes;
}

Task<Matches> Reader::find(const Locator& locator, const Deadline& deadline) {
  std::vector<Answer> answers = co_await ask_shown("find", encode(locator), deadline);
  const auto tier_of = [](const Answer& answer) { return io::number_member(answer.value, "tier"); };
  const double best = tier_of(*std::ranges::min_element(answers, {}, tier_of));
  Matches matches;
  for (Answer& answer : answers) {
    matches.hidden += answer.value["hidden"].get<std::size_t>();
    if (tier_of(answer) != best) continue;
    matches.count += answer.value["count"].get<std::size_t>();
    append_matches(*answer.document, answer.value["matches"], matches.first);
  }
  co_return matches;
}

Task<std::vector<Match>> Reader::nearest(const Locator& locator, const Deadline& deadline) {
  std::vector<Answer> answers = co_await ask_shown("nearest", encode(locator), deadline);
  std::vector<Match> matches;
  for (Answer& answer : answers) append_matches(*answer.document, answer.value, matches);
  co_return matches;
}

Task<ElementState> Reader::inspect(Ref ref, const Deadline& deadline) {
  const Place place = view_.place_of(ref);
  Json wire = co_await view_.ask(place.document, "inspect", target_arguments(place), deadline);
  const bool frame_is_shown = co_await is_shown(place.document->frame.lock(), deadline);
  ElementState state;
  state.node = View::decode_node(*place.document, wire["node"]);
  state.text = decode_text(wire["text"]);
  if (wire["value"].is_string()) state.value = wire["value"].get<std::string>();
  state.is_secret = io::flag_member(wire, "secret");
  state.is_visible = frame_is_shown && io::flag_member(wire, "visible");
  state.is_enabled = io::flag_member(wire, "enabled");
  state.is_read_only = io::flag_member(wire, "readOnly");
  state.is_focused = io::flag_member(wire, "focused");
  if (wire["checked"].is_string()) state.is_checked = wire["checked"] == "true";
  state.is_mixed = wire["checked"] == "mixed";
  co_return state;
}

Task<ShownText> Reader::text(const Deadline& deadline) {
  const std::vector<Answer> answers = co_await ask_shown("pageText", Json::object(), deadline);
  ShownText all;
  for (const Answer& answer : answers) {
    const ShownText part = decode_text(answer.value);
    all.written += part.written + "\n";
    if (!part.drawn.empty()) all.drawn += part.drawn + "\n";
  }
  co_return all;
}

}  // namespace tiller::web
