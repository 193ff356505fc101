#include "ops/driver.hpp"

#include <algorithm>

#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

constexpr Millis launch_limit{60'000};
constexpr Millis navigation_limit{30'000};
/// A page of 100,000 elements takes seconds to read.
constexpr Millis reading_limit{15'000};

void expand_secrets(Json& value, const Secrets& secrets) {
  if (value.is_string()) value = secrets.expand(value.get<std::string>());
  if (!value.is_structured()) return;
  for (Json& item : value) expand_secrets(item, secrets);
}

}  // namespace

Json StepResult::to_json() const {
  Json json = {{"type", type}, {"ok", is_ok()}};
  if (!value.is_null()) json["value"] = value;
  if (error) json["error"] = {{"code", name_of(error->code())}, {"message", error->what()}};
  return json;
}

bool DriverOptions::allows(const std::string& type) const {
  return operations.empty() || std::ranges::find(operations, type) != operations.end();
}

Driver::Driver(Platforms& platforms, io::HttpClient& http, DriverOptions options, Secrets secrets)
    : platforms_(platforms), http_(http), options_(std::move(options)), secrets_(std::move(secrets)) {
  options_.surface.downloads = options_.artifacts / "downloads";
}

Task<Surface*> Driver::surface(const Deadline& deadline, bool starts_afresh) {
  if (const auto captured = std::exchange(captured_, std::nullopt)) co_await captured->wait(deadline);
  if (const auto loss = surface_ ? surface_->loss() : std::nullopt) {
    // Never a silent blank page: the loss is an error at least once, and until the caller starts afresh.
    if (!std::exchange(loss_was_told_, true) || !starts_afresh) throw Error(*loss);
    co_await close(deadline);
  }
  if (!surface_) {
    const Deadline limit = deadline.renewed(launch_limit);
    surface_ = co_await platforms_.open(options_.surface, limit);
    loss_was_told_ = false;
  }
  co_return surface_.get();
}

Task<> Driver::close(const Deadline& deadline) {
  // Closing must finish even for a caller that was cancelled, so it takes only the loop from the deadline.
  const Deadline limit(deadline.loop(), Millis(60'000));
  for (const auto& saving : std::exchange(saving_, {})) co_await saving.wait(limit);
  if (!surface_) co_return;
  const std::unique_ptr<Surface> closing = std::move(surface_);
  options_.surface.first_ref = closing->next_ref();
  last_picture.reset();
  const Deadline soon(deadline.loop(), Millis(5000));
  co_await io::failure_of(closing->close(soon));
}

Task<> Driver::perform(const Operation& operation, StepResult& result, const Deadline& deadline) {
  const std::string& type = operation.type();
  if (!options_.allows(type)) throw Error(Code::blocked, "the operations setting does not allow {}", type);
  std::optional<Operation> expanded;
  if (text::contains(io::to_text(operation.json()), "${secret.")) {
    Json json = operation.json();
    expand_secrets(json, secrets_);
    expanded.emplace(json);
  }
  const Handler& handler = handler_for(type);
  const Millis timeout = operation.has("timeout") ? Millis(operation.integer("timeout")) : options_.timeout;
  if (handler.needs_surface) {
    Surface* const opened = co_await surface(deadline, type == "navigate");
    co_await opened->catch_up(operation.has("timeout") ? timeout : navigation_limit, deadline);
  }
  Step step(*this, expanded ? *expanded : operation, result, deadline.renewed(timeout));
  step.holds_secret = expanded.has_value();
  step.surface_if_open = surface_.get();
  co_await handler.run(step);
}

Task<StepResult> Driver::run(const Operation& operation, const Deadline& deadline) {
  StepResult result;
  result.type = operation.type();
  try {
    co_await perform(operation, result, deadline);
  } catch (const Obstacle& obstacle) {
    result.error = obstacle.reworded(render_obstacle(obstacle));
  } catch (const std::exception&) {
    result.error = current_error();
  }
  deadline.throw_if_cancelled();
  if (result.error && surface_ && surface_->loss()) {
    result.error = surface_->loss();
    loss_was_told_ = true;
  }
  if (!secrets_.is_empty()) {
    if (result.error) result.error = result.error->reworded(secrets_.redact(result.error->what()));
    result.line = secrets_.redact(result.line);
    secrets_.redact_all(result.value);
    redact(result.targets);
  }
  if (on_step) on_step(operation, result);
  co_return result;
}

void Driver::redact(Nodes& nodes) const {
  if (secrets_.is_empty()) return;
  for_each_node(nodes, [&](Node& node) {
    for (std::string* text : {&node.name, &node.hint, &node.within}) *text = secrets_.redact(std::move(*text));
    if (node.value) node.value = secrets_.redact(std::move(*node.value));
  });
}

void Driver::redact(Page& page) const {
  page.url = secrets_.redact(std::move(page.url));
  page.title = secrets_.redact(std::move(page.title));
  redact(page.nodes);
}

Task<Changes> Driver::changes(const Deadline& deadline) {
  if (!surface_ || surface_->loss()) co_return Changes{.was_read = false};
  const Deadline limit = deadline.renewed(reading_limit);
  Changes found = co_await surface_->changes(limit);
  redact(found.page);
  for (Delta& delta : found.deltas) {
    redact(delta.before);
    redact(delta.after);
    if (delta.context) delta.context->name = secrets_.redact(delta.context->name);
  }
  for (Event& event : found.events) event.quoted = secrets_.redact(std::move(event.quoted));
  co_return found;
}

Task<Page> Driver::read(Ref under, Reading reading, const Deadline& deadline) {
  Surface* const opened = co_await surface(deadline);
  const Deadline limit = deadline.renewed(reading_limit);
  co_await opened->catch_up(navigation_limit, limit);
  try {
    Page page = co_await opened->read(under, reading, limit);
    redact(page);
    co_return page;
  } catch (const Obstacle& obstacle) {
    throw obstacle.reworded(
        fmt::format("cannot read {}: {}", under == 0 ? "the page" : fmt::format("e{}", under), obstacle.what()));
  }
}

Task<std::string> Driver::snapshot(const SnapshotRequest& request, const Deadline& deadline) {
  // A search shows little of the page, so it must not swallow the changes that the next reply would tell of.
  const Reading reading = request.query.empty() ? Reading::seen : Reading::searched;
  const Page page = co_await read(request.ref, reading, deadline);
  co_return render_snapshot(page, request);
}

Task<Picture> Driver::screenshot(const PictureRequest& request, const Deadline& deadline) {
  Surface* const opened = co_await surface(deadline);
  const Deadline limit = deadline.renewed(Millis(30'000));
  co_await opened->catch_up(navigation_limit, limit);
  Capture capture = co_await opened->capture(request.capture, limit);
  Picture picture = co_await develop(std::move(capture), request, limit);
  picture.frame.url = opened->url();
  if (!request.is_background) last_picture = picture.frame;
  co_return picture;
}

Task<> Driver::save_screenshot(fs::path path, bool full_page, Subscription capturing, io::Loop& loop) {
  const Deadline limit(loop, Millis(10'000));
  PictureRequest request;
  request.capture.full_page = full_page;
  request.is_background = true;
  const Deadline soon = limit.within(Millis(3000));
  Capture capture = co_await surface_->capture(request.capture, soon);
  capturing.reset();
  const Picture picture = co_await develop(std::move(capture), request, limit);
  co_await write_picture(picture, std::move(path), limit);
}

void Driver::save_screenshot_later(const fs::path& path, bool full_page, io::Loop& loop) {
  std::erase_if(saving_, [](const Future<>& saving) { return saving.is_ready(); });
  if (!surface_ || surface_->loss()) return;
  Subscription capturing(this, [captured = captured_.emplace()](Driver*) { captured.resolve({}); });
  saving_.push_back(io::start(save_screenshot(path, full_page, std::move(capturing), loop)));
}

}  // namespace tiller::ops
