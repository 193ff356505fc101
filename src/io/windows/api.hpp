// Between Windows' handles and wide text, and tiller's descriptors and UTF-8.
#pragma once

#include <windows.h>

#include "io/native.hpp"

namespace tiller::io::native {

// Windows promises that a handle fits 32 bits.
inline HANDLE handle_of(int descriptor) { return LongToHandle(descriptor); }
inline HANDLE handle_of(const Descriptor& descriptor) { return handle_of(descriptor.get()); }
inline Descriptor owning(HANDLE handle) { return Descriptor(handle != nullptr ? HandleToLong(handle) : -1); }

std::wstring to_wide(std::string_view text);
std::string from_wide(std::wstring_view text);

/// For an object that only this user and the system may use. What is made in such a folder is the same.
SECURITY_ATTRIBUTES* private_to_owner();
/// Whether a file or a pipe is this user's.
bool is_own(HANDLE object);

/// Blocks until some bytes have come. None at the end, and nothing on failure.
std::optional<std::string> read_some(int descriptor);

}  // namespace tiller::io::native
