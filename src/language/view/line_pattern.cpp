#include "language/view/line_pattern.hpp"

#include <algorithm>
#include <cctype>

#include "io/error.hpp"

namespace tiller::language {

LinePattern::LinePattern(std::string_view line, std::vector<Hole> holes) {
  std::ranges::sort(holes);
  std::size_t copied = 0;
  for (const auto& [start, size] : holes) {
    if (start < copied) continue;
    pieces_.emplace_back(line.substr(copied, start - copied));
    copied = start + size;
  }
  pieces_.emplace_back(line.substr(copied));
}

LinePattern::LinePattern(const Json& stored) {
  if (stored.empty() || stored.is_object() || !std::ranges::all_of(stored, &Json::is_string))
    throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
  for (const Json& piece : stored) pieces_.push_back(piece.get<std::string>());
}

std::optional<text::Strings> LinePattern::fit(std::string_view line) const {
  if (!line.starts_with(pieces_.front())) return std::nullopt;
  line.remove_prefix(pieces_.front().size());
  text::Strings values;
  for (std::size_t index = 1; index < pieces_.size(); ++index) {
    const std::string& piece = pieces_[index];
    const bool is_last = index + 1 == pieces_.size();
    const std::size_t end = !is_last ? line.find(piece, 1) : line.ends_with(piece) ? line.size() - piece.size() : 0;
    if (end == 0 || end == std::string_view::npos) return std::nullopt;
    values.emplace_back(line.substr(0, end));
    if (text::contains(values.back(), " | ") || text::contains(values.back(), " \"")) return std::nullopt;
    line.remove_prefix(end + piece.size());
  }
  return line.empty() ? std::optional(values) : std::nullopt;
}

bool LinePattern::has_words() const {
  constexpr std::size_t longest_sign = 3;  // In bytes, as "€" is.
  return std::ranges::any_of(text::words(text::join(pieces_, " ")), [](const std::string& word) {
    return word.size() > longest_sign || (word.size() > 1 && std::isalpha(static_cast<unsigned char>(word[0])) != 0);
  });
}

bool has_digit(std::string_view text) { return std::ranges::any_of(text, text::is_digit); }

std::vector<LinePattern::Hole> figures_in(std::string_view line) {
  std::vector<LinePattern::Hole> figures;
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    for (end = start; end < line.size() && std::isalnum(static_cast<unsigned char>(line[end])) != 0;) ++end;
    if (has_digit(line.substr(start, end - start))) figures.push_back({start, end - start});
  }
  return figures;
}

}  // namespace tiller::language
