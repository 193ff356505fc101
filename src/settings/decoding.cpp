#include "settings/decoding.hpp"

#include <utf8proc.h>

#include <charconv>
#include <numeric>

#include "io/text.hpp"

namespace tiller {
namespace {

/// What some bytes stand for.
struct Meaning {
  std::string bytes;
  std::size_t length = 1;
};

std::optional<char32_t> number_in(std::string_view text, std::size_t at, std::size_t digits, int base = 16) {
  if (at + digits > text.size() || digits == 0) return std::nullopt;
  unsigned number = 0;
  const char* end = text.data() + at + digits;
  return std::from_chars(text.data() + at, end, number, base).ptr == end ? std::optional(number) : std::nullopt;
}

Meaning character(char32_t code_point, std::size_t length) {
  Meaning meaning{.length = length};
  text::append_utf8(meaning.bytes, code_point);
  return meaning;
}

Meaning after_backslash(std::string_view rest) {
  const char kind = rest[1];
  if (const auto unit = kind == 'u' ? number_in(rest, 2, 4) : std::nullopt) {
    const auto low =
        *unit >= 0xD800 && *unit < 0xDC00 && rest.substr(6).starts_with("\\u") ? number_in(rest, 8, 4) : std::nullopt;
    return low ? character(0x10000 + ((*unit & 0x3FFU) << 10U) + (*low & 0x3FFU), 12) : character(*unit, 6);
  }
  // An escape that was cut short stays one.
  if (kind == 'u' && rest.substr(0, 8).find("…") != std::string_view::npos) return {"\\"};
  if (const auto byte = kind == 'x' ? number_in(rest, 2, 2) : std::nullopt) return character(*byte, 4);
  return {std::string(1, kind == 'n' || kind == 'r' || kind == 't' ? ' ' : kind), 2};
}

Meaning after_ampersand(std::string_view rest) {
  for (const auto& [name, letter] :
       {std::pair{"&amp;", "&"}, {"&lt;", "<"}, {"&gt;", ">"}, {"&quot;", "\""}, {"&apos;", "'"}, {"&nbsp;", " "}}) {
    if (rest.starts_with(name)) return {letter, std::string_view(name).size()};
  }
  const std::size_t end = rest.substr(0, 10).find(';');
  if (end == std::string_view::npos || end < 3 || rest[1] != '#') return {"&"};
  const auto code_point = rest[2] == 'x' ? number_in(rest, 3, end - 3) : number_in(rest, 2, end - 2, 10);
  return code_point ? character(*code_point, end + 1) : Meaning{"&"};
}

Meaning meaning_of(std::string_view rest) {
  if (const auto byte = rest[0] == '%' ? number_in(rest, 1, 2) : std::nullopt)
    return {std::string(1, static_cast<char>(*byte)), 3};
  if (rest[0] == '\\' && rest.size() > 1) return after_backslash(rest);
  if (rest[0] == '&') return after_ampersand(rest);
  if (rest.starts_with("\u00A0")) return {" ", 2};
  return {std::string(1, rest[0] == '+' || static_cast<unsigned char>(rest[0]) < ' ' ? ' ' : rest[0])};
}

}  // namespace

Decoded::Decoded(std::string_view written) : text(written), origins(written.size() + 1) {
  std::iota(origins.begin(), origins.end(), 0);
}

void Decoded::add(std::string_view bytes, std::size_t origin) {
  text += bytes;
  origins.insert(origins.end(), bytes.size(), origin);
}

Decoded Decoded::unescaped() const {
  Decoded next;
  for (std::size_t at = 0; at < text.size();) {
    const Meaning meaning = meaning_of(std::string_view(text).substr(at));
    if (meaning.bytes != " " || !next.text.ends_with(' ')) next.add(meaning.bytes, origins[at]);
    at += meaning.length;
  }
  next.origins.push_back(origins.back());
  return next;
}

Decoded Decoded::in_lower_case() const {
  Decoded next;
  for (std::size_t at = 0; at < text.size();) {
    utf8proc_int32_t code_point = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                         static_cast<utf8proc_ssize_t>(text.size() - at), &code_point);
    const Meaning lowered =
        length > 0 ? character(static_cast<char32_t>(utf8proc_tolower(code_point)), static_cast<std::size_t>(length))
                   : Meaning{std::string(1, text[at])};
    next.add(lowered.bytes == "ß" ? "ss" : lowered.bytes, origins[at]);
    at += lowered.length;
  }
  next.origins.push_back(origins.back());
  return next;
}

}  // namespace tiller
