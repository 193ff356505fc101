// Where a project's background process is found. Its lock says that it lives, and only whoever holds that lock makes
// or removes the socket.
#pragma once

#include "io/error.hpp"
#include "io/files.hpp"

namespace tiller::shell {

class Place {
 public:
  /// For the nearest folder above `working` that has a .git or a tiller.properties, or else for `working` itself.
  explicit Place(const fs::path& working);

  [[nodiscard]] const fs::path& project() const { return project_; }
  [[nodiscard]] fs::path socket() const { return stem_ + ".sock"; }
  [[nodiscard]] fs::path lock() const { return stem_ + ".lock"; }
  /// For the lock's holder.
  void vacate() const;
  /// Where browsers keep their temporary files. It outlasts the TMPDIR of the command that opened a session.
  [[nodiscard]] fs::path scratch() const { return socket().parent_path(); }

  /// What to tell whoever asks for the session after it has gone. It is written beforehand, since a crash writes
  /// nothing.
  void foretell(const std::string& session, const std::string& fate) const;
  void forget(const std::string& session) const;
  void forget_all() const;
  /// For a session that is not there. Its fate is told once.
  [[nodiscard]] Error absence_of(const std::string& session) const;

 private:
  [[nodiscard]] fs::path fate_file(const std::string& session) const;

  fs::path project_;
  std::string stem_;
};

/// "the session", or `the session "a"`.
std::string called(const std::string& session);

}  // namespace tiller::shell
