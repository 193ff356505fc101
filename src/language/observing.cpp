// How an agent looks at the page.
#include "language/agent.hpp"

namespace tiller::language {

Task<PageView> Agent::observe(const Deadline& deadline, bool with_looks) {
  try {
    Snapshot page = co_await driver_.read(0, Reading::unseen, deadline);
    const Snapshot struck = co_await driver_.read(0, Reading::struck, deadline);
    Snapshot looks;
    if (with_looks) looks = co_await driver_.read(0, Reading::looks, deadline);
    co_return PageView(std::move(page), struck.nodes, std::move(looks.nodes));
  } catch (const Error& error) {
    if (error.code() != Code::dialog) throw;
    Snapshot page{.url = driver_.url(), .title = "dialog"};
    page.nodes.push_back({.role = "text", .name = error.what()});
    co_return PageView(std::move(page));
  }
}

Task<> Agent::await_change(const Deadline& limit) {
  const core::PagePtr page = co_await driver_.page(limit);
  core::Progress progress = driver_.reading_progress(limit);
  co_await page->await_change(progress);
}

Task<PageView> Agent::observe_until(const std::function<bool(const PageView&)>& holds, const Deadline& deadline) {
  const Deadline limit = deadline.within(driver_.options().timeout);
  for (;;) {
    const PageView view = co_await observe(deadline);
    if (holds(view) || limit.has_passed()) co_return view;
    co_await await_change(limit);
  }
}

Task<std::string> Agent::picture_for_model(bool is_background, const Deadline& deadline) {
  core::PictureRequest request;
  request.fits_a_model = true;
  request.is_stored = false;
  request.is_background = is_background;
  core::Picture picture = co_await driver_.screenshot(request, deadline);
  co_return std::move(picture.base64);
}

}  // namespace tiller::language
