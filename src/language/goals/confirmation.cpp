#include "language/goals/confirmation.hpp"

#include <algorithm>
#include <map>

#include "io/url.hpp"
#include "language/view/line_pattern.hpp"
#include "language/view/schema.hpp"
#include "store/replay_cache.hpp"
#include "wire/events.hpp"

namespace tiller::language {
namespace {

/// A figure this long is an id or a year, which another run will not share.
constexpr std::size_t shortest_id = 4;
constexpr std::size_t most_unchosen = 3;

std::string without_refs(std::string line) {
  for (std::size_t at = 0; (at = line.find(" [e", at)) != std::string::npos;) {
    const std::size_t end = line.find_first_not_of("0123456789", at + 3);
    if (end == std::string::npos || end == at + 3 || line[end] != ']') {
      ++at;
    } else {
      line.erase(at, end + 1 - at);
    }
  }
  return line;
}

std::string stable_line(const PageView& view, std::size_t line) {
  if (line > 0) return view.words_of(line);
  return fmt::format("page {} {}", wire::quote(view.page().title), store::url_pattern(view.page().url));
}

/// Entries of version 2 may have this sign, which does not say which request failed.
constexpr std::string_view unnamed_request = "a failed request";

/// A call that may have carried the goal's work. A GET to another host is mostly some third party's.
bool is_failed_call(const event::RequestFailed& request, const std::string& page_url) {
  const auto host_of = [](const std::string& url) { return io::parse_url(url).value_or(io::Url()).host; };
  return request.is_call && (request.method != "GET" || host_of(request.url) == host_of(page_url));
}

/// What a sign of refusal is called in the cache, or "".
std::string sign_in(const core::Event& each, const std::string& page_url) {
  if (const auto* request = each.as<event::RequestFailed>(); request != nullptr && is_failed_call(*request, page_url))
    return fmt::format("{}: {} {}", unnamed_request, request->method, store::url_pattern(request->url));
  if (each.as<event::FormRefused>() != nullptr) return "a refused form";
  return each.as<event::DialogOpened>() != nullptr ? "a dialog" : "";
}

std::string alert_sign(const std::string& words) {
  return "the alert " + wire::quote(LinePattern(words, figures_in(words)).describe());
}

/// The page's alerts as signs, whatever their figures.
std::set<std::string> alerts_in(const PageView& view) {
  std::set<std::string> alerts;
  for_each_node(view.page().nodes, [&](const Node& node) {
    if (node.role != "alert") return;
    std::string words = node.name;
    for_each_node(node.children, [&](const Node& part) { words += " " + part.name; });
    words = text::squeeze(words);
    if (!words.empty()) alerts.insert(alert_sign(words));
  });
  return alerts;
}

bool is_whole_number(std::string_view figure) { return std::ranges::all_of(figure, text::is_digit); }

/// "$1250" and "1250.00" are what a citation says, where "1250" may be an id.
bool is_amount(std::string_view line, const LinePattern::Hole& figure) {
  const std::string_view before = line.substr(0, figure.start);
  const std::string_view after = line.substr(figure.start + figure.size);
  const auto has_sign = [&](std::string_view sign) {
    return before.ends_with(sign) || text::trim(after).starts_with(sign);
  };
  return std::ranges::any_of(std::array{"$", "€", "£", "¥", "₹"}, has_sign) ||
         (after.size() > 1 && (after[0] == '.' || after[0] == ',') && text::is_digit(after[1]));
}

bool fits(const Json& stored, const std::string& line) {
  const auto values = LinePattern(stored.front()).fit(line);
  return values && std::ranges::all_of(*values, [&](const std::string& value) {
           const auto figures = figures_in(value);
           return figures.size() == 1 && figures.front().size == value.size() &&
                  (is_whole_number(value) || !io::flag_member(stored, "are_numbers"));
         });
}

}  // namespace

Trail::Trail(const PageView& start) : start_(start), now_(start) {}

void Trail::note(const PageView& now) {
  for (const Fact& fact : facts()) {
    if (fact.kind == "new") passing_.insert(fact.stable);
  }
  now_ = now;
  std::ranges::set_difference(alerts_in(now), alerts_in(start_), std::inserter(alerts_, alerts_.end()));
}

bool Trail::note(const Changes& changes) {
  bool has_answered = changes.is_new_page || changes.url_changed;
  is_in_doubt_ |= changes.events_left_out > 0;
  for (const core::Event& each : changes.events) {
    const std::string shown = unescaped(without_refs(wire::describe(each)));
    const auto* download = each.as<event::DownloadEnded>();
    const bool is_saved = download != nullptr && download->how == event::DownloadEnded::How::saved;
    if (const std::string sign = sign_in(each, now_.page().url); !sign.empty()) signs_.insert(sign);
    const auto* request = each.as<event::RequestFailed>();
    const auto* pending = each.as<event::StillPending>();
    is_in_doubt_ |=
        (request != nullptr && is_failed_call(*request, now_.page().url)) || (pending != nullptr && pending->is_call);
    if (each.as<event::ConsoleMessage>() != nullptr || each.as<event::StillDue>() != nullptr) continue;
    has_answered = true;
    if (each.as<event::StillPending>() != nullptr) continue;
    const auto* message = each.as<event::ShownBriefly>();
    if (message != nullptr) brief_.insert(alert_sign(text::squeeze(message->text)));
    // On another run, the same message may still be there.
    told_.push_back({message != nullptr ? "new" : "told", shown,
                     message != nullptr ? message->text
                     : is_saved         ? "downloaded " + download->name
                                        : shown});
  }
  const auto others_in = [&](const Nodes& nodes) {
    std::string others;
    for_each_node(nodes, [&](const Node& node) {
      if (!entries_.contains(node.ref)) others += wire::describe(node, {.shows_refs = false}) + "\n";
    });
    return others;
  };
  for (const Delta& delta : changes.deltas) {
    if (delta.is_background) continue;
    has_answered |= others_in(delta.before) != others_in(delta.after);
    for_each_node(delta.after, [&](const Node& node) {
      if (node.has_state("invalid")) signs_.insert("an invalid field");
      if (node.role == "alertdialog") signs_.insert("a dialog");
    });
  }
  return has_answered;
}

void Trail::note_step(Ref target, bool is_entry) {
  ends_in_entry_ = is_entry;
  if (is_entry && target != 0) entries_.insert(target);
}

std::vector<Trail::Fact> Trail::facts() const {
  std::multiset<std::string> left;
  std::set<std::pair<std::string, std::string>> pairs;
  for (std::size_t line = 0; line < start_.lines().size(); ++line) {
    left.insert(stable_line(start_, line));
    if (line > 0) pairs.emplace(stable_line(start_, line - 1), stable_line(start_, line));
  }
  const std::set<std::string> at_start(left.begin(), left.end());
  std::vector<Fact> facts;
  std::set<std::string> present;
  for (std::size_t line = 0; line < now_.lines().size(); ++line) {
    Fact fact{"new", now_.words_of(line), stable_line(now_, line), line > 0 ? stable_line(now_, line - 1) : ""};
    const Node* node = now_.lines()[line].node;
    if (const auto old = left.find(fact.stable); old != left.end()) {
      left.erase(old);
      const bool has_moved = line > 0 && at_start.contains(fact.after) && !pairs.contains({fact.after, fact.stable});
      fact.kind = has_moved ? "moved" : "kept";
      if (line == 0 && now_.page().url != start_.page().url) fact.kind = "new";
    }
    if (node != nullptr && entries_.contains(node->ref) && !ends_in_entry_) fact.kind = "kept";
    present.insert(fact.stable);
    facts.push_back(std::move(fact));
  }
  facts.insert(facts.end(), told_.begin(), told_.end());
  for (const std::string& line : left) facts.push_back({"gone", line, line});
  for (const std::string& line : passing_) {
    if (!present.contains(line)) facts.push_back({"new", line, line});
  }
  return facts;
}

std::set<std::string> Trail::all_signs() const {
  std::set<std::string> all = signs_;
  all.insert(alerts_.begin(), alerts_.end());
  all.insert(brief_.begin(), brief_.end());
  return all;
}

text::Strings Trail::news() const {
  text::Strings lines;
  for (const std::string_view kind : {"told", "new", "gone", "moved"}) {
    for (const Fact& fact : facts()) {
      if (fact.kind == kind) lines.push_back((kind == "gone" ? "- " : "") + fact.shown);
    }
  }
  return lines;
}

Json Trail::stored_form(const Fact& fact, const std::string& citation, const std::string& goal) {
  std::vector<LinePattern::Hole> holes = figures_in(fact.stable);
  std::erase_if(holes, [&](const LinePattern::Hole& hole) {
    const std::string figure = fact.stable.substr(hole.start, hole.size);
    const bool is_id = hole.size >= shortest_id && !is_amount(fact.stable, hole);
    return mentions(goal, figure) || (!is_id && fact.kind != "gone" && mentions(citation, figure));
  });
  Json stored = {{fact.kind, LinePattern(fact.stable, holes).to_json()}};
  if (fact.kind == "moved") stored["after"] = fact.after;
  const auto is_number = [&](const LinePattern::Hole& hole) {
    return is_whole_number(fact.stable.substr(hole.start, hole.size));
  };
  if (!holes.empty() && std::ranges::all_of(holes, is_number)) stored["are_numbers"] = true;
  return stored;
}

Json Trail::confirmation_by(const text::Strings& citations, const std::string& goal) const {
  const std::vector<Fact> all = facts();
  Json lines = Json::array();
  bool tells_of_change = false;
  for (const std::string& citation : citations) {
    const std::string whole = without_refs(std::string(text::trim(citation)));
    const bool is_signed = whole.starts_with("- ") || whole.starts_with("+ ") || whole.starts_with("~ ");
    std::string words(text::trim(whole.substr(is_signed ? 2 : 0)));
    if (words.ends_with("…")) words.erase(words.size() - std::string_view("…").size());
    // A whole line before a part of one, and a change before what was there already.
    const auto merit_of = [&](const Fact& fact) {
      const bool is_whole = fact.shown == words || fact.shown == unescaped(words) || fact.shown == whole;
      const bool has_it =
          is_whole || place_of_quotation(fact.shown, words) || place_of_quotation(fact.shown, unescaped(words));
      if (!has_it || (fact.kind == "gone" && !whole.starts_with("- "))) return 0;
      return 1 + (fact.kind == "gone" ? 4 : 0) + (is_whole ? 2 : 0) + (fact.kind != "kept" ? 1 : 0);
    };
    const auto best = std::ranges::max_element(all, {}, merit_of);
    if (merit_of(*best) == 0)
      throw Error(Code::invalid,
                  "the page has not shown the evidence {}; copy one line exactly, with \"- \" before one that has gone",
                  wire::quote(citation));
    tells_of_change |= best->kind != "kept";
    lines.push_back(stored_form(*best, words, goal));
  }
  if (!tells_of_change)
    throw Error(Code::invalid,
                "the evidence needs a line that your steps made appear, change or go, other than what you typed");
  return {{"lines", lines}, {"signs", all_signs()}};
}

Json Trail::confirmation(bool was_answered, const std::string& goal) const {
  Json lines = Json::array();
  for (const std::string_view kind : {"told", "new", "gone"}) {
    for (const Fact& fact : was_answered&& lines.empty() ? facts() : std::vector<Fact>()) {
      if (fact.kind == kind && lines.size() < most_unchosen) lines.push_back(stored_form(fact, "", goal));
    }
  }
  return {{"lines", lines}, {"signs", all_signs()}, {"is_silent", !was_answered}};
}

std::string Trail::shortfall(const Json& stored, bool was_answered) const {
  const std::vector<Fact> all = facts();
  const text::Strings news = this->news();
  const std::string instead = news.empty() ? "" : "; its answer was: " + text::shorten(text::join(news, " / "), 300);
  for (const Json& line : io::member(stored, "lines")) {
    if (!line.is_object() || line.empty())
      throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
    const std::string kind = line.begin().key();
    const auto meets_it = [&](const Fact& fact) {
      const bool is_there = fact.kind != "gone" && fact.kind != "told";
      const bool is_of_kind = kind == "kept"    ? is_there
                              : kind == "moved" ? is_there && line["after"] == fact.after
                                                : fact.kind == kind;
      return is_of_kind && fits(line, fact.stable);
    };
    if (std::ranges::none_of(all, meets_it))
      return fmt::format("the page did not {} {}{}", kind == "gone" ? "take away" : "show",
                         wire::quote(LinePattern(line.front()).describe()), instead);
  }
  const text::Strings known = strings_in(stored, "signs");
  for (const auto* signs : {&signs_, &alerts_}) {
    for (const std::string& sign : *signs) {
      const bool is_known = std::ranges::count(known, sign) > 0 ||
                            (sign.starts_with(unnamed_request) && std::ranges::count(known, unnamed_request) > 0);
      if (!is_known) return fmt::format("the page answered with {}{}", sign, instead);
    }
  }
  return was_answered && io::flag_member(stored, "is_silent") ? "the page answered, where it had not before" + instead
                                                              : "";
}

}  // namespace tiller::language
