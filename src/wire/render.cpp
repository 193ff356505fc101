#include "wire/render.hpp"

#include <algorithm>
#include <set>

#include "core/matching.hpp"
#include "io/text.hpp"
#include "wire/events.hpp"

namespace tiller::wire {
namespace {

constexpr std::size_t diff_tokens = 2500;
constexpr std::size_t removed_lines_shown = 6;
constexpr std::size_t lines_under_a_match = 30;

/// The places of the lines that have the whole query, or else all of its words.
std::vector<std::size_t> lines_with(const Lines& lines, const std::string& query) {
  const std::string phrase = core::folded(query);
  const auto words = text::split_list(phrase, ' ');
  std::vector<std::size_t> by_phrase;
  std::vector<std::size_t> by_words;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const std::string line = core::folded(lines[index].text);
    if (text::contains(line, phrase)) by_phrase.push_back(index);
    if (std::ranges::all_of(words, [&](const auto& word) { return text::contains(line, word); }))
      by_words.push_back(index);
  }
  return by_phrase.empty() ? by_words : by_phrase;
}

Lines in_context(const Lines& lines, const std::vector<std::size_t>& matches) {
  std::vector<bool> wanted(lines.size());
  for (const std::size_t index : matches) {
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

Lines markdown_lines(const Snapshot& page) {
  Lines lines;
  for (const Node& node : page.nodes) {
    for (std::string& line : text::split(node.name, '\n')) lines.push_back({0, std::move(line)});
  }
  return lines;
}

/// Just past the last line that fits the budget, though one line always does.
std::size_t end_of_budget(const Lines& lines, std::size_t first, std::size_t tokens, std::size_t budget) {
  std::size_t end = first;
  for (; end < lines.size(); ++end) {
    tokens += estimate_tokens(lines[end].text);
    if (tokens > budget && end > first) break;
  }
  return end;
}

std::string_view final_ref(const Line& line) {
  std::size_t start = line.text.rfind(" [e");
  // The page's own "[edit]" is not escaped.
  while (start != std::string::npos && !text::is_digit(line.text[start + 3]))
    start = start == 0 ? std::string::npos : line.text.rfind(" [e", start - 1);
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
  explicit DiffWriter(std::size_t budget) : budget_(budget) {}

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
    delta_ = &delta;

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
      if (tokens_ < budget_) {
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
    write_headings();
    lines_.push_back(fmt::format("{} {}{}", sign, std::string(static_cast<std::size_t>(line.depth), ' '),
                                 text::shorten(line.text, limit)));
    tokens_ += estimate_tokens(lines_.back());
  }

  /// With the first line under them, since a delta may have none that is shown.
  void write_headings() {
    if (delta_->is_background && !std::exchange(is_in_background_, true)) {
      lines_.emplace_back("meanwhile:");
      context_.clear();
    }
    std::string context = delta_->context ? identify(*delta_->context) : "";
    if (context != context_) lines_.push_back(context.empty() ? "in the page:" : fmt::format("in {}:", context));
    context_ = std::move(context);
  }

  std::size_t budget_;
  const Delta* delta_ = nullptr;
  text::Strings lines_;
  std::string context_;
  bool is_in_background_ = false;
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

SnapshotRequest::From start_named(const std::string& name) {
  constexpr std::array<std::string_view, 4> names{"", "top", "viewport", "match"};
  const auto* const found = std::ranges::find(names, text::lower(text::trim(name)));
  if (found == names.end()) throw Error(Code::invalid, "\"from\" must be top, viewport or match");
  return static_cast<SnapshotRequest::From>(found - names.begin());
}

std::string page_line(const Snapshot& page) {
  return fmt::format("page {} {}{}", quote(page.title, 200), escape(text::shorten(page.url, 300)),
                     page.status >= 400 ? fmt::format(" (HTTP {})", page.status) : "");
}

std::string render_snapshot(const Snapshot& page, const SnapshotRequest& request) {
  using From = SnapshotRequest::From;
  const bool is_search = !text::trim(request.query).empty();
  const bool filters = is_search && request.from != From::match;
  Lines lines =
      request.as_markdown
          ? markdown_lines(page)
          : to_lines(page.nodes,
                     {.unfolds = is_search || request.ref != 0, .lists_options_of_rows = true, .start = page.start});
  text::Strings shown;
  if (request.with_page_line) shown.push_back(page_line(page));
  auto first = static_cast<std::size_t>(std::ranges::find(lines, true, &Line::is_start) - lines.begin());
  const bool fits = end_of_budget(lines, 0, 0, request.max_tokens) == lines.size();
  if (first == lines.size() || is_search || request.from == From::top || (request.from == From::fragment && fits))
    first = 0;
  if (is_search) {
    const auto matches = lines_with(lines, request.as_markdown ? request.query : escape(request.query));
    shown.push_back(fmt::format("{} with {}", matches.empty() ? "no line" : text::counted(matches.size(), "line"),
                                quote(request.query)));
    if (filters || matches.empty()) {
      lines = in_context(lines, matches);
    } else {
      first = matches.front();
    }
  } else if (lines.empty() && request.with_page_line) {
    shown.emplace_back("(nothing is shown)");
  }
  if (!request.cursor && first > 0)
    shown.push_back(fmt::format("… {} above; cursor=\"0\" starts at the top", text::counted(first, "line")));
  first = request.cursor.value_or(first);
  if (first > 0 && first >= lines.size())
    throw Error(Code::invalid, "the cursor is past the end: there are {} lines now", lines.size());

  const std::size_t end = end_of_budget(lines, first, estimate_tokens(text::join(shown, "\n")), request.max_tokens);
  for (std::size_t next = first; next < end; ++next)
    shown.push_back(std::string(static_cast<std::size_t>(lines[next].depth), ' ') + lines[next].text);
  if (end < lines.size())
    shown.push_back(fmt::format("… {} of {}; use snapshot with query, or cursor=\"{}\"",
                                text::counted(lines.size() - end, "more line"), lines.size(), end));
  return text::join(shown, "\n");
}

std::string describe_omissions(const Omissions& omissions) {
  std::string text;
  if (omissions.is_cut) text += "; it is cut at the largest size, and the page goes on beyond it";
  if (omissions.scrolls_inside) text += "; it leaves out what is scrolled away in a box; scroll for the rest";
  if (omissions.unloaded_images > 0)
    text += fmt::format("; {} had not loaded", text::counted(omissions.unloaded_images, "image"));
  return text;
}

std::string render_changes(const Changes& changes, std::size_t page_tokens) {
  text::Strings lines;
  for (const core::Event& event : changes.events) lines.push_back(describe(event));
  if (changes.events_left_out > 0)
    lines.push_back(
        fmt::format("note: {} more such; see get_console, get_network or list_tabs", changes.events_left_out));
  if (changes.is_new_page) lines.push_back(render_snapshot(changes.page, {.max_tokens = page_tokens}));
  if (changes.url_changed) lines.push_back(page_line(changes.page));
  // A single-page application's new page is worth as much as any other's.
  DiffWriter diff(changes.url_changed ? page_tokens : diff_tokens);
  for (const Delta& delta : changes.deltas) diff.add(delta);
  for (auto& line : diff.finish()) lines.push_back(std::move(line));
  if (changes.ticks > 0)
    lines.push_back(
        fmt::format("meanwhile, numbers changed by themselves in {}", text::counted(changes.ticks, "place")));
  return text::join(lines, "\n");
}

}  // namespace tiller::wire
