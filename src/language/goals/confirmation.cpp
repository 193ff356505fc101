#include "language/goals/confirmation.hpp"

#include <algorithm>
#include <map>

#include "io/url.hpp"
#include "language/questions/formula.hpp"
#include "language/view/schema.hpp"
#include "store/replay_cache.hpp"
#include "wire/events.hpp"

namespace tiller::language {
namespace {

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
  std::string sign;
  // As version 2 wrote it: with an ellipsis for each run of letters and digits that has a digit.
  for (std::size_t start = 0, end = 0; start < words.size(); start = end) {
    for (end = start; end < words.size() && std::isalnum(static_cast<unsigned char>(words[end])) != 0;) ++end;
    const std::string run = words.substr(start, (end = std::max(end, start + 1)) - start);
    sign += has_digit(run) ? "…" : run;
  }
  return "the alert " + wire::quote(sign);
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

}  // namespace

Trail::Trail(const PageView& start) : start_(start), now_(start) { note_tables(first_tables_, start); }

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

void Trail::note_step(Ref target, bool is_entry, const std::string& entered) {
  note_tables(first_tables_, now_);
  if (!entered.empty()) entered_.push_back(entered);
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
    Fact fact{"new", now_.words_of(line), stable_line(now_, line), line > 0 ? stable_line(now_, line - 1) : "", line};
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

Json Trail::effect_of(const Fact& fact, Quoted quoted, const PageReader& page) const {
  // An id that the address has come to hold, and the page did not have before, is the application's own making.
  for (const std::string& part : text::split(io::parse_url(now_.page().url).value_or(io::Url()).path, '/')) {
    const auto has_it = [&](const wire::Line& each) { return mentions(each.text, part); };
    if (has_digit(part) && std::ranges::none_of(start_.lines(), has_it) &&
        !text::contains(store::url_pattern(now_.page().url) + "/", "/" + part + "/"))
      quoted.made_up.push_back(part);
  }
  if (Json row = fact.line && fact.kind != "moved" ? effect_of_row(first_tables_, page, *fact.line, quoted) : Json();
      !row.is_null())
    return row;
  Json effect = {{fact.kind, quoted.pattern_for(fact.stable, page)}};
  if (fact.kind == "moved") effect["after"] = page.parameters.abstract(fact.after);
  return effect;
}

Json Trail::with_rows_and_signs(Json effects, const PageReader& page) const {
  for (const Json& row : row_effects(first_tables_, page, entered_)) {
    // A row that has gone is better known by its name than by its whole line.
    const std::string name = io::to_plain_text(row.front().front());
    const auto has_name = [&](const Json& each) { return text::contains(io::to_text(each.front()), name); };
    if (row.contains("gone_row"))
      std::erase_if(effects.get_ref<Json::array_t&>(),
                    [&](const Json& each) { return each.contains("gone") && has_name(each); });
    const auto has_it = [&](const Json& each) { return each.begin().key() == row.begin().key() && has_name(each); };
    if (std::none_of(effects.begin(), effects.end(), has_it)) effects.push_back(row);
  }
  Json signs = Json::array();
  for (const std::string& sign : all_signs()) signs.push_back(page.parameters.abstract(sign));
  return {{"effect", effects}, {"signs", signs}};
}

Json Trail::confirmation_by(const text::Strings& citations, const std::string& formula, const Parameters& parameters,
                            const std::string& goal) const {
  const PageReader page(now_, parameters, goal);
  const std::vector<Fact> all = facts();
  Json effects = Json::array();
  bool tells_of_change = false;
  if (!formula.empty()) {
    const Worked worked = work_out(formula, page);
    if (worked.value != true || !worked.stored || !can_be_false(worked, page))
      throw Error(Code::invalid, "the formula must be true now, and false had the goal failed; it reads {}",
                  text::shorten(worked.shown, 300));
    effects.push_back({{"holds", *worked.stored}});
    if (worked.read_nothing) effects.back()["may_be_empty"] = true;
    tells_of_change = true;
  }
  for (const std::string& citation : citations) {
    const auto has_braces = [&](const Fact& fact) {
      return text::contains(fact.shown, "{") && text::contains(citation, fact.shown);
    };
    Quoted quoted(citation);
    if (std::ranges::any_of(all, has_braces)) (quoted = Quoted("")).words = citation;
    const std::string whole = without_refs(std::string(text::trim(quoted.words)));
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
    // The formula says what the order must be, whatever the rows are.
    if (best->kind != "moved" || formula.empty()) effects.push_back(effect_of(*best, quoted, page));
  }
  if (!tells_of_change)
    throw Error(Code::invalid,
                "the evidence needs a line that your steps made appear, change or go, other than what you typed");
  return with_rows_and_signs(std::move(effects), page);
}

Json Trail::confirmation(bool was_answered, const Parameters& parameters, const std::string& goal) const {
  const PageReader page(now_, parameters, goal);
  Json effects = Json::array();
  for (const std::string_view kind : {"told", "new", "gone"}) {
    for (const Fact& fact : was_answered&& effects.empty() ? facts() : std::vector<Fact>()) {
      if (fact.kind == kind && effects.size() < most_unchosen) effects.push_back(effect_of(fact, Quoted(""), page));
    }
  }
  Json stored = with_rows_and_signs(std::move(effects), page);
  if (!was_answered) stored["is_silent"] = true;
  return stored;
}

std::string Trail::line_shortfall(const Json& effect, const Parameters& parameters) const {
  const std::string kind = effect.begin().key();
  const std::string pattern = io::to_plain_text(effect.front());
  const auto meets_it = [&](const Fact& fact) {
    const bool is_there = fact.kind != "gone" && fact.kind != "told";
    const bool is_of_kind = kind == "kept" ? is_there
                            : kind == "moved"
                                ? is_there && parameters.fit(io::string_member(effect, "after"), fact.after)
                                : fact.kind == kind;
    return is_of_kind && parameters.fit(pattern, fact.stable);
  };
  if (std::ranges::any_of(facts(), meets_it)) return "";
  return fmt::format("the page did not {} {}", kind == "gone" ? "take away" : "show",
                     wire::quote(parameters.expand(pattern)));
}

std::string Trail::shortfall(const Json& stored, bool was_answered, const Parameters& parameters) const {
  const PageReader page(now_, parameters);
  const text::Strings news = this->news();
  const std::string instead = news.empty() ? "" : "; its answer was: " + text::shorten(text::join(news, " / "), 300);
  for (const Json& effect : io::member(stored, "effect")) {
    if (!effect.is_object() || effect.empty())
      throw Error(Code::storage, "the replay cache's entry for this step is damaged; delete its file");
    if (effect.contains("holds")) {
      const std::string formula = io::string_member(effect, "holds");
      try {
        const Worked worked = work_out(formula, page);
        if (worked.value != true || (worked.read_nothing && !effect.contains("may_be_empty")))
          return fmt::format("expected {}, but found {}", parameters.expand(formula), text::shorten(worked.shown, 600));
      } catch (const Error& error) {
        return fmt::format("expected {}, but {}", parameters.expand(formula), error.what());
      }
    } else if (std::string lack = is_about_row(effect) ? row_shortfall(effect, first_tables_, page)
                                                       : line_shortfall(effect, parameters);
               !lack.empty()) {
      return is_about_row(effect) ? lack : lack + instead;
    }
  }
  const text::Strings known = strings_in(stored, "signs");
  for (const auto* signs : {&signs_, &alerts_}) {
    for (const std::string& sign : *signs) {
      const auto is_it = [&](const std::string& each) { return parameters.fit(each, sign).has_value(); };
      const bool is_known = std::ranges::any_of(known, is_it) ||
                            (sign.starts_with(unnamed_request) && std::ranges::count(known, unnamed_request) > 0);
      if (!is_known) return fmt::format("the page answered with {}{}", sign, instead);
    }
  }
  return was_answered && io::flag_member(stored, "is_silent") ? "the page answered, where it had not before" + instead
                                                              : "";
}

}  // namespace tiller::language
