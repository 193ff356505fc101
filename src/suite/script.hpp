// Runs the steps of one attempt at a test.
#pragma once

#include "suite/values.hpp"

namespace tiller::suite {

class Script {
 public:
  /// `values` is what earlier steps have kept.
  Script(session::Session& session, const session::Workspace& workspace, Json values);

  struct Done {
    std::string detail;  ///< In words.
    bool only_looked = false;
  };

  /// A data file is relative to the step's file, or else to `file`.
  Task<Done> perform(const Step& step, const fs::path& file, const Deadline& deadline);
  [[nodiscard]] const Json& values() const { return values_.kept(); }

 private:
  Task<std::string> remember(Remembering wanted, const Deadline& deadline);

  session::Session& session_;
  const session::Workspace& workspace_;
  Values values_;
};

}  // namespace tiller::suite
