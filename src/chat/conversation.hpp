// `tiller chat`: a line from a person becomes calls of the tools, each of which is shown.
#pragma once

#include "tools/toolbox.hpp"

namespace tiller::chat {

class Conversation {
 public:
  using Show = std::function<void(std::string_view)>;

  Conversation(tools::Toolbox& toolbox, Show show) : toolbox_(toolbox), show_(std::move(show)) {}

  /// False when the person wants to leave.
  Task<bool> respond(std::string line, const Deadline& deadline);

 private:
  Task<std::string> call(std::string name, Json arguments, const Deadline& deadline);
  Task<std::string> without_secrets(std::string line, const Deadline& deadline);
  Task<> let_model_choose(std::string line, const Deadline& deadline);

  tools::Toolbox& toolbox_;
  Show show_;
  std::vector<llm::Message> history_;
};

}  // namespace tiller::chat
