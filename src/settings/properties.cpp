#include "settings/properties.hpp"

#include <charconv>
#include <regex>

#include "io/error.hpp"
#include "io/text.hpp"

namespace tiller {
namespace {

std::string_view without_indent(std::string_view line) {
  return line.substr(std::min(line.size(), line.find_first_not_of(" \t\f")));
}

bool continues(std::string_view line) { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; }

std::optional<char32_t> hex_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() < 4 || std::from_chars(text.data(), text.data() + 4, unit, 16).ptr != text.data() + 4)
    return std::nullopt;
  return unit;
}

std::optional<std::string> unescape(std::string_view text) {
  constexpr std::string_view letters = "tnrf";
  constexpr std::string_view controls = "\t\n\r\f";
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      result += text[at];
    } else if (text[++at] != 'u') {
      const std::size_t control = letters.find(text[at]);
      result += control == std::string_view::npos ? text[at] : controls[control];
    } else {
      auto unit = hex_unit(text.substr(at + 1));
      if (!unit) return std::nullopt;
      at += 4;
      const auto low = text.substr(at + 1).starts_with("\\u") ? hex_unit(text.substr(at + 3)) : std::nullopt;
      if (*unit >> 10U == 0x36 && low && *low >> 10U == 0x37) {
        unit = 0x10000 + ((*unit & 0x3FFU) << 10U) + (*low & 0x3FFU);
        at += 6;
      }
      text::append_utf8(result, *unit);
    }
  }
  return result;
}

}  // namespace

std::vector<Property> parse_properties(std::string_view text, std::string_view source) {
  std::vector<Property> properties;
  const auto lines = text::split(text, '\n');
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const int number = static_cast<int>(index) + 1;
    std::string line(without_indent(lines[index]));
    if (line.empty() || line[0] == '#' || line[0] == '!') continue;
    while (continues(line)) {
      line.pop_back();
      if (++index < lines.size()) line += without_indent(lines[index]);
    }
    std::size_t end = 0;
    while (end < line.size() && !text::contains("=: \t\f", line.substr(end, 1))) end += line[end] == '\\' ? 2U : 1U;
    std::string_view rest = without_indent(std::string_view(line).substr(std::min(end, line.size())));
    if (rest.starts_with('=') || rest.starts_with(':')) rest = without_indent(rest.substr(1));
    const auto key = unescape(std::string_view(line).substr(0, end));
    const auto value = unescape(rest);
    if (!key || !value)
      throw Error(Code::invalid, R"({}:{}: \u needs four hex digits; write a backslash as \\)", source, number);
    static const std::regex windows_path(R"((^|[^\\])\\[A-Za-eg-mo-qsv-z0-9]|(^|[ ,"])[A-Za-z]:\\[^\\])");
    properties.push_back({*key, *value, number, std::regex_search(std::string(rest.substr(0, 2000)), windows_path)});
  }
  return properties;
}

}  // namespace tiller
