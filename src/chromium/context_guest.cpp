// Working in somebody's own browser: only in tabs that tiller opened, their popups, and those that it is asked to take.
#include "chromium/context.hpp"

namespace tiller::chromium {

Future<> Context::attach_to(const std::string& tab, Whose whose) {
  guest_tabs_[tab] = whose;
  return browser_->session().send(cdp::target::AttachToTarget{tab, true});
}

bool Context::is_users(const std::string& tab) const {
  return guest_tabs_.contains(tab) && guest_tabs_.at(tab) == Whose::users;
}

Task<std::string> Context::open_as_guest(const Deadline& deadline) {
  const cdp::target::CreateTarget blank{.url = "about:blank", .background = true};
  std::string tab;
  try {
    if (!options_.takes_open_page || !scene_.tabs().empty()) {
      const auto creating = browser_->session().send(blank);
      auto created = co_await creating.get(deadline);
      tab = std::move(created.target_id);
    }
  } catch (const cdp::ProtocolError&) {
    if (!scene_.tabs().empty()) throw Error(Code::unsupported, "this application cannot open tabs");
  }
  const Whose whose = tab.empty() ? Whose::users : Whose::ours;
  if (tab.empty()) {
    const std::vector<web::UsersTab> windows = co_await users_tabs(deadline);
    if (windows.empty()) throw Error(Code::not_found, "the application shows no page to attach to");
    tab = windows.front().id;
  }
  co_await attach_to(tab, whose).get(deadline);
  co_return tab;
}

Task<std::vector<web::UsersTab>> Context::users_tabs(const Deadline& deadline) {
  std::vector<web::UsersTab> tabs;
  if (!browser_->has_guest()) co_return tabs;
  const auto asking = browser_->session().send(cdp::target::GetTargets{});
  const auto listed = co_await asking.get(deadline);
  for (const auto& info : listed.target_infos) {
    if (info.type == "page" && !info.url.starts_with("devtools:") && !browser_->is_guests(info.target_id))
      tabs.push_back({info.target_id, info.url, info.title});
  }
  co_return tabs;
}

Task<> Context::take_users_tab(std::string id, const Deadline& deadline) {
  co_await attach_to(id, Whose::users).get(deadline);
}

void Context::follow_popup(const cdp::target::TargetInfo& info) {
  // The user may have opened a popup of their own tab by hand.
  const auto opener = guest_tabs_.find(info.opener_id.value_or(""));
  if (info.type == "page" && opener != guest_tabs_.end()) attach_to(info.target_id, opener->second);
}

void Context::give_back(const std::string& tab) {
  browser_->session().send(cdp::target::DetachFromTarget{target_of(tab)->session.id()});
  guest_tabs_.erase(tab);
}

Future<> Context::leave() {
  std::vector<Future<>> replies;
  for (const auto& [tab, whose] : std::exchange(guest_tabs_, {})) {
    if (!scene_.tab(tab)) continue;
    if (scene_.tab(tab)->dialog) target_of(tab)->session.send(cdp::page::HandleJavaScriptDialog{.accept = false});
    replies.push_back(whose == Whose::ours
                          ? browser_->session().send(cdp::target::CloseTarget{tab})
                          : browser_->session().send(cdp::target::DetachFromTarget{target_of(tab)->session.id()}));
  }
  return io::all_of(replies);
}

}  // namespace tiller::chromium
