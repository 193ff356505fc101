// One action on a page, from its aim to its read-back. All input goes out through here, so that the Progress always
// knows whether it was delivered. All evidence comes in through here, and only once the page has settled. However the
// action ends, nothing stays held down and no guard stays armed.
#pragma once

#include "web/settler.hpp"

namespace tiller::web {

class Action {
 public:
  static constexpr Millis input_timeout{5000};

  Action(const View& page, Progress& operation) : view(page), progress(operation), baseline_(page) {}
  ~Action();
  Action(const Action&) = delete;
  Action& operator=(const Action&) = delete;

  /// Work that starts from now on is the action's. `begun` is a document whose runtime knows that already, from the
  /// call that aimed. With `guards`, the other frames keep a stray click from their pages.
  void begin(const DocumentPtr& begun, bool guards = false);

  [[nodiscard]] Task<> pause(Millis length) const;
  /// Call before aiming. On a touch screen, it waits until a new tap would no longer make a double tap of the last one.
  [[nodiscard]] Task<> await_separate_touch() const;
  /// Moves the mouse as a part of aiming. Nothing is pressed, so it counts as no input.
  Task<> approach(Point point);
  /// Moves it off something that it keeps in the way, for the next attempt.
  void retreat(Point point);
  /// Puts modifiers down, for the mouse's events from now until let_go() or the end of the action.
  Task<> hold(std::vector<KeyEvent> modifiers);
  void let_go();
  Task<> mouse(std::vector<MouseEvent> events);
  Task<> keys(FramePtr frame, std::vector<KeyEvent> events, Millis timeout = input_timeout);
  /// Waits for the browser's reply to input. A dialog that the input opens, or its closing the tab, ends the wait.
  Task<> deliver(Future<> input, Millis timeout = input_timeout);
  /// Input that takes the port several exchanges, on the same terms.
  Task<> deliver(Task<> input);
  /// A call whose work in the page is the input. Nothing when the page answered it with a dialog.
  template <class Method>
  Task<std::optional<typename Method::Result>> ask_as_input(const DocumentPtr& document, const Method& method) {
    std::optional<typename Method::Result> result;
    frame_of(document);  // A document that has gone already gets no input.
    const int sent_before = progress.inputs_sent();
    progress.begin_input();
    try {
      result = co_await view.ask(document, method, progress);
    } catch (const Refusal&) {
      progress.withdraw_input(sent_before);
      throw;
    } catch (const Error& error) {
      // A document may also go just before the call reaches it.
      if (error.code() != Code::dialog) throw;
    }
    progress.confirm_input();
    co_return result;
  }

  template <class Method>
  Task<typename Method::Result> ask(const DocumentPtr& document, const Method& method) {
    return view.ask(document, method, progress);
  }
  Task<> await_frames(DocumentPtr document, int count);
  /// Waits for the work that the input has caused, after `frames` animation frames. Throws when the guard kept a press,
  /// or a part of it, from its target. Only one that it kept from the page altogether may be tried again.
  Task<> settle(int frames = 0);
  /// Settles, and asks what the page holds. Nothing when the document or the element has gone, or a dialog is open.
  template <class Method>
  Task<std::optional<typename Method::Result>> read_back(const DocumentPtr& document, const Method& method) {
    if (!has_settled_) co_await settle();
    std::optional<typename Method::Result> result;
    try {
      result = co_await ask(document, method);
    } catch (const Error& error) {
      if (!has_led_away(error)) throw;
    }
    co_return result;
  }
  /// Settles, for input that leaves nothing to read back. It is confirmed if the guard saw it hit its target, if a
  /// document got an event of the `type`, or if the page reacted.
  Task<Evidence> await_landing(std::string type = "");
  /// Whether the input has led to another document, a dialog or a tab.
  [[nodiscard]] bool has_page_reacted() const;
  [[nodiscard]] bool has_seen(const std::string& type) const { return witness_.events.contains(type); }

  const View view;
  Progress& progress;
  bool uses_finger = false;  ///< For the presses, drags and releases from now on.

 private:
  Baseline baseline_;
  DocumentPtr begun_;
  int sent_before_ = 0;
  bool has_settled_ = true;
  Witness witness_;
  std::optional<MouseEvent> held_;  // The press that has had no release.
  std::vector<KeyEvent> held_keys_;
  std::optional<Future<>> last_input_;
};

}  // namespace tiller::web
