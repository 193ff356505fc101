#include "core/matching.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "io/text.hpp"

namespace tiller::core {

namespace {

constexpr auto currency_signs = std::to_array<std::string_view>({"$", "€", "£", "¥", "₹"});

bool take_end(std::string_view& text, std::string_view end) {
  const bool is_there = text.ends_with(end);
  if (is_there) text.remove_suffix(end.size());
  return is_there;
}

/// Less a currency at its end: "$", "CA$", "R$ " or "USD ".
std::string_view without_currency(std::string_view text) {
  constexpr std::size_t code_size = 3;
  std::string_view rest = text;
  take_end(rest, " ");
  const bool has_sign = std::ranges::any_of(currency_signs, [&](auto sign) { return take_end(rest, sign); });
  std::size_t capitals = 0;
  for (; capitals < code_size && !rest.empty() && rest.back() >= 'A' && rest.back() <= 'Z'; ++capitals)
    rest.remove_suffix(1);
  return has_sign || capitals == code_size ? rest : text;
}

/// Whether the number after `before` has begun earlier.
bool ends_inside_number(std::string_view before) {
  const auto ends_in_digit = [&] { return !before.empty() && text::is_digit(before.back()); };
  if (take_end(before, ".")) return ends_in_digit() || before.empty() || before.ends_with(' ');
  if (!take_end(before, ",")) take_end(before, "'");
  return ends_in_digit();
}

bool ends_in_minus(std::string_view before) {
  before = without_currency(before);
  // After a word or a number, a dash only joins.
  return (take_end(before, "-") || take_end(before, "−") || take_end(before, "–")) &&
         (before.empty() || !text::is_word_character(before.back()));
}

/// The character that starts at `at`, or 0 past the end.
char32_t character_at(std::string_view text, std::size_t at) {
  utf8proc_int32_t code = 0;
  if (at < text.size())
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at), std::ssize(text.substr(at)), &code);
  return static_cast<char32_t>(std::max(code, 0));
}

/// Where the character before `at` starts, or npos.
std::size_t step_back(std::string_view text, std::size_t at) {
  if (at == 0 || at > text.size()) return std::string::npos;
  do --at;
  while (at > 0 && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U);
  return at;
}

bool is_numeral(char32_t each) {
  return utf8proc_category(static_cast<utf8proc_int32_t>(each)) == UTF8PROC_CATEGORY_ND;
}

/// A letter, mark or digit of a script that puts spaces between its words.
bool is_of_word(char32_t each) {
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(each));
  const bool is_unspaced = (each >= 0xE00 && each <= 0x109F) || (each >= 0x1780 && each <= 0x17FF) ||
                           (each >= 0x2E80 && each <= 0x9FFF) || (each >= 0xF900 && each <= 0xFAFF) ||
                           (each >= 0xFF66 && each <= 0xFF9F) || (each >= 0x20000 && each <= 0x3FFFF);
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND && !is_unspaced;
}

/// Whether the character at `at` joins what stands on both sides of it into one identifier.
bool is_joiner(std::string_view text, std::size_t at, Whole whole) {
  if (at >= text.size()) return false;
  const char32_t before = character_at(text, step_back(text, at));
  const char32_t after = character_at(text, at + 1);
  if (!is_of_word(before) || !is_of_word(after)) return false;
  if (text[at] == '\'') return after != 's' || is_of_word(character_at(text, at + 2));
  if (text[at] == ':' || text[at] == '/')
    return is_numeral(before) == is_numeral(after) && (is_numeral(before) || whole == Whole::paths);
  return text::contains(is_numeral(before) && is_numeral(after) ? "-_.@+," : "-_.@+", text.substr(at, 1));
}

/// Whether a match that starts or ends at `at` would cut something that must be `whole`.
bool cuts(std::string_view text, std::size_t at, bool is_start, Whole whole) {
  if (whole == Whole::numbers) return false;
  const std::size_t previous = step_back(text, at);
  if (is_joiner(text, is_start ? previous : at, whole)) return true;
  return whole >= Whole::words && is_of_word(character_at(text, previous)) && is_of_word(character_at(text, at));
}

/// Whether the space at `at` stands between the thousands of a number.
bool groups_digits(std::string_view text, std::size_t at, std::string_view written) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::size_t group = 3;
  if (at == 0 || at >= text.size() || text[at] != ' ') return false;
  const std::size_t start = text.find_last_not_of(digits, at - 1) + 1;
  const std::size_t end = std::min(text.find_first_not_of(digits, at + 1), text.size());
  if (start == at || at - start > group || end - at - 1 != group) return false;
  if (start > 1 && text::contains("-.,:/", text.substr(start - 1, 1)) && text::is_digit(text[start - 2])) return false;
  return !text::contains(written, fmt::format("{}\n{}", text[at - 1], text.substr(at + 1, group)));
}

/// Whether all of its words are in the `list`, which has a space around each. A count in brackets is no word.
bool has_only(std::string_view text, std::string_view list) {
  std::string word;
  for (std::size_t at = 0; at <= text.size(); ++at) {
    if (at < text.size() && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80U) continue;
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(character_at(text, at)));
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NO) {
      word += text[at];
      continue;
    }
    const bool is_count = std::ranges::all_of(word, text::is_digit) && text.substr(at).starts_with(')') &&
                          text.substr(0, at - word.size()).ends_with('(');
    if (!word.empty() && !is_count && !text::contains(list, " " + word + " ")) return false;
    word.clear();
  }
  return true;
}

/// An accent may be part of its letter or follow it, and looks the same either way.
std::string composed(const std::string& text) {
  if (std::ranges::none_of(text, [](unsigned char byte) { return byte > 127; })) return text;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result && !text::contains(text, {"\0", 1}) ? reinterpret_cast<const char*>(result.get()) : text;
}

}  // namespace

std::size_t find_shown(std::string_view text, std::string_view wanted, std::size_t from, Whole whole,
                       std::string_view written) {
  if (wanted.empty()) return std::string::npos;
  const auto is_digit_at = [&](std::size_t at) { return at < text.size() && text::is_digit(text[at]); };
  const std::size_t first_digit = wanted.find_first_of("0123456789");
  const bool is_amount = first_digit != std::string::npos && without_currency(wanted.substr(0, first_digit)).empty();
  std::size_t at = text.find(wanted, from);
  for (; at != std::string::npos; at = text.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    if (cuts(text, at, true, whole) || cuts(text, end, false, whole)) continue;
    if (whole >= Whole::words && (groups_digits(text, at - 1, written) || groups_digits(text, end, written))) continue;
    const bool has_mark =
        end < text.size() && (text[end] == '.' || text[end] == ',' || (text[end] == '\'' && is_digit_at(end + 3)));
    if (is_digit_at(end - 1) && is_digit_at(has_mark ? end + 1 : end)) continue;
    if (first_digit == 0 && ends_inside_number(text.substr(0, at))) continue;
    if (!is_amount || !ends_in_minus(text.substr(0, at + first_digit))) break;
  }
  return at;
}

std::string plain(std::string_view text) {
  std::string result = text::replace_all(text::replace_all(composed(text::squeeze(text)), "\u00ad", ""), "…", "...");
  for (const auto* curled : {"‘", "’"}) result = text::replace_all(result, curled, "'");
  for (const auto* curled : {"“", "”"}) result = text::replace_all(result, curled, "\"");
  return text::replace_all(result, "−", "-");
}

std::string folded(std::string_view text) {
  const std::string straight = plain(text);
  std::string small;
  for (const std::string_view each : text::characters(straight))
    text::append_utf8(small,
                      static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(character_at(each, 0)))));
  return small;
}

bool is_named(std::string_view name, std::string_view wanted) {
  const std::string whole = folded(name);
  std::string part = folded(wanted);
  if (const std::size_t last = part.find_last_not_of(" :*."); last != std::string::npos) part.erase(last + 1);
  const std::size_t at = find_shown(whole, part, 0, Whole::paths);
  if (at == std::string::npos) return false;
  const std::string_view lead = text::trim(std::string_view(whole).substr(0, at));
  const std::string_view tail = std::string_view(whole).substr(at + part.size());
  // A mark that touches the name is part of it, as in "C++".
  const auto is_sign = [](char mark) { return mark == '-' || mark == '+' || mark == '#'; };
  return (lead.empty() || !is_sign(lead.back())) && (tail.empty() || !is_sign(tail.front())) &&
         has_only(lead, " please enter type choose select your my the a an i accept agree to ") &&
         has_only(tail, " address number here required optional ");
}

bool shows(std::string_view text, std::string_view part, Whole whole) {
  return find_shown(plain(text), plain(part), 0, whole, text) != std::string::npos;
}

bool fits(std::string_view actual, const condition::Text& wanted, Whole whole) {
  return wanted.is_exact || wanted.text.empty() ? plain(actual) == plain(wanted.text)
                                                : shows(actual, wanted.text, whole);
}

const Json* field_at(const Json& json, std::string_view path) {
  const Json* value = &json;
  for (const auto& key : text::split_list(text::replace_all(text::replace_all(path, "[", "."), "]", ""), '.')) {
    const double index = text::to_number(key).value_or(-1);
    if (value->is_object() && value->contains(key)) {
      value = &(*value)[key];
    } else if (value->is_array() && index >= 0 && index < static_cast<double>(value->size())) {
      value = &(*value)[static_cast<std::size_t>(index)];
    } else if (key != "$") {
      return nullptr;
    }
  }
  return value;
}

}  // namespace tiller::core
