// What a driver reads of its page: changes, snapshots and pictures, each without its secrets.
#include "driver/driver.hpp"
#include "settings/credentials.hpp"
#include "wire/events.hpp"

namespace tiller::driver {

void Driver::redact(Nodes& nodes) {
  // What a field named "API key" holds is one, wherever else it turns up.
  for_each_node(nodes, [&](const Node& node) {
    if (node.value && is_credential_name(node.label())) secrets().learn_from("", {{node.label(), *node.value}});
  });
  wire::redact(nodes, secrets());
}

void Driver::redact(Snapshot& page) {
  page.url = secrets().redact(std::move(page.url));
  page.title = secrets().redact(std::move(page.title));
  redact(page.nodes);
}

Task<Changes> Driver::changes(const Deadline& deadline) {
  Changes found;
  found.was_read = false;
  const core::PagePtr current = tabs_.current();
  if (!current || has_lost_browser()) co_return found;
  core::Progress progress = reading_progress(deadline);
  if (!current->is_closed()) found = co_await current->changes(current != last_shown_.lock(), progress);
  if (found.was_read) last_shown_ = current;
  if (auto& action = environment_.last_action; action && !action->changes && found.was_read)
    action->changes = {.page = {found.page.url, found.page.title},
                       .url_changed = found.is_new_page || found.url_changed,
                       .deltas = found.deltas};
  events_.take(found);
  if (const auto dialog = current->dialog()) found.events.push_back({event::DialogOpened{*dialog}, current->number()});
  if (secrets().is_empty()) co_return found;
  redact(found.page);
  for (Delta& delta : found.deltas) {
    wire::redact(delta.before, secrets());
    redact(delta.after);
    if (delta.context) delta.context->name = secrets().redact(delta.context->name);
  }
  for (core::Event& event : found.events) wire::redact(event, secrets());
  co_return found;
}

Task<Snapshot> Driver::read(Ref under, Reading reading, const Deadline& deadline) {
  return read({under, reading}, false, deadline);
}

Task<Snapshot> Driver::read(ReadRequest request, bool as_markdown, const Deadline& deadline) {
  const Ref under = request.under;
  const core::PagePtr current = co_await page(deadline);
  core::Progress progress = reading_progress(deadline);
  try {
    auto reading =
        as_markdown ? current->in_browser("Markdown").read_markdown(under, progress) : current->read(request, progress);
    Snapshot shown = co_await reading;
    if (under == 0 && request.reading == Reading::seen && !as_markdown) last_shown_ = current;
    redact(shown);
    co_return shown;
  } catch (const Obstacle& obstacle) {
    throw obstacle.reworded(
        fmt::format("cannot read {}: {}", under == 0 ? "the page" : fmt::format("e{}", under), obstacle.what()));
  }
}

Task<std::string> Driver::snapshot(const wire::SnapshotRequest& request, const Deadline& deadline) {
  // A search shows little of the page, so it must not swallow the changes that the next reply would tell of.
  const ReadRequest asking{request.ref, request.query.empty() ? Reading::seen : Reading::searched,
                           request.from == wire::SnapshotRequest::From::viewport, request.with_links};
  const Snapshot shown = co_await read(asking, request.as_markdown, deadline);
  co_return wire::render_snapshot(shown, request);
}

Task<core::Picture> Driver::screenshot(const core::PictureRequest& request, const Deadline& deadline) {
  const core::PagePtr current = co_await page(deadline);
  core::Progress progress = reading_progress(deadline);
  core::Picture picture = co_await core::take_picture(*current, environment_, request, progress);
  if (request.capture.as_jpeg && picture.frame.is_viewport) recorder_.note(picture, current->number());
  co_return picture;
}

Task<> Driver::save_screenshot(fs::path path, bool full_page, Subscription capturing, io::Loop& loop) {
  const Deadline limit(loop, Millis(10'000));
  const core::PagePtr current = tabs_.current();
  core::PictureRequest request;
  request.capture.full_page = full_page;
  request.is_background = true;
  core::Progress progress =
      reading_progress(limit.within(is_app(context_->platform()) ? limit.remaining() : Millis(3000)));
  Capture capture = co_await core::capture_page(*current, secrets(), request, progress);
  capturing.reset();
  const core::Picture picture = co_await finish_picture(std::move(capture), request, limit);
  co_await write_picture(picture, std::move(path), limit);
}

void Driver::save_screenshot_later(const fs::path& path, bool full_page, io::Loop& loop) {
  if (!tabs_.current() || has_lost_browser()) return;
  Subscription capturing(this, [captured = captured_.emplace()](Driver*) { captured.resolve({}); });
  saving_.start(save_screenshot(path, full_page, std::move(capturing), loop));
}

}  // namespace tiller::driver
