#include "web/reader.hpp"

#include <algorithm>

#include "web/frames.hpp"

namespace tiller::web {
namespace {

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

void publish_notices(const View& view, const runtime::Difference& difference) {
  for (const std::string& flash : difference.flashes) view.publish(event::ShownBriefly{flash});
  for (const auto& [field, reason] : difference.refusals)
    view.publish(event::FormRefused{field.ref, field.label(), reason});
  if (difference.copied) view.publish(event::Copied{*difference.copied});
}

}  // namespace

Snapshot Reader::snapshot_titled(std::string title) const {
  const Frame& main = *view_.tab()->main;
  return {.url = main.url, .title = std::move(title), .status = main.status};
}

Task<> Reader::fill_frames(FramePtr parent, Nodes& nodes, ReadRequest request, Progress& progress) {
  const auto children = parent->children;
  const auto holders = children.empty() ? std::vector<Node*>() : frame_nodes(nodes);
  if (holders.empty()) co_return;
  // A frame that could not be read must not pass for an empty one.
  for (Node* holder : holders) holder->states = "busy";
  const runtime::Read whole{0, request.reading, false, request.with_links};
  for (const auto& frame : children) {
    const Deadline limit = progress.within(child_frame_timeout);
    try {
      co_await view_.owner_of(frame, limit);
      const auto holder = std::ranges::find(holders, frame->owner, &Node::ref);
      const DocumentPtr document = frame->document;
      if (holder == holders.end() || !document || frame->is_navigating || document->is_unresponsive) continue;
      Node& node = **holder;
      runtime::Content content = co_await view_.ask(document, whole, limit);
      node.children = std::move(content.nodes);
      node.states.clear();
      co_await fill_frames(frame, node.children, request, progress);
    } catch (const Error&) {
      view_.guarded(limit).throw_if_cancelled();
    }
  }
}

Task<Snapshot> Reader::read(ReadRequest request, Progress& progress) {
  const Ref under = request.under;
  for (;;) {
    co_await reveal_closed_roots(view_, progress);
    Place place;
    if (under != 0) place = view_.place_of(under);
    if (under == 0) place.document = co_await view_.main_document(progress.for_answer());
    const runtime::Read asking{place.id, request.reading, request.from_viewport, request.with_links};
    try {
      runtime::Content content = co_await view_.ask(place.document, asking, progress);
      Snapshot page = snapshot_titled(std::move(content.title));
      page.nodes = std::move(content.nodes);
      page.start = std::move(content.start);
      co_await fill_frames(frame_of(place.document), page.nodes, request, progress);
      if (under == 0 && request.reading == Reading::seen) {
        last_shown_ = place.document;
        last_url_ = page.url;
      }
      co_return page;
    } catch (const Obstacle& obstacle) {
      if (under != 0 || !obstacle.is_temporary || progress.for_target().has_passed()) throw;
    }
  }
}

Task<Snapshot> Reader::read_markdown(Ref under, Progress& progress) {
  co_await reveal_closed_roots(view_, progress);
  const std::optional<Handle> root = under == 0 ? std::nullopt : std::optional(Handle{under});
  const Place place = co_await view_.place_or_page(root, progress);
  const runtime::ReadMarkdown asking{place.id};
  runtime::Content content = co_await view_.ask(place.document, asking, progress);
  Snapshot page = snapshot_titled(std::move(content.title));
  page.nodes = std::move(content.nodes);
  co_return page;
}

Task<> Reader::read_changes(Changes& changes, Progress& progress) {
  const DocumentPtr main = co_await view_.main_document(progress.for_answer());
  if (main != last_shown_.lock()) {
    changes.page = co_await read(ReadRequest(), progress);
    changes.is_new_page = true;
    co_return;
  }
  co_await reveal_closed_roots(view_, progress);
  const runtime::ReadChanges asking;
  auto answers = co_await view_.ask_all(asking, progress.for_answer());
  changes.page = snapshot_titled(answers.front().value.title);
  for (auto& answer : answers) {
    const FramePtr frame = answer.document->frame.lock();
    publish_notices(view_, answer.value);
    changes.ticks += answer.value.ticks;
    if (!frame || answer.value.deltas.empty()) continue;
    const bool counts = co_await is_shown(view_, frame, progress);
    // A frame that has just appeared was read whole along with its holder.
    const auto holds_frame = [&](const Delta& delta) { return is_listed(delta.after, frame->owner); };
    if (!counts || (frame->owner != 0 && std::ranges::any_of(changes.deltas, holds_frame))) continue;
    for (Delta& delta : answer.value.deltas) {
      if (!delta.context && frame->owner != 0) {
        delta.context.emplace().role = "iframe";
        delta.context->ref = frame->owner;
      }
      co_await fill_frames(frame, delta.after, ReadRequest(), progress);
      changes.deltas.push_back(std::move(delta));
    }
  }
  std::ranges::stable_partition(changes.deltas, [](const Delta& delta) { return !delta.is_background; });
  changes.url_changed = std::exchange(last_url_, changes.page.url) != changes.page.url;
}

Task<Changes> Reader::changes(bool as_new_page, Progress& progress) {
  if (as_new_page) last_shown_.reset();
  Changes changes;
  const TabPtr tab = view_.tab();
  const bool is_stuck = tab->main->document && tab->main->document->is_unresponsive;
  changes.was_read = !tab->dialog && !tab->fault && !is_stuck && !tab->main->is_navigating;
  if (changes.was_read) {
    const auto failure = co_await io::failure_of(read_changes(changes, progress));
    progress.throw_if_cancelled();
    changes.was_read = !failure;
    if (failure && !tab->dialog) view_.publish(event::ReadingFailed{failure->code(), failure->what()});
  }
  if (view_.scene().has_untold_chooser()) view_.publish(event::FileChooserOpened());
  co_return changes;
}

Task<ElementState> Reader::inspect(Ref ref, Progress& progress) {
  const Place place = view_.place_of(ref);
  const runtime::Inspect asking{place.id};
  ElementState state = co_await view_.ask(place.document, asking, progress);
  const bool frame_is_shown = co_await is_shown(view_, place.document->frame.lock(), progress);
  state.is_visible &= frame_is_shown;
  co_return state;
}

Task<std::optional<ElementState>> Reader::read_back(Ref ref, Progress& progress) {
  try {
    const Place place = view_.place_of(ref);
    const runtime::InspectSuccessor asking{place.id};
    co_return co_await view_.ask(place.document, asking, progress);
  } catch (const Error& error) {
    if (!has_led_away(error)) throw;
  }
  co_return std::nullopt;
}

Task<ShownText> Reader::text(Progress& progress) {
  const runtime::PageText asking;
  const auto answers = co_await ask_shown(view_, asking, progress);
  ShownText all;
  std::vector<DocumentPtr> answered;
  for (const auto& [document, part] : answers) {
    answered.push_back(document);
    all.in_fields += part.in_fields + "\n";
    all.written += part.written + "\n";
    if (!part.drawn.empty()) all.drawn += part.drawn + "\n";
  }
  all.lacks_frame = co_await has_unread_frame(view_, std::move(answered), progress);
  co_return all;
}

}  // namespace tiller::web
