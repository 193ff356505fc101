#include "core/matching.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "io/text.hpp"

namespace tiller::core {

namespace {

constexpr auto currency_signs = std::to_array<std::string_view>({"$", "€", "£", "¥", "₹"});

/// Whether the text before `at` belongs to the number that starts there: more digits, a point, or a sign.
bool continues_left(std::string_view whole, std::size_t at, bool starts_with_digit) {
  std::string_view before = whole.substr(0, at);
  const auto take = [&](std::string_view end) {
    const bool is_there = before.ends_with(end);
    if (is_there) before.remove_suffix(end.size());
    return is_there;
  };
  const auto ends_in_word = [&] { return !before.empty() && text::is_word_character(before.back()); };
  const auto ends_in_digit = [&] { return !before.empty() && text::is_digit(before.back()); };
  if (starts_with_digit) {
    if (ends_in_digit()) return true;
    if (take(",")) return ends_in_digit();
    if (take(".")) return ends_in_digit() || before.empty() || before.ends_with(' ');
    for (const auto sign : currency_signs) take(sign);
  }
  // After a word or a number, a hyphen only joins.
  return (take("-") || take("−")) && !ends_in_word();
}

/// An accent may be part of its letter or follow it, and looks the same either way.
std::string composed(const std::string& text) {
  if (std::ranges::none_of(text, [](unsigned char byte) { return byte > 127; })) return text;
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> result(
      utf8proc_NFC(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
  return result && !text::contains(text, {"\0", 1}) ? reinterpret_cast<const char*>(result.get()) : text;
}

}  // namespace

std::size_t find_shown(std::string_view whole, std::string_view wanted, std::size_t from) {
  if (wanted.empty()) return std::string::npos;
  const auto is_digit_at = [&](std::size_t at) { return at < whole.size() && text::is_digit(whole[at]); };
  const bool is_amount = std::ranges::any_of(currency_signs, [&](auto sign) { return wanted.starts_with(sign); });
  std::size_t at = whole.find(wanted, from);
  for (; at != std::string::npos; at = whole.find(wanted, at + 1)) {
    const std::size_t end = at + wanted.size();
    const bool has_mark = end < whole.size() && (whole[end] == '.' || whole[end] == ',');
    const bool continues_right = is_digit_at(end - 1) && is_digit_at(has_mark ? end + 1 : end);
    if (!continues_right && !((is_digit_at(at) || is_amount) && continues_left(whole, at, is_digit_at(at)))) break;
  }
  return at;
}

std::string plain(std::string_view text) {
  std::string result = text::replace_all(text::replace_all(composed(text::squeeze(text)), "\u00ad", ""), "…", "...");
  for (const auto* curled : {"‘", "’"}) result = text::replace_all(result, curled, "'");
  for (const auto* curled : {"“", "”"}) result = text::replace_all(result, curled, "\"");
  return result;
}

bool shows(std::string_view text, std::string_view part) {
  return find_shown(plain(text), plain(part), 0) != std::string::npos;
}

bool fits(std::string_view actual, const condition::Text& wanted) {
  return wanted.is_exact || wanted.text.empty() ? plain(actual) == plain(wanted.text) : shows(actual, wanted.text);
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
