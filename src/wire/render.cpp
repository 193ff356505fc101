#include "wire/render.hpp"

#include <algorithm>
#include <set>

#include "io/text.hpp"
#include "wire/events.hpp"

namespace tiller::wire {
namespace {

constexpr std::size_t diff_tokens = 2500;
constexpr std::size_t removed_lines_shown = 6;
constexpr std::size_t lines_under_a_match = 30;

Lines matching(const Lines& lines, const std::string& query, std::size_t& count) {
  const std::string phrase = text::lower(escape(text::squeeze(query)));
  const auto words = text::split_list(phrase, ' ');
  text::Strings lowered;
  lowered.reserve(lines.size());
  for (const Line& line : lines) lowered.push_back(text::lower(line.text));
  const auto has_phrase = [&](const std::string& line) { return text::contains(line, phrase); };
  const auto has_words = [&](const std::string& line) {
    return std::ranges::all_of(words, [&](const auto& word) { return text::contains(line, word); });
  };
  const bool by_phrase = std::ranges::any_of(lowered, has_phrase);

  std::vector<bool> wanted(lines.size());
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (!(by_phrase ? has_phrase(lowered[index]) : has_words(lowered[index]))) continue;
    ++count;
    wanted[index] = true;
    std::size_t next = index + 1;
    for (; next < lines.size() && next <= index + lines_under_a_match && lines[next].depth > lines[index].depth; ++next)
      wanted[next] = true;
    // A row is its own context. A label or a heading is not, without its neighbours.
    if (lines[index].has_cells) continue;
    if (index > 0 && lines[index - 1].depth == lines[index].depth) wanted[index - 1] = true;
    if (next < lines.size() && lines[next].depth == lines[index].depth) wanted[next] = true;
  }
  return with_ancestors(lines, std::move(wanted));
}

std::string_view final_ref(const Line& line) {
  const std::size_t start = line.text.rfind(" [e");
  return start == std::string::npos ? std::string_view()
                                    : std::string_view(line.text).substr(start, line.text.find(']', start) - start);
}

/// The refs of what has gone are of no use, and could be taken for live ones.
Line without_refs(Line line) {
  for (auto ref = final_ref(line); !ref.empty(); ref = final_ref(line)) {
    line.text.erase(static_cast<std::size_t>(ref.data() - line.text.data()), ref.size() + 1);
  }
  return line;
}

/// Writes deltas as "-" and "+" lines, and as "~" where an element is the same but stands differently.
class DiffWriter {
 public:
  void add(const Delta& delta) {
    Lines before = to_lines(delta.before);
    Lines after = to_lines(delta.after);
    const auto [first_gone, first_new] = std::ranges::mismatch(before, after);
    before.erase(before.begin(), first_gone);
    after.erase(after.begin(), first_new);
    while (!before.empty() && !after.empty() && before.back() == after.back()) {
      before.pop_back();
      after.pop_back();
    }
    if (before.empty() && after.empty()) return;
    std::string context = delta.context ? identify(*delta.context) : "";
    if (context != context_ && tokens_ < diff_tokens)
      lines_.push_back(context.empty() ? "in the page:" : fmt::format("in {}:", context));
    context_ = std::move(context);

    std::set<std::string_view> had;
    std::set<std::string_view> has;
    for (const Line& line : before) had.insert(final_ref(line));
    for (const Line& line : after) has.insert(final_ref(line));
    had.erase("");
    has.erase("");
    for (const Line& line : before) {
      if (!has.contains(final_ref(line)) && ++removed_ <= removed_lines_shown) write('-', without_refs(line), 160);
    }
    for (const Line& line : after) {
      if (tokens_ < diff_tokens) {
        write(had.contains(final_ref(line)) ? '~' : '+', line, std::string::npos);
      } else {
        ++added_unshown_;
      }
    }
  }

  text::Strings finish() {
    if (removed_ > removed_lines_shown)
      lines_.push_back(fmt::format("… and {} gone", text::counted(removed_ - removed_lines_shown, "more line")));
    if (added_unshown_ > 0)
      lines_.push_back(fmt::format("… and {} new; see snapshot", text::counted(added_unshown_, "more line")));
    return std::move(lines_);
  }

 private:
  void write(char sign, const Line& line, std::size_t limit) {
    lines_.push_back(fmt::format("{} {}{}", sign, std::string(static_cast<std::size_t>(line.depth), ' '),
                                 text::shorten(line.text, limit)));
    tokens_ += estimate_tokens(lines_.back());
  }

  text::Strings lines_;
  std::string context_;
  std::size_t tokens_ = 0;
  std::size_t removed_ = 0;
  std::size_t added_unshown_ = 0;
};

}  // namespace

Lines with_ancestors(const Lines& lines, std::vector<bool> wanted) {
  int depth_needed = 0;
  for (std::size_t index = lines.size(); index-- > 0;) {
    if (wanted[index] || lines[index].depth < depth_needed) {
      wanted[index] = true;
      depth_needed = lines[index].depth;
    }
  }
  Lines kept;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (wanted[index]) kept.push_back(lines[index]);
  }
  return kept;
}

std::string page_line(const Snapshot& page) {
  return fmt::format("page {} {}{}", quote(page.title, 200), escape(text::shorten(page.url, 300)),
                     page.status >= 400 ? fmt::format(" (HTTP {})", page.status) : "");
}

std::string render_snapshot(const Snapshot& page, const SnapshotRequest& request) {
  const bool is_search = !text::trim(request.query).empty();
  Lines lines = to_lines(page.nodes, {.unfolds = is_search || request.ref != 0});
  std::string text = page_line(page);
  if (is_search) {
    std::size_t count = 0;
    lines = matching(lines, request.query, count);
    text += fmt::format("\n{} with {}", count == 0 ? "no line" : text::counted(count, "line"), quote(request.query));
  } else if (lines.empty()) {
    text += "\n(nothing is shown)";
  }
  if (request.cursor > 0 && request.cursor >= lines.size())
    throw Error(Code::invalid, "the cursor is past the end: there are {} lines now", lines.size());

  std::size_t next = request.cursor;
  for (std::size_t tokens = estimate_tokens(text); next < lines.size(); ++next) {
    tokens += estimate_tokens(lines[next].text);
    if (tokens > request.max_tokens && next > request.cursor) break;
    text.append("\n").append(static_cast<std::size_t>(lines[next].depth), ' ').append(lines[next].text);
  }
  if (next < lines.size())
    text += fmt::format("\n… {} of {}; use snapshot with query, or cursor=\"{}\"",
                        text::counted(lines.size() - next, "more line"), lines.size(), next);
  return text;
}

std::string render_changes(const Changes& changes) {
  text::Strings lines;
  for (const core::Event& event : changes.events) lines.push_back(describe(event));
  if (changes.events_left_out > 0)
    lines.push_back(
        fmt::format("note: {} more such; see get_console, get_network or list_tabs", changes.events_left_out));
  if (changes.is_new_page) lines.push_back(render_snapshot(changes.page, {}));
  if (changes.url_changed) lines.push_back(page_line(changes.page));
  DiffWriter diff;
  for (const Delta& delta : changes.deltas) diff.add(delta);
  for (auto& line : diff.finish()) lines.push_back(std::move(line));
  return text::join(lines, "\n");
}

}  // namespace tiller::wire
