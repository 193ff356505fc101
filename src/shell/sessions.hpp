// The sessions of one project folder, in its background process.
#pragma once

#include "session/session.hpp"
#include "shell/messages.hpp"
#include "shell/place.hpp"

namespace tiller::shell {

class Sessions {
 public:
  /// `on_ended` is called when one has ended by itself.
  Sessions(io::Loop& loop, const Place& place, std::function<void()> on_ended);
  ~Sessions();
  Sessions(const Sessions&) = delete;
  Sessions& operator=(const Sessions&) = delete;

  /// One that was opened in this process by other means, and outlives this object.
  void adopt(session::Workspace& workspace, session::Session& session);
  Task<Answer> answer(const Request& request, const Deadline& deadline);
  /// Whoever asks for one of them later is told its `fate`.
  Task<> end_all(std::string fate);
  [[nodiscard]] bool is_empty() const { return open_.empty() && ending_.is_idle(); }

 private:
  struct Browsers;
  struct Open;
  using OpenPtr = std::shared_ptr<Open>;

  OpenPtr start(const Request& request);
  std::shared_ptr<Browsers> browsers_for(const Settings& settings);
  [[nodiscard]] bool is_current(const OpenPtr& open) const;
  Task<Answer> use(const Request& request, const Deadline& deadline);
  Task<Answer> go_on(OpenPtr open, const Request& request, const Deadline& deadline);
  void watch_for_idleness(const OpenPtr& open);
  Task<text::Strings> end_each(std::string fate);
  Task<> end_idle(OpenPtr open);
  /// With no `fate`, it is forgotten.
  Task<Answer> end(OpenPtr open, std::string fate);
  Task<Answer> close(const Request& request);
  [[nodiscard]] Answer list() const;

  io::Loop& loop_;
  const Place& place_;
  std::function<void()> on_ended_;
  std::string build_ = own_build();
  std::vector<std::weak_ptr<Browsers>> browsers_;
  std::map<std::string, OpenPtr> open_;
  io::TaskGroup ending_;
};

}  // namespace tiller::shell
