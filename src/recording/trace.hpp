// What a trace holds, with its secrets still in it: they are masked when it is written, by all that is known by then.
#pragma once

#include <map>
#include <memory>

#include "core/picture.hpp"
#include "io/text.hpp"

namespace tiller::recording {

/// A tab's documents at one moment. Those that have not changed are shared with the look before.
struct Look {
  int tab = 0;
  Clock::time_point at;
  std::vector<std::shared_ptr<const DocumentCopy>> documents;
};

/// A sentence, or one of its operations.
struct Call {
  std::string title;
  std::string method;
  Json parameters = Json::object();
  std::optional<std::size_t> parent;
  Clock::time_point began = Clock::now();
  std::optional<Clock::time_point> ended;
  text::Strings log;
  std::string error;
  std::optional<Look> before;
  std::optional<Look> acting;
  std::optional<Look> after;
};

struct Trace {
  struct File {
    std::string bytes;
    bool is_style_sheet = false;
  };
  struct Screenshot {
    int tab = 0;
    Clock::time_point at;
    core::Picture picture;
    std::optional<Look> look;  ///< What the page then held.
  };

  std::string title;
  std::string browser;
  Viewport viewport;
  Clock::time_point began = Clock::now();
  std::chrono::system_clock::time_point began_by_calendar = std::chrono::system_clock::now();
  std::vector<Call> calls;
  std::vector<core::Event> console;
  std::vector<NetworkEntry> requests;
  std::map<std::string, File> files;  ///< By address.
  std::vector<Screenshot> screenshots;
};

}  // namespace tiller::recording
