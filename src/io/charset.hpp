// Text in the character sets that servers declare.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tiller::io {

/// The `charset` parameter of a Content-Type in lower case, or "".
std::string charset_in(std::string_view content_type);
/// Nothing when a character set is unknown, or the text does not fit it.
std::optional<std::string> convert_text(std::string_view bytes, const std::string& from, const std::string& to);
/// The bytes as they are, where they cannot be converted.
std::string to_utf8(std::string_view bytes, const std::string& charset);

}  // namespace tiller::io
