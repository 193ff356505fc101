// A command's end of the conversation with its project's background process.
#pragma once

#include "io/deadline.hpp"
#include "shell/messages.hpp"
#include "shell/place.hpp"

namespace tiller::shell {

/// The hidden argument that makes tiller the background process. It inherits the lock, then the listening socket.
constexpr const char* background_argument = "--be-background-process";

/// Only `open` starts the process. Cancelling hangs up, which cancels the call there.
Task<Answer> ask(const Place& place, Request request, const Deadline& deadline);

}  // namespace tiller::shell
