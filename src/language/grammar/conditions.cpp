#include "language/grammar/conditions.hpp"

#include <algorithm>

#include "io/text.hpp"

namespace tiller::language {
namespace {

using namespace condition;

/// A header and rows of the same length, all of texts.
std::optional<std::vector<text::Strings>> rows_in(const std::string& written) {
  const Json rows = io::try_parse_json(written).value_or(Json());
  const auto is_row = [&](const Json& row) {
    return row.is_array() && !row.empty() && row.size() == rows.front().size() &&
           std::all_of(row.begin(), row.end(), [](const Json& cell) { return cell.is_string(); });
  };
  if (!rows.is_array() || rows.empty() || !std::all_of(rows.begin(), rows.end(), is_row)) return std::nullopt;
  return rows.get<std::vector<text::Strings>>();
}

}  // namespace

std::optional<core::Condition> condition_from(const Json& form, const std::optional<core::Locator>& target) {
  const std::string kind = io::string_member(form, "C");
  const Text wanted{io::string_member(form, "text"), io::flag_member(form, "exact")};
  const bool is_whole = io::flag_member(form, "whole");
  const auto made = [&](Any test) { return core::Condition{std::move(test), io::flag_member(form, "not")}; };
  if (kind == "place" || kind == "redirect") return made(Url{{wanted.text, true}, true, kind == "redirect"});
  if (kind == "url") return made(FitsPattern{FitsPattern::Subject::url, wanted.text});
  if (kind == "title") return made(FitsPattern{FitsPattern::Subject::title, wanted.text});
  if (kind == "pattern") return made(FitsPattern{FitsPattern::Subject::text, wanted.text, target});
  if (kind == "dialog") return made(DialogShown{std::nullopt, !io::flag_member(form, "alerts")});
  if (!target) return std::nullopt;
  if (kind == "every") return made(EveryText{*target, wanted});
  if (kind == "sorted") {
    const std::string way = io::string_member(form, "way");
    return made(Sorted{*target, way.empty()       ? Sorted::Way::either
                                : way == "rising" ? Sorted::Way::ascending
                                                  : Sorted::Way::descending});
  }
  if (kind == "rows") {
    const auto rows = rows_in(wanted.text);
    if (!rows || (!is_whole && rows->size() < 2)) return std::nullopt;
    return made(Rows{*target, *rows, is_whole});
  }
  return made(Parts{*target, kind == "columns" ? Parts::Kind::columns : Parts::Kind::options,
                    io::member(form, "items").get<text::Strings>(), is_whole});
}

}  // namespace tiller::language
