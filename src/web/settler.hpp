// Waits until the work that an action caused has ended: in every frame, and on through navigations and new tabs.
#pragma once

#include "web/view.hpp"

namespace tiller::web {

/// What the click guard saw.
enum class Verdict : std::uint8_t { hit, missed };

class Settler {
 public:
  /// How long a document's own work is awaited.
  static constexpr Millis patience{3000};

  Settler(View& view, bool follows_new_tabs) : view_(view), follows_new_tabs_(follows_new_tabs) {}

  /// Call before input is sent. `begun` is a document whose runtime has started the action already.
  void begin(const DocumentPtr& begun);
  /// `frames` are awaited first. Throws `navigation` when the action led to a page that could not be loaded.
  Task<Verdict> settle(const Deadline& deadline, int frames = 0);
  /// Makes a new tab current, or finds another when the current one has closed. Returns whether it did.
  Task<bool> follow_tabs(const Deadline& deadline);
  /// Opens a tab and makes it current.
  Task<> open_tab(const Deadline& deadline);

 private:
  struct Progress {
    Deadline limit;
    int frames = 0;
    Verdict verdict = Verdict::hit;
    std::vector<std::string> pending;
  };

  /// Returns whether all is quiet.
  Task<bool> run_round(Progress& progress, const Deadline& deadline);
  Task<> await_commit(const Deadline& deadline);
  /// What the browser, rather than a document, is still busy with; "" for nothing.
  [[nodiscard]] std::string browser_work() const;
  [[nodiscard]] bool expects_event() const;

  View& view_;
  bool follows_new_tabs_;
  int last_known_tab_ = 0;
  std::weak_ptr<Document> document_at_start_;
  std::vector<std::string> earlier_work_;
};

}  // namespace tiller::web
