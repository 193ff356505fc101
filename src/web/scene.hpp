// What is known of one browser context: its tabs, frames and documents. A port feeds it events, in whatever order the
// browser sends them; the rest of `web` waits on it. It does no I/O.
#pragma once

#include <map>
#include <set>

#include "io/deadline.hpp"
#include "io/observers.hpp"
#include "web/interception.hpp"
#include "web/tails.hpp"
#include "web/traffic.hpp"

namespace tiller::web {

struct Frame;
struct Tab;

/// One document with the in-page runtime in it.
struct Document {
  /// Local ids from `first_id` on are refs from `first_ref` on.
  struct Run {
    std::uint32_t first_id;
    Ref first_ref;
  };

  std::weak_ptr<Frame> frame;
  std::uint64_t serial = 0;  ///< From 1, and never used again in its scene.
  std::shared_ptr<Cancellation> life = std::make_shared<Cancellation>();
  std::vector<Run> runs;
  std::uint32_t last_id = 0;
  bool has_settled = false;
  bool has_tails = false;  ///< Its last action was answered with timers still to fire.
  bool was_searched_for_closed_roots = false;
  std::set<const char*> libraries;  ///< Those that an audit has loaded.
  bool is_unresponsive = false;     ///< A call to it is overdue.

  [[nodiscard]] bool is_gone() const { return life->is_cancelled(); }
};

struct Frame {
  std::string id;
  std::weak_ptr<Tab> tab;
  std::weak_ptr<Frame> parent;
  std::vector<std::shared_ptr<Frame>> children;
  std::string url;
  int status = 0;
  bool was_redirected = false;
  std::string refresh;                 ///< Its document's header of that name.
  bool was_posted = false;             ///< Its document is the answer to a form's POST.
  std::shared_ptr<Document> document;  ///< Null between two documents.
  Ref owner = 0;                       ///< The <iframe> that holds it, once that has been looked up.
  int arrivals = 0;                    ///< Grows whenever it comes to another document or address.
  Clock::time_point loaded_at;
  bool is_detached = false;

  bool is_navigating = false;                    ///< Begun, and neither committed nor abandoned.
  std::optional<Clock::time_point> asked_to_go;  ///< The page asked to navigate; the browser may yet decline.
  std::string destination;
  std::string failure;           ///< Why the last navigation showed an error page.
  bool was_blocked = false;      ///< That was the access policy.
  bool awaits_document = false;  ///< Another process tells of a commit some time before it tells of the document.

  [[nodiscard]] bool is_arriving() const { return is_navigating || awaits_document; }
};

struct Tab {
  int number = 0;
  std::shared_ptr<Frame> main;
  int opener = 0;  ///< The number of the tab whose page opened it.
  bool is_ready = false;
  bool is_closed = false;
  bool is_announced = true;  ///< False when observers need not hear that it closes.
  bool is_being_replaced = false;
  bool is_users = false;  ///< Taken in an attached browser. It is never closed, replaced or resized.
  std::optional<Error> set_up_failure;
  std::optional<core::Dialog> dialog;
  std::optional<Error> fault;  ///< It crashed, or is stuck; only a navigation mends it.
  int alerts = 0;
  Point mouse;
  Clock::time_point last_touch;
  // What a program holds down from one action to the next.
  int held_modifiers = 0;
  std::set<std::string> held_keys;  ///< Their codes.
  std::set<core::Button> held_buttons;
  int arrivals = 0;  ///< Grows whenever any of its frames comes to another document or address.
  /// Ends waits on this tab when a dialog opens, or when it crashes or closes.
  std::shared_ptr<Cancellation> interruption = std::make_shared<Cancellation>();

  [[nodiscard]] const std::string& id() const { return main->id; }
  /// A page opened it, and it has shown nothing yet.
  [[nodiscard]] bool is_blank_popup() const { return opener != 0 && main->url == "about:blank"; }
  /// The main frame first, and parents before children.
  [[nodiscard]] std::vector<std::shared_ptr<Frame>> frames() const;
};

using DocumentPtr = std::shared_ptr<Document>;
using FramePtr = std::shared_ptr<Frame>;
using TabPtr = std::shared_ptr<Tab>;

struct FileChooser {
  std::string frame;
  std::string input;  ///< The port's own name for the input element; "" when there is none.
  bool takes_several = false;
  bool was_told = false;
};

class Scene {
 public:
  static constexpr std::size_t max_tabs = 50;
  static constexpr int max_alerts = 20;

  explicit Scene(const AllowedHosts& hosts = {}, FileAccess files = {})
      : traffic(hosts), interception(hosts, std::move(files)) {}

  // Events. Each may name a tab or frame that is unknown or gone.
  /// Null when there are too many tabs already.
  TabPtr tab_opened(const std::string& id, const std::string& opener);
  void tab_ready(const std::string& id);
  void tab_closed(const std::string& id);
  void tab_failed(const std::string& id, const Error& fault);
  /// The browser refused a command that prepares the tab or one of its frames.
  void set_up_failed(const std::string& id, const Error& reason, bool is_essential);
  void popup_announced();
  void frame_attached(const std::string& id, const std::string& parent);
  /// Its next document is another process's. For one that is not fetched, no commit is told of.
  void frame_moved(const std::string& id);
  void frame_detached(const std::string& id);
  void document_created(const std::string& frame_id);
  void document_destroyed(const std::string& frame_id);
  void navigation_requested(const std::string& frame_id, const std::string& url);
  void navigation_started(const std::string& frame_id, const std::string& url);
  void navigation_committed(const std::string& frame_id, const std::string& url, bool is_error_page);
  void navigation_abandoned(const std::string& frame_id);
  void url_changed(const std::string& frame_id, const std::string& url);
  void request_started(const std::string& id, const std::string& frame_id, NetworkEntry entry);
  void request_answered(const std::string& id, int status, std::string status_text = {});
  /// `failure` is "" for a success.
  void request_ended(const std::string& id, const std::string& failure, bool was_cancelled);
  /// Returns whether the port should accept it at once.
  bool dialog_opened(const std::string& tab_id, core::Dialog dialog);
  void dialog_closed(const std::string& tab_id);
  void download_started(const std::string& id, const std::string& name);
  void download_ended(const std::string& id, event::DownloadEnded outcome);
  void chooser_opened(FileChooser opened);
  /// Its `frame` is set.
  void logged(LoggedMessage message);
  /// What a runtime tells of at once, since its document may be about to go. See announce.js.
  void announced(const std::string& tab_id, const Json& message);
  void browser_lost(const Error& reason);

  // What the rest of `web` has done or learnt.
  void publish(event::Any what, int tab = 0) const { events.publish({std::move(what), tab}); }
  /// Forgets what earlier actions were waiting for.
  void begin_action();
  /// A tab that arrives while the result is held, and that no page opened, is tiller's own and no news.
  [[nodiscard]] Subscription expect_own_tab();
  void document_settled(Document& document, int downloads_announced);
  void navigation_stopped(const std::string& frame_id);
  /// Stops expecting the navigations, popups and downloads that pages have announced.
  void forget_announcements(const Tab& tab);
  std::optional<FileChooser> take_chooser() { return std::exchange(chooser_, std::nullopt); }

  [[nodiscard]] bool expects_event(const Tab& tab) const;
  /// A browser's contexts share its clipboard. Whether what is on it is this context's to paste.
  [[nodiscard]] bool owns_clipboard() const;
  [[nodiscard]] bool has_chooser() const { return chooser_.has_value(); }
  /// True once for each chooser that nothing has answered. It stays open until the next action.
  bool has_untold_chooser() { return chooser_ && !std::exchange(chooser_->was_told, true); }
  /// The names of those under way, by id.
  [[nodiscard]] const std::map<std::string, std::string>& downloads() const { return downloads_; }
  [[nodiscard]] int downloads_started() const { return downloads_started_; }
  [[nodiscard]] int last_tab_number() const { return last_tab_number_; }
  /// The number of the tab that holds a frame, or 0.
  [[nodiscard]] int tab_number_of(const std::string& frame_id) const;
  [[nodiscard]] core::Requester requester_of(const std::string& request_id) const;
  [[nodiscard]] FramePtr frame(const std::string& id) const;
  [[nodiscard]] TabPtr tab(const std::string& id) const;
  [[nodiscard]] const std::vector<TabPtr>& tabs() const { return tabs_; }

  Signal changed;
  io::Observers<core::Event> events;
  Traffic traffic;
  Tails tails;
  Interception interception;
  std::optional<Error> loss;
  std::optional<std::string> last_copied;  ///< By a page of this context; "" when it was no text.
  bool shares_clipboard_with_user = false;
  std::set<std::string> origins;  ///< Those visited, whose local storage belongs in saved state.

 private:
  void remove_frame(const FramePtr& frame);
  void remove_children(Frame& frame);

  std::vector<TabPtr> tabs_;
  std::map<std::string, FramePtr> frames_;
  std::optional<FileChooser> chooser_;
  std::map<std::string, std::string> downloads_;
  // Announced minus arrived. The two come by different routes, in either order.
  int popups_due_ = 0;
  int downloads_due_ = 0;
  int own_tabs_due_ = 0;
  int downloads_started_ = 0;
  int last_tab_number_ = 0;
  std::uint64_t last_document_ = 0;
};

}  // namespace tiller::web
