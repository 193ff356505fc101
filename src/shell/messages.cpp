#include "shell/messages.hpp"

#include "io/system.hpp"

namespace tiller::shell {

Json Request::to_json() const {
  return {{"version", 1},     {"build", build}, {"verb", verb},           {"session", session},
          {"folder", folder}, {"flags", flags}, {"variables", variables}, {"calls", calls}};
}

Request Request::from(const Json& json) {
  return {io::string_member(json, "build"),  io::string_member(json, "verb"),  io::string_member(json, "session"),
          io::string_member(json, "folder"), json.value("flags", Variables()), json.value("variables", Variables()),
          json.value("calls", Json::array())};
}

Json Answer::to_json() const {
  Json json = {{"text", text}, {"report", report}, {"textTellsError", text_tells_error}, {"isLast", is_last}};
  if (error)
    json["error"] = {
        {"code", name_of(error->code())}, {"message", error->what()}, {"isUnavailable", error->is_unavailable()}};
  return json;
}

Answer Answer::from(const Json& json) {
  Answer answer{.text = io::string_member(json, "text"),
                .report = json.value("report", Json::object()),
                .text_tells_error = io::flag_member(json, "textTellsError"),
                .is_last = io::flag_member(json, "isLast")};
  if (const Json& error = io::member(json, "error"); !error.is_null()) {
    const Code code = code_named(io::string_member(error, "code"));
    const std::string message = io::string_member(error, "message");
    answer.error = io::flag_member(error, "isUnavailable") ? Error::unavailable(code, message) : Error(code, message);
  }
  return answer;
}

std::string own_build() { return fmt::format("{} ({} bytes)", TILLER_VERSION, fs::file_size(io::own_executable())); }

}  // namespace tiller::shell
