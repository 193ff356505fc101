#include "io/charset.hpp"

#include <iconv.h>

#include <cstdint>

#include "io/text.hpp"

namespace tiller::io {

std::string charset_in(std::string_view content_type) {
  constexpr std::string_view name = "charset=";
  for (const std::string& parameter : text::split_list(text::lower(content_type), ';')) {
    if (parameter.starts_with(name)) return text::replace_all(parameter.substr(name.size()), "\"", "");
  }
  return {};
}

std::optional<std::string> convert_text(std::string_view bytes, const std::string& from, const std::string& to) {
  auto* const converter = ::iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<std::intptr_t>(converter) == -1) return std::nullopt;
  std::string input(bytes);
  std::string output(bytes.size() * 4, '\0');
  char* next_in = input.data();
  char* next_out = output.data();
  std::size_t left = input.size();
  std::size_t room = output.size();
  ::iconv(converter, &next_in, &left, &next_out, &room);
  ::iconv_close(converter);
  output.resize(output.size() - room);
  return left == 0 ? std::optional(std::move(output)) : std::nullopt;
}

std::string to_utf8(std::string_view bytes, const std::string& charset) {
  return (charset.empty() ? std::nullopt : convert_text(bytes, charset, "UTF-8")).value_or(std::string(bytes));
}

}  // namespace tiller::io
