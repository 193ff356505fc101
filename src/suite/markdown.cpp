#include "suite/markdown.hpp"

#include <cmark-gfm.h>

#include <algorithm>
#include <memory>

#include "language/grammar/sentences.hpp"

namespace tiller::suite {
namespace {

/// One line as Markdown would have to have it. People also write "•", "(1)" and "##Name", indent as they please, and
/// mean no heading by a rule under a line.
std::string regular(const std::string& line) {
  const std::string plain = text::squeeze(line);
  if (plain.find_first_not_of("-=*_ ") == std::string::npos) return "";
  if (const auto item = language::after_list_marker(line)) return "- x" + std::string(*item);
  if (plain.starts_with('#')) {
    const std::size_t level = std::min(plain.find_first_not_of('#'), plain.size());
    return plain.substr(0, level) + " " + plain.substr(level);
  }
  const bool hides_lines = plain.starts_with("```") || plain.starts_with("~~~") || plain.starts_with("<!--");
  return hides_lines ? plain : "x" + plain;
}

std::string heading_text(const std::string& line) {
  std::string name = text::squeeze(line);
  name = text::trim(name.erase(0, name.find_first_not_of('#')));
  if (const std::size_t end = name.find_last_not_of('#'); end != std::string::npos && name[end] == ' ') name.erase(end);
  return name;
}

/// Only outside quotations, since a step may type one.
std::string without_comment(std::string_view line) {
  const auto tokens = language::tokenize(line);
  const auto opening = std::ranges::find_if(
      tokens, [](const auto& token) { return !token.is_quoted && token.text.starts_with("<!--"); });
  const bool has_comment = opening != tokens.end() && text::trim(line).ends_with("-->");
  return std::string(text::trim(has_comment ? line.substr(0, opening->start) : line));
}

bool is_unclosed(cmark_node* block) {
  if (cmark_node_get_type(block) == CMARK_NODE_HTML_BLOCK) return !text::contains(cmark_node_get_literal(block), "-->");
  // A fence that is closed has one line more than its content and its opening.
  const auto content = std::ranges::count(std::string_view(cmark_node_get_literal(block)), '\n');
  return cmark_node_get_end_line(block) - cmark_node_get_start_line(block) <= content;
}

}  // namespace

std::vector<Line> read_markdown(std::string_view text) {
  const text::Strings written = text::split(text, '\n');
  std::string source;
  for (const std::string& line : written) source += regular(line) + "\n";
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(source.data(), source.size(), CMARK_OPT_DEFAULT), cmark_node_free);
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(document.get()), cmark_iter_free);

  std::vector<Line> lines;
  for (cmark_event_type event{}; (event = cmark_iter_next(walk.get())) != CMARK_EVENT_DONE;) {
    cmark_node* const node = cmark_iter_get_node(walk.get());
    const cmark_node_type type = cmark_node_get_type(node);
    const int first = cmark_node_get_start_line(node);
    const auto line_at = [&](int number) -> const std::string& {
      return written.at(static_cast<std::size_t>(number) - 1);
    };
    if (event != CMARK_EVENT_ENTER) continue;
    if (type == CMARK_NODE_HEADING)
      lines.push_back({Line::Kind::heading, heading_text(line_at(first)), first, cmark_node_get_heading_level(node)});
    if ((type == CMARK_NODE_CODE_BLOCK || type == CMARK_NODE_HTML_BLOCK) && is_unclosed(node)) {
      lines.push_back({Line::Kind::unclosed, "", first});
    } else if (type == CMARK_NODE_HTML_BLOCK) {
      const std::string_view comment = cmark_node_get_literal(node);
      const std::size_t end = comment.rfind("-->");
      const std::string after(text::trim(comment.substr(end + 3)));
      const auto number = first + static_cast<int>(std::ranges::count(comment.substr(0, end), '\n'));
      if (!after.empty()) lines.push_back({Line::Kind::prose, after, number});
    }
    if (type != CMARK_NODE_PARAGRAPH) continue;
    const bool is_item = cmark_node_get_type(cmark_node_parent(node)) == CMARK_NODE_ITEM;
    for (int number = first; number <= cmark_node_get_end_line(node); ++number) {
      const std::string& line = line_at(number);
      const Line::Kind kind = !is_item ? Line::Kind::prose : number == first ? Line::Kind::item : Line::Kind::wrapped;
      const std::string content =
          without_comment(kind == Line::Kind::item ? language::after_list_marker(line).value_or("") : line);
      if (!content.empty())
        lines.push_back({kind, content, number, 0, line.starts_with("  ") || line.starts_with('\t')});
    }
  }
  return lines;
}

}  // namespace tiller::suite
