#include "driver/tabs.hpp"

#include <algorithm>

#include "io/text.hpp"
#include "wire/lines.hpp"

namespace tiller::driver {

Task<> Tabs::open(core::Context& context, core::Progress& progress) {
  current_ = co_await context.in_browser("opening a tab").open_page(progress);
  last_known_ = std::max(last_known_, current_->number());
}

Task<> Tabs::return_to_own(core::Context& context, core::Progress& progress) {
  const auto is_own = [](const core::PagePtr& each) { return !each->in_browser("tabs").is_users(); };
  if (is_own(current_)) co_return;
  const std::vector<core::PagePtr> pages = context.pages();
  const auto own = std::ranges::find_if(pages, is_own);
  if (own != pages.end()) current_ = *own;
  std::optional<Error> failure;
  if (own == pages.end()) failure = co_await io::failure_of(open(context, progress));
  if (failure && failure->code() != Code::unsupported) throw Error(*failure);
  give_back_others(context);
}

void Tabs::give_back_others(core::Context& context) const {
  if (is_app(context.platform())) return;
  for (const core::PagePtr& page : context.pages()) {
    core::BrowserPage& tab = page->in_browser("tabs");
    if (tab.is_users() && page != current_ && page->number() != current_->in_browser("tabs").opener()) tab.give_back();
  }
}

Task<bool> Tabs::follow(core::Context& context, bool follows_new_tabs, core::Progress& progress) {
  const std::vector<core::PagePtr> pages = context.pages();
  const core::PagePtr before = current_;
  if (!current_ && is_app(context.platform())) current_ = pages.front();
  if (!current_ || pages.empty()) {
    co_await open(context, progress);
    co_return before != nullptr;
  }
  if (pages.back()->number() > last_known_) {
    last_known_ = pages.back()->number();
    if (follows_new_tabs) current_ = pages.back();
  }
  if (current_->is_closed()) {
    const auto opener = std::ranges::find(pages, current_->in_browser("tabs").opener(), &core::Page::number);
    // A tab of the user's becomes current only when it is asked for, or when its own popup closes.
    const auto own = std::find_if(pages.rbegin(), pages.rend(),
                                  [](const core::PagePtr& each) { return !each->in_browser("tabs").is_users(); });
    current_ = opener != pages.end() ? *opener : own != pages.rend() ? *own : nullptr;
    if (!current_) co_await open(context, progress);
  }
  give_back_others(context);
  if (!before || current_ == before) co_return false;
  current_->in_browser("tabs").bring_to_front();
  co_return true;
}

core::PagePtr Tabs::numbered(core::Context& context, int number) {
  text::Strings numbers;
  for (const core::PagePtr& page : context.pages()) {
    if (page->number() == number) return page;
    numbers.push_back(std::to_string(page->number()));
  }
  throw Error(Code::not_found, "there is no tab {}; the tabs are {}", number, text::join(numbers, ", "));
}

Task<int> Tabs::number_for(core::Context& context, std::string words, core::Progress& progress) const {
  const std::string wanted = text::lower(words);
  std::vector<TabInfo> tabs = co_await context.in_browser("switching tabs").describe_pages(progress);
  const auto current = std::ranges::find(tabs, current_->number(), &TabInfo::number) - tabs.begin();
  const auto count = std::ranges::count(tabs, false, &TabInfo::is_users);
  if (count > 0 && (wanted == "next" || wanted == "previous"))
    co_return tabs.at(static_cast<std::size_t>((current + (wanted == "next" ? 1 : count - 1)) % count)).number;
  if (count > 0 && (wanted == "first" || wanted == "last"))
    co_return (wanted == "first" ? tabs.front() : tabs.at(static_cast<std::size_t>(count - 1))).number;
  std::erase_if(tabs,
                [&](const TabInfo& tab) { return !text::contains(text::lower(tab.title + " " + tab.url), wanted); });
  if (tabs.size() != 1)
    throw Error(tabs.empty() ? Code::not_found : Code::ambiguous, "{} have {} in their title or address; see list_tabs",
                text::counted(tabs.size(), "tab"), wire::quote(wanted));
  co_return tabs.front().number;
}

}  // namespace tiller::driver
