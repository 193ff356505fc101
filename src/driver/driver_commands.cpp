// The commands that are about the driver itself: which tab is current, and which browser it has.
#include "driver/driver.hpp"
#include "io/process.hpp"

namespace tiller::driver {

Task<> Driver::perform(core::Operation& operation, const command::ListTabs& /*command*/) {
  auto tabs = co_await context_->in_browser("a list of tabs").describe_pages(operation.progress);
  operation.result.outcome = outcome::TabsListed{std::move(tabs), operation.page.number()};
}

Task<> Driver::perform(core::Operation& operation, const command::NewTab& command) {
  command::Navigate navigation;
  if (command.url) navigation.url = operation.allowed_url(*command.url);
  co_await tabs_.open(*context_, operation.progress);
  const core::PagePtr opened = tabs_.current();
  core::Operation in_new_tab{*context_, *opened, environment_, operation.files, operation.progress, operation.result};
  if (command.url) co_await core::attempt(in_new_tab, navigation);
  operation.result.outcome = outcome::TabOpened{opened->number()};
}

Task<> Driver::perform(core::Operation& operation, const command::SwitchTab& command) {
  context_->in_browser("switching tabs");
  int number = command.tab.value_or(0);
  if (!command.tab) number = co_await tabs_.number_for(*context_, command.text.value_or(""), operation.progress);
  const auto own = context_->pages();
  core::PagePtr taken;
  if (std::ranges::count(own, number, &core::Page::number) == 0)
    taken = co_await context_->in_browser("switching tabs").take_page(number, operation.progress);
  tabs_.make_current(taken ? taken : Tabs::numbered(*context_, number));
  tabs_.current()->in_browser("switching tabs").bring_to_front();
  operation.result.outcome = outcome::TabSwitched{tabs_.current()->number()};
}

Task<> Driver::perform(core::Operation& operation, const command::CloseTab& command) {
  const core::PagePtr closing = command.tab ? Tabs::numbered(*context_, *command.tab) : tabs_.current();
  co_await closing->in_browser("closing a tab").close(operation.progress);
  operation.result.outcome = outcome::TabClosed();
}

void Driver::switch_user(const std::string& name) {
  if (name == user_) return;
  // No ref of one user's may name an element of another's.
  constexpr Ref refs_of_a_user = 1'000'000;
  if (context_) {
    options().context.first_ref = std::max(options().context.first_ref, context_->next_ref()) + refs_of_a_user;
    waiting_users_[user_] = {std::move(context_), std::move(listening_), tabs_, environment_.clock};
  }
  User next = std::move(waiting_users_[name]);
  waiting_users_.erase(name);
  user_ = name;
  context_ = std::move(next.context);
  listening_ = std::move(next.listening);
  tabs_ = next.tabs;
  environment_.clock = next.clock;
  environment_.last_picture.reset();
}

Task<> Driver::start_browser(const command::StartBrowser& command, core::Result& result, const Deadline& deadline) {
  ContextOptions& wanted = options().context;
  const bool wants_firefox = command.browser == core::BrowserName::firefox;
  const bool headless = command.headless.value_or(wanted.headless);
  const bool was_firefox = context_ && context_->platform() == core::Platform::firefox;
  const bool differs =
      (command.browser && wants_firefox != was_firefox) || (headless != wanted.headless && io::has_display());
  const bool keeps_running = is_open() && !differs && !has_lost_browser();
  if (!keeps_running) co_await close_context(false, deadline);
  if (command.browser) wanted.platform = wants_firefox ? "firefox" : "chrome";
  wanted.headless = headless;
  co_await page(deadline);
  result.outcome = outcome::BrowserStarted{context_->platform(), keeps_running, !headless && !io::has_display()};
}

}  // namespace tiller::driver
