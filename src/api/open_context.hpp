// What the library's handles stand for, on the loop's thread.
#pragma once

#include <tiller/tiller.hpp>

#include "api/engine.hpp"
#include "session/session.hpp"

namespace tiller::api {

/// A session, with the handlers and the arrivals that only the library has.
class OpenContext : public std::enable_shared_from_this<OpenContext> {
 public:
  OpenContext(Engine& engine, session::Workspace& workspace, session::Capabilities capabilities)
      : session(workspace, std::move(capabilities)), engine_(engine) {}

  /// Starts the browser's context, and listens to it.
  Task<> open(const Deadline& deadline);
  /// Ends the calls under way first.
  Task<> close();
  /// `deadline`, ended also by close().
  [[nodiscard]] Deadline guarded(const Deadline& deadline) const { return deadline.cancelled_by(closing_); }
  /// Throws `stale` once the context is no longer the one that open() started.
  core::BrowserContext& context();

  void set_dialog_handler(const core::PagePtr& page, DialogHandler handler);
  /// Has the page's handler answer each dialog that is open. Only in the driver's turn. Returns whether there was one.
  Task<bool> answer_dialogs(core::PagePtr page, const Deadline& deadline);

  Task<core::PagePtr> next_popup(core::PagePtr opener, const Deadline& deadline);
  Task<event::DownloadEnded> next_download(const Deadline& deadline);

  /// The first request of the tab that `began` no sooner and fits, once it has come to that stage.
  Task<NetworkEntry> next_request(int tab, std::string pattern, Clock::time_point began, bool needs_end,
                                  const Deadline& deadline);

  session::Session session;
  std::map<std::pair<int, std::string>, std::function<Value(const Value&)>> exposed;  ///< By tab and name.
  /// The page that Browser::new_page() made the context for.
  std::weak_ptr<core::Page> owner;

 private:
  void receive(const core::Event& event);
  void answer_call(const event::FunctionCalled& call);
  [[nodiscard]] DialogHandler dialog_handler_of(int tab) const;
  static Task<> answer_between_calls(std::shared_ptr<OpenContext> self, int tab);

  Engine& engine_;
  core::BrowserContext* context_ = nullptr;
  std::vector<Subscription> listening_;
  std::shared_ptr<Cancellation> closing_ = std::make_shared<Cancellation>();
  std::map<std::weak_ptr<core::Page>, DialogHandler, std::owner_less<>> dialog_handlers_;
  std::deque<event::TabChanged> popups_;
  std::deque<event::DownloadEnded> downloads_;
  Signal arrived_;
};

}  // namespace tiller::api
