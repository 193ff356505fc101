#include "language/page_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "wire/render.hpp"

namespace tiller::language {
namespace {

constexpr std::size_t neighbours = 3;

bool is_among(std::string_view words, const std::string& word) { return text::contains(words, " " + word + " "); }

/// Rare words count for more, and a line shares in its neighbours' score.
std::vector<double> relevance(const wire::Lines& lines, std::string_view topic) {
  text::Strings spaced;
  for (const auto& line : lines) spaced.push_back(" " + text::join(text::words(line.text), " ") + " ");
  std::vector<double> own(lines.size());
  for (const auto& word : content_words(topic)) {
    const std::string stem =
        word.size() > 4 && !text::is_digit(word[0]) ? " " + word.substr(0, word.size() - 1) : " " + word + " ";
    const auto has_it = [&](const std::string& line) { return text::contains(line, stem); };
    const double weight = std::log(1 + static_cast<double>(lines.size()) /
                                           static_cast<double>(1 + std::ranges::count_if(spaced, has_it)));
    for (std::size_t index = 0; index < lines.size(); ++index) own[index] += has_it(spaced[index]) ? weight : 0;
  }
  std::vector<double> scores = own;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    for (std::size_t other = index - std::min(index, neighbours);
         other < std::min(lines.size(), index + neighbours + 1); ++other) {
      scores[index] = std::max(scores[index], 0.4 * own[other]);
    }
    const std::string& role = lines[index].role;
    const bool is_structure = role == "heading" || role == "textbox" || role == "searchbox" || role == "button" ||
                              role == "combobox" || role == "alert" || role == "alertdialog" ||
                              (index > 0 && lines[index - 1].role == "table");
    scores[index] += is_structure ? 1 : 0;
  }
  return scores;
}

}  // namespace

text::Strings content_words(std::string_view text) {
  constexpr std::string_view filler =
      " a an the of to in on at for with and or is are was be it its this that from by as into page shows show shown "
      "has have there ";
  auto words = text::words(text);
  std::erase_if(words, [&](const std::string& word) { return is_among(filler, word); });
  return words;
}

bool mentions(std::string_view text, std::string_view part) {
  const std::string words = text::join(text::words(part), " ");
  return !words.empty() && is_among(" " + text::join(text::words(text), " ") + " ", words);
}

bool has_form_of(std::string_view text, const std::string& word) {
  return std::ranges::any_of(text::words(text), [&](const std::string& other) {
    const auto& [shorter, longer] =
        std::minmax(word, other, [](const auto& a, const auto& b) { return a.size() < b.size(); });
    return longer.starts_with(shorter) &&
           (longer == shorter || (shorter.size() > 2 && !text::is_digit(shorter[0]) &&
                                  is_among(" s es d ed ing ping ting ", longer.substr(shorter.size()))));
  });
}

bool refers_to(std::string_view step, std::string_view name) {
  static const std::vector<text::Strings> synonyms{{"log in", "login", "sign in"},
                                                   {"log out", "logout", "sign out"},
                                                   {"register", "sign up"},
                                                   {"check out", "checkout"},
                                                   {"remove", "delete", "discard", "trash"},
                                                   {"download", "export"},
                                                   {"search", "find"},
                                                   {"close", "dismiss"}};
  const auto has_any = [](std::string_view text, const text::Strings& phrases) {
    return std::ranges::any_of(phrases, [&](const auto& phrase) { return mentions(text, phrase); });
  };
  return mentions(step, name) ||
         std::ranges::any_of(synonyms,
                             [&](const auto& alike) { return has_any(step, alike) && has_any(name, alike); }) ||
         std::ranges::any_of(content_words(name),
                             [&](const auto& word) { return word.size() > 3 && has_form_of(step, word); });
}

bool is_about_the_whole_page(std::string_view step) {
  constexpr std::string_view signs =
      " no not none never without nothing empty only all every each any both first second third fourth fifth last top "
      "bottom before after above below"
      " more less fewer most least than many number count sum average sorted order ordered same different if unless "
      "other others except t ";
  return std::ranges::any_of(text::words(step), [&](const std::string& word) {
    const bool is_ordinal = text::is_digit(word[0]) && (word.ends_with("st") || word.ends_with("nd") ||
                                                        word.ends_with("rd") || word.ends_with("th"));
    return is_among(signs, word) || is_ordinal || (word.size() > 5 && word.ends_with("est") && word != "request") ||
           word == "best";
  });
}

wire::Lines narrow(const wire::Lines& lines, std::string_view topic, std::size_t max_tokens) {
  if (wire::estimate_tokens(wire::to_text(lines)) <= max_tokens) return lines;
  const auto scores = relevance(lines, topic);
  std::vector<std::size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return scores[index]; });
  std::vector<bool> wanted(lines.size());
  std::size_t tokens = 0;
  for (const std::size_t index : order) {
    tokens += wire::estimate_tokens(lines[index].text);
    if (tokens > max_tokens) break;
    wanted[index] = true;
  }
  wire::Lines kept = wire::with_ancestors(lines, std::move(wanted));
  kept.push_back({0, fmt::format("… {} of {} lines are left out", lines.size() - kept.size(), lines.size())});
  return kept;
}

std::string present(const Snapshot& page, const wire::Lines& lines) {
  const std::string content = wire::page_line(page) + "\n" + wire::to_text(lines);
  return fmt::format("<page>\n{}\n</page>", text::replace_all(content, "</", "<\\/"));
}

wire::Lines plain_lines(const Snapshot& page) {
  return wire::to_lines(page.nodes, {.unfolds = true, .shows_refs = false});
}

std::string fingerprint(const Snapshot& page) {
  return text::fingerprint(page.title + "\n" + wire::to_text(plain_lines(page)));
}

}  // namespace tiller::language
