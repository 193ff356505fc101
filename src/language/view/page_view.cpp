#include "language/view/page_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/matching.hpp"
#include "wire/render.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t neighbours = 3;

/// How far a line stands out from those around it. The hundredth row of a table says little that the first did not.
std::vector<double> novelty(const wire::Lines& lines) {
  std::vector<double> scores;
  double run = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const bool is_like_the_last =
        index > 0 && lines[index].role == lines[index - 1].role && lines[index].depth == lines[index - 1].depth;
    run = is_like_the_last ? run + 1 : 0;
    scores.push_back(1 / (1 + run / 4));
  }
  return scores;
}

/// Rare words count for more, and a line shares in its neighbours' score.
std::vector<double> relevance(const wire::Lines& lines, std::string_view topic) {
  text::Strings spaced;
  for (const auto& line : lines) spaced.push_back(" " + text::join(text::words(line.text), " ") + " ");
  std::vector<double> own(lines.size());
  for (const auto& word : text::words(topic)) {
    const std::string stem =
        word.size() > 4 && !text::is_digit(word[0]) ? " " + word.substr(0, word.size() - 1) : " " + word + " ";
    const auto has_it = [&](const std::string& line) { return text::contains(line, stem); };
    const double weight = std::log(static_cast<double>(1 + lines.size()) /
                                   static_cast<double>(1 + std::ranges::count_if(spaced, has_it)));
    for (std::size_t index = 0; index < lines.size(); ++index) own[index] += has_it(spaced[index]) ? weight : 0;
  }
  std::vector<double> scores = novelty(lines);
  for (std::size_t index = 0; index < lines.size(); ++index) {
    double best = own[index];
    const std::size_t end = std::min(lines.size(), index + neighbours + 1);
    for (std::size_t other = index - std::min(index, neighbours); other < end; ++other)
      best = std::max(best, 0.4 * own[other]);
    scores[index] += best;
  }
  return scores;
}

std::vector<bool> lines_that_fit(const wire::Lines& lines, std::string_view topic, std::size_t max_tokens) {
  const bool fits = wire::estimate_tokens(wire::to_text(lines)) <= max_tokens;
  std::vector<bool> wanted(lines.size(), fits);
  if (fits) return wanted;
  const auto scores = relevance(lines, topic);
  std::vector<std::size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return scores[index]; });
  std::size_t tokens = 0;
  for (const std::size_t index : order) {
    tokens += wire::estimate_tokens(lines[index].text);
    if (tokens > max_tokens) break;
    wanted[index] = true;
  }
  wanted[0] = true;
  // Backwards, so that each line that is kept keeps the one that holds it.
  int depth = 0;
  for (std::size_t index = lines.size(); index-- > 0;) {
    if (lines[index].depth < depth) wanted[index] = true;
    if (wanted[index]) depth = lines[index].depth;
  }
  return wanted;
}

wire::Lines lines_of(const Snapshot& page, bool with_refs, const wire::Lines& extra) {
  wire::Lines lines = wire::to_lines(page.nodes, {.unfolds = true, .shows_refs = with_refs});
  lines.insert(lines.begin(), {0, wire::page_line(page), "page"});
  lines.insert(lines.end(), extra.begin(), extra.end());
  return lines;
}

}  // namespace

PageView::PageView(Snapshot page, const Nodes& struck, Nodes looks)
    : page_(std::make_shared<const Snapshot>(std::move(page))), looks_(std::move(looks)) {
  for_each_node(struck, [&](const Node& node) {
    if (node.role != "deletion") return;
    struck_.push_back(node.name);
    const std::string place = node.hint.empty() ? "" : " in " + wire::quote(node.hint);
    extra_.push_back({0, fmt::format("struck through: {}{}", wire::quote(node.name), place), node.role});
  });
  if (!looks_.empty())
    extra_.push_back({0, "looks, in pixels of the viewport; a box is left,top,width,height:", "looks"});
  for (const wire::Line& line : wire::to_lines(looks_)) extra_.push_back({line.depth + 1, line.text, "looks"});
  lines_ = lines_of(*page_, false, extra_);
}

wire::Lines PageView::lines_with_refs() const { return lines_of(*page_, true, extra_); }

std::string PageView::words_of(std::size_t line) const { return unescaped(lines_.at(line).text); }

bool PageView::has(Ref ref) const {
  bool is_listed = false;
  for (const Nodes* nodes : {&page_->nodes, &looks_})
    for_each_node(*nodes, [&](const Node& node) { is_listed |= node.ref == ref; });
  return is_listed;
}

bool PageView::strikes(std::string_view words) const {
  return std::ranges::any_of(struck_, [&](const std::string& each) {
    return place_of_quotation(words, each).has_value() || place_of_quotation(each, words).has_value();
  });
}

std::string PageView::text_to_fingerprint() const {
  return page_->title + "\n" + wire::to_text({lines_.begin() + 1, lines_.end() - std::ssize(extra_)});
}

std::string PageView::fingerprint() const {
  return text::fingerprint(text_to_fingerprint()) + text::fingerprint(wire::to_text(extra_));
}

bool PageView::has_fingerprint(const std::string& stored) const {
  // Version 1 of the cache has only the first half, which leaves out what is struck through.
  const auto fits = [&](const std::string& shown) {
    const std::string half = text::fingerprint(shown);
    return stored == half || stored == half + text::fingerprint(wire::to_text(extra_));
  };
  // Until version 3, a <td> of a grid was a "cell".
  return fits(text_to_fingerprint()) || fits(text::replace_all(text_to_fingerprint(), " gridcell ", " cell "));
}

Excerpt excerpt_of(const wire::Lines& lines, std::string_view topic, std::size_t max_tokens, bool is_numbered) {
  const std::vector<bool> wanted = lines_that_fit(lines, topic, max_tokens);
  Excerpt excerpt;
  std::size_t gap = 0;
  for (std::size_t index = 0; index <= lines.size(); ++index) {
    if (index < lines.size() && !wanted[index]) {
      ++gap;
      continue;
    }
    if (gap > 0) excerpt.text += fmt::format("… {} left out\n", text::counted(std::exchange(gap, 0), "line"));
    if (index == lines.size()) break;
    excerpt.lines.push_back(index);
    if (is_numbered) excerpt.text += fmt::format("{}: ", index);
    excerpt.text.append(static_cast<std::size_t>(lines[index].depth), ' ').append(lines[index].text).append("\n");
  }
  excerpt.is_narrowed = excerpt.lines.size() < lines.size();
  excerpt.text = fmt::format("<page>\n{}</page>", text::replace_all(excerpt.text, "</", "<\\/"));
  return excerpt;
}

std::string unescaped(std::string_view line) {
  std::string result;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool escapes = line[at] == '\\' && at + 1 < line.size();
    if (escapes) ++at;
    result += escapes && line[at] == 'n' ? '\n' : line[at];
  }
  return result;
}

std::optional<std::size_t> place_of_quotation(std::string_view words, std::string_view quotation) {
  const std::size_t at = core::find_shown(words, quotation, 0);
  return at == std::string::npos ? std::nullopt : std::optional(at);
}

bool mentions(std::string_view text, std::string_view part) {
  const std::string words = text::join(text::words(part), " ");
  return !words.empty() && text::contains(" " + text::join(text::words(text), " ") + " ", " " + words + " ");
}

}  // namespace tiller::language
