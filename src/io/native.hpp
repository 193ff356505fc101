// The calls that io's shared code needs of the system. io/posix and io/windows each have them all.
#pragma once

#include <vector>

#include "io/files.hpp"

namespace tiller::io::native {

/// Why the latest of these calls failed.
std::string last_error();

Descriptor open_to_read(const fs::path& path);
Descriptor open_to_append(const fs::path& path);
/// Fails when the file exists.
Descriptor create_file(const fs::path& path, Readers readers);
/// In one step.
bool replace_file(const fs::path& from, const fs::path& to);
/// Whether it names a device, a pipe or a standard stream, and so must never be replaced.
bool is_device(const fs::path& path);

/// Fails when the folder exists.
bool make_private_folder(const fs::path& folder);
/// Whether it is a folder of this user's, and no link to one.
bool is_own_folder(const fs::path& folder);

/// Standard input is 0, and standard output 1.
Descriptor copy_of_standard_stream(int number);
Descriptor copy_of(int descriptor);
std::optional<std::string> read_all(int descriptor);
bool write_all(int descriptor, std::string_view content);

std::vector<int> termination_signals();

}  // namespace tiller::io::native
