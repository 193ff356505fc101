// Sockets in the file system, between the processes of one user.
#pragma once

#include "io/channel.hpp"

namespace tiller::io {

/// The longest path that fits a socket's address on every system.
constexpr std::size_t max_socket_path = 103;

/// Makes the folder if need be. Throws `storage` unless it is this user's and closed to all others.
void require_private_folder(const fs::path& folder);

// These throw `blocked` where sockets are forbidden.
/// Nothing when no process listens there.
std::optional<Descriptor> connect_locally(const fs::path& path);
/// Replaces what is at the path.
Descriptor listen_locally(const fs::path& path);

/// The next connection of this user's that is waiting, if any.
std::optional<Descriptor> accept_locally(int listener);

/// Lines, both ways.
std::unique_ptr<Channel> open_socket_channel(Loop& loop, Descriptor socket, std::size_t limit);

}  // namespace tiller::io
