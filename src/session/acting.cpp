#include "session/acting.hpp"

#include "wire/targets.hpp"

namespace tiller::session {
namespace {

/// Claude Code drops the middle of an error that is over about 11,000 characters.
constexpr std::size_t page_tokens_in_an_error = 2000;

bool expects_changes(const core::Command& operation) {
  using namespace command;
  return operation.is<ClickElement, DoubleClick, RightClick, PressKey, DragAndDrop, ClickAt>();
}

}  // namespace

Task<Acted> act(driver::Driver& driver, std::vector<core::Command> operations, const Deadline& deadline,
                std::function<void(const std::string&)> on_step) {
  if (operations.size() > 1) driver.require_runnable(operations);
  Acted acted;
  text::Strings lines;
  for (const core::Command& operation : operations) {
    const wire::Report result = co_await driver.run(operation, deadline);
    acted.steps.push_back(result);
    if (!result.is_ok()) {
      const std::size_t done = lines.size();
      lines.insert(lines.begin(), result.describe());
      const std::string place = fmt::format("that was operation {} of {}, and no later one ran{}", done + 1,
                                            operations.size(), done > 0 ? "; before it:" : "");
      if (operations.size() > 1) lines.insert(lines.begin() + 1, place);
      break;
    }
    lines.push_back(result.line);
    if (operations.size() > 1 && on_step) on_step(result.line);
  }
  const Changes changes = co_await driver.changes(deadline);
  const bool only_ticked =
      !changes.is_new_page && !changes.url_changed && changes.events.empty() && changes.deltas.empty();
  std::string told = acted.steps.back().is_ok() ? wire::render_changes(changes)
                                                : wire::render_changes(changes, page_tokens_in_an_error);
  if ((told.empty() || only_ticked) && changes.was_read && acted.steps.back().is_ok() &&
      expects_changes(operations.back()))
    lines.emplace_back("no change on the page");
  if (!told.empty()) lines.push_back(std::move(told));
  acted.text = text::join(lines, "\n");
  co_return acted;
}

wire::SnapshotRequest snapshot_request(const Json& arguments) {
  const auto given = [&](std::string_view name) { return io::string_member(arguments, name); };
  wire::SnapshotRequest request{.query = given("query"),
                                .ref = given("ref").empty() ? 0 : wire::parse_ref(given("ref"))};
  if (const double most = io::number_member(arguments, "max_tokens"); most > 0)
    request.max_tokens = static_cast<std::size_t>(most);
  const double cursor = given("cursor").empty() ? 0 : text::to_number(given("cursor")).value_or(-1);
  if (cursor < 0 || cursor > 1e9) throw Error(Code::invalid, "\"cursor\" must be one that a snapshot gave");
  if (!given("cursor").empty()) request.cursor = static_cast<std::size_t>(cursor);
  request.from = wire::start_named(given("from"));
  request.with_links = io::flag_member(arguments, "links");
  request.as_markdown = io::flag_member(arguments, "markdown");
  if (request.from == wire::SnapshotRequest::From::match && text::trim(request.query).empty())
    throw Error(Code::invalid, R"("from": "match" needs a "query")");
  if (request.from == wire::SnapshotRequest::From::viewport && (request.as_markdown || !request.query.empty()))
    throw Error(Code::invalid, R"("from": "viewport" goes with neither "query" nor "markdown")");
  return request;
}

}  // namespace tiller::session
