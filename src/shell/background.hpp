// The process that keeps a project's sessions between commands.
#pragma once

#include "session/session.hpp"

namespace tiller::shell {

/// Serves the socket that it has inherited, until no session and no caller is left.
int serve_in_background();

/// Throws `invalid` when the working folder's sessions are in another process.
void require_no_sessions();
/// Makes this process the folder's background process, with a session that it has already, until that is closed.
/// `on_ready` is called once other commands can reach it.
Task<> lend_session(session::Workspace& workspace, session::Session& session, std::function<void()> on_ready);

}  // namespace tiller::shell
