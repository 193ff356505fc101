// What succeeded in a session, written as a test that does the same again.
#pragma once

#include "wire/report.hpp"

namespace tiller::session {

class Transcript {
 public:
  void add(core::Command operation, const wire::Report& result, const Secrets& secrets);
  /// What a person did, in place of the last `replaced` steps.
  void add_input(core::Command operation, bool enters_password, std::size_t replaced);
  /// Each credential becomes a ${secret.NAME} of its own. "" when nothing was done.
  [[nodiscard]] std::string to_test(const std::string& title, const std::string& name, const Secrets& secrets) const;

 private:
  struct Step {
    core::Command operation;
    bool enters_password = false;
  };

  std::vector<Step> steps_;
  std::size_t unrecorded_ = 0;
  bool is_cut_ = false;
};

}  // namespace tiller::session
