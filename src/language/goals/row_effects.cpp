#include "language/goals/row_effects.hpp"

#include <algorithm>

namespace tiller::language {
namespace {

constexpr std::size_t most_effects = 4;
constexpr std::size_t most_rows_shown = 8;

const PageTable* first_like(const FirstTables& first, const PageTable& table) {
  const auto has_its_headers = [&](const PageTable& each) {
    return each.headers.size() == table.headers.size() &&
           std::ranges::all_of(table.headers,
                               [&](const std::string& name) { return name.empty() || each.column_named(name); });
  };
  const auto found = std::ranges::find_if(first, has_its_headers);
  return found == first.end() ? nullptr : &*found;
}

const text::Strings* row_with(const PageTable& table, std::size_t column, const std::string& cell) {
  const auto found = std::ranges::find(table.rows, cell, [&](const text::Strings& row) { return row[column]; });
  return found == table.rows.end() ? nullptr : &*found;
}

bool has_columns(const PageTable& table, const Json& cells) {
  const auto items = cells.items();
  return table.has_headers && std::all_of(items.begin(), items.end(),
                                          [&](const auto& each) { return table.column_named(each.key()).has_value(); });
}

std::ptrdiff_t count_rows(const PageTable& table, const Json& cells, const Parameters& parameters) {
  return std::ranges::count_if(table.rows, [&](const text::Strings& row) {
    const auto items = cells.items();
    return std::all_of(items.begin(), items.end(), [&](const auto& each) {
      return parameters.fit(io::to_plain_text(each.value()), row[table.column_named(each.key()).value_or(0)])
          .has_value();
    });
  });
}

/// Whether every row of `before` but those like `cells` is still there, by the first of those columns.
bool keeps_others(const PageTable& before, const PageTable& now, const Json& cells, const Parameters& parameters) {
  const std::size_t column = before.column_named(cells.begin().key()).value_or(0);
  return std::ranges::all_of(before.rows, [&](const text::Strings& row) {
    return parameters.fit(io::to_plain_text(cells.front()), row[column]) ||
           row_with(now, now.column_named(cells.begin().key()).value_or(0), row[column]) != nullptr;
  });
}

/// Whether that column of `now` has changed in one row at most. Rows are paired by a column that tells them apart.
bool changes_one_row(const PageTable& before, const PageTable& now, const std::string& header) {
  const auto [was, is] = std::pair{before.column_named(header), now.column_named(header)};
  for (std::size_t key = 0; was && is && key < before.headers.size(); ++key) {
    const auto own = now.column_named(before.headers[key]);
    if (!own || key == *was ||
        !std::ranges::all_of(before.rows, [&](const auto& row) { return before.is_key(key, row[key]); }))
      continue;
    return std::ranges::count_if(before.rows, [&](const text::Strings& row) {
             const text::Strings* later = row_with(now, *own, row[key]);
             return later != nullptr && (*later)[*is] != row[*was];
           }) <= 1;
  }
  return true;
}

/// The rows of `before` that have the words and are not in `now`. With no words, any that make `now` shorter.
std::vector<text::Strings> rows_lost(const PageTable& before, const PageTable& now, const std::string& words) {
  std::vector<text::Strings> lost;
  if (words.empty() && now.rows.size() >= before.rows.size()) return lost;
  std::ranges::copy_if(before.rows, std::back_inserter(lost), [&](const text::Strings& row) {
    return (words.empty() || mentions(text::join(row, " | "), words)) && std::ranges::count(now.rows, row) == 0;
  });
  return lost;
}

/// A cell that only offers something to press, such as "Edit".
bool is_for_commands(const PageReader& page, std::size_t line, std::size_t column) {
  bool has_control = false;
  for_each_node(page.view.lines()[line].node->children[column].children,
                [&](const Node& part) { has_control |= part.role == "button" || part.role == "link"; });
  return has_control;
}

class RowComparer {
 public:
  RowComparer(const PageReader& page, const PageTable& now, const PageTable* before, const text::Strings& entered)
      : page_(page), now_(now), before_(before), entered_(entered) {}

  void add_gone(Json& effects) const {
    for (std::size_t row = 0; before_ != nullptr && row < before_->rows.size(); ++row) {
      const auto key = key_of(*before_, before_->rows[row]);
      if (!key || row_with(now_, *key, before_->rows[row][*key]) != nullptr) continue;
      const Json cells = {{now_.headers[*key], page_.parameters.abstract(before_->rows[row][*key])}};
      effects.push_back({{"gone_row", cells}});
      if (keeps_others(*before_, now_, cells, page_.parameters)) effects.back()["others_stay"] = true;
    }
  }

  /// A sort keeps every row, and a search those that have what was typed.
  void add_kept(Json& effects) const {
    if (before_ == nullptr || before_->rows == now_.rows || now_.rows.empty()) return;
    const auto add = [&](const std::string& words) {
      const auto named =
          std::ranges::find_if(now_.headers, [&](const auto& each) { return now_.column_named(each).has_value(); });
      if (named != now_.headers.end())
        effects.push_back({{"no_lost_row", {{*named, page_.parameters.abstract(words)}}}});
    };
    if (std::ranges::is_permutation(before_->rows, now_.rows)) return add("");
    for (const std::string& words : now_.rows.size() < before_->rows.size() ? entered_ : text::Strings()) {
      const auto has_them = [&](const text::Strings& row) { return mentions(text::join(row, " | "), words); };
      if (std::ranges::all_of(now_.rows, has_them) && rows_lost(*before_, now_, words).empty()) add(words);
    }
  }

  /// With the cells that are named, have changed or are `quoted`. Null for a row that says nothing.
  [[nodiscard]] Json effect_of(std::size_t row, const Quoted& quoted) const {
    const text::Strings& cells = now_.rows[row];
    const auto key = key_of(now_, cells);
    const text::Strings* was = nullptr;
    // What the goal names may be the new value, so any cell may be the one that the row is known by.
    for (std::size_t at = 0; before_ != nullptr && was == nullptr && at < cells.size(); ++at) {
      if (is_named(cells[at]) && before_->is_key(at, cells[at]) && now_.is_key(at, cells[at]))
        was = row_with(*before_, at, cells[at]);
    }
    if (quoted.words.empty() && (!key || (was != nullptr && *was == cells))) return nullptr;
    Json kept = Json::object();
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const bool has_changed = was != nullptr && (*was)[at] != cells[at];
      const bool is_cited = mentions(quoted.words, cells[at]) && !is_for_commands(page_, now_.lines[row], at);
      if (!now_.column_named(now_.headers[at]) || !(is_named(cells[at]) || has_changed || is_cited)) continue;
      const std::string pattern = is_named(cells[at]) ? page_.parameters.abstract_with_date(cells[at], page_.step)
                                                      : quoted.pattern_for(cells[at], page_);
      if (pattern != "${figure}" && pattern != "${any}") kept[now_.headers[at]] = pattern;
    }
    if (kept.empty()) return nullptr;
    const bool is_new = before_ != nullptr && was == nullptr && now_.rows.size() > before_->rows.size() &&
                        count_rows(now_, kept, page_.parameters) > count_rows(*before_, kept, page_.parameters);
    Json effect = {{is_new ? "new_row" : "row", kept}};
    for (std::size_t at = 0; was != nullptr && at < cells.size(); ++at) {
      if ((*was)[at] != cells[at] && is_named(cells[at]) && changes_one_row(*before_, now_, now_.headers[at]))
        effect["only_one_changes"].push_back(now_.headers[at]);
    }
    return effect;
  }

 private:
  [[nodiscard]] bool is_named(const std::string& cell) const {
    return !cell.empty() && (mentions(page_.step, cell) || std::ranges::count(entered_, cell) > 0 ||
                             page_.parameters.abstract(cell).starts_with("${choice"));
  }

  /// A column in which the row alone has a text that is named. A small number is named by chance too often.
  [[nodiscard]] std::optional<std::size_t> key_of(const PageTable& table, const text::Strings& row) const {
    for (std::size_t at = 0; at < row.size(); ++at) {
      if (row[at].size() > 1 && is_named(row[at]) && table.is_key(at, row[at]) && table.column_named(table.headers[at]))
        return at;
    }
    return std::nullopt;
  }

  const PageReader& page_;
  const PageTable& now_;
  const PageTable* before_;
  const text::Strings& entered_;
};

}  // namespace

void note_tables(FirstTables& first, const PageView& view) {
  for (PageTable& table : tables_in(view.lines())) {
    if (table.has_headers && first_like(first, table) == nullptr) first.push_back(std::move(table));
  }
}

Json row_effects(const FirstTables& first, const PageReader& page, const text::Strings& entered) {
  Json effects = Json::array();
  for (const PageTable& table : page.tables) {
    if (!table.has_headers) continue;
    const RowComparer comparer(page, table, first_like(first, table), entered);
    comparer.add_gone(effects);
    comparer.add_kept(effects);
    for (std::size_t row = 0; row < table.rows.size() && effects.size() < most_effects; ++row) {
      if (Json effect = comparer.effect_of(row, Quoted("")); !effect.is_null()) effects.push_back(std::move(effect));
    }
  }
  return effects;
}

Json effect_of_row(const FirstTables& first, const PageReader& page, std::size_t line, const Quoted& quoted) {
  const auto row = page.row_at(line);
  const text::Strings none;
  return row ? RowComparer(page, *row->first, first_like(first, *row->first), none).effect_of(row->second, quoted)
             : Json();
}

bool is_about_row(const Json& effect) { return effect.begin().key().ends_with("row"); }

std::string row_shortfall(const Json& effect, const FirstTables& first, const PageReader& page) {
  const std::string kind = effect.begin().key();
  const Json& cells = effect.front();
  const std::string expected = fmt::format("expected {} {}",
                                           kind == "gone_row"  ? "no row"
                                           : kind == "new_row" ? "a new row"
                                                               : "a row",
                                           page.parameters.expand(io::to_text(cells)));
  std::string shortfall = expected + ", but the page has no table with those columns";
  for (const PageTable& table : page.tables) {
    if (!cells.is_object() || cells.empty() || !has_columns(table, cells)) continue;
    const PageTable* before = first_like(first, table);
    if (kind == "no_lost_row") {
      const auto lost = before != nullptr
                            ? rows_lost(*before, table, page.parameters.expand(io::to_plain_text(cells.front())))
                            : std::vector<text::Strings>();
      return lost.empty() ? ""
                          : fmt::format("expected the table to keep the row {}, but it has gone",
                                        text::join(lost.front(), " | "));
    }
    for (const Json& header : io::member(effect, "only_one_changes")) {
      if (before != nullptr && !changes_one_row(*before, table, io::to_plain_text(header)))
        return fmt::format("expected one row's {} to change, but several have", io::to_text(header));
    }
    const std::ptrdiff_t count = count_rows(table, cells, page.parameters);
    const std::ptrdiff_t earlier =
        kind == "new_row" && before != nullptr ? count_rows(*before, cells, page.parameters) : 0;
    const bool has_lost_others = io::flag_member(effect, "others_stay") && before != nullptr &&
                                 !keeps_others(*before, table, cells, page.parameters);
    if (kind == "gone_row" ? count == 0 && !has_lost_others : count > earlier) return "";
    text::Strings rows;
    for (const text::Strings& row : table.rows) {
      if (rows.size() < most_rows_shown) rows.push_back(text::shorten(text::join(row, " | "), 100));
    }
    shortfall =
        fmt::format("{}{}, but the table has {}: {}", expected, has_lost_others ? ", and the others as they were" : "",
                    text::counted(table.rows.size(), "row"), text::join(rows, " / "));
  }
  return shortfall;
}

}  // namespace tiller::language
