#include "web/source_map.hpp"

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "io/url.hpp"

namespace tiller::web {
namespace {

/// The column in what was served; the source's index, line and column; and a name's index.
using Segment = std::array<std::int64_t, 5>;

/// Adds a segment's variable-length numbers to those of the one before. Returns how many it has.
std::size_t advance(std::string_view encoded, Segment& segment) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::size_t count = 0;
  std::uint64_t value = 0;
  unsigned shift = 0;
  for (const char letter : encoded) {
    const std::size_t digit = digits.find(letter);
    if (digit == std::string_view::npos || shift > 30 || count == segment.size()) return 0;
    value |= (digit & 31U) << shift;
    shift += 5;
    if ((digit & 32U) != 0) continue;
    const auto size = static_cast<std::int64_t>(value >> 1U);
    segment.at(count++) += (value & 1U) != 0 ? -size : size;
    value = shift = 0;
  }
  return count;
}

/// The last of the line's segments that begins by that column, or else its first. Both count from 0.
std::optional<Segment> segment_at(std::string_view mappings, int line, int column) {
  Segment segment{};
  std::optional<Segment> found;
  for (std::size_t at = 0; at < mappings.size() && line >= 0;) {
    const std::size_t end = std::min(mappings.find_first_of(",;", at), mappings.size());
    const bool has_source = advance(mappings.substr(at, end - at), segment) >= 4;
    if (line == 0 && has_source && (!found || segment[0] <= column)) found = segment;
    if (end < mappings.size() && mappings[end] == ';') {
      segment[0] = 0;
      --line;
    }
    at = end + 1;
  }
  return found;
}

std::string item_of(const Json& list, std::int64_t index) {
  const bool is_there = list.is_array() && index >= 0 && index < std::ssize(list);
  return is_there && list[static_cast<std::size_t>(index)].is_string()
             ? list[static_cast<std::size_t>(index)].get<std::string>()
             : "";
}

std::string without_spaces(std::string text) {
  std::erase_if(text, text::is_space);
  return text;
}

}  // namespace

bool trace_to_source(const Json& map, const std::string& base, CodePlace& place) {
  const Json& sections = io::member(map, "sections");
  for (auto section = sections.rbegin(); sections.is_array() && section != sections.rend(); ++section) {
    const auto offset = [&](const char* name) {
      return static_cast<int>(std::clamp(io::number_member(io::member(*section, "offset"), name), 0.0, 1e9));
    };
    CodePlace inner = place;
    inner.line -= offset("line");
    if (inner.line == 1) inner.column -= offset("column");
    if (inner.line < 1 || inner.column < 1) continue;
    const bool is_traced = trace_to_source(io::member(*section, "map"), base, inner);
    if (is_traced) place = inner;
    return is_traced;
  }
  const Json& mappings = io::member(map, "mappings");
  const auto segment = mappings.is_string()
                           ? segment_at(mappings.get_ref<const std::string&>(), place.line - 1, place.column - 1)
                           : std::nullopt;
  if (!segment) return false;
  const auto [served, index, line, column, name] = *segment;
  std::string source = item_of(io::member(map, "sources"), index);
  if (source.empty() || line < 0 || line > 1'000'000'000) return false;
  if (const std::string root = io::string_member(map, "sourceRoot"); !root.empty())
    source = root + (root.ends_with('/') ? "" : "/") + source;
  const std::string resolved =
      text::contains(source, "://") ? "" : io::resolve_url(text::replace_all(source, " ", "%20"), base);
  const text::Strings lines = text::split(item_of(io::member(map, "sourcesContent"), index), '\n');
  const Json& ignored = io::member(map, map.contains("ignoreList") ? "ignoreList" : "x_google_ignoreList");
  place.url = resolved.empty() ? source : resolved;
  place.line = static_cast<int>(line) + 1;
  place.code = line < std::ssize(lines) ? lines[static_cast<std::size_t>(line)] : "";
  place.is_library = is_library_file(source) || std::find(ignored.begin(), ignored.end(), Json(index)) != ignored.end();
  return true;
}

int line_of_declaration(const std::string& source, const std::string& selector, const std::string& declaration) {
  // A framework may have scoped it with an attribute.
  const std::string written = without_spaces(selector.substr(0, selector.find("[data-v-")));
  const std::string wanted = without_spaces(declaration);
  std::vector<int> anywhere;
  bool is_in_rule = false;
  int number = 0;
  for (const std::string& each : text::split(source, '\n')) {
    const std::string line = without_spaces(each);
    ++number;
    is_in_rule |= text::contains(line, written + "{") || text::contains(line, written + ",");
    const std::size_t at = line.find(wanted);
    const bool has_it = at != std::string::npos && (at == 0 || line[at - 1] == '{' || line[at - 1] == ';');
    if (has_it && is_in_rule) return number;
    if (has_it) anywhere.push_back(number);
    is_in_rule &= !line.ends_with('}');
  }
  return anywhere.size() == 1 ? anywhere.front() : 0;
}

int line_of_tag(const std::string& source, const std::string& selector) {
  const text::Strings parts = text::split(text::replace_all(selector, "#", "."), '.');
  const std::string opening = "<" + parts.front();
  std::vector<int> lines;
  for (std::size_t at = source.find(opening); at != std::string::npos; at = source.find(opening, at + 1)) {
    const std::string tag = source.substr(at, source.find('<', at + 1) - at) + " ";
    if (!text::is_word_character(tag[opening.size()]) && (parts.size() == 1 || text::contains(tag, parts[1])))
      lines.push_back(1 + static_cast<int>(std::ranges::count(source.substr(0, at), '\n')));
  }
  return lines.size() == 1 ? lines.front() : 0;
}

bool is_library_file(std::string_view url) {
  return text::contains(url, "node_modules/") || text::contains(url, "/@vite/") ||
         text::contains(url, "/@react-refresh");
}

}  // namespace tiller::web
