// The little that `web` needs of a browser. A port sends commands, and tells the Scene what happens.
// Frames and tabs are named by the browser's ids; a tab's id is its main frame's.
#pragma once

#include "core/context.hpp"
#include "io/future.hpp"
#include "web/keys.hpp"
#include "web/scene.hpp"

namespace tiller::web {

/// The scripts that a port installs in every document: the lineage script in the page's world, the runtime in its own.
extern const char* const lineage_script;
extern const char* const runtime_script;

/// Turns a script's result into JSON: calls a function, awaits a promise, and shows nodes and collections plainly.
extern const char* const to_json_function;
/// Installs a clock in the page's world, or sets the one that is there.
extern const char* const clock_function;
/// Reads or restores what an origin has stored.
extern const char* const storage_function;

/// The libraries that `audit` uses.
extern const char* const axe_core_script;
extern const char* const web_vitals_script;

/// A browser's own process answers whatever its pages are doing, so one that is silent for this long is lost.
constexpr Millis longest_silence{10'000};

struct MouseEvent {
  enum class Kind : std::uint8_t { move, drag, press, release, wheel };
  Kind kind;
  Point at;  ///< In the tab's viewport.
  bool is_right_button = false;
  int clicks = 1;
  int modifiers = 0;  ///< Of KeyEvent's: the keys that are down already.
  Point turn;         ///< Of the wheel, in pixels.
  bool is_finger = false;
  bool is_middle_button = false;
  int held_buttons = 0;  ///< Those that stay down after it, as the DOM's `buttons` has them.
};

/// In an attached browser, a tab that tiller has not touched.
struct UsersTab {
  std::string id;
  std::string url;
  std::string title;
};

struct MatchedStyles {
  std::string rules;                        ///< As JSON, in the form of CDP's CSS.getMatchedStylesForNode.
  std::map<std::string, CodePlace> sheets;  ///< By their ids. The `line` is the number of lines before the sheet.
};

/// What only some browsers tell. Each call turns on what it needs, and off again.
class Debugger {
 public:
  virtual ~Debugger() = default;
  /// For a style sheet, `function` and `code` are the selector and the declaration that stand at the place. For an
  /// element whose line is not known, `code` is its selector.
  virtual Task<> find_sources(std::vector<CodePlace*> places, const Deadline& deadline) = 0;
  virtual Task<std::string> expand(std::string frame, std::string object, const Deadline& deadline) = 0;
  /// Where the functions are written that a function of the page's world gives for the element.
  virtual Task<std::vector<CodePlace>> locate_functions(std::string frame, std::string script, std::uint32_t element,
                                                        const Deadline& deadline) = 0;
  virtual Task<MatchedStyles> matched_styles(std::string frame, std::uint32_t element, const Deadline& deadline) = 0;
  /// A profile stays on until it is taken.
  virtual Task<> start_profile(std::string tab, const Deadline& deadline) = 0;
  /// The dearest functions first. Nothing when no profile was under way.
  virtual Task<std::optional<std::vector<Cost>>> take_profile(std::string tab, const Deadline& deadline) = 0;
};

class Port {
 public:
  virtual ~Port() = default;
  [[nodiscard]] virtual core::Platform platform() const = 0;
  virtual Scene& scene() = 0;
  virtual Task<> close(const Deadline& deadline) = 0;
  virtual Task<> confirm_alive(const Deadline& deadline) = 0;

  /// How long after a popup has opened the browser may tell where it is going.
  [[nodiscard]] virtual Millis popup_delay() const { return Millis(0); }

  /// Calls the runtime; gives its answer as JSON text.
  virtual Future<std::string> call(const std::string& frame, std::string_view method, const Json& arguments) = 0;
  /// Runs a script beside the runtime, where the page cannot see it.
  virtual Future<> load_library(const std::string& frame, const char* script) = 0;
  /// Null where the browser has none.
  virtual Debugger* debugger() { return nullptr; }
  /// Asks for a runtime in a frame that has got none by itself.
  virtual void request_runtime(const std::string& /*frame*/) {}
  /// The parent's runtime's answer to `identify` for the element that holds `frame`.
  virtual Task<std::string> identify_owner(std::string frame, std::string parent, const Deadline& deadline) = 0;
  /// Shows the runtimes the closed shadow roots that the parser made, which the lineage script cannot see.
  virtual Task<> reveal_closed_roots(std::vector<std::string> /*frames*/, const Deadline& /*deadline*/) { co_return; }
  /// Runs in the page's world. A function is called, with the element if there is one.
  virtual Task<Json> evaluate(std::string frame, std::string script, std::uint32_t element,
                              const Deadline& deadline) = 0;

  /// Whether the browser runs on a Mac, which may not be this machine.
  [[nodiscard]] virtual bool is_mac() const = 0;
  /// Whether it has a touch screen, and so takes events of a finger.
  [[nodiscard]] virtual bool taps() const { return false; }
  /// Input is sent together, and is ready when the page has handled all of it.
  virtual Future<> mouse(const std::string& tab, const std::vector<MouseEvent>& events) = 0;
  virtual Future<> keys(const std::string& frame, const std::vector<KeyEvent>& events) = 0;
  /// While drags are taken over, a native drag goes on through mouse() instead of the window system. Giving them
  /// back cancels one that has not been dropped.
  virtual void take_over_drags(const std::string& /*tab*/, bool /*enabled*/) {}
  virtual Task<> await_native_drag(std::string /*tab*/, const Deadline& /*deadline*/) { co_return; }
  /// Starts a native drag of files, which goes on as one that has been taken over does.
  virtual void carry_files(const std::string& /*tab*/, const std::vector<std::string>& /*paths*/) {
    throw core::unsupported("dropping files", platform());
  }
  virtual Task<> set_files(std::string frame, std::uint32_t input, std::vector<std::string> paths,
                           const Deadline& deadline) = 0;
  virtual Task<> answer_chooser(FileChooser chooser, std::vector<std::string> paths, const Deadline& deadline) = 0;
  virtual Future<> answer_dialog(const std::string& tab, bool accept, const std::string& text) = 0;

  /// Gives the browser's reason when the navigation failed, else "".
  virtual Future<std::string> navigate(const std::string& tab, const std::string& url) = 0;
  /// False when the history has no such entry.
  virtual Task<bool> traverse(std::string tab, int steps, const Deadline& deadline) = 0;
  virtual void stop_loading(const std::string& tab) = 0;
  virtual Task<std::string> open_tab(const Deadline& deadline) = 0;
  virtual Task<std::vector<UsersTab>> users_tabs(const Deadline& /*deadline*/) { co_return std::vector<UsersTab>(); }
  /// The scene then has the tab, until it is given back.
  virtual Task<> take_users_tab(std::string /*tab*/, const Deadline& /*deadline*/) { co_return; }
  virtual void give_back(const std::string& /*tab*/) {}
  virtual Future<> close_tab(const std::string& tab) = 0;
  virtual Future<> activate(const std::string& tab) = 0;
  virtual Future<> resize(const std::string& tab, int width, int height) = 0;

  /// Base64. Without a `clip`, which is in the page's coordinates, it shows the viewport. `scrolled_to` is the
  /// viewport's corner in those coordinates, and nothing when the picture reaches beyond the viewport.
  virtual Future<std::string> capture(const std::string& tab, std::optional<Rect> clip,
                                      std::optional<Point> scrolled_to, bool as_jpeg) = 0;
  /// Base64.
  virtual Future<std::string> print_pdf(const std::string& tab) = 0;
  virtual Future<Body> response_body(const Traffic::Request& request) = 0;
  /// Throws `unsupported` when requests of an open page would go past a route.
  virtual Task<> require_routable(const Deadline& /*deadline*/) { co_return; }
  /// Makes the browser pause the requests that the scene's Interception now has to decide on.
  virtual Task<> apply_interception(const Deadline& deadline) = 0;
  /// For every tab and frame, now and later.
  virtual Task<> emulate(Emulation changes, const Deadline& deadline) = 0;
  /// Runs it in the page's world of every later document of that tab, or with "" of all, before the page's own scripts.
  virtual Task<> add_script(std::string script, std::string tab, const Deadline& deadline) = 0;
  /// What a frame has loaded from there. Nothing where the browser cannot tell.
  virtual std::optional<Future<std::string>> loaded_file(const std::string& /*frame*/, const std::string& /*url*/) {
    return std::nullopt;
  }
  /// Ends the tab's recording, and gives it as MP4.
  virtual Task<std::string> take_video(std::string /*tab*/, const Deadline& /*deadline*/) {
    throw core::unsupported("video", platform());
  }
  virtual Future<std::vector<core::Cookie>> cookies() = 0;
  virtual Future<> set_cookies(const std::vector<core::Cookie>& cookies) = 0;
  virtual Future<Json> send_cdp(const std::string& tab, const std::string& method, const Json& params) = 0;
};

// Policy that every port shares.

/// The browser would make the folder itself, and leave it open to others and to git.
void prepare_downloads(const fs::path& folder);
/// Gives a finished download its own name, in the folder where it lies.
event::DownloadEnded keep_download(const fs::path& saved_as, const std::string& suggested_name);
/// A download that lies under the name that it will keep.
event::DownloadEnded saved_download(const fs::path& path, const std::string& name);

/// Makes the profile's folder, and keeps other drivers out of it. Throws an unavailable `browser` error.
io::Descriptor lock_profile(const fs::path& profile);

/// For a browser whose process has ended, or else whose connection has.
Error browser_loss(bool has_died);

}  // namespace tiller::web
