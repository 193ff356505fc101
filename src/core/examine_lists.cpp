#include <algorithm>

#include "core/examine.hpp"
#include "core/matching.hpp"
#include "core/ordering.hpp"

namespace tiller::core {

using namespace condition;

namespace {

/// The visible matches, each with its text as its context.
Task<Matches> all_with_texts(Operation& operation, const Locator& target) {
  const FindOptions options{.most = FindOptions::all, .with_texts = true};
  return visible_matches(operation, target, options);
}

text::Strings texts_of(const Matches& matches) {
  text::Strings texts;
  for (const Match& match : matches.first) texts.push_back(text::squeeze(match.context));
  return texts;
}

/// For a check of them all, which neither none nor only some can pass.
Task<text::Strings> texts_of_all(Operation& operation, const Locator& target) {
  const Matches matches = co_await all_with_texts(operation, target);
  operation.result.failure.target = target;
  if (matches.count == 0) throw Obstacle(Code::not_found, "nothing matches", true);
  if (!matches.doubt.empty()) throw Obstacle(Code::ambiguous, matches.doubt, false);
  operation.result.failure.target.reset();
  co_return texts_of(matches);
}

Task<Matches> items_of(Operation& operation, const Locator& list, Finding& finding) {
  const Handle handle = co_await operation.locate(list);
  const Locator items = Locator::of(handle.ref).then(Query{.value = "entry"});
  Matches matches = co_await all_with_texts(operation, items);
  finding.texts = texts_of(matches);
  finding.number = static_cast<double>(matches.count);
  if (matches.count > 0) co_return matches;
  const ElementState element = co_await operation.page.inspect(handle.ref, operation.progress);
  if (element.node.role != "table" && element.node.role != "grid" && !element.text.written.empty())
    throw Obstacle(Code::mismatch, "it shows text, but nothing that is an item or a row", true);
  co_return matches;
}

/// Whether `found` is `wanted`, or unless `is_whole` has a place for each of it. Whoever denies it means that none is
/// there.
template <class T, class Same>
bool has_all(std::vector<T> found, const std::vector<T>& wanted, bool is_whole, bool is_denied, Same are_same) {
  if (is_whole && !is_denied) return std::ranges::equal(found, wanted, are_same);
  const auto take = [&](const T& each) {
    const auto place = std::ranges::find_if(found, [&](const T& other) { return are_same(other, each); });
    if (place == found.end()) return false;
    found.erase(place);
    return true;
  };
  return is_denied ? std::ranges::any_of(wanted, take) : std::ranges::all_of(wanted, take);
}

}  // namespace

Task<> examine(Operation& operation, const ElementTexts& test, Finding& finding) {
  const Matches matches = co_await all_with_texts(operation, test.target);
  finding.texts = texts_of(matches);
  finding.holds = std::ranges::equal(finding.texts, test.texts, {}, plain, plain);
  require_whole_search(operation, test.target, matches, finding);
}

Task<> examine(Operation& operation, const ItemTexts& test, Finding& finding) {
  const Matches items = co_await items_of(operation, test.target, finding);
  if (items.count > 0 && !items.doubt.empty()) throw Obstacle(Code::ambiguous, items.doubt, true);
  finding.holds = std::ranges::equal(items.first, test.texts, [](const Match& item, const std::string& wanted) {
    text::Strings parts = text::split_list(item.context, '\n');
    parts.push_back(item.context);
    return std::ranges::count(parts, plain(wanted), plain) > 0;
  });
  // The list differs from those texts, but whoever denies that it "has" them means that none is in it.
  const auto is_listed = [&](const std::string& wanted) {
    return std::ranges::any_of(finding.texts, [&](const std::string& item) { return shows(item, wanted); });
  };
  if (finding.condition.negated && std::ranges::any_of(test.texts, is_listed)) finding.holds = true;
}

Task<> examine(Operation& operation, const ItemCount& test, Finding& finding) {
  const Matches items = co_await items_of(operation, test.target, finding);
  finding.holds = is_within_bound(items.count, test.count, test.bound);
  if (items.count > 0 && !items.doubt.empty() && !(finding.holds && test.bound == Bound::at_least))
    throw Obstacle(Code::ambiguous, items.doubt, true);
}

Task<> examine(Operation& operation, const EveryText& test, Finding& finding) {
  finding.texts = co_await texts_of_all(operation, test.target);
  const auto has_it = [&](const std::string& each) { return fits(each, test.wanted); };
  finding.holds = finding.condition.negated ? std::ranges::any_of(finding.texts, has_it)
                                            : std::ranges::all_of(finding.texts, has_it);
}

Task<> examine(Operation& operation, const Sorted& test, Finding& finding) {
  finding.texts = co_await texts_of_all(operation, test.target);
  if (std::ranges::all_of(finding.texts, &std::string::empty))
    throw Obstacle(Code::mismatch, "that column shows no text", true);
  const std::optional<Ordering> ordering = ordering_of(finding.texts);
  if (!ordering) {
    throw Obstacle(Code::ambiguous,
                   fmt::format("tiller cannot tell how values such as {} sort; check the rows themselves",
                               io::to_text(finding.texts.front())),
                   true);
  }
  finding.holds = (ordering->ascends && test.way != Sorted::Way::descending) ||
                  (ordering->descends && test.way != Sorted::Way::ascending);
}

Task<> examine(Operation& operation, const Rows& test, Finding& finding) {
  const Handle table = co_await operation.locate(test.target);
  const Locator own = Locator::of(table.ref);
  std::vector<text::Strings> rows;
  for (const std::string& name : test.texts.front()) {
    const Locator header = own.then(Query{.value = "column", .name = name});
    const Matches headers = co_await visible_matches(operation, header);
    if (headers.count != 1) {
      throw Obstacle(Code::mismatch,
                     fmt::format("it has {} named {}", text::counted(headers.count, "column"), io::to_text(name)),
                     true);
    }
    const Locator column = own.then(Query{.value = "datacell", .name = name});
    const Matches cells = co_await all_with_texts(operation, column);
    if (!cells.doubt.empty() && (test.is_whole || finding.condition.negated))
      throw Obstacle(Code::ambiguous, cells.doubt, false);
    if (&name == test.texts.front().data()) rows.resize(cells.count);
    if (rows.size() != cells.count) throw Obstacle(Code::mismatch, "its columns differ in length", true);
    for (std::size_t at = 0; at < rows.size(); ++at) rows[at].push_back(text::squeeze(cells.first[at].context));
  }
  for (const text::Strings& row : rows) finding.texts.push_back(text::join(row, " | "));
  const auto are_same = [](const text::Strings& found, const text::Strings& wanted) {
    return std::ranges::equal(found, wanted, {}, plain, plain);
  };
  const std::vector<text::Strings> wanted(test.texts.begin() + 1, test.texts.end());
  finding.holds = has_all(rows, wanted, test.is_whole, finding.condition.negated, are_same);
}

Task<> examine(Operation& operation, const Parts& test, Finding& finding) {
  const ElementState whole = co_await element_for(operation, test.target, finding);
  const bool are_columns = test.kind == Parts::Kind::columns;
  if (are_columns) {
    const Locator headers = Locator::of(whole.node.ref).then(Query{.value = "column"});
    const Matches matches = co_await all_with_texts(operation, headers);
    finding.texts = texts_of(matches);
  } else {
    finding.texts = whole.options;
  }
  std::erase(finding.texts, "");
  if (finding.texts.empty())
    throw Obstacle(Code::mismatch, are_columns ? "it has no headers" : "it shows no options; open it first", true);
  const auto are_same = [&](const std::string& found, const std::string& wanted) {
    return plain(found) == plain(wanted) || (are_columns && is_named(found, wanted));
  };
  finding.holds = has_all(finding.texts, test.texts, test.is_whole, finding.condition.negated, are_same);
}

}  // namespace tiller::core
