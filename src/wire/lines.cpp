#include "wire/lines.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::wire {
namespace {

constexpr std::size_t longest_shared_line = 400;
constexpr std::size_t longest_text_line = 1000;
constexpr std::size_t options_shown = 12;

bool is_cell(const Node& node) {
  return node.role == "cell" || node.role == "gridcell" || node.role == "columnheader" || node.role == "rowheader";
}
bool is_native_option(const Node& node) { return node.role == "option" && node.ref == 0; }
bool is_plain(const Node& node) { return node.ref == 0 && node.states.empty() && node.name.empty(); }

class Writer {
 public:
  Writer(const Nodes& nodes, const LineOptions& options) : options_(options) {
    const Nodes* level = &nodes;
    for (const std::size_t index : options.start) {
      if (index >= level->size()) break;
      way_to_start_.push_back(&(*level)[index]);
      level = &way_to_start_.back()->children;
    }
  }

  void add_all(const Nodes& nodes, int depth, const Node* parent) {
    const bool folds =
        !options_.unfolds && parent != nullptr && parent->role == "listbox" && nodes.size() > 2 * options_shown;
    for (std::size_t index = 0; index < (folds ? options_shown : nodes.size()); ++index) add(nodes[index], depth);
    if (folds) lines.push_back({depth, fmt::format("… {} more options", nodes.size() - options_shown)});
  }

  Lines lines;
  std::optional<std::size_t> start;

 private:
  void add(const Node& node, int depth) {
    if (std::ranges::count(way_to_start_, &node) > 0) start = lines.size();
    if (node.role == "text" && node.ref == 0) {
      for (const std::string& line : text::split(node.name, '\n')) add_text(line, depth);
      return;
    }
    if (std::string shared; node.is_row() && share_line(node, shared)) {
      if (shared.find_first_not_of(" |") != std::string::npos)
        lines.push_back({depth, std::move(shared), node.role, node.children.size() > 1, false, &node});
      if (options_.lists_options_of_rows) add_options_in(node, depth + 1);
      return;
    }
    // A cell says nothing of its own, and a heading that is a link need not be spelt out twice.
    const bool is_silent = is_cell(node) && is_plain(node);
    if (!is_silent)
      lines.push_back({depth, node.role == "heading" && !node.children.empty() ? "heading" : describe(node, options_),
                       node.role, false, false, &node});
    if (!node.children.empty() && is_native_option(node.children.front())) {
      add_options(node.children, depth + 1);
    } else {
      add_all(node.children, is_silent ? depth : depth + 1, &node);
    }
  }

  /// Long text takes several lines, so that a budget can cut it and a cursor can reach the rest.
  void add_text(std::string_view text, int depth) {
    while (text.size() > longest_text_line) {
      std::size_t end = text.rfind(' ', longest_text_line);
      if (end == std::string_view::npos || end < longest_text_line / 2)
        end = text::shorten(text, longest_text_line).size() - std::string_view("…").size();
      end = std::max<std::size_t>(end, 1);
      lines.push_back({depth, escape(text.substr(0, end))});
      text = text::trim(text.substr(end));
    }
    lines.push_back({depth, escape(text)});
  }

  void add_options(const Nodes& options, int depth) {
    const std::size_t shown = options_.unfolds ? options.size() : std::min(options.size(), options_shown);
    for (std::size_t first = 0; first < shown; first += options_shown) {
      text::Strings names;
      for (std::size_t index = first; index < std::min(shown, first + options_shown); ++index)
        names.push_back(escape(text::shorten(options[index].name, 100)));
      if (shown < options.size()) names.push_back(fmt::format("… {} more", options.size() - shown));
      lines.push_back({depth, "options: " + text::join(names, " | ")});
    }
  }

  /// Those of each list in a row, in order, unless the last row that had any had the same.
  void add_options_in(const Node& row, int depth) {
    const auto start_of_own = std::ssize(lines);
    for_each_node(row.children, [&](const Node& part) {
      if (!part.children.empty() && is_native_option(part.children.front())) add_options(part.children, depth);
    });
    Lines own(lines.begin() + start_of_own, lines.end());
    if (own == last_options_) lines.erase(lines.begin() + start_of_own, lines.end());
    if (!own.empty()) last_options_ = std::move(own);
  }

  /// False when the row holds too much, or too much structure, for one line.
  bool share_line(const Node& row, std::string& line) const {
    if (!is_plain(row) || row.role == "article") line = describe(row, options_) + ": ";
    for (const Node& part : row.children) {
      if (&part != row.children.data()) line += " | ";
      if (!append_part(part, line)) return false;
    }
    return true;
  }

  bool append_part(const Node& node, std::string& line) const {
    if (line.size() > longest_shared_line) return false;
    if (node.role == "text" && node.ref == 0) {
      line += escape(node.name);
      return line.size() <= 2 * longest_shared_line && !text::contains(node.name, "\n");
    }
    const bool is_wrapper = is_cell(node) || node.role == "item" || node.role == "heading";
    const bool has_options = !node.children.empty() && is_native_option(node.children.front());
    if (!is_wrapper && !has_options && !node.children.empty()) return false;
    const bool is_silent =
        is_wrapper && (is_plain(node) || (node.role == "heading" && node.ref == 0 && !node.children.empty()));
    if (!is_silent) line += describe(node, options_);
    for (const Node& child : node.children) {
      if (has_options) break;
      if (!is_silent || &child != node.children.data()) line += ' ';
      if (!append_part(child, line)) return false;
    }
    return true;
  }

  LineOptions options_;
  Lines last_options_;
  std::vector<const Node*> way_to_start_;
};

}  // namespace

std::string escape(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  bool in_false_ref = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const bool opens_ref = letter == '[' && at + 2 < text.size() && text[at + 1] == 'e' && text::is_digit(text[at + 2]);
    if (letter == '"' || letter == '\\' || letter == '|' || opens_ref || (letter == ']' && in_false_ref))
      result += '\\';
    in_false_ref = opens_ref || (in_false_ref && letter != ']');
    if (letter == '\n') {
      result += "\\n";
    } else {
      result += static_cast<unsigned char>(letter) < ' ' && letter != '\t' ? ' ' : letter;
    }
  }
  return result;
}

std::string quote(std::string_view text, std::size_t limit) {
  return fmt::format("\"{}\"", text.size() > limit ? escape(text::shorten(text, limit)) : escape(text));
}

std::string describe(const Node& node, const LineOptions& options) {
  const std::size_t limit = options.unfolds ? 5000 : 300;
  std::string line = node.role;
  if (!node.name.empty()) line.append(" ").append(quote(node.name, limit));
  if (!node.hint.empty()) line.append(" hint=").append(quote(node.hint, limit / 3));
  if (node.value) line.append(" value=").append(quote(*node.value, limit));
  if (!node.states.empty()) line.append(" ").append(node.states);
  if (node.ref != 0 && options.shows_refs) line.append(" [e").append(std::to_string(node.ref)).append("]");
  return line;
}

std::string identify(const Node& node) {
  return describe({.role = node.role,
                   .name = text::shorten(node.name, 80),
                   .ref = node.ref,
                   .hint = node.name.empty() ? node.hint : ""});
}

Lines to_lines(const Nodes& nodes, const LineOptions& options) {
  Writer writer(nodes, options);
  writer.add_all(nodes, 0, nullptr);
  if (writer.start && *writer.start < writer.lines.size()) writer.lines[*writer.start].is_start = true;
  return std::move(writer.lines);
}

std::string to_text(const Lines& lines) {
  std::string text;
  for (const Line& line : lines)
    text.append(text.empty() ? "" : "\n").append(static_cast<std::size_t>(line.depth), ' ').append(line.text);
  return text;
}

std::size_t estimate_tokens(std::string_view text) {
  // In sixths of a token: a word costs one token and a little for each letter, and a mark most of one.
  std::size_t sixths = 6;
  char previous = ' ';
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) >= 0x80) {
      sixths += 2;
    } else if (text::is_digit(letter)) {
      sixths += text::is_digit(previous) ? 2U : previous == ' ' ? 12U : 6U;
    } else if (text::is_word_character(letter)) {
      sixths += text::is_word_character(previous) ? (previous > 'm' ? 1U : 0U) : 4U;
    } else if (letter != ' ') {
      sixths += 5;
    }
    previous = letter;
  }
  return std::max(sixths / 6, text.size() / 6);
}

}  // namespace tiller::wire
