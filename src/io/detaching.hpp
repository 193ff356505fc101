// For a command that may come to outlive its caller, with all that it has opened.
#pragma once

namespace tiller::io {

/// Returns in a child process, for whose exit status this one waits. Call it before there is a loop or a thread.
void go_on_in_child();
/// Has the waiting process end with `status`, and lets go of the terminal and the standard streams.
void detach(int status);

}  // namespace tiller::io
