// What came of a command, as data. `wire` puts it into words and JSON.
#pragma once

#include "core/command.hpp"
#include "core/picture.hpp"
#include "core/progress.hpp"

namespace tiller::core {

/// A request that tiller made itself, and its answer.
struct Exchange {
  NetworkEntry entry;
  io::Headers headers;
  Json body;  ///< With secrets still in it: a later step may need a token.
};

/// What `explain` is about.
struct LastAction {
  std::string line;  ///< As it was reported.
  Clock::time_point began;
  int tab = 0;
  bool is_input = false;           ///< It sent events for a page to handle.
  std::optional<Changes> changes;  ///< Without the page's nodes or events. Nothing until they have been read.
};

/// One condition of a check, and what was there.
struct Finding {
  Condition condition;
  bool holds = false;               ///< Before `negated` is applied.
  std::optional<Node> element;      ///< The one that was looked at.
  std::optional<std::string> seen;  ///< The text, value or address; nothing when there is none.
  bool is_secret = false;           ///< Then `seen` is withheld.
  bool is_in_field = false;         ///< A text that was not shown is the content of a field.
  double number = 0;                ///< The count, the status, or the share of pixels that differ.
  std::vector<std::string> texts;
  bool replaced_baseline = false;
};

}  // namespace tiller::core

namespace tiller::outcome {

// The outcome of an action cannot be made without its Evidence.

struct Pointed {
  Evidence evidence;
  Gesture gesture;
};
struct ClickedAt {
  Evidence evidence;
  Point point;
};
struct Dragged {
  Evidence evidence;
};
struct Scrolled {
  Evidence evidence;
  std::optional<ScrollPosition> position;
};
struct Filled {
  Evidence evidence;
  std::optional<std::string> value;  ///< Nothing when it is secret, or could not be read.
  bool is_reformatted = false;
};
struct Selected {
  Evidence evidence;
  std::string value;
};
struct TextSelected {
  Evidence evidence;
  std::string text;
};
struct Pasted {
  Evidence evidence;
};
struct Toggled {
  Evidence evidence;
  bool is_checked = false;
  bool was_so_already = false;
};
struct Pressed {
  Evidence evidence;
  std::string key;
};
struct Typed {
  Evidence evidence;
  std::size_t characters = 0;
};
struct Uploaded {
  Evidence evidence;
  std::vector<std::string> names;
  bool were_dropped = false;
};
struct Answered {
  core::Dialog dialog;
  bool was_accepted = true;
};

struct Navigated {
  Evidence evidence;
  std::string asked;
  std::string arrived;
  int status = 0;
  bool was_download = false;
};
struct Traversed {
  Evidence evidence;
  int steps = 0;
};
struct Resized {
  int width = 0;
  int height = 0;
};

struct Found {
  ElementState element;
};
struct Read {
  std::string text;
  bool is_concealed = false;  ///< The text stands in for a secret field's.
};
struct Checked {
  std::vector<core::Finding> findings;
};
struct Paused {
  Millis duration;
};
struct Evaluated {
  Json value;
};
struct PictureSaved {
  fs::path path;
  io::Size size;
  Omissions omissions;
};
struct PdfSaved {
  fs::path path;
};

struct Responded {
  core::Exchange exchange;
};
struct Routed {
  core::Route route;
};
struct Unrouted {
  std::size_t count = 0;
};
struct Emulated {
  Emulation changes;
};
struct ClockSet {
  Millis since_1970;
};
// A `cursor` is how many entries of a list earlier replies have shown.
struct ConsoleListed {
  std::vector<LoggedMessage> messages;
  std::size_t earlier = 0;  ///< Those of earlier documents that were left out.
  int cursor = 0;
};
struct RequestsListed {
  std::vector<NetworkEntry> requests;
  bool with_bodies = false;
  bool is_filtered = false;
  int cursor = 0;
};
struct Inspected {
  Inspection inspection;
  int cursor = 0;
};
struct Audited {
  Audit audit;
  int cursor = 0;
};
struct Explained {
  core::LastAction action;
  std::optional<Handling> handling;  ///< Nothing when the action's document has gone.
  std::vector<NetworkEntry> requests;
  std::vector<LoggedMessage> messages;
  int cursor = 0;
};
struct HarMoved {
  std::size_t requests = 0;
  std::size_t without_body = 0;
  std::optional<fs::path> saved_to;  ///< Nothing when it was loaded.
};
struct StorageListed {
  struct Item {
    core::Storage area;
    std::string key;
    std::string value;
    std::optional<core::Cookie> cookie;
  };
  std::vector<Item> items;
  int cursor = 0;
};
struct StorageChanged {
  core::Storage area;
  std::optional<std::string> key_set;
  std::size_t removed = 0;
};
struct StateMoved {
  std::size_t cookies = 0;
  std::size_t origins = 0;
  std::optional<fs::path> saved_to;   ///< Nothing when it was loaded.
  std::vector<std::string> left_out;  ///< In words.
};

/// Of a program's raw input.
struct Sent {
  Evidence evidence;
  std::string what;
  Json value;
};

struct TabsListed {
  std::vector<TabInfo> tabs;
  int current = 0;
};
struct TabOpened {
  int tab = 0;
};
struct TabSwitched {
  int tab = 0;
};
struct TabClosed {};
struct BrowserStarted {
  core::Platform platform;
  bool was_running = false;
  bool lacks_display = false;
};
struct SessionClosed {};
struct UserSwitched {
  std::string name;
};

using Any =
    std::variant<std::monostate, Pointed, ClickedAt, Dragged, Scrolled, Filled, Selected, TextSelected, Pasted, Toggled,
                 Pressed, Typed, Uploaded, Answered, Navigated, Traversed, Resized, Found, Read, Checked, Paused,
                 Evaluated, PictureSaved, PdfSaved, Responded, Routed, ConsoleListed, RequestsListed, StateMoved,
                 TabsListed, TabOpened, TabSwitched, TabClosed, BrowserStarted, SessionClosed, Unrouted, Emulated,
                 ClockSet, UserSwitched, Inspected, Audited, Explained, HarMoved, StorageListed, StorageChanged, Sent>;

}  // namespace tiller::outcome

namespace tiller::core {

/// Where the last attempt at a command stood when it failed.
struct FailureContext {
  std::optional<Obstacle> obstacle;  ///< The error, if it is about an element or a condition.
  std::optional<Locator> target;
  std::optional<Node> located;  ///< What a locator had found.
  Matches ambiguous;            ///< When there were several.
  bool has_no_match = false;
  std::vector<Match> nearest;
  std::optional<Finding> unmet;
  std::optional<std::string> value;  ///< What a field held when it was read back.
};

struct Result {
  outcome::Any outcome;
  std::optional<Error> error;
  FailureContext failure;
  Delivery delivery = Delivery::no;
  Nodes targets;            ///< The elements that it acted on.
  std::size_t matches = 1;  ///< How many fitted a target that takes the first.
  bool typed_a_password = false;
  std::vector<Wait> waits;
  std::vector<event::FieldCorrected> corrections;  ///< Of fields that this command took the focus from.
  std::vector<core::Dialog> alerts;                ///< Those that were accepted since the command before.

  [[nodiscard]] bool is_ok() const { return !error; }
  /// Null unless the outcome is an action's.
  [[nodiscard]] const Evidence* evidence() const {
    return std::visit(
        [](const auto& done) -> const Evidence* {
          if constexpr (requires { done.evidence; }) return &done.evidence;
          return nullptr;
        },
        outcome);
  }
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&outcome);
  }
};

}  // namespace tiller::core
