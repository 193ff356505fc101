// Whether what a field holds is what it was given. It does no I/O.
#pragma once

#include <string_view>

namespace tiller::core {

/// For a field that held `before`, allowing for the formatting of a mask.
bool took_text(std::string_view typed, std::string_view before, std::string_view value);
/// For code and paragraphs: the same lines with the same indentation. Editors differ in what they make of blank lines.
bool took_lines(std::string_view given, std::string_view value);

}  // namespace tiller::core
