#include "core/ordering.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <functional>

#include "core/matching.hpp"

namespace tiller::core {
namespace {

/// Compared part by part.
using SortKey = std::vector<std::pair<double, std::string>>;
using KeyReader = std::function<std::optional<SortKey>(const std::string&)>;

constexpr std::array date_formats{"%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y",
                                  "%d-%m-%Y", "%d %b %Y", "%b %d %Y", "%b %Y"};
constexpr double seconds_in_a_day = 86'400;

std::optional<SortKey> date_in(const std::string& written, const char* format) {
  // Without the points of "Dec." and "p.m.".
  std::string bare;
  for (const char each : text::replace_all(written, "Sept.", "Sep")) {
    if (each != ',' && (each != '.' || bare.empty() || text::is_digit(bare.back()))) bare += each;
  }
  for (const char* time :
       {"", " %H:%M", " %H:%M:%S", " %I %p", " %I:%M %p", " %I:%M:%S %p", "T%H:%M", "T%H:%M:%S", "T%H:%M:%SZ"}) {
    const std::optional<std::tm> date = text::to_date(bare, std::string(format) + time);
    if (!date) continue;
    using namespace std::chrono;
    const sys_days first = year(1900 + date->tm_year) / (date->tm_mon + 1) / 1;
    const int day = static_cast<int>(first.time_since_epoch().count()) + std::max(date->tm_mday, 1) - 1;
    return SortKey{{day * seconds_in_a_day + date->tm_hour * 3600 + date->tm_min * 60 + date->tm_sec, ""}};
  }
  return std::nullopt;
}

/// With `unit`, what stands around the number, which must be the same for all.
std::optional<SortKey> amount_in(const std::string& written, char decimal_mark, std::optional<std::string>& unit) {
  const std::size_t first = written.find_first_of("0123456789");
  if (first == std::string::npos) return std::nullopt;
  const std::size_t end = written.find_last_of("0123456789") + 1;
  std::string digits;
  for (std::size_t at = first; at < end; ++at) {
    const char each = written[at];
    const bool starts_group = each != decimal_mark && text::contains(".,' ", {&each, 1}) &&
                              std::min(written.find_first_not_of("0123456789", at + 1), end) == at + 4;
    if (!starts_group) digits += each == decimal_mark ? '.' : text::is_digit(each) ? each : '?';
  }
  std::string around = written.substr(0, first) + "#" + written.substr(end);
  const bool is_negative = (first > 0 && around.starts_with('-')) || text::contains(written.substr(0, first), "$-");
  if (is_negative || around.starts_with('+')) around.erase(around.find_first_of("+-"), 1);
  const auto number = text::to_number(digits);
  if (!number || unit.value_or(around) != around) return std::nullopt;
  unit = around;
  return SortKey{{is_negative ? -*number : *number, ""}};
}

/// "Item 2" comes before "Item 10".
SortKey words_in(const std::string& written) {
  SortKey key;
  for (std::size_t at = 0; at < written.size();) {
    const bool is_number = text::is_digit(written[at]);
    const std::size_t end =
        is_number ? written.find_first_not_of("0123456789", at) : written.find_first_of("0123456789", at);
    const std::string part = written.substr(at, end - at);
    key.emplace_back(is_number ? text::to_number(part).value_or(0) : 1e300, is_number ? "" : folded(part));
    at = std::min(end, written.size());
  }
  return key;
}

/// One ordering for each reader that can read all the texts.
std::vector<Ordering> orderings_by(const std::vector<KeyReader>& readers, const text::Strings& texts) {
  std::vector<Ordering> found;
  for (const KeyReader& read : readers) {
    std::vector<SortKey> keys;
    for (const std::string& each : texts) {
      if (auto key = read(each)) keys.push_back(std::move(*key));
    }
    if (keys.size() == texts.size())
      found.push_back({std::ranges::is_sorted(keys), std::ranges::is_sorted(keys, std::greater())});
  }
  return found;
}

}  // namespace

std::optional<Ordering> ordering_of(text::Strings texts) {
  for (std::string& each : texts) each = plain(each);
  while (!texts.empty() && texts.back().empty()) texts.pop_back();
  texts.erase(texts.begin(), std::ranges::find_if_not(texts, &std::string::empty));
  if (std::ranges::any_of(texts, &std::string::empty)) return Ordering();

  std::vector<KeyReader> dates;
  const auto add_reader = [&](const char* format) {
    dates.emplace_back([format](const std::string& each) { return date_in(each, format); });
  };
  std::ranges::for_each(date_formats, add_reader);
  add_reader("");  // Times alone.
  std::vector<KeyReader> amounts;
  for (const char mark : {'.', ','}) {
    amounts.emplace_back([mark, unit = std::optional<std::string>()](const std::string& each) mutable {
      return amount_in(each, mark, unit);
    });
  }
  std::vector<Ordering> found = orderings_by(dates, texts);
  if (found.empty()) found = orderings_by(amounts, texts);
  // Such as 900 KB and 2 MB, or "3 hours ago": their words would give an order that means nothing.
  const auto starts_with_number = [](const std::string& each) { return text::is_digit(each.front()); };
  if (found.empty() && std::ranges::all_of(texts, starts_with_number) &&
      std::ranges::any_of(texts, [](const std::string& each) { return text::contains(each, " "); }))
    return std::nullopt;
  if (found.empty()) found = orderings_by({words_in}, texts);
  return std::ranges::count(found, found.front()) == std::ssize(found) ? std::optional(found.front()) : std::nullopt;
}

std::optional<std::vector<double>> days_in(const text::Strings& texts) {
  // A version such as 1.2.3 would be a day in the year 3.
  constexpr double earliest = -150'000;
  std::optional<std::vector<double>> found;
  for (const char* format : date_formats) {
    std::vector<double> days;
    for (const std::string& each : texts) {
      const auto key = date_in(plain(each), format);
      if (!key || key->front().first / seconds_in_a_day < earliest) break;
      days.push_back(key->front().first / seconds_in_a_day);
    }
    if (days.size() < texts.size()) continue;
    if (found && days != *found) return std::nullopt;
    found = std::move(days);
  }
  return found;
}

}  // namespace tiller::core
