// Carries out a command's calls on its session.
#pragma once

#include "session/session.hpp"
#include "shell/messages.hpp"

namespace tiller::shell {

/// Stops at the first that fails, which is part of the answer. The caller must have the driver's turn.
Task<Answer> perform_calls(session::Session& session, const Json& calls, const Deadline& deadline);

}  // namespace tiller::shell
