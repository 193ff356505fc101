#include "io/text.hpp"

#include <fmt/chrono.h>

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/beast/core/detail/base64.hpp>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <numeric>
#include <random>
#include <sstream>

#include "io/system.hpp"

#include "io/json.hpp"

namespace tiller::text {
namespace {

bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }
char lower_letter(char letter) { return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter; }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column <= to.size(); ++column) {
      const std::size_t replaced = diagonal + (letter == to[column - 1] ? 0 : 1);
      diagonal = row[column];
      row[column] = std::min({replaced, row[column] + 1, row[column - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

bool is_word_character(char letter) {
  const char folded = lower_letter(letter);
  return is_digit(letter) || (folded >= 'a' && folded <= 'z') || static_cast<unsigned char>(letter) >= 0x80;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_letter);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  for (char& letter : result) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  return result;
}

std::string squeeze(std::string_view text) {
  std::string result;
  for (const char letter : replace_all(replace_all(text, "\u00A0", " "), "\u202F", " ")) {
    if (!is_space(letter)) {
      result += letter;
    } else if (!result.empty() && result.back() != ' ') {
      result += ' ';
    }
  }
  if (result.ends_with(' ')) result.pop_back();
  return result;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_letter, lower_letter);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

Strings split(std::string_view text, char separator) {
  Strings parts;
  for (std::size_t at = 0; (at = text.find(separator)) != std::string_view::npos; text.remove_prefix(at + 1)) {
    parts.emplace_back(text.substr(0, at));
  }
  parts.emplace_back(text);
  return parts;
}

Strings split_list(std::string_view text, char separator) {
  Strings parts;
  for (const auto& part : split(text, separator)) {
    if (!trim(part).empty()) parts.emplace_back(trim(part));
  }
  return parts;
}

std::string as_regex(std::string_view text) {
  std::string regex;
  for (const char each : text) {
    if (contains(R"(\^$.|?*+()[]{})", {&each, 1})) regex += '\\';
    regex += each;
  }
  return regex;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const auto& part : parts) result.append(&part == parts.data() ? "" : separator).append(part);
  return result;
}

Strings words(std::string_view text) {
  std::string spaced = lower(text);
  std::ranges::replace_if(spaced, [](char letter) { return !is_word_character(letter); }, ' ');
  return split_list(spaced, ' ');
}

bool fits_pattern(std::string_view text, std::string_view pattern) {
  const auto parts = split(pattern, '*');
  if (parts.size() == 1) return text == pattern;
  if (!text.starts_with(parts.front())) return false;
  text.remove_prefix(parts.front().size());
  for (std::size_t index = 1; index + 1 < parts.size(); ++index) {
    const std::size_t at = text.find(parts[index]);
    if (at == std::string_view::npos) return false;
    text.remove_prefix(at + parts[index].size());
  }
  return text.ends_with(parts.back());
}

std::string for_xml(std::string_view text) {
  std::string result = io::parse_json(io::to_text(text), "text").get<std::string>();
  std::erase_if(result, [](unsigned char letter) { return letter < ' ' && letter != '\n' && letter != '\t'; });
  return replace_all(replace_all(result, "\xEF\xBF\xBE", ""), "\xEF\xBF\xBF", "");
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string shorten(std::string_view text, std::size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && is_continuation(text[limit])) --limit;
  return std::string(text.substr(0, limit)) + "…";
}

std::vector<std::string_view> characters(std::string_view text) {
  std::vector<std::string_view> result;
  while (!text.empty()) {
    std::size_t length = 1;
    while (length < text.size() && is_continuation(text[length])) ++length;
    result.push_back(text.substr(0, length));
    text.remove_prefix(length);
  }
  return result;
}

void append_utf8(std::string& text, char32_t code_point) {
  if ((code_point >= 0xD800 && code_point <= 0xDFFF) || code_point > 0x10FFFF) code_point = 0xFFFD;
  constexpr std::array<char32_t, 3> first_of_length{0x80, 0x800, 0x10000};
  constexpr std::array<unsigned, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
  auto trailing =
      static_cast<unsigned>(std::ranges::upper_bound(first_of_length, code_point) - first_of_length.begin());
  text += static_cast<char>(lead.at(trailing) | (code_point >> (6 * trailing)));
  while (trailing-- > 0) text += static_cast<char>(0x80U | ((code_point >> (6 * trailing)) & 0x3FU));
}

std::string slug(std::string_view text, std::size_t limit) {
  std::string result = replace_all(shorten(join(words(text), "-"), limit), "…", "");
  if (result.ends_with('-')) result.pop_back();
  return result.empty() ? "unnamed" : result;
}

std::optional<double> to_number(std::string_view text) {
  text = trim(text);
  double number = 0;
  // Apple's library has from_chars for a double only from macOS 26 on.
  if (text.empty() || text[0] == '+' || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
    return std::nullopt;
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  if (!(stream >> number) || !stream.eof() || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::optional<bool> to_flag(std::string_view text) {
  const std::string word = lower(trim(text));
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return std::nullopt;
}

std::string nearest(std::string_view name, const Strings& candidates) {
  const std::string wanted = lower(name.substr(0, 100));
  const auto unlikeness = [&](const std::string& candidate) {
    // "click" is nearer to "click_element" than its length suggests.
    const std::string other = lower(candidate);
    const bool overlaps =
        std::min(wanted.size(), other.size()) >= 3 && (contains(other, wanted) || contains(wanted, other));
    return overlaps ? std::size_t{3} : 2 * edit_distance(wanted, other);
  };
  const auto best = std::ranges::min_element(candidates, {}, unlikeness);
  return best == candidates.end() ? std::string() : *best;
}

std::string to_base64(std::string_view bytes) {
  namespace base64 = boost::beast::detail::base64;
  std::string result(base64::encoded_size(bytes.size()), '\0');
  result.resize(base64::encode(result.data(), bytes.data(), bytes.size()));
  return result;
}

std::string from_base64(std::string_view text) {
  namespace base64 = boost::beast::detail::base64;
  std::string result(base64::decoded_size(text.size()) + 3, '\0');
  result.resize(base64::decode(result.data(), text.data(), text.size()).first);
  return result;
}

std::string fingerprint(std::string_view bytes) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3;
  return fmt::format("{:016x}", hash);
}

std::string random_hex(std::size_t digits) {
  std::random_device source;
  std::string result;
  while (result.size() < digits) result += fmt::format("{:08x}", source());
  return result.substr(0, digits);
}

std::string now_as(const char* format) {
  const std::tm parts = io::local_time(std::time(nullptr));
  std::array<char, 64> buffer{};
  return {buffer.data(), std::strftime(buffer.data(), buffer.size(), format, &parts)};
}

std::optional<std::tm> to_date(std::string_view text, const std::string& format) {
  // The bars keep a text that ends early from passing for a whole one.
  std::istringstream stream(std::string(text) + "|");
  stream.imbue(std::locale::classic());
  std::tm date{};
  const std::string whole = format + "|";
  if (!(stream >> std::get_time(&date, whole.c_str())) || stream.peek() != EOF) return std::nullopt;
  return date;
}

std::string iso_time(std::int64_t ms_since_1970) {
  const std::int64_t ms = ((ms_since_1970 % 1000) + 1000) % 1000;
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(static_cast<std::time_t>((ms_since_1970 - ms) / 1000)),
                     ms);
}

}  // namespace tiller::text
