#include <algorithm>

#include "io/process.hpp"
#include "io/url.hpp"
#include "ops/handlers.hpp"

namespace tiller::ops {
namespace {

Task<> open(Step& step, std::string url) {
  if (text::lower(url).starts_with("javascript:"))
    throw Error(Code::invalid, "a javascript: address is no page; use evaluate");

  step.driver.last_picture.reset();
  co_await step.surface().navigate(url, step.attempt_limit());
  step.result.value = step.surface().url();
}

Task<> navigate(Step& step) {
  const std::string url = step.reachable_url(step.operation.text("url"));
  if (const auto parsed = io::parse_url(url); parsed && step.operation.has("username")) {
    const Credentials credentials{parsed->origin(), step.operation.text("username"), step.operation.text("password")};
    step.driver.secrets().add_password(credentials.password);
    co_await step.surface().add_credentials(credentials, step.attempt_limit());
  }
  co_await open(step, url);
  step.result.line = "navigated to " + escape(text::shorten(url, 200));
}

template <int steps>
Task<> traverse(Step& step) {
  co_await step.surface().traverse(steps, step.attempt_limit());
  step.result.line = steps < 0 ? "went back" : steps > 0 ? "went forward" : "reloaded";
}

Task<> list_tabs(Step& step) {
  const std::vector<TabInfo> tabs = co_await step.surface().tabs(step.attempt_limit());
  step.result.value = Json::array();
  step.result.line = text::counted(tabs.size(), "tab") + ":";
  for (const TabInfo& tab : tabs) {
    step.result.value.push_back(
        {{"tab", tab.number}, {"url", tab.url}, {"title", tab.title}, {"current", tab.is_current}});
    step.result.line += fmt::format("\n {} {} {}{}", tab.number, quote(tab.title, 100),
                                    escape(text::shorten(tab.url, 200)), tab.is_current ? " current" : "");
  }
}

Task<> new_tab(Step& step) {
  const std::string url = step.operation.has("url") ? step.reachable_url(step.operation.text("url")) : "";
  const int number = co_await step.surface().open_tab(step.attempt_limit());
  if (!url.empty()) co_await open(step, url);
  step.result.value = number;
  step.result.line = fmt::format("opened tab {}, which is now current", number);
}

Task<int> tab_meant(Step& step) {
  if (step.operation.has("tab")) co_return step.operation.integer("tab");
  const std::string wanted = text::lower(step.operation.text("text"));
  std::vector<TabInfo> tabs = co_await step.surface().tabs(step.attempt_limit());
  const auto current = std::ranges::find_if(tabs, &TabInfo::is_current) - tabs.begin();
  const auto count = std::ssize(tabs);
  if (wanted == "next" || wanted == "previous")
    co_return tabs.at(static_cast<std::size_t>((current + (wanted == "next" ? 1 : count - 1)) % count)).number;
  if (wanted == "first" || wanted == "last") co_return (wanted == "first" ? tabs.front() : tabs.back()).number;
  std::erase_if(tabs,
                [&](const TabInfo& tab) { return !text::contains(text::lower(tab.title + " " + tab.url), wanted); });
  if (tabs.size() != 1)
    throw Error(tabs.empty() ? Code::not_found : Code::ambiguous, "{} have {} in their title or address; see list_tabs",
                text::counted(tabs.size(), "tab"), quote(wanted));
  co_return tabs.front().number;
}

Task<> switch_tab(Step& step) {
  const int number = co_await tab_meant(step);
  co_await step.surface().switch_tab(number, step.attempt_limit());
  step.result.line = fmt::format("switched to tab {}", number);
}

Task<> close_tab(Step& step) {
  co_await step.surface().close_tab(step.operation.integer("tab"), step.attempt_limit());
  step.result.line = "closed the tab";
}

Task<> set_viewport(Step& step) {
  const int width = step.operation.integer("width");
  const int height = step.operation.integer("height");
  co_await step.surface().resize(width, height, step.attempt_limit());
  step.driver.last_picture.reset();
  step.result.line = fmt::format("set the viewport to {} by {}", width, height);
}

Task<> start_browser(Step& step) {
  SurfaceOptions& options = step.driver.options().surface;
  const std::string browser = step.operation.text("browser") == "chromium" ? "chrome" : step.operation.text("browser");
  const bool headless = step.operation.has("headless") ? step.operation.flag("headless") : options.headless;
  const bool was_firefox = step.surface_if_open != nullptr && step.surface().platform() == "Firefox";
  const bool differs = (!browser.empty() && (browser == "firefox") != was_firefox) ||
                       (headless != options.headless && io::has_display());
  const bool keeps_running = step.driver.is_open() && !differs && !step.surface().loss();
  if (!keeps_running) co_await step.driver.close(step.deadline);
  if (!browser.empty()) options.platform = browser;
  options.headless = headless;
  const Surface* const surface = co_await step.driver.surface(step.deadline);
  step.result.line = fmt::format("{} {}{}", keeps_running ? "already running:" : "started", surface->platform(),
                                 !headless && !io::has_display() ? ", headless because there is no display" : "");
}

Task<> close_session(Step& step) {
  co_await step.driver.close(step.deadline);
  step.result.line = "closed the session";
}

}  // namespace

std::span<const Handler> navigation_handlers() {
  static constexpr auto handlers = std::to_array<Handler>({
      {"navigate", navigate},
      {"go_back", traverse<-1>},
      {"go_forward", traverse<1>},
      {"reload", traverse<0>},
      {"list_tabs", list_tabs},
      {"new_tab", new_tab},
      {"switch_tab", switch_tab},
      {"close_tab", close_tab},
      {"set_viewport", set_viewport},
      {"start_browser", start_browser, false},
      {"close_session", close_session, false},
  });
  return handlers;
}

}  // namespace tiller::ops
