// What the debugging operations learn of a page.
#pragma once

#include "core/event.hpp"

namespace tiller {

struct Rect {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

/// A place in a script or a style sheet: as it was served, until BrowserContext::find_sources() has traced it.
struct CodePlace {
  std::string function;
  std::string url;
  int line = 0;  ///< From 1, as is the column; 0 when only the file is known.
  int column = 0;
  std::string source_map;  ///< A style sheet's. A script's is looked up.
  std::string code;        ///< That line of the source, if its map has it.
  bool is_traced = false;
  bool is_library = false;
  bool is_outdated = false;  ///< A hot reload has replaced its file since.
};
/// The innermost call first.
using Stack = std::vector<CodePlace>;

struct LoggedMessage : event::ConsoleMessage {
  Stack stack;
  std::string frame;
  std::vector<std::string> objects;  ///< The port's names for those that `text` shows only in part.
  std::string expanded;              ///< Those objects as they are now.
  int tab = 0;
  bool is_earlier = false;   ///< Its tab has come to another document since.
  bool is_uncaught = false;  ///< An exception, rather than what a script logged.
  Clock::time_point at = Clock::now();
};

struct Handler {
  std::string event;
  std::string on;  ///< Its element, as a selector would name it.
  CodePlace place;
  std::string remark;  ///< What it has to do with the event being stopped.
};

/// What the pages know of the time since an action began.
struct Handling {
  std::vector<Handler> handlers;
  std::vector<std::string> requested;  ///< The addresses that the action's own work asked for.
  bool may_lack_some = false;          ///< tiller came to the page after it had loaded.
};

struct Hindrance {
  std::string what;
  std::optional<Node> cause;  ///< Unless that is the element itself.
};

struct Declaration {
  enum class Standing : std::uint8_t { won, overridden, invalid };
  std::string name;
  std::string value;
  std::string selector;
  std::string sheet;  ///< The browser's id for it.
  CodePlace place;
  Standing standing = Standing::won;
  bool is_inherited = false;
  bool is_browsers = false;
};

struct Style {
  std::string name;
  std::string value;                      ///< As computed.
  std::vector<Declaration> declarations;  ///< The strongest first.
};

struct Inspection {
  Node node;
  Rect box;
  std::vector<Hindrance> hindrances;
  std::vector<Handler> listeners;
  Stack origin;  ///< Where a framework says that it was written.
  std::vector<Style> styles;
  bool knows_rules = true;
};

enum class AuditKind : std::uint8_t { accessibility, layout, performance };
enum class Severity : std::uint8_t { critical, serious, moderate, minor, note };

struct AuditFinding {
  Severity severity = Severity::note;
  std::string title;
  std::vector<std::string> details;  ///< One for each element, if it has elements.
  Nodes elements;                    ///< The first few.
  std::size_t count = 0;
};

/// The time that a function itself has run for.
struct Cost {
  CodePlace place;
  Millis spent{};
};

struct Audit {
  std::vector<AuditFinding> findings;
  std::vector<Cost> costs;  ///< Since the audit before, if that began a profile.
  bool began_profile = false;
  bool lacks_frame = false;
};

/// The calls in the text of an error's stack. `text` is left without them.
Stack take_stack(std::string& text);

}  // namespace tiller
