// What a command and the background process say to each other: one request, an acknowledgement, and one answer, each
// a line of JSON. An older or newer tiller must still be able to read them, in order to close a session.
#pragma once

#include "io/error.hpp"
#include "io/json.hpp"
#include "settings/settings.hpp"

namespace tiller::shell {

constexpr std::size_t max_message = std::size_t{256} << 20U;
/// Sent before any of a request is carried out. Until it has come, the request may be sent again.
constexpr std::string_view acknowledgement = R"({"taken":true})";

struct Request {
  std::string build;  ///< Of the caller's program.
  std::string verb;   ///< open, close, close-all, sessions, or run.
  std::string session;
  std::string folder;
  Variables flags;
  Variables variables;
  /// Each has a `verb` and its `fields`; those of the verb "act" are a list of operations.
  Json calls = Json::array();

  [[nodiscard]] Json to_json() const;
  static Request from(const Json& json);
};

struct Answer {
  std::string text;
  Json report = Json::object();  ///< For --json.
  std::optional<Error> error;
  bool text_tells_error = false;
  bool is_last = false;  ///< The process is ending, and closes the connection when it has.

  [[nodiscard]] Json to_json() const;
  static Answer from(const Json& json);
};

/// Differs between two builds that may understand a request differently.
std::string own_build();

}  // namespace tiller::shell
