// What happens beside a page's content. A context publishes these to any number of observers.
#pragma once

#include <variant>

#include "core/node.hpp"
#include "io/files.hpp"
#include "io/loop.hpp"

namespace tiller::core {

struct Dialog {
  std::string type;  ///< As the browser names it: alert, confirm, prompt or beforeunload.
  std::string message;
  std::string default_text;
  bool operator==(const Dialog&) const = default;
};

}  // namespace tiller::core

namespace tiller::event {

/// A confirm or a prompt, which blocks its page until it is answered.
struct DialogOpened {
  core::Dialog dialog;
  bool operator==(const DialogOpened&) const = default;
};

/// One that tiller answered unasked: an alert, or a dialog in the way of a navigation.
struct DialogAnswered {
  core::Dialog dialog;
  bool was_accepted = true;
  bool operator==(const DialogAnswered&) const = default;
};

struct TabChanged {
  /// `replaced`: the tab had crashed or was stuck, and `other` is the new one. `refused`: `other` is the limit.
  enum class What : std::uint8_t { opened, closed, made_current, replaced, refused };
  What what;
  int tab = 0;
  int other = 0;  ///< For one that was opened by a page, that page's tab.
  bool operator==(const TabChanged&) const = default;
};

struct DownloadEnded {
  enum class How : std::uint8_t { saved, saved_remotely, failed, too_large };
  How how;
  std::string name;
  fs::path path;
  std::uintmax_t bytes = 0;
  bool operator==(const DownloadEnded&) const = default;
};

/// A click opened one, and nothing answered it.
struct FileChooserOpened {
  bool operator==(const FileChooserOpened&) const = default;
};

struct RequestFailed {
  std::string method;
  std::string url;
  int status = 0;
  std::string failure;   ///< The browser's reason, where there was no response.
  bool is_call = false;  ///< A script or a form made it, rather than the page fetching one of its files.
  bool operator==(const RequestFailed&) const = default;
};

struct ConsoleMessage {
  std::string level;
  std::string text;
  bool operator==(const ConsoleMessage&) const = default;
};

/// A message that came and went between two looks at the page.
struct ShownBriefly {
  std::string text;
  bool operator==(const ShownBriefly&) const = default;
};

/// Work that an action started, and that had not ended when the time for settling had.
struct StillPending {
  enum class Kind : std::uint8_t { in_page, download, frame, request };
  Kind kind;
  std::string detail;
  bool is_call = false;  ///< It is a script's request to a server.
  bool operator==(const StillPending&) const = default;
};

/// Work that an action started, and that lies too far ahead to wait for.
struct StillDue {
  bool is_refresh = false;  ///< Else a timer.
  Millis in{};
  bool operator==(const StillDue&) const = default;
};

/// The browser's own validation kept a form from being sent.
struct FormRefused {
  Ref field = 0;
  std::string name;
  std::string reason;
  bool operator==(const FormRefused&) const = default;
};

/// A field that tiller had filled changed its value on losing the focus. Both values are "" for a secret.
struct FieldCorrected {
  std::string name;
  std::string was;
  std::string now;
  bool operator==(const FieldCorrected&) const = default;
};

/// What input has just made of a secret field. Only the driver is told.
struct PasswordTyped {
  std::string value;
  bool operator==(const PasswordTyped&) const = default;
};

/// A reload sent the form that had led to the page.
struct PostedAgain {
  std::string url;
  bool operator==(const PostedAgain&) const = default;
};

/// The page put this on the clipboard.
struct Copied {
  std::string text;
  bool operator==(const Copied&) const = default;
};

struct FrameCrashed {
  bool operator==(const FrameCrashed&) const = default;
};

/// Text was typed while no field had the focus.
struct TypedWithoutFocus {
  bool operator==(const TypedWithoutFocus&) const = default;
};

struct ReadingFailed {
  Code code;
  std::string reason;
  bool operator==(const ReadingFailed&) const = default;
};

/// The browser refused a command that prepares a tab or a frame, which now lacks what that command is for.
struct SetUpFailed {
  std::string reason;
  bool operator==(const SetUpFailed&) const = default;
};

/// A new browser took the place of one that was lost.
struct StartedAfresh {
  bool operator==(const StartedAfresh&) const = default;
};

/// A page has called a function that a program exposed. Only that program is told.
struct FunctionCalled {
  int tab = 0;
  std::string name;
  std::string id;
  std::string arguments;  ///< A list, as JSON.
};

using Any =
    std::variant<DialogOpened, DialogAnswered, TabChanged, DownloadEnded, FileChooserOpened, RequestFailed,
                 ConsoleMessage, ShownBriefly, StillPending, FrameCrashed, TypedWithoutFocus, ReadingFailed,
                 SetUpFailed, StillDue, FormRefused, PostedAgain, Copied, StartedAfresh, FieldCorrected, PasswordTyped>;

}  // namespace tiller::event

namespace tiller::core {

struct Event {
  event::Any what;
  int tab = 0;  ///< 0 when it belongs to no one tab.
  Clock::time_point at = Clock::now();

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&what);
  }
};

}  // namespace tiller::core

namespace tiller {

/// All that is new since the caller last looked.
struct Changes {
  Snapshot page;  ///< Its nodes are there only for a new page.
  bool is_new_page = false;
  bool url_changed = false;
  bool was_read = true;       ///< False when a dialog or a fault kept the page from being read.
  std::vector<Delta> deltas;  ///< What actions caused comes first.
  std::size_t ticks = 0;      ///< Numbers that change by themselves, which are in no delta.
  std::vector<core::Event> events;
  std::size_t events_left_out = 0;
};

}  // namespace tiller
