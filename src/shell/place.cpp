#include "shell/place.hpp"

#include <unistd.h>

#include "io/json.hpp"
#include "io/local_socket.hpp"
#include "io/system.hpp"
#include "io/text.hpp"
#include "settings/project.hpp"

namespace tiller::shell {
namespace {

/// Not TMPDIR, which agents' shells change from one command to the next.
fs::path runtime_folder() {
  constexpr std::size_t room_for_name = 32;
  const fs::path chosen = io::variable("XDG_RUNTIME_DIR");
  std::error_code ignored;
  const bool is_usable = chosen.is_absolute() && chosen.native().size() + room_for_name <= io::max_socket_path &&
                         fs::is_directory(chosen, ignored) && io::is_writable(chosen);
  return is_usable ? chosen / "tiller" : fs::path(fmt::format("/tmp/tiller-{}", ::geteuid()));
}

}  // namespace

Place::Place(const fs::path& working) : project_(project_around(working)) {
  const fs::path folder = runtime_folder();
  io::require_private_folder(folder);
  stem_ = folder / text::fingerprint(project_.native());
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
    if (entry.path().native().starts_with(stem_) && entry.path().extension() == ".fate")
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
