// One tab of a browser, or the screen of an app.
//
// An action makes one attempt. If its target is not ready it throws an Obstacle, and retry() decides whether to try
// again. It notes its input in the Progress, and returns when the work that the input caused has ended, with
// the Evidence of its effect.
#pragma once

#include "core/progress.hpp"
#include "core/types.hpp"

namespace tiller::core {

class BrowserPage;

class Page {
 public:
  virtual ~Page() = default;

  /// The tab's number in its context, from 1.
  [[nodiscard]] virtual int number() const = 0;
  [[nodiscard]] virtual std::string url() const = 0;
  /// Why the browser shows a page of its own in place of the one that was asked for, or "".
  [[nodiscard]] virtual std::string load_failure() const { return {}; }
  /// Of the response that brought the document; 0 when there was none, or the page has since gone on to another path.
  [[nodiscard]] virtual int status() const { return 0; }
  /// The request for its document was redirected.
  [[nodiscard]] virtual bool was_redirected() const { return false; }
  [[nodiscard]] virtual bool is_closed() const = 0;
  /// The dialog that blocks the page, if any.
  [[nodiscard]] virtual std::optional<Dialog> dialog() const = 0;
  /// Throws `unsupported`, naming `feature`, in an app.
  virtual BrowserPage& in_browser(std::string_view feature) = 0;

  virtual Task<Snapshot> read(ReadRequest request, Progress& progress) = 0;
  /// Since the last reading that was `seen`, or all of it `as_new_page`. Without events, which the context publishes.
  virtual Task<Changes> changes(bool as_new_page, Progress& progress) = 0;
  virtual Task<Matches> find(const Locator& locator, FindOptions options, Progress& progress) = 0;
  /// The controls most like one that was not found.
  virtual Task<std::vector<Match>> nearest(const Query& query, Progress& progress) = 0;
  virtual Task<ElementState> inspect(Ref ref, Progress& progress) = 0;
  /// After an action: its target, or what the page has drawn in the target's place. Nothing when neither is there.
  virtual Task<std::optional<ElementState>> read_back(Ref ref, Progress& progress) = 0;
  virtual Task<Scopes> scopes_of(Ref ref, Progress& progress) = 0;
  virtual Task<ShownText> text(Progress& progress) = 0;
  virtual Task<Capture> capture(const CaptureRequest& request, Progress& progress) = 0;
  /// Returns when another look may show something else.
  virtual Task<> await_change(Progress& progress) = 0;
  /// An action may return while timers that only tidy up are still to fire. This waits for `all` of those, or for all
  /// but the ones that remove a ripple, as the next action does.
  virtual Task<> await_tails(bool /*all*/, Progress& /*progress*/) { co_return; }

  virtual Task<Acted> point_at(Handle target, Pointing how, Progress& progress) = 0;
  /// `point` is in the viewport's coordinates, or the page's.
  virtual Task<Acted> click_at(Point point, bool in_page, std::vector<std::string> modifiers, Progress& progress) = 0;
  /// Its targets are the source, and the destination if there is one.
  virtual Task<Acted> drag(Dragging dragging, Progress& progress) = 0;
  /// Without a direction, brings the target into view.
  virtual Task<Scrolling> scroll(std::optional<Handle> target, std::optional<Direction> direction, double amount,
                                 Progress& progress) = 0;
  virtual Task<Acted> fill(Handle target, const std::string& text, bool is_secret, Progress& progress) = 0;
  virtual Task<Acted> choose(Handle target, const std::vector<std::string>& options, Progress& progress) = 0;
  virtual Task<Acted> type(const std::string& text, bool is_secret, Progress& progress) = 0;
  virtual Task<Acted> press(const std::string& chord, std::optional<Handle> target, Progress& progress) = 0;
  /// Returns the dialog that was answered.
  virtual Task<Dialog> answer_dialog(bool accept, const std::optional<std::string>& text, Progress& progress) = 0;
  virtual Task<Arrival> navigate(const std::string& url, Progress& progress) = 0;
  /// -1 goes back, 1 forward, and 0 reloads.
  virtual Task<Acted> traverse(int steps, Progress& progress) = 0;
};

/// What only a browser's tab can do.
class BrowserPage : public Page {
 public:
  BrowserPage& in_browser(std::string_view /*feature*/) final { return *this; }

  /// The number of the tab whose page opened this one, or 0.
  [[nodiscard]] virtual int opener() const = 0;
  /// Taken from the user of an attached browser.
  [[nodiscard]] virtual bool is_users() const = 0;
  virtual Task<std::optional<std::string>> stored(bool in_session, std::string key, Progress& progress) = 0;
  virtual Task<std::vector<std::string>> stored_keys(bool in_session, Progress& progress) = 0;
  /// With no value, removes it.
  virtual Task<> store(bool in_session, std::string key, std::optional<std::string> value, Progress& progress) = 0;
  /// With no `properties`, those that the page's rules set.
  virtual Task<Inspection> examine(Ref ref, std::vector<std::string> properties, Progress& progress) = 0;
  /// When its document came.
  [[nodiscard]] virtual Clock::time_point loaded_at() const = 0;
  virtual Task<Handling> handling_since(Clock::time_point began, Progress& progress) = 0;
  virtual Task<Audit> audit(AuditKind kind, Progress& progress) = 0;
  virtual Task<std::string> title(Progress& progress) = 0;
  /// By the page's own engine for regular expressions. Without `flags`, it is written as a step has it.
  virtual Task<bool> fits_pattern(std::string pattern, std::optional<std::string> flags, std::string text,
                                  Progress& progress) = 0;
  virtual Task<Json> property(Ref ref, std::string property, std::string name, Progress& progress) = 0;
  virtual Task<Acted> set_focus(Handle target, bool has_focus, Progress& progress) = 0;
  /// A key or a button that is put down stays so until it is let go, or the tab closes.
  virtual Task<Acted> hold_key(std::string key, bool is_down, Progress& progress) = 0;
  virtual Task<Acted> use_mouse(Mousing how, Progress& progress) = 0;
  virtual Task<Acted> type_keys(std::string text, Millis delay, Progress& progress) = 0;
  virtual Task<Acted> insert_text(std::string text, Progress& progress) = 0;
  /// The value is those that are chosen, as JSON.
  virtual Task<Acted> choose_options(Handle target, Json wanted, Progress& progress) = 0;
  /// Drops them on the target, or else answers the file chooser that is open.
  virtual Task<Acted> give_files(std::optional<Handle> target, std::vector<std::string> paths, Progress& progress) = 0;
  virtual Task<Acted> set_content(std::string html, Progress& progress) = 0;
  virtual Task<std::optional<std::string>> attribute(Ref ref, std::string name, Progress& progress) = 0;
  /// The main content, or one element's, as the one node of a snapshot.
  virtual Task<Snapshot> read_markdown(Ref under, Progress& progress) = 0;
  virtual Task<Acted> upload(Handle target, const std::vector<std::string>& paths, Progress& progress) = 0;
  virtual Task<Acted> paste(std::optional<Handle> target, const std::string& text, bool is_secret,
                            const std::vector<std::string>& paths, Progress& progress) = 0;
  /// All of the target's text when `text` is empty. The value is what has come to be selected.
  virtual Task<Acted> select_text(Handle target, const std::string& text, Progress& progress) = 0;
  virtual Task<> resize(int width, int height, Progress& progress) = 0;
  /// Nothing when the page left, or opened a dialog, first.
  virtual Task<std::optional<Json>> evaluate(const std::string& script, std::optional<Handle> argument,
                                             Progress& progress) = 0;
  /// The main document first. A `target` other than 0 is marked.
  virtual Task<std::vector<DocumentCopy>> copy_documents(Ref target, Progress& progress) = 0;
  /// The bytes of what a frame has loaded, each or "" where the browser no longer has them.
  virtual Task<std::vector<std::string>> loaded_files(std::string frame, std::vector<std::string> urls,
                                                      Progress& progress) = 0;
  virtual Task<std::string> print_pdf(Progress& progress) = 0;
  /// A command of the Chrome DevTools Protocol, on this tab's session.
  virtual Task<Json> send_cdp(std::string method, Json params, Progress& progress) = 0;
  /// Does not wait, and cannot fail.
  virtual void bring_to_front() = 0;
  /// Lets go of a tab of the user's, which is then as if tiller had never taken it.
  virtual void give_back() = 0;
  virtual Task<> close(Progress& progress) = 0;
};

using PagePtr = std::shared_ptr<Page>;

}  // namespace tiller::core
