// What operations need of a screen, whatever shows it.
//
// An action makes one attempt. If its target is not ready it throws an Obstacle before any input is sent, and ops
// decides whether to try again. Once input is sent, it returns when the work that the input caused has ended.
// What a platform lacks throws `unsupported`.
#pragma once

#include "io/deadline.hpp"
#include "surface/types.hpp"

namespace tiller {

/// Later changes are measured from the last reading that was `seen` whole. An `unseen` one is the driver's own.
enum class Reading : std::uint8_t { seen, searched, unseen };

class Surface {
 public:
  virtual ~Surface() = default;

  /// "Chromium", "Android"...
  [[nodiscard]] virtual std::string platform() const = 0;
  /// Why the surface can no longer be used, if so.
  [[nodiscard]] virtual std::optional<Error> loss() const { return std::nullopt; }
  [[nodiscard]] virtual std::string url() const { return {}; }
  /// No element has had this ref, or any later one.
  [[nodiscard]] virtual Ref next_ref() const = 0;
  /// Called before each operation: follows tabs that have opened or closed since the last, and sets how long a
  /// navigation may take to commit.
  virtual Task<> catch_up(Millis /*navigation_limit*/, const Deadline& /*deadline*/) { co_return; }
  virtual Task<> close(const Deadline& deadline) = 0;

  virtual Task<Page> read(Ref under, Reading reading, const Deadline& deadline) = 0;
  virtual Task<Changes> changes(const Deadline& deadline) = 0;
  virtual Task<Matches> find(const Locator& locator, const Deadline& deadline) = 0;
  /// The controls most like one that was not found.
  virtual Task<std::vector<Match>> nearest(const Locator& locator, const Deadline& deadline) = 0;
  virtual Task<ElementState> inspect(Ref ref, const Deadline& deadline) = 0;
  virtual Task<ShownText> text(const Deadline& deadline) = 0;
  virtual Task<std::string> title(const Deadline& deadline);
  /// Returns when another look may show something else.
  virtual Task<> await_change(const Deadline& deadline) = 0;
  virtual Task<Capture> capture(const CaptureRequest& request, const Deadline& deadline);

  virtual Task<Node> point_at(Handle target, Gesture gesture, const Deadline& deadline) = 0;
  virtual Task<Entered> fill(Handle target, const std::string& text, bool is_secret, const Deadline& deadline) = 0;
  /// `point` is in the viewport's coordinates, or the page's.
  virtual Task<> click_at(Point point, bool in_page, const Deadline& deadline);
  virtual Task<Nodes> drag(Handle source, Handle destination, const Deadline& deadline);
  virtual Task<Entered> choose(Handle target, const std::vector<std::string>& options, const Deadline& deadline);
  /// Returns whether the text went into a field that hides it.
  virtual Task<bool> type(const std::string& text, bool is_secret, const Deadline& deadline);
  virtual Task<> press(const std::string& chord, std::optional<Handle> target, const Deadline& deadline);
  virtual Task<Node> upload(Handle target, const std::vector<std::string>& paths, const Deadline& deadline);
  virtual Task<ScrollPosition> scroll(std::optional<Handle> target, const std::string& direction, double amount,
                                      const Deadline& deadline);
  /// Returns the dialog that was answered.
  virtual Task<Event> answer_dialog(bool accept, const std::optional<std::string>& text, const Deadline& deadline);

  virtual Task<> navigate(const std::string& url, const Deadline& deadline);
  /// -1 goes back, 1 forward, and 0 reloads.
  virtual Task<> traverse(int steps, const Deadline& deadline);
  virtual Task<std::vector<TabInfo>> tabs(const Deadline& deadline);
  virtual Task<int> open_tab(const Deadline& deadline);
  virtual Task<> switch_tab(int number, const Deadline& deadline);
  /// 0 is the current tab.
  virtual Task<> close_tab(int number, const Deadline& deadline);
  virtual Task<> resize(int width, int height, const Deadline& deadline);

  virtual Task<Json> evaluate(const std::string& script, std::optional<Handle> argument, const Deadline& deadline);
  virtual Task<std::string> print_pdf(const Deadline& deadline);
  [[nodiscard]] virtual std::vector<ConsoleEntry> console() const;
  virtual Task<std::vector<NetworkEntry>> network(bool with_bodies, const Deadline& deadline);
  virtual Task<> add_route(const Route& route, const Deadline& deadline);
  virtual Task<> add_credentials(const Credentials& credentials, const Deadline& deadline);
  /// Cookies and origins are in the form of Playwright's storage state.
  virtual Task<Json> cookies(const Deadline& deadline);
  virtual Task<> set_cookies(const Json& cookies, const Deadline& deadline);
  virtual Task<Json> local_storage(const Deadline& deadline);
  virtual Task<> set_local_storage(const Json& origins, const Deadline& deadline);

 protected:
  [[noreturn]] void lacks(std::string_view feature) const;
};

/// Opens surfaces, and owns what they share, such as a browser process.
class Platforms {
 public:
  virtual ~Platforms() = default;
  virtual Task<std::unique_ptr<Surface>> open(const SurfaceOptions& options, const Deadline& deadline) = 0;
};

}  // namespace tiller
