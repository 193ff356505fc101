// Connections between the processes of one user, found by a path. On Windows they are named pipes, and the file at the
// path holds the pipe's name.
#pragma once

#include "io/channel.hpp"

namespace tiller::io {

/// Makes the folder where this user's sockets are kept. Throws `storage` unless it is closed to all others.
fs::path socket_folder();

// These throw `blocked` where sockets are forbidden.
/// Nothing when no process listens there.
std::optional<Descriptor> connect_locally(const fs::path& path);
/// Replaces what is at the path.
Descriptor listen_locally(const fs::path& path);

/// Calls back with each connection of this user's to the listener at `path`. Dropping the result closes the listener.
[[nodiscard]] Subscription accept_locally(Loop& loop, Descriptor listener, const fs::path& path,
                                          std::function<void(Descriptor)> on_connection);

/// Lines, both ways.
std::unique_ptr<Channel> open_socket_channel(Loop& loop, Descriptor socket, std::size_t limit);

}  // namespace tiller::io
