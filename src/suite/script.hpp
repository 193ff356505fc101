// Runs the steps of one attempt at a test, with the values that they share.
#pragma once

#include "session/session.hpp"
#include "suite/suite_file.hpp"

namespace tiller::suite {

class Script {
 public:
  /// `values` is what earlier steps have kept. Data files are relative to `folder`.
  Script(session::Session& session, const session::Workspace& workspace, fs::path folder, Json values);

  struct Done {
    std::string detail;  ///< In words.
    bool only_looked = false;
  };

  Task<Done> perform(const std::string& sentence, const Deadline& deadline);
  [[nodiscard]] const Json& values() const { return values_; }

 private:
  /// Replaces ${data.…}, ${env.…} and remembered names. A value stays one value, whatever it holds.
  std::string fill_in(const std::string& sentence);
  std::string value_named(const std::string& name);
  Task<std::string> remember(std::string what, std::string name, const Deadline& deadline);

  session::Session& session_;
  const session::Workspace& workspace_;
  fs::path folder_;
  Json values_;
};

}  // namespace tiller::suite
