// The process that keeps a project's sessions between commands.
#pragma once

namespace tiller::shell {

/// Serves the socket that it has inherited, until no session and no caller is left.
int serve_in_background();

}  // namespace tiller::shell
