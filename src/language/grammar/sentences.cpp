#include "language/grammar/sentences.hpp"

#include <algorithm>
#include <array>

#include "language/grammar/grammar.hpp"

namespace tiller::language {
namespace {

struct Marks {
  std::string_view opening;
  std::string_view closings;  // Editors curl one mark of a pair and leave the other.
};

constexpr auto quotation_marks = std::to_array<Marks>({
    {"\"", "\" ”"},
    {"“", "” \" “"},
    {"”", "” \""},
    {"„", "“ ” \""},
    {"«", "»"},
    {"'", "' ’"},
    {"‘", "’ '"},
    {"`", "`"},
});

constexpr std::size_t longest_markup = 4000;
/// Each costs a search to the end of the line.
constexpr int most_unclosed_brackets = 20;

std::size_t space_at(std::string_view text, std::size_t at) {
  for (const std::string_view space : {"\u00A0", "\u202F", "\u2009", "\u200B", "\u3000"}) {
    if (text.substr(at).starts_with(space)) return space.size();
  }
  return text::is_space(text[at]) ? 1 : 0;
}

std::optional<Token> quotation_at(std::string_view text, std::size_t start, const Marks& marks,
                                  const text::Strings& closings) {
  Token token{.is_quoted = true, .start = start};
  const bool has_escapes = marks.opening != "`";
  for (std::size_t at = start + marks.opening.size(); at < text.size(); ++at) {
    const char next = at + 1 < text.size() ? text[at + 1] : '\0';
    if (has_escapes && text[at] == '\\' && (next == '\\' || next == '"' || next == '\'')) {
      token.text += text[++at];
      continue;
    }
    for (const auto& closing : closings) {
      token.end = at + closing.size();
      const bool ends_word = token.end >= text.size() || space_at(text, token.end) > 0 ||
                             text::contains(".,;:!?)]}", text.substr(token.end, 1));
      if (text.substr(at).starts_with(closing) && ends_word) return token;
    }
    token.text += text[at];
  }
  return std::nullopt;
}

/// For each kind of mark, how many of its two ways to close have been looked for in vain. They need no second search.
using Unclosed = std::array<int, quotation_marks.size()>;

std::optional<Token> quotation_at(std::string_view text, std::size_t start, Unclosed& unclosed) {
  for (std::size_t kind = 0; kind < quotation_marks.size(); ++kind) {
    const Marks& marks = quotation_marks.at(kind);
    if (!text.substr(start).starts_with(marks.opening)) continue;
    const auto closings = text::split(marks.closings, ' ');
    for (int& way = unclosed.at(kind); way < 2; ++way) {
      if (auto token = quotation_at(text, start, marks, way == 0 ? text::Strings{closings.front()} : closings))
        return token;
    }
  }
  return std::nullopt;
}

bool ends_word_at(std::string_view text, std::size_t at) {
  return at >= text.size() || space_at(text, at) > 0 || text::contains(".,;:!?)", text.substr(at, 1));
}

std::optional<Token> markup_at(std::string_view text, std::size_t start) {
  for (const std::string_view mark : {"***", "**", "__", "*", "_", "["}) {
    const std::size_t first = start + mark.size();
    if (!text.substr(start).starts_with(mark) || first >= text.size()) continue;
    const bool is_link = mark == "[";
    // Or it is a pattern such as */api/*, or a JSON array.
    const bool is_word = text::is_word_character(text[first]) && text[first] != '_';
    if (is_link ? !is_word || text::is_digit(text[first]) : !is_word && !text::contains("\"'`$", text.substr(first, 1)))
      return std::nullopt;
    text = text.substr(0, first + longest_markup);
    const std::size_t close = text.find(is_link ? "]" : mark, first);
    if (close == std::string::npos) return std::nullopt;
    Token token{std::string(text.substr(first, close - first)), true, start, close + mark.size(), true};
    if (const std::size_t end = text.find(')', close);
        is_link && text.substr(close).starts_with("](") && end != std::string::npos) {
      token.address = text.substr(close + 2, end - close - 2);
      token.end = end + 1;
    }
    if (!ends_word_at(text, token.end)) return std::nullopt;
    Unclosed unclosed{};
    if (const auto inner = quotation_at(token.text, 0, unclosed); inner && inner->end == token.text.size())
      token.text = inner->text;
    return token;
  }
  return std::nullopt;
}

/// Where the JSON that opens at `start` closes; `start` when nothing does.
std::size_t end_of_json(std::string_view line, std::size_t start) {
  int depth = 0;
  bool is_in_string = false;
  for (std::size_t at = start; at < line.size() && (at > start || line[at] == '{' || line[at] == '['); ++at) {
    const char letter = line[at];
    if (is_in_string && letter == '\\') ++at;
    if (letter == '"') is_in_string = !is_in_string;
    if (is_in_string) continue;
    depth += letter == '{' || letter == '[' ? 1 : letter == '}' || letter == ']' ? -1 : 0;
    if (depth == 0) return at + 1;
  }
  return start;
}

/// `rest` is the line after the token.
bool ends_sentence(const Token& token, std::string_view rest) {
  if (token.is_quoted || !(token.text.ends_with('.') || token.text.ends_with(';'))) return false;
  const bool is_initial = token.text.size() == 2 && token.text[0] >= 'A' && token.text[0] <= 'Z';
  const bool may_be_short = is_initial || token.is("mr.|mrs.|ms.|dr.|st.|e.g.|i.e.|vs.|no.|inc.|jr.");
  return !may_be_short || opens_sentence(rest);
}

void split_line(std::string_view line, text::Strings& sentences) {
  const auto tokens = tokenize(line);
  std::size_t first = 0;
  const auto emit = [&](std::size_t end) {
    if (end > first) {
      std::string sentence(line.substr(tokens[first].start, tokens[end - 1].end - tokens[first].start));
      if (!tokens[end - 1].is_quoted && (sentence.ends_with('.') || sentence.ends_with(';') || sentence.ends_with(',')))
        sentence.pop_back();
      if (!text::trim(sentence).empty()) sentences.emplace_back(text::trim(sentence));
    }
  };
  std::size_t json_end = 0;
  int unclosed = 0;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    const Token& token = tokens[index];
    if (token.start >= json_end && !token.is_quoted && unclosed < most_unclosed_brackets) {
      json_end = end_of_json(line, token.start);
      unclosed += json_end == token.start && text::contains("{[", token.text.substr(0, 1)) ? 1 : 0;
    }
    if (token.end < json_end) continue;
    const bool follows_and = index > first && tokens[index - 1].is("and");
    const bool follows_pause =
        index == first || follows_and || (!tokens[index - 1].is_quoted && tokens[index - 1].text.ends_with(','));
    if (token.is("then") && follows_pause && !tokens[first].is("if|when")) {
      emit(follows_and ? index - 1 : index);
      first = index + 1;
    } else if (ends_sentence(token, line.substr(token.end))) {
      emit(index + 1);
      first = index + 1;
    }
  }
  emit(tokens.size());
}

}  // namespace

bool Token::is(std::string_view words) const {
  if (is_quoted) return false;
  for (std::size_t at = 0, end = 0; end != std::string::npos; at = end + 1) {
    end = words.find('|', at);
    if (text::equal_ignoring_case(text, words.substr(at, end - at))) return true;
  }
  return false;
}

std::vector<Token> tokenize(std::string_view sentence) {
  std::vector<Token> tokens;
  Unclosed unclosed{};
  for (std::size_t at = 0; at < sentence.size();) {
    if (const std::size_t space = space_at(sentence, at); space > 0) {
      at += space;
      continue;
    }
    auto quoted = quotation_at(sentence, at, unclosed);
    if (!quoted) quoted = markup_at(sentence, at);
    Token token = quoted.value_or(Token{.start = at, .end = at});
    if (!token.is_quoted) {
      while (token.end < sentence.size() && space_at(sentence, token.end) == 0) ++token.end;
      token.text = sentence.substr(at, token.end - at);
    }
    at = token.end;
    tokens.push_back(std::move(token));
  }
  return tokens;
}

std::optional<std::string_view> after_list_marker(std::string_view line) {
  const auto skip_spaces = [&] {
    while (!line.empty() && space_at(line, 0) > 0) line.remove_prefix(space_at(line, 0));
  };
  skip_spaces();
  std::size_t length = 0;
  for (const std::string_view bullet : {"-", "*", "+", "•", "–", "—", "◦", "‣", "·"}) {
    if (line.starts_with(bullet)) length = bullet.size();
  }
  const std::size_t open = line.starts_with('(') ? 1 : 0;
  const std::size_t after_number = std::min(line.find_first_not_of("0123456789", open), line.size());
  if (after_number > open && (line.substr(after_number).starts_with('.') || line.substr(after_number).starts_with(')')))
    length = after_number + 1;
  if (length == 0 || (length < line.size() && space_at(line, length) == 0)) return std::nullopt;
  line.remove_prefix(length);
  skip_spaces();
  for (const std::string_view box : {"[ ]", "[x]", "[X]"}) {
    if (line.starts_with(box) && line.size() > box.size() && space_at(line, box.size()) > 0)
      line.remove_prefix(box.size());
  }
  skip_spaces();
  return text::trim(line);
}

text::Strings split_sentences(std::string_view text) {
  text::Strings sentences;
  for (const auto& line : text::split_list(text, '\n')) {
    if (!line.starts_with('#')) split_line(after_list_marker(line).value_or(line), sentences);
  }
  return sentences;
}

std::string to_quotation(std::string_view text) {
  return "\"" + text::replace_all(text::replace_all(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

}  // namespace tiller::language
