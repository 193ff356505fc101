// What is known of one browser context: its tabs, frames and documents. A port feeds it events, in whatever order the
// browser sends them; the rest of `web` waits on it. It does no I/O.
#pragma once

#include <map>
#include <set>

#include "io/deadline.hpp"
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
  std::shared_ptr<Cancellation> life = std::make_shared<Cancellation>();
  std::vector<Run> runs;
  std::uint32_t last_id = 0;
  bool has_settled = false;
  bool was_searched_for_closed_roots = false;
  bool is_unresponsive = false;  ///< A call to it is overdue.

  [[nodiscard]] bool is_gone() const { return life->is_cancelled(); }
};

struct Frame {
  std::string id;
  std::weak_ptr<Tab> tab;
  std::weak_ptr<Frame> parent;
  std::vector<std::shared_ptr<Frame>> children;
  std::string url;
  int status = 0;
  std::shared_ptr<Document> document;  ///< Null between two documents.
  Ref owner = 0;                       ///< The <iframe> that holds it, once that has been looked up.
  bool is_detached = false;

  bool is_navigating = false;                    ///< Begun, and neither committed nor abandoned.
  std::optional<Clock::time_point> asked_to_go;  ///< The page asked to navigate; the browser may yet decline.
  std::string destination;
  std::string failure;  ///< Why the last navigation showed an error page.
};

struct Dialog {
  std::string type;
  std::string message;
  std::string default_text;
};

struct Tab {
  int number = 0;
  std::shared_ptr<Frame> main;
  std::weak_ptr<Tab> opener;
  bool is_ready = false;
  bool is_closed = false;
  std::optional<Dialog> dialog;
  std::optional<Error> fault;  ///< It crashed, or is stuck; only a navigation mends it.
  int alerts = 0;
  /// Ends waits on this tab when a dialog opens, or when it crashes or closes.
  std::shared_ptr<Cancellation> interruption = std::make_shared<Cancellation>();

  [[nodiscard]] const std::string& id() const { return main->id; }
  /// A page opened it, and it has shown nothing yet.
  [[nodiscard]] bool is_blank_popup() const { return !opener.expired() && main->url == "about:blank"; }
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
};

class Scene {
 public:
  static constexpr std::size_t max_tabs = 50;
  static constexpr int max_alerts = 20;

  explicit Scene(AllowedHosts allowed_hosts = {}) : traffic(std::move(allowed_hosts)) {}

  // Events. Each may name a tab or frame that is unknown or gone.
  /// Null when there are too many tabs already.
  TabPtr tab_opened(const std::string& id, const std::string& opener);
  void tab_ready(const std::string& id);
  void tab_closed(const std::string& id);
  void tab_failed(const std::string& id, const Error& fault);
  void popup_announced();
  void frame_attached(const std::string& id, const std::string& parent);
  void frame_detached(const std::string& id);
  void document_created(const std::string& frame_id);
  void document_destroyed(const std::string& frame_id);
  void navigation_requested(const std::string& frame_id, const std::string& url);
  void navigation_started(const std::string& frame_id, const std::string& url);
  void navigation_committed(const std::string& frame_id, const std::string& url, bool is_error_page);
  void navigation_abandoned(const std::string& frame_id);
  void url_changed(const std::string& frame_id, const std::string& url);
  void request_started(const std::string& id, const std::string& frame_id, NetworkEntry entry);
  void request_answered(const std::string& id, int status);
  /// `failure` is "" for a success.
  void request_ended(const std::string& id, const std::string& failure, bool was_cancelled);
  /// Returns whether the port should accept it at once.
  bool dialog_opened(const std::string& tab_id, Dialog dialog);
  void dialog_closed(const std::string& tab_id);
  void download_started(const std::string& id, const std::string& name);
  void download_ended(const std::string& id, Event outcome);
  void chooser_opened(FileChooser opened);
  void logged(ConsoleEntry entry);
  void browser_lost(const Error& reason);

  void report(Event event);
  std::vector<Event> take_events();
  /// Forgets what earlier actions were waiting for.
  void begin_action();

  [[nodiscard]] FramePtr frame(const std::string& id) const;
  [[nodiscard]] TabPtr tab(const std::string& id) const;
  [[nodiscard]] const std::vector<TabPtr>& tabs() const { return tabs_; }

  Signal changed;
  Traffic traffic;
  std::optional<Error> loss;
  std::optional<FileChooser> chooser;
  std::map<std::string, std::string> downloads;  ///< The names of those under way, by id.
  std::set<std::string> origins;                 ///< Those visited, whose local storage belongs in saved state.
  /// Announced minus arrived. The two come by different routes, in either order.
  int popups_due = 0;
  int downloads_due = 0;

 private:
  void remove_frame(const FramePtr& frame);
  void remove_children(Frame& frame);

  std::vector<TabPtr> tabs_;
  std::map<std::string, FramePtr> frames_;
  std::vector<Event> events_;
  std::size_t dropped_events_ = 0;
  int last_tab_number_ = 0;
};

/// How a reply tells of a dialog that waits for an answer.
Event describe_open(const Dialog& dialog);

}  // namespace tiller::web
