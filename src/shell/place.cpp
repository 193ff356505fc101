#include "shell/place.hpp"

#include "io/json.hpp"
#include "io/local_socket.hpp"
#include "io/text.hpp"
#include "settings/project.hpp"

namespace tiller::shell {

Place::Place(const fs::path& working) : project_(project_around(working)) {
  // Windows spells one folder in several ways.
  stem_ = (io::socket_folder() / text::fingerprint(io::real_path(project_).string())).string();
}

void Place::vacate() const {
  std::error_code ignored;
  fs::remove(socket(), ignored);
  fs::remove(lock(), ignored);
}

fs::path Place::fate_file(const std::string& session) const {
  return fmt::format("{}.{}.fate", stem_, text::fingerprint(session));
}

void Place::foretell(const std::string& session, const std::string& fate) const {
  io::write_file(fate_file(session), io::to_text({{"version", 1}, {"fate", fate}}), io::Readers::owner);
}

void Place::forget(const std::string& session) const {
  std::error_code ignored;
  fs::remove(fate_file(session), ignored);
}

void Place::forget_all() const {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(socket().parent_path(), ignored)) {
    if (entry.path().string().starts_with(stem_) && entry.path().extension() == ".fate")
      fs::remove(entry.path(), ignored);
  }
}

Error Place::absence_of(const std::string& session) const {
  std::string fate = "is not open in " + project_.string();
  if (fs::exists(fate_file(session)))
    fate = io::string_member(io::try_parse_json(io::read_file(fate_file(session))).value_or(Json()), "fate");
  forget(session);
  return Error::unavailable(Code::browser, fmt::format("{} {}; tiller open URL starts one", called(session), fate));
}

std::string called(const std::string& session) {
  return session == "default" ? "the session" : "the session " + io::to_text(session);
}

}  // namespace tiller::shell
