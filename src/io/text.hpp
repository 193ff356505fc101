// Small string helpers. Text is UTF-8 throughout; letter case is folded for ASCII only.
#pragma once

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tiller::text {

using Strings = std::vector<std::string>;

bool is_digit(char letter);
bool is_space(char letter);
/// A letter, a digit, or any byte of a character beyond ASCII.
bool is_word_character(char letter);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
std::string upper(std::string_view text);
/// Trimmed, with each run of white space, no-break spaces included, as one space.
std::string squeeze(std::string_view text);
bool contains(std::string_view text, std::string_view part);
bool equal_ignoring_case(std::string_view left, std::string_view right);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
Strings split(std::string_view text, char separator);
/// Split, trimmed, and without the empty parts.
Strings split_list(std::string_view text, char separator);
/// A regular expression that matches just that text.
std::string as_regex(std::string_view text);
std::string join(const Strings& parts, std::string_view separator);
/// The runs of word characters, in lower case.
Strings words(std::string_view text);
/// Whether `text` fits a pattern in which * stands for any run of characters.
bool fits_pattern(std::string_view text, std::string_view pattern);
/// Without the characters and bytes that XML cannot hold in any form.
std::string for_xml(std::string_view text);
/// "1 test", "2 tests".
std::string counted(std::size_t count, std::string_view noun);

/// At most `limit` bytes and an ellipsis, cut between characters.
std::string shorten(std::string_view text, std::size_t limit);
/// Each character, as its UTF-8 bytes.
std::vector<std::string_view> characters(std::string_view text);
void append_utf8(std::string& text, char32_t code_point);
/// Lower-case words joined by hyphens, safe as a file name.
std::string slug(std::string_view text, std::size_t limit);

std::optional<double> to_number(std::string_view text);
/// true, yes, on, 1 and their opposites, in any letter case.
std::optional<bool> to_flag(std::string_view text);

/// The candidate most like `name`.
std::string nearest(std::string_view name, const Strings& candidates);

std::string to_base64(std::string_view bytes);
std::string from_base64(std::string_view text);
/// Sixteen hex digits that are the same in every release and on every machine (64-bit FNV-1a).
std::string fingerprint(std::string_view bytes);
std::string random_hex(std::size_t digits);
/// The local time, by a strftime format.
std::string now_as(const char* format);
/// By a strptime format, which the whole text must fit. Names are English.
std::optional<std::tm> to_date(std::string_view text, const std::string& format);
/// "2031-03-14T09:30:00.000Z".
std::string iso_time(std::int64_t ms_since_1970);

}  // namespace tiller::text
